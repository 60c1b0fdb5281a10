"""Writes our own ONNX graphs from published weights. Runs as a program; see `conversion`."""
