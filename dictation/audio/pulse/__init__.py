"""PulseAudio, or PipeWire in its guise, through libpulse.

When a source goes, or the default changes, the server hands an ordinary stream to another source,
which may be what the speakers play. Neither PortAudio nor pulsectl can set the flag against that,
and both hang while the server is frozen.
"""
