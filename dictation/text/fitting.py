"""Fits the spaces, capitals and final stop of a phrase to the text on both sides of the caret."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dictation.text.edit import Join
from dictation.text.interpreting import Phrase, Verbatim
from dictation.text.language import load_language
from dictation.text.layout import (
    in_style_of_dates,
    is_greeting,
    is_running_text,
    item_mark,
    letter_mark,
)
from dictation.text.sentences import ends_sentence
from dictation.text.spacing import gap
from dictation.text.style import Part, Style
from dictation.text.tokens import PUNCTUATION, Mark, Piece, Token, without_controls

_NEAR = 40
_LIST_CHARACTERS = 2000
_ITEM_START = re.compile(r"(?:^|\n)[ \t]*(?:[-*•>#]+|\d+[.)]) $")
_TAKES_NO_SPACE = re.compile(r"(?:[(\[{„¿¡/@]|\w-|(?<![\w'’])\w\w?['’]|(?:^|[\s(\[])[\"'“‘«#$£])$")
_CLOSES = re.compile(r"[.,;:!?…。，、；：！？)\]}”»]|[\"'’](?!\w)|['’]s\b")
_ADDRESS = re.compile(r"\S*(?:[^\W\d]\.[^\W\d]{2}|/[^\W\d]\S*/|[^\W\d]:\d\d|\w_\w)\S*|[~.]*/\S*")
_NEAR_PIECES = 8
_SIGNATURE_CHARACTERS = 120
_SIGNATURE = re.compile(r"(?m)^(?P<above>\w+(?: \w+){0,3})[,.!]?\n+(?P<name>\S+(?: \S+){0,2})\Z")
_ENDS_IN_INITIALS = re.compile(r"(?:\w\.){2}$")


@dataclass(frozen=True)
class Place:
    """The text around the caret. The default is a place of which nothing is known."""

    before: str = ""
    after: str = ""
    guessed: int = 0
    """How many of the last characters of `before` are punctuation that the model chose."""
    glued: bool = False
    """The next word follows with no space."""
    is_seen: bool = False
    """The text is the field's own, so an empty `before` is the start of the field."""


def fit(said: Phrase | Verbatim, place: Place, style: Style, join: Join | None = None) -> Place:
    """The place once this is written. Of what was there, only guessed punctuation may go."""
    fitter = _Fitter(place, style)
    if isinstance(said, Verbatim):
        text = without_controls(said.text.replace("\r\n", "\n"))
        fitter.write(text if style.line_breaks else re.sub(r" *\n[ \n]*", " ", text))
    elif said.pieces:
        fitter.write_phrase(said, join)
    return fitter.finished() if fitter.has_written else place


