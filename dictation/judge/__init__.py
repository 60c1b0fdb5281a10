"""The judge: a small language model that scores the wordings which polishing offers it."""
