from dictation.audio.files.track import Track, default_track

__all__ = ["Track", "default_track"]
