"""Which models exist, and getting them onto the disk."""
