"""Carries out an edit in another app's text field, and checks each step by what that shows.

Apps differ in what one Backspace takes: a character, or a letter with its accents, or a whole
emoji. So where it matters, keys are pressed one at a time until the field shows the right text.
"""

import time
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from wcwidth import iter_graphemes, iter_graphemes_reverse

from dictation.caret import MOST_CHARACTERS, Caret
from dictation.chord import BACKSPACE, DELETE, parse_keystroke
from dictation.desktop.caret.reader import LONG_PATIENCE_S, CaretReader
from dictation.desktop.protocols import Typist
from dictation.errors import DictationError
from dictation.text.edit import Edit, Span
from dictation.text.field import Field, erases_by_character, text_changed

_USE_UNDO = "Use the app's own undo."

_POLL_S = 0.005
_KEYS_S = 3.0  # for a busy app to act on the next key
_CATCHING_UP_S = 1.0
_PROMPT_ANSWER_S = 0.2
_MOST_ARROWS = 2000
_MOST_PUT_BACK = 40
_LEFT, _RIGHT, _SELECT_LEFT = map(parse_keystroke, ("Left", "Right", "Shift+Left"))


class Editing:
    """One edit. Failures raise `DictationError`."""

    def __init__(self, edit: Edit, typist: Typist, carets: CaretReader) -> None:
        self._edit = edit
        self._typist = typist
        self._carets = carets
        self._has_shown_text = False
        is_far = "\n" in edit.erase or len(edit.erase) > MOST_CHARACTERS // 2
        self._needs_whole_field = is_far or bool(edit.select or edit.then_select)

    def apply(self, *, has_selection: bool, may_erase_unseen: bool) -> None:
        """`may_erase_unseen` says that the text to erase is at the caret, if the app cannot."""
        edit = self._edit
        if edit.select:
            has_selection = bool(self._select(edit.select).selected)
        if edit.erase:
            self._needs_whole_field |= has_selection
            self._erase(edit.erase, may_erase_unseen)
        elif edit.write and has_selection and self._typist.pastes:
            # To paste we take the primary selection, and GTK then drops its highlight.
            self._typist.press(BACKSPACE)
        if edit.write:
            self._typist.write(edit.write)
        if edit.then_select:
            last_line = edit.write.rpartition("\n")[2]
            self._wait(lambda caret: caret.before.endswith(last_line), _KEYS_S)
            self._select(edit.then_select)
        for key in edit.keys:
            self._typist.press(key)

    def _erase(self, text: str, may_erase_unseen: bool) -> None:
        caret = self._wait(lambda caret: _can_erase(text, caret), _CATCHING_UP_S)
        if caret is None:
            self._erase_unseen(text, may_erase_unseen)
        elif not _can_erase(text, caret):
            raise text_changed()
        elif caret.selected:
            self._typist.press(DELETE)
            self._expect(Field(caret.before, "", caret.after))
        else:
            field = Field.at(caret)
            for piece in reversed(_pieces(text)):
                field = self._erase_piece(piece, field)

    def _erase_unseen(self, text: str, is_at_caret: bool) -> None:
        if not is_at_caret:
            raise caret_may_have_moved()
        if not erases_by_character(text):
            raise DictationError(
                "This app does not show its text, and apps differ in how they erase emoji and "
                "accents. So nothing is erased.",
                _USE_UNDO,
            )
        self._typist.press(BACKSPACE, len(text))

    def _erase_piece(self, piece: str, field: Field) -> Field:
        wanted = field.apply(Edit(erase=piece))
        if erases_by_character(piece):
            self._typist.press(BACKSPACE, len(piece))
        else:
            for _ in unicodedata.normalize("NFD", piece):
                self._typist.press(BACKSPACE)
                caret = self._wait_for_change(field)
                if not (caret and _has_part_of_a_letter_more(caret, wanted)):
                    break
                field = Field.at(caret)
        self._expect(wanted)
        return wanted

    def _expect(self, wanted: Field) -> None:
        """If too much has gone, as when an editor takes a whole indent, that is written again."""
        caret = self._wait(wanted.matches, _KEYS_S)
        if caret and wanted.matches(caret):
            return
        for count in range(1, _MOST_PUT_BACK):
            if caret and replace(wanted, before=wanted.before[:-count]).matches(caret):
                self._typist.write(wanted.before[-count:])
                return
        raise DictationError("The app did not erase the text as expected.", _USE_UNDO)

    def _select(self, span: Span) -> Field:
        if (caret := self._read()) is None or caret.is_password:
            raise DictationError(
                "This app does not show its text, so words in it cannot be selected.",
                "Keys still work, such as “press left”.",
            )
        wanted = Field.at(caret).select(span)
        self._carets.select(span)
        caret = self._wait(wanted.matches, _CATCHING_UP_S)
        if caret and not wanted.matches(caret) and Field.at(caret).text == wanted.text:
            self._select_by_keys(Field.at(caret), wanted)
            caret = self._wait(wanted.matches, _KEYS_S)
        if not (caret and wanted.matches(caret)):
            raise DictationError(
                "This app did not let the words be selected, so nothing is changed.",
                "Select them with the mouse or the keyboard.",
            )
        return wanted

    def _select_by_keys(self, now: Field, wanted: Field) -> None:
        here, there = (len(each.before + each.selected) for each in (now, wanted))
        moves = [
            (_RIGHT, len(now.selected[:1])),  # to the end of a selection
            (_RIGHT if there > here else _LEFT, _steps(now.text[slice(*sorted((here, there)))])),
            (_SELECT_LEFT, _steps(wanted.selected)),
        ]
        if sum(times for _, times in moves) <= _MOST_ARROWS:
            for key, times in moves:
                if times:
                    self._typist.press(key, times)

    def _read(self) -> Caret | None:
        carets = self._carets
        caret = carets.read_field() if self._needs_whole_field else carets.read(LONG_PATIENCE_S)
        self._has_shown_text |= caret is not None
        return caret

    def _wait_for_change(self, field: Field) -> Caret | None:
        """Of the text before the caret alone: Firefox reports a caret at 0 while it redraws."""

        def has_changed(caret: Caret) -> bool:
            return not field.matches(caret) and replace(field, before=caret.before).matches(caret)

        caret = self._wait(has_changed, _KEYS_S)
        return caret if caret and has_changed(caret) else None

    def _wait(self, is_done: Callable[[Caret], bool], patience_s: float) -> Caret | None:
        """The last reading, once it is right or has not changed for `patience_s`.

        None at once if the app shows no text. One that is busy or changing is waited for.
        """
        last, gives_up_at = None, time.monotonic() + patience_s
        while time.monotonic() < gives_up_at:
            asked_at = time.monotonic()
            caret = self._read()
            if not self._has_shown_text and time.monotonic() - asked_at < _PROMPT_ANSWER_S:
                break
            if caret and is_done(caret):
                return caret
            if caret and caret != last:
                last, gives_up_at = caret, time.monotonic() + patience_s
            time.sleep(_POLL_S)
        return last


def caret_may_have_moved() -> DictationError:
    return DictationError(
        "This app does not show its text, and its caret may have moved. So nothing is erased.",
        _USE_UNDO,
    )


def _can_erase(text: str, caret: Caret) -> bool:
    try:
        Field.at(caret).apply(Edit(erase=text))
    except DictationError:
        return False
    return not caret.is_selection_cut


def _has_part_of_a_letter_more(caret: Caret, wanted: Field) -> bool:
    letter = next(iter_graphemes_reverse(caret.before), "")
    without = replace(caret, before=caret.before.removesuffix(letter))
    return wanted.matches(without) and not wanted.matches(caret)


def _pieces(text: str) -> list[str]:
    """Stretches of plain characters, and between them each other letter by itself."""
    pieces: list[str] = []
    for is_plain, group in groupby(iter_graphemes(text), erases_by_character):
        letters = list(group)
        pieces += ["".join(letters)] if is_plain else letters
    return pieces


def _steps(text: str) -> int:
    """How many presses of an arrow key pass it."""
    return sum(1 for _ in iter_graphemes(text))
