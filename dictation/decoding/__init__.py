"""The search, hotword bias and guards that every engine shares. Needs numpy only."""
