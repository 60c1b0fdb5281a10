"""How well speech is polished into text that can be sent."""
