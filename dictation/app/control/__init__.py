"""How “dictation start” and its kin reach the running app."""
