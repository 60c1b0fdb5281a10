"""Keeps the last lines of the captions in a text file, for OBS to show."""

import time
from contextlib import suppress
from pathlib import Path

from dictation.app.state import Caption
from dictation.errors import DictationError
from dictation.storage.files import write_atomically
from dictation.storage.settings import Settings
from dictation.text.caption_lines import CaptionLines
from dictation.text.subtitles import LINE_WIDTH, width


class ObsFile:
    """The file of the last lines. Call it only on the captions' thread."""

    def __init__(self) -> None:
        self._lines = CaptionLines(lambda text: width(text) <= LINE_WIDTH)
        self._words_came_at = time.monotonic()
        self._path: Path | None = None
        self._written: str | None = None
        self._is_failing = False

    def show(self, caption: Caption, settings: Settings) -> None:
        shown = caption.without_guesses() if settings.caption_file_settled_only else caption
        shown.show_in(self._lines)
        if shown.event.words:
            self._words_came_at = time.monotonic()
        self.refresh(settings)

    def refresh(self, settings: Settings) -> None:
        """Follow the settings, and empty the file after a silence."""
        if 0 < settings.caption_clear_after <= time.monotonic() - self._words_came_at:
            self._lines.clear()
        is_wanted = settings.caption_file and not settings.private
        path = Path(settings.caption_file).expanduser() if is_wanted else None
        if path != self._path:
            with suppress(DictationError):  # a failing file may be why the user chose another
                self.empty()
            self._path, self._written, self._is_failing = path, None, False
        lines = self._lines.lines()[self._lines.cleared :][-settings.caption_lines :]
        self._write("".join(f"{line.text}\n" for line in lines))

    def empty(self) -> None:
        self._write("")

    def _write(self, text: str) -> None:
        """A failure is raised once, and the next call tries again."""
        if self._path is None or text == self._written:
            return
        try:
            write_atomically(self._path, text.encode(errors="backslashreplace"), private=False)
        except DictationError:
            was_failing, self._is_failing = self._is_failing, True
            if not was_failing:
                raise
        else:
            self._written, self._is_failing = text, False
