"""From the hotkey to the text in another app."""
