"""Works out the edit for each spoken step, and remembers it for "scratch that" and its kin."""

import re
from collections import deque
from dataclasses import dataclass, replace

from dictation.caret import Caret
from dictation.chord import ENTER, TAB
from dictation.errors import DictationError
from dictation.letters import is_unspaced
from dictation.text.commands import Action
from dictation.text.edit import Edit, Join
from dictation.text.field import shared_start
from dictation.text.fitting import Place, fit
from dictation.text.interpreting import Command, Phrase, Step
from dictation.text.polishing import polish
from dictation.text.sentences import opens_sentence, sentence_starts
from dictation.text.style import Part, Style
from dictation.text.tokens import Piece, Token

_REMEMBERED_CHARACTERS = 2000
_REMEMBERED_CHANGES = 50
# An app gives only the text near the caret. Its paragraph, or this much, shows whether it is ours.
_ENOUGH_CHARACTERS = 200
_KEYS = {Action.ENTER: ENTER, Action.TAB: TAB}
_LAST_WORD = re.compile(r"(?<!\S)\S+(?:[ \xa0][?!;:»])?\s*\Z")


@dataclass(frozen=True)
class _Change:
    old: Place
    new: Place
    replaced: str | None = ""
    """The selection that it was written over; None if that could not be read whole."""
    phrase: Phrase | None = None
    join: Join | None = None


