"""What the user is told about a file that cannot be read whole."""

from dictation.errors import DictationError

FORMATS_REMEDY = "Use an audio or video file that plays, such as WAV, FLAC, MP3, M4A or MP4."
CUT_OFF = "it is damaged or cut off"


def damaged(name: str, why: str) -> DictationError:
    return DictationError(f"{name} is damaged or is not audio ({why}).", FORMATS_REMEDY)


def no_such_track(name: str, tracks: int) -> DictationError:
    if not tracks:
        return DictationError(f"{name} has no sound track.", FORMATS_REMEDY)
    if tracks == 1:
        return DictationError(f"{name} has only one sound track.", "Leave the track unchosen.")
    return DictationError(f"{name} has {tracks} sound tracks.", f"Choose from 1 to {tracks}.")


def partly_read(name: str, why: str) -> str:
    return (
        f"Only part of {name} could be read ({why}), so speech may be missing. "
        "If it was copied or downloaded, get it again."
    )


def other_tracks(name: str, tracks: list[str], used: int) -> str:
    """`used` counts from 1."""
    others = " or ".join(tracks[: used - 1] + tracks[used:])
    return (
        f"{name} has {len(tracks)} sound tracks, and track {tracks[used - 1]} is used. "
        f"For track {others}, use “dictation transcribe --track N”."
    )
