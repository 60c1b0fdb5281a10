"""Dictation as an input method: an IBus engine that exists only while it is needed."""