class Editor:
    """For one text field. Make a new one when the caret may have moved unseen, or an edit fails."""

    def __init__(self) -> None:
        self.last_text = ""
        """What was dictated last, by itself."""
        self._place = Place()
        self._selected = ""
        self._is_selection_cut = False
        self._is_password = False
        self._changes: deque[_Change] = deque(maxlen=_REMEMBERED_CHANGES)
        self._scratched: list[_Change] = []

    def see(self, caret: Caret) -> None:
        """Go by what is really there. If that is not what was written, none of it is taken back."""
        believed, real = self._place.before, caret.before
        is_paragraph = real and believed.endswith("\n" + real)
        if believed.endswith(real) and (is_paragraph or len(real) >= _ENOUGH_CHARACTERS):
            real = believed
        if caret.selected or caret.is_password or not real.endswith(believed):
            self._forget()
        self._place = replace(self._place, before=real, after=caret.after, is_seen=True)
        self._selected, self._is_password = caret.selected, caret.is_password
        self._is_selection_cut = caret.is_selection_cut

    def edit(
        self, step: Step, style: Style, join: Join | None = None, may_mend: bool = True
    ) -> Edit:
        """The edit is taken to be applied. Without `may_mend`, new words change no earlier ones."""
        if isinstance(step, Command):
            return self._obey(step, style)
        if self._is_password:
            return Edit(write=fit(step, Place(), replace(style, prose=False)).before)
        self.last_text = fit(step, Place(), style).before
        if not (may_mend and self._changes):
            self._place, join = replace(self._place, guessed=0), None
        elif isinstance(step, Phrase) and (both := self._with_last_phrase(step, style, join)):
            self._place = self._changes[-1].new
            return self._change(both)
        phrase = step if isinstance(step, Phrase) else None
        return self._change(fit(step, self._place, style, join), phrase, join)

    def on_one_line(self, edit: Edit) -> Edit:
        """In place of the edit that was just made: the same, with spaces for its line breaks."""
        write = re.sub(r" *\n[ \n]*", " ", edit.write)
        if self._changes:
            last = self._changes.pop()
            self._place = replace(last.new, before=last.new.before.removesuffix(edit.write) + write)
            self._changes.append(replace(last, new=self._place, phrase=None))
        return replace(edit, write=write)

    def _forget(self) -> None:
        self._place, self._selected = Place(), ""
        self._changes.clear()
        self._scratched.clear()

    def _change(self, new: Place, phrase: Phrase | None = None, join: Join | None = None) -> Edit:
        replaced = None if self._selected and self._is_selection_cut else self._selected
        change = _Change(self._place, new, replaced, phrase, join)
        self._changes.append(change)
        self._scratched.clear()
        edit = self._move(change.old, new)
        if not (edit.erase or edit.write) and replaced != "":
            self._changes.pop()  # the selection is still there
        return edit

    def _move(self, old: Place, new: Place) -> Edit:
        same = _shared(old, new)
        self._place = replace(new, before=new.before[-_REMEMBERED_CHARACTERS:])
        self._selected = ""
        return Edit(erase=old.before[same:], write=new.before[same:])

    def _with_last_phrase(self, phrase: Phrase, style: Style, join: Join | None) -> Place | None:
        """The two written as one, if a pause has cut a number or a correction in two."""
        last = self._changes[-1]
        if Part.PAUSES not in style.parts or not (last.phrase and phrase.unpolished):
            return None
        first, second = list(last.phrase.unpolished), list(phrase.unpolished)
        if not (first and isinstance(first[-1], Token) and isinstance(second[0], Token)):
            return None
        if join:
            first[-1] = replace(first[-1], closing=join.mark)
            second[0] = second[0].lowered() if join.is_capital is False else second[0]
        decider = style.decider(last.old.before)
        both = Phrase(polish([*first, *second], style, decider), (*first, *second))
        if _words(both.pieces) == _words(last.phrase.pieces + phrase.pieces):
            return None
        new = fit(both, last.old, style, last.join)
        erased = last.new.before[_shared(last.new, new) :]
        return None if "\n" in erased else new  # an earlier line may have been sent or run

    def _obey(self, command: Command, style: Style) -> Edit:
        action = command.action
        if action in _KEYS:
            self._forget()
            return Edit(keys=(_KEYS[action],))
        if action is Action.UNDO and self._scratched:
            self._changes.append(change := self._scratched.pop())
            return self._move(_undone(change), change.new)
        if action in (Action.SCRATCH, Action.UNDO):
            return self._take_back(is_scratch=action is Action.SCRATCH)
        if action is Action.AS_SPOKEN:
            return self._unpolish(style)
        if action is Action.CAPITALISE:
            return self._capitalise()
        if action in (Action.DELETE_WORD, Action.DELETE_SENTENCE):
            return self._delete(action, style)
        replaced = self._replace(command, style) if action is Action.REPLACE else None
        return replaced or self.edit(command.as_text, style)

    def _take_back(self, *, is_scratch: bool) -> Edit:
        if not self._changes:
            raise DictationError(
                f"There is nothing to {'scratch' if is_scratch else 'undo'} here.",
                "It works right after dictating, before you type, click or change windows.",
            )
        if self._changes[-1].replaced is None:
            raise DictationError(
                "That replaced a selection which Dictation could not read whole.",
                "Use the app's own undo to bring it back.",
            )
        change = self._changes.pop()
        if is_scratch:
            self._scratched.append(change)
        return self._move(change.new, _undone(change))

    def _unpolish(self, style: Style) -> Edit:
        last = self._changes[-1] if self._changes else None
        if not (last and last.phrase and last.phrase.unpolished):
            raise DictationError(
                "There are no polished words here to put back as they were spoken.",
                "It works right after dictating. Earlier words are in the history.",
            )
        self._place = last.new
        return self._change(fit(Phrase(last.phrase.unpolished), last.old, style, last.join))

    def _known_text(self) -> str:
        if self._selected or not self._place.before.strip():
            raise DictationError(
                "No text is known before the caret, so nothing is changed.",
                "Put the caret after the words with nothing selected, or use the keyboard.",
            )
        return self._place.before

    def _rewrite(self, before: str) -> Edit:
        return self._change(Place(before, self._place.after))

    def _capitalise(self) -> Edit:
        """The selection, or else what was written last, or else the last word."""
        if self._selected and not self._is_selection_cut:
            return self._rewrite(self._place.before + _with_capitals(self._selected))
        text = self._known_text()
        if self._changes and (written := _written_by(self._changes[-1])).strip():
            start = max(len(text) - len(written.rpartition("\n")[2]), 0)
        else:
            start = _last_word_start(text)
        capitalised = text[:start] + _with_capitals(text[start:])
        return self._change(replace(self._place, before=capitalised))

    def _delete(self, action: Action, style: Style) -> Edit:
        text = self._known_text()
        if action is Action.DELETE_WORD:
            start = _last_word_start(text)
        else:
            start = sentence_starts(text, style.language)[-1]
        after = self._place.after
        # Between two words one space stays.
        return self._rewrite(text[:start] if after[:1].isalnum() else text[:start].rstrip(" "))

    def _replace(self, command: Command, style: Style) -> Edit | None:
        """None if the old words are not in this line: then it is a sentence about replacing."""
        text = "" if self._selected else self._place.before
        line_start = text.rfind("\n") + 1
        for old in (command.old.pieces, command.old.unpolished):
            words = r"\W+".join(map(re.escape, _words(old)))
            pattern = re.compile(rf"(?<![\w'’])(?<!\d[.,:]){words}(?!\w|[.,:]\d)", re.IGNORECASE)
            if words and (found := list(pattern.finditer(text, line_start))):
                start, end = found[-1].span()
                as_said = replace(style, prose=True)
                new = fit(command.new, Place(), as_said).before
                if text[start].isupper() and opens_sentence(text, start, style.language):
                    new = new[:1].upper() + new[1:]
                guessed = min(self._place.guessed, len(text) - end)
                before = text[:start] + new + text[end:]
                return self._change(replace(self._place, before=before, guessed=guessed))
        return None


def _words(pieces: tuple[Piece, ...]) -> list[str]:
    return [piece.text.lower() for piece in pieces if isinstance(piece, Token)]


def _shared(old: Place, new: Place) -> int:
    return shared_start(old.before, new.before)


def _written_by(change: _Change) -> str:
    return change.new.before[_shared(change.old, change.new) :]


def _undone(change: _Change) -> Place:
    return replace(change.old, before=change.old.before + (change.replaced or ""))


def _with_capitals(text: str) -> str:
    return re.sub(r"(?<![\w'’.@])[^\W\d]", lambda letter: letter[0].upper(), text)


def _last_word_start(text: str) -> int:
    """In a script without spaces, that of the last letter."""
    found = _LAST_WORD.search(text)
    start = found.start() if found else 0
    unspaced = [
        at for at in range(start, len(text)) if text[at].isalpha() and is_unspaced(text[at])
    ]
    return unspaced[-1] if unspaced else start
