"""The one way from a final to the place where its text is written."""
