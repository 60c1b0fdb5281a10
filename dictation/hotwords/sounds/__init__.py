"""How terms and texts sound in the language that is spoken, and which of them sound alike."""
