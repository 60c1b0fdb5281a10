"""Builds the installers. Each wraps the same runtime: a Python, the wheels, and the models."""
