"""Measures how much of a day's writing needs no key."""
