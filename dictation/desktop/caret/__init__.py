"""Reads the text around the caret in other apps, through the system's accessibility interface."""

from dictation.desktop.caret.reader import CaretReader

__all__ = ["CaretReader"]
