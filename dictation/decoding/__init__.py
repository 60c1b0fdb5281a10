"""The beam search, token tables and guards that every engine shares."""
