"""Quietens what other programs play while the user dictates."""
