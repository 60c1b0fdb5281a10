"""What both readers of files tell the user."""

from pathlib import Path

from dictation.errors import DictationError

FORMATS_REMEDY = "Use an audio or video file that plays, such as WAV, FLAC, MP3, M4A or MP4."
CUT_OFF = "it is damaged or cut off"


def damaged(path: Path, why: str) -> DictationError:
    return DictationError(f"{path} is damaged or is not audio ({why}).", FORMATS_REMEDY)


def no_such_track(path: Path, tracks: int) -> DictationError:
    if not tracks:
        return DictationError(f"{path} has no sound track.", FORMATS_REMEDY)
    if tracks == 1:
        return DictationError(f"{path} has only one sound track.", "Leave the track unchosen.")
    return DictationError(f"{path} has {tracks} sound tracks.", f"Choose from 1 to {tracks}.")


def partly_read(path: Path, why: str) -> str:
    return (
        f"Only part of {path} could be read ({why}), so speech may be missing. "
        "If it was copied or downloaded, get it again."
    )
