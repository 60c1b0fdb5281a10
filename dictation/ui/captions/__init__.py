"""The caption window, and the menu that drives it."""
