"""The user's terms: their lists, their pronunciations, finding them in speech, and teaching."""
