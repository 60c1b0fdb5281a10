"""Real parts for tests: a sound server, a display, a model hub."""
