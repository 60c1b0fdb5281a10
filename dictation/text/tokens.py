"""Words with their punctuation held apart, which is how the text steps work on them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dictation.text.sentences import ends_sentence
from dictation.transcript import Segment, Word

PUNCTUATION = ".,;:!?…。，、；：！？"

_OPENING = '"“‘„(«¿¡['
_CLOSING = PUNCTUATION + '"”“’)»]'
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")
# French sets some marks off with a space. They still belong to their word.
_WORD = re.compile(r"(?:«[ \xa0\u202f])?[^ \n]+(?: [?!;:»]+[.,]?(?![^ \n]))*")
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")
_PAUSE_S = 0.25
_UNHEARD = Word(text="", start=0, end=0, confidence=1)


@dataclass(frozen=True)
class Token:
    text: str
    opening: str = ""
    closing: str = ""
    """The punctuation that the model put after it, which is how it shows a pause."""
    line_breaks: int = 0
    """Before it. Only a snippet has any."""
    is_fixed: bool = False
    """It is written as it is: never a command, a filler or a number, and never recased."""
    heard: Word = _UNHEARD
    """Has its times, confidence and hotword."""

    @cached_property
    def key(self) -> str:
        """What rules compare. No rule matches the empty key of a fixed token."""
        return "" if self.is_fixed else self.text.lower().replace("’", "'")

    @property
    def written(self) -> str:
        return self.opening + self.text + self.closing

    @property
    def is_snippet(self) -> bool:
        """Whether it is text that a hotword stands for, and not the hotword."""
        return self.text.lower()[:3] not in (self.heard.hotword or self.text).lower()

    @property
    def ends_sentence(self) -> bool:
        return bool(self.closing) and ends_sentence(self.written)

    def pauses_before(self, following: "Token") -> bool:
        """By its punctuation, or by a silence where the model has timed the words."""
        silence_s = following.heard.start - self.heard.end
        return bool(self.closing) or (not self.heard.estimated and silence_s >= _PAUSE_S)

    def capitalised(self) -> "Token":
        """Not "iPhone" or "example.com"."""
        is_plain = self.key and self.text.islower() and not re.search(r"[@_/\d]|\.\w\w", self.text)
        return replace(self, text=self.text[0].upper() + self.text[1:]) if is_plain else self

    def lowered(self) -> "Token":
        return replace(self, text=self.text[0].lower() + self.text[1:]) if self.key else self


@dataclass(frozen=True)
class Mark:
    """Punctuation or a line break that was asked for by its name."""

    text: str
    """With a space on each side that takes one."""
    begins_item: bool = False
    """It begins a line of a list. A number in it counts on from the item above."""


Piece = Token | Mark


def as_text(pieces: Sequence[Piece]) -> str:
    """Roughly as they would be typed."""
    parts = (piece.text if isinstance(piece, Mark) else f" {piece.written}" for piece in pieces)
    return re.sub(r"(?<=[ \n(“„¿¡\xa0]) ", "", "".join(parts)).strip(" ")


def without_controls(text: str) -> str:
    """Typed, they would act as keys. Line feeds stay, and so does the length."""
    return _CONTROL.sub(" ", text)


def tokens_of(text: str, words: Sequence[Word] = ()) -> list[Token]:
    """`words` are those that were heard in `text`, in order."""
    tokens = []
    spans = list(_spans(text, words))[::-1]
    text, end = without_controls(text), 0
    for found in _WORD.finditer(text):
        own = []
        while spans and spans[-1][0] < found.end():
            own.append(spans.pop()[1])
        heard = merged(own) if own else _UNHEARD
        opening, bare, closing = _split(found[0])
        breaks = text.count("\n", end, found.start())
        tokens.append(Token(bare, opening, closing, breaks, heard.hotword is not None, heard))
        end = found.end()
    return tokens


def merged(words: Sequence[Word]) -> Word:
    """One word that lasts as long as all of them."""
    return replace(
        words[0],
        end=words[-1].end,
        confidence=min(word.confidence for word in words),
        hotword=next((word.hotword for word in words if word.hotword), None),
    )


def joined(words: Sequence[Token], text: str, *, bare: bool = False) -> Token:
    """One fixed word in place of them, with the punctuation around them unless it is `bare`."""
    heard = replace(merged([word.heard for word in words]), hotword=None)
    opening, closing = ("", "") if bare else (words[0].opening, words[-1].closing)
    return Token(text, opening, closing, words[0].line_breaks, is_fixed=True, heard=heard)


def with_tokens(segment: Segment, tokens: Sequence[Token]) -> Segment:
    return replace(
        segment,
        text="".join(
            ("\n" * token.line_breaks or " ") + token.written for token in tokens
        ).lstrip(),
        words=tuple(replace(token.heard, text=token.written) for token in tokens),
    )


def _spans(text: str, words: Sequence[Word]) -> Iterator[tuple[int, Word]]:
    end = 0
    for word in words:
        if (start := text.find(word.text, end)) >= 0:
            yield start, word
            end = start + len(word.text)


def _split(word: str) -> tuple[str, str, str]:
    spaces = " \xa0\u202f"
    start = len(word) - len(word.lstrip(_OPENING + spaces))
    end = len(word.rstrip(_CLOSING + spaces))
    if end <= start:
        return "", word, ""
    if word[end : end + 1] == "." and _INITIALS.fullmatch(word[start:end]):
        end += 1  # the last stop of "p.m." is part of the word
    return word[:start], word[start:end], word[end:]
