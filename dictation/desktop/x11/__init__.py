"""X11: keys are grabbed, and text is pasted."""