class _Fitter:
    def __init__(self, place: Place, style: Style) -> None:
        self.has_written = False
        self._text = list(place.before)
        self._kept = len(place.before) - place.guessed
        self._after = place.after
        self._guessed = place.guessed
        self._glued = place.glued or bool(_TAKES_NO_SPACE.search(self._tail))
        self._is_seen = place.is_seen
        self._style = style
        self._language = load_language(style.language)

    @property
    def _tail(self) -> str:
        return "".join(self._text[-_NEAR:])

    @property
    def _above(self) -> str:
        """The last lines, without the mark that the model chose."""
        return "".join(self._text[-_LIST_CHARACTERS : len(self._text) - self._guessed])

    def write(self, word: str) -> None:
        if word:
            self._append(("" if self._glued else gap(self._tail, word)) + word)

    def write_phrase(self, phrase: Phrase, join: Join | None) -> None:
        is_inserted = bool(self._tail.strip()) and not self._begins_sentence()
        follows_word = False
        is_polished = bool(phrase.unpolished) and Part.WRITTEN_FORMS in self._style.parts
        for index, piece in enumerate(phrase.pieces):
            later = phrase.pieces[index + 1 : index + _NEAR_PIECES]
            if is_polished and isinstance(piece, Token) and piece.key[:1].isdigit():
                piece = in_style_of_dates(piece, self._above, later, self._language)
            if isinstance(piece, Mark):
                if is_polished and (piece.begins_item or piece.text.startswith("\n")):
                    self._end_line(later, ends_paragraph=piece.text == "\n\n")
                self._write_mark(piece)
            elif follows_word:
                self._append("\n" * piece.line_breaks * self._style.line_breaks or " ")
                self._write_token(piece)
            elif join and not self.has_written and self._may_rejoin():
                self._write_token(self._rejoined(piece, join))
            else:
                self._write_token(self._recased(piece))
            follows_word = isinstance(piece, Token)
        if self._ends_too_soon(is_inserted) or self._takes_no_stop(phrase):
            self._drop_guess()
        elif is_polished and follows_word and not self._after.partition("\n")[0].strip():
            self._end_line(None, ends_paragraph=False)

    def finished(self) -> Place:
        if not self._glued and not _CLOSES.match(self._after) and gap(self._tail, self._after):
            self._append(" ")
        return Place("".join(self._text), self._after, self._guessed, self._glued, self._is_seen)

    def _append(self, text: str) -> None:
        self._text += text
        self._guessed, self._glued, self.has_written = 0, False, True

    def _drop_guess(self) -> None:
        del self._text[len(self._text) - self._guessed :]
        self._guessed = 0

    def _end_line(self, next_line: Sequence[Piece] | None, *, ends_paragraph: bool) -> None:
        """Give a greeting, a sign-off or an item the mark that is usual there.

        `next_line` is None if no line break was said, so that more may follow on this one.
        """
        text = self._above
        line, guess = text.rpartition("\n")[2], self._tail[len(self._tail) - self._guessed :]
        if not (self._style.prose and line[-1:].isalnum() and guess in ("", ".", ",")):
            return
        mark = letter_mark(line, self._language, next_line)
        mark = item_mark(text) if mark is None else mark
        # The model puts its stop after "new paragraph", or leaves it out.
        if mark is None and ends_paragraph and is_running_text(text, self._language):
            mark = "."
        if mark is not None:
            self._drop_guess()
            if mark == "," and line.count(",") == 1:  # "Hi, Tom,"
                comma = len(self._text) - len(line) + line.index(",")
                del self._text[comma : comma + (comma >= self._kept)]
            self._append(mark)
            self._guessed = len(mark) if next_line is None else 0

    def _write_token(self, token: Token) -> None:
        self.write(token.written)
        self._guessed = len(token.closing) - len(token.closing.rstrip(PUNCTUATION + " \xa0"))

    def _write_mark(self, mark: Mark) -> None:
        sign = self._item(mark) if mark.begins_item else mark.text.strip(" ")
        # The model's mark gives way to the spoken one, but a sentence still ends before a break.
        opens = sign[0] in "\n¿¡" or unicodedata.category(sign[0]) in ("Ps", "Pi")
        ends = ends_sentence(self._tail) or (mark.begins_item and self._tail.endswith(":"))
        opens = opens or mark.text == ' "'
        last_word = self._tail.rpartition(" ")[2]
        reports = sign in ('"', "“") and last_word[:-1] in self._language.grammar.saying
        if not (opens and (ends or reports)):
            self._drop_guess()
        if sign.strip("\xa0") in PUNCTUATION and self._tail.endswith(sign):
            return
        takes_space = mark.text[0] == " " and not self._glued
        self._append((gap(self._tail, sign) if takes_space else "") + sign)
        self._glued = mark.text[-1] != " "

    def _item(self, mark: Mark) -> str:
        above = "".join(self._text[-_LIST_CHARACTERS:])
        last = re.match(r"(\d{1,4})\. ", above.removesuffix("\n").rpartition("\n")[2])
        sign = re.sub(r"\d+", str(int(last[1]) + 1), mark.text) if last else mark.text
        return sign if not above or above.endswith("\n") else "\n" + sign

    def _begins_sentence(self) -> bool:
        if _ITEM_START.search(self._tail):
            return True
        tail = self._tail.rstrip(" \t\xa0(„«¿¡")
        tail = re.sub(r"(?<=\s)[\"“]$", "", tail).rstrip(" ")
        return ends_sentence(tail)

    def _may_rejoin(self) -> bool:
        """Not after a mark that the user asked for."""
        tail = self._tail
        return self._style.prose and not self._glued and bool(self._guessed or tail[-1:].isalnum())

    def _rejoined(self, token: Token, join: Join) -> Token:
        self._drop_guess()
        self._append(join.mark)
        if join.is_capital or self._begins_sentence():
            return token.capitalised()
        is_small = join.is_capital is False or self._language.is_usually_small(token.text)
        return token.lowered() if is_small and token.text.istitle() else token

    def _recased(self, token: Token) -> Token:
        """The model cannot know what came before this word, so its case may be wrong."""
        if token.key and token.text.islower() and self._guessed and self._tail.endswith("."):
            self._drop_guess()  # the pause was in mid-sentence
            return token
        if self._style.prose:
            tail = self._tail.rstrip(" ")
            if not tail.strip(' \t"“„«(¿¡'):
                return token.capitalised() if self._is_seen else token
            if self._follows_greeting():
                return token.lowered() if self._language.is_usually_small(token.text) else token
            if self._begins_sentence():  # but "p.m." may or may not end its sentence
                return token if _ENDS_IN_INITIALS.search(tail) else token.capitalised()
        if (term := token.heard.hotword) and token.text == term.capitalize() and term.islower():
            return replace(token, text=term)
        return token.lowered() if self._language.is_usually_small(token.text) else token

    def _follows_greeting(self) -> bool:
        """In a language whose letters then go on with a small letter."""
        found = self._language.letters.small_after_greeting and re.search(
            r"(?m)^(.+),\n+\Z", self._above
        )
        return bool(found and is_greeting(found[1], self._language))

    def _takes_no_stop(self, phrase: Phrase) -> bool:
        """An address or a path by itself, or a name under a sign-off."""
        last = phrase.pieces[-1]
        if not (isinstance(last, Token) and last.closing == "."):
            return False
        if len(phrase.pieces) == 1 and _ADDRESS.fullmatch(last.text):
            return True
        found = _SIGNATURE.search("".join(self._text[-_SIGNATURE_CHARACTERS:]))
        if not (found and all(word[0].isupper() for word in found["name"].split())):
            return False
        return not self._language.grammar.sign_offs.isdisjoint(found["above"].lower().split())

    def _ends_too_soon(self, is_inserted: bool) -> bool:
        """Whether the last mark is there only because the sound ended."""
        tail = self._tail
        bare, guess = tail[: len(tail) - self._guessed], tail[len(tail) - self._guessed :]
        rest_of_line = self._after.partition("\n")[0].strip()
        if guess in ("...", "…") or rest_of_line.startswith(tuple(PUNCTUATION)):
            return True
        goes_on = rest_of_line[:1].islower() or (is_inserted and bool(rest_of_line))
        is_unfinished = bare.rpartition(" ")[2] in self._style.commands.unfinished
        return guess in (".", "。") and (goes_on or is_unfinished or not self._style.prose)
