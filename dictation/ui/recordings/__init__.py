"""Transcribed recordings: their list, and the editor that checks and corrects one."""
