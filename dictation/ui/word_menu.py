"""The menu of a word's other readings, and of the listed terms that sound like it."""

import threading
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu
from shiboken6 import isValid

from dictation.app.hotword_book import HotwordBook
from dictation.hotwords.retyped import MOST_WORDS
from dictation.hotwords.sounds.index import SoundIndex, index_of
from dictation.hotwords.sounds.pronouncing import as_spoken
from dictation.hotwords.teaching import likeness
from dictation.hotwords.term import Hotword
from dictation.text.readings import MarkedText, OtherReading, Span, bare_words
from dictation.ui.bridge import Bridge

_MOST_NEAR_TERMS = 5
_AROUND = 200


class NearTerms:
    """Its index takes up to a second to build, so that is done when asked, on another thread."""

    def __init__(self, book: HotwordBook, bridge: Bridge) -> None:
        self._book = book
        self._bridge = bridge
        self._lock = threading.Lock()
        self._index: tuple[Mapping[str, Hotword], SoundIndex[Hotword]] | None = None

    def find(self, text: str, word: Span, then: Callable[[list[OtherReading]], object]) -> None:
        self._bridge.in_background(partial(self._readings, text, word), then)

    def _readings(self, text: str, word: Span) -> list[OtherReading]:
        with self._lock:
            places: dict[str, list[Span]] = {}
            for start, end in _with_neighbours(text, word):
                for hotword in self._near(text[start:end]):
                    if hotword.strength >= 0:
                        written = hotword.replacement or hotword.term
                        places.setdefault(written, []).append((start, end))
        return [
            OtherReading(*max(spans, key=lambda span: likeness(term, text[slice(*span)])), term)
            for term, spans in places.items()
            if not any(term == text[start:end] for start, end in spans)
        ][:_MOST_NEAR_TERMS]

    def _near(self, text: str) -> list[Hotword]:
        """By their letters, in a script whose sounds are not known."""
        terms = self._book.in_use()
        if not as_spoken(text):
            return [terms[k] for k in get_close_matches(text.casefold(), terms, _MOST_NEAR_TERMS)]
        if self._index is None or self._index[0] is not terms:
            self._index = (terms, index_of(terms.values()))
        return self._index[1].near(text, _MOST_NEAR_TERMS)


class WordChoices:
    """Puts what could stand in a word's place at the top of a menu."""

    def __init__(
        self, menu: QMenu, marked: MarkedText, word: Span, choose: Callable[[OtherReading], object]
    ) -> None:
        self._menu = menu
        self._text = marked.text
        self._word = word
        self._choose = choose
        self._offered: set[str] = set()
        self._rest = menu.insertSeparator(next(iter(menu.actions()), QAction(menu)))
        # Qt does not open an empty menu, and near terms may yet come.
        self._nothing = self._insert("No other readings")
        self._nothing.setEnabled(False)
        self._add(list(dict.fromkeys(marked.readings_over(*word))))

    def add_near_terms(self, near_terms: NearTerms) -> None:
        if len(self._text[slice(*self._word)].split()) <= MOST_WORDS:
            near_terms.find(self._text, self._word, self._add_late)

    def _add_late(self, readings: list[OtherReading]) -> None:
        if isValid(self._menu):  # it may have been closed
            self._add([each for each in readings if each.text not in self._offered])

    def _add(self, readings: list[OtherReading]) -> None:
        for reading in readings:
            self._offered.add(reading.text)
            is_word = (reading.start, reading.end) == self._word
            old = "" if is_word else f"{self._text[reading.start : reading.end]} → "
            chosen = partial(self._choose, reading)
            self._insert(old + reading.text).triggered.connect(lambda _=False, c=chosen: c())
        if self._offered:
            self._menu.removeAction(self._nothing)

    def _insert(self, text: str) -> QAction:
        action = QAction(" ".join(text.split()).replace("&", "&&"), self._menu)
        self._menu.insertAction(self._rest, action)
        return action


def pop_up(menu: QMenu, place: QPoint, *, by_key: bool = False) -> None:
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(place)
    if by_key:
        choices = [each for each in menu.actions() if each.isEnabled() and not each.isSeparator()]
        if choices:
            menu.setActiveAction(choices[0])


def word_at(marked: MarkedText, at: int) -> Span | None:
    """All the words of a close call, or else the one at that place."""
    spans = [*marked.close_calls(), *_words_around(marked.text, at)]
    return next(((start, end) for start, end in spans if start <= at <= end), None)


def _words_around(text: str, at: int) -> list[Span]:
    first = max(0, at - _AROUND)
    return [(first + start, first + end) for start, end in bare_words(text[first : at + _AROUND])]


def _with_neighbours(text: str, word: Span) -> list[Span]:
    """A term that the model does not know often comes out as two words."""
    start, end = word
    around = _words_around(text, start)
    longer = [(first, end) for first, last in around if text[last:start] == " "]
    longer += [(start, last) for first, last in around if text[end:first] == " "]
    # A possessive stays.
    return [(a, b - 2 * text.endswith(("'s", "’s"), a, b)) for a, b in (word, *longer)]
