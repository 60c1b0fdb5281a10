"""NVIDIA's Parakeet TDT: a Conformer encoder, and a transducer that skips frames."""
