"""Audio and video files, read block by block."""

import io
import shutil
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import IO, TYPE_CHECKING

from dictation.audio.files import messages
from dictation.audio.files.joins import find_parts
from dictation.audio.files.part import Part, PartFile
from dictation.audio.files.track import Track, default_track
from dictation.errors import DictationError, reason
from dictation.transcript import Floats

if TYPE_CHECKING:
    from dictation.audio.files.decoding import Decoder

File = Path | IO[bytes]
"""Messages call an open file by its `name`, which may be set on a `BytesIO` too."""
OnNotice = Callable[[str], object]

SUFFIXES = frozenset(
    {".aac", ".ac3", ".aif", ".aifc", ".aiff", ".amr", ".ape", ".au", ".caf", ".ds2", ".dss"}
    | {".flac", ".m4a", ".m4b", ".mka", ".mp2", ".mp3", ".oga", ".ogg", ".opus", ".wav", ".wma"}
    | {".3gp", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts"}
    | {".ogv", ".ts", ".webm", ".wmv", ".bwf", ".rf64", ".w64"}
)
"""Those by which a recording is told from other things. Reading goes by the contents."""


def name_of(file: File) -> str:
    name = str(file) if isinstance(file, Path) else getattr(file, "name", None)
    return name if isinstance(name, str) else "<input>"


def check_readable(file: File, track: int | None = None) -> None:
    """Fail now, before a model is fetched or loaded for nothing."""
    with suppress(OSError):
        if file.is_fifo() if isinstance(file, Path) else not file.seekable():
            return  # a pipe can be read only once
    with closing(read_file(file, track)) as blocks:
        next(blocks, None)


def duration_s(file: File) -> float:
    """0 if it is not known, as for a pipe."""
    total = 0.0
    with suppress(OSError, DictationError):
        if _can_be_read_twice(file):
            with _opened(file) as (opened, parts):
                for part in parts:
                    with _decoder(PartFile(opened, part), name_of(file)) as decoder:
                        total += decoder.duration_s()
    return total


def tracks_to_choose(path: Path) -> list[Track]:
    """Empty unless it has several sound tracks."""
    with suppress(OSError, DictationError):
        if path.is_file():
            with path.open("rb") as file, _decoder(file, str(path)) as decoder:
                return tracks if len(tracks := decoder.tracks()) > 1 else []
    return []


def read_file(
    file: File, track: int | None = None, on_notice: OnNotice = lambda _: None
) -> Generator[Floats, None, None]:
    """Blocks of 16 kHz mono, with silence where the file's clock runs on without sound.

    An open file is read from where it stands, and is left open. A pipe is first read to its end.
    `track` counts the sound tracks from 1; None is the file's default one.
    `on_notice` is told of other tracks, and of sound that could not be read.
    """
    if track is not None and track < 1:
        raise DictationError(f"There is no track {track}.", "Tracks are counted from 1.")
    name, faults = name_of(file), list[str]()

    def blocks(opened: IO[bytes], parts: list[Part]) -> Iterator[Floats]:
        for part in parts:
            is_first = part is parts[0]
            if part.is_cut_off:
                faults.append(messages.CUT_OFF)
            try:
                with _decoder(PartFile(opened, part), name) as decoder:
                    chosen = _choose(decoder.tracks(), track, name, on_notice if is_first else None)
                    yield from decoder.blocks(chosen, faults.append)
            except DictationError:
                if len(parts) == 1 or (is_first and track):
                    raise
                faults.append(messages.CUT_OFF)

    try:
        with _opened(file) as (opened, parts):
            yield from _with_faults_told(blocks(opened, parts), faults, name, on_notice)
    except OSError as error:
        raise DictationError(
            f"Cannot read {name} ({reason(error)}).",
            "Check its name, and that it is a file with sound in it that you may read.",
        ) from error


def read_stream(stream: io.RawIOBase, name: str, on_notice: OnNotice) -> Iterator[Floats]:
    """Like `read_file`, but each block is given as soon as it has arrived."""
    faults: list[str] = []
    with _decoder(stream, name, live=True) as decoder:
        track = _choose(decoder.tracks(), None, name, None)
        yield from _with_faults_told(decoder.blocks(track, faults.append), faults, name, on_notice)


def _decoder(file: object, name: str, *, live: bool = False) -> "Decoder":
    from dictation.audio.files.decoding import Decoder  # late: dictation has no use for it

    return Decoder(file, name, live=live)


def _choose(tracks: list[Track], asked: int | None, name: str, on_notice: OnNotice | None) -> int:
    if (asked or 1) > len(tracks):
        raise messages.no_such_track(name, len(tracks))
    chosen = asked or default_track(tracks)
    if on_notice and not asked and len(tracks) > 1:
        on_notice(messages.other_tracks(name, [each.name for each in tracks], chosen))
    return chosen


def _with_faults_told(
    blocks: Iterable[Floats], faults: list[str], name: str, on_notice: OnNotice
) -> Iterator[Floats]:
    """`faults` fills as `blocks` are read."""
    has_sound = False
    for block in blocks:
        has_sound = has_sound or len(block) > 0
        yield block
    if faults and not has_sound:
        raise messages.damaged(name, faults[0])
    if faults:
        on_notice(messages.partly_read(name, faults[0]))


def _can_be_read_twice(file: File) -> bool:
    return file.is_file() if isinstance(file, Path) else file.seekable()


@contextmanager
def _opened(file: File) -> Iterator[tuple[IO[bytes], list[Part]]]:
    with ExitStack() as stack:
        opened = stack.enter_context(file.open("rb")) if isinstance(file, Path) else file
        if opened.seekable():
            stack.callback(opened.seek, opened.tell())
        if (parts := _parts_in(opened)) is None:
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(opened, copy)
            if not copy.tell():
                raise DictationError(f"{name_of(file)} is empty.", messages.FORMATS_REMEDY)
            copy.flush()
            opened, parts = copy, _mapped_parts(copy)
        yield opened, parts


def _parts_in(file: IO[bytes]) -> list[Part] | None:
    """None if it is empty or cannot be searched in place, like a pipe or a file on some drives."""
    if not file.seekable() or file.tell():
        return None
    if isinstance(file, io.BytesIO):
        return find_parts(data) if (data := file.getvalue()) else None
    # A wrapper, such as gzip's, may give the descriptor of other bytes than it reads.
    if isinstance(file, io.BufferedReader | io.BufferedRandom | io.FileIO):
        with suppress(ValueError, OSError):
            return _mapped_parts(file)
    return None


def _mapped_parts(file: IO[bytes]) -> list[Part]:
    with mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        return find_parts(data)
