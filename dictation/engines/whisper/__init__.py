"""Whisper on graphs of our own, built from the official weights."""
