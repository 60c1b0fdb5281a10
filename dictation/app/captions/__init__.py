"""Live captions, and what is kept of them."""
