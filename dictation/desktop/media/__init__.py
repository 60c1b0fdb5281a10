"""What other programs play: their volumes and, on Linux, their players."""
