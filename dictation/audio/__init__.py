"""Sources of sound, and cutting it into utterances."""
