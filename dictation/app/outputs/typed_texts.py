"""Notices when the user has corrected what was typed into another app."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from dictation.app.outputs.target import Target
from dictation.desktop.protocols import Focus
from dictation.hotwords.retyped import Correction, corrections_in

_REMEMBERED_UTTERANCES = 12
# Of the text on each side, by which a single word is found again.
_CONTEXT_WORDS = 3


@dataclass(frozen=True)
class _Typed:
    window: Focus | None
    text: str
    in_context: str
    language: str
    corrected: set[str] = field(default_factory=set)
    """What was heard, of the corrections that have been told."""


class TypedTexts:
    """The last utterances, in memory only. It belongs to a writer's thread."""

    def __init__(self) -> None:
        self._typed: deque[_Typed] = deque(maxlen=_REMEMBERED_UTTERANCES)

    def note(self, text: str, language: str, target: Target) -> list[Correction]:
        """Remember `text`. Gives what had been corrected in earlier ones when its speech began."""
        if not (target.caret and target.reads_caret):
            return []
        found = [replace(each, lists=target.profile.lists) for each in self._corrections(target)]
        before, after = target.caret.before.split(), target.caret.after.split()
        in_context = " ".join([*before[-_CONTEXT_WORDS:], text, *after[:_CONTEXT_WORDS]])
        self._typed.append(_Typed(target.window, text, in_context, language))
        return found

    def forget(self) -> None:
        self._typed.clear()

    def _corrections(self, target: Target) -> Iterator[Correction]:
        assert target.caret
        now = target.caret.before + target.caret.selected + target.caret.after
        later = ""  # what we typed afterwards may have taken its place, as after "scratch that"
        for typed in reversed(self._typed):
            if typed.window == target.window and typed.text not in now:
                for each in corrections_in(typed.in_context, now, typed.language):
                    is_users = each.heard in typed.text and each.written not in later
                    is_new = each.heard not in typed.corrected
                    if is_users and is_new and each.is_of_a_term(typed.language):
                        typed.corrected.add(each.heard)
                        yield each
            later += f" {typed.text}"
