"""Moonshine: our own graphs for the catalogue's models, and the published ones for folders."""
