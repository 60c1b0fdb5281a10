"""The user's lists of hotwords, and editing them with undo."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from dictation.errors import DictationError
from dictation.hotword import Hotword, merge
from dictation.storage.hotwords import HotwordList, SavedHotwords
from dictation.transcript import Word

_UNDO_STEPS = 50

_Lists = tuple[HotwordList, ...]


def active_hotwords(
    lists: Iterable[HotwordList], names: Collection[str] = ()
) -> tuple[Hotword, ...]:
    """Those of the lists with `names`, or without any, of the lists that are switched on."""
    chosen = (each for each in lists if (each.name in names if names else each.enabled))
    return merge(hotword for each in chosen for hotword in each.hotwords)


class HotwordBook:
    """Edits apply to the current list. One that is refused changes nothing.

    One thread edits. Any may read `lists` and count hits.
    """

    def __init__(self, saved: SavedHotwords) -> None:
        self.lists = saved.lists
        self.hits = Counter(saved.hits)
        self.index = 0
        self._watchers: list[Callable[[], None]] = []
        self._history: deque[tuple[_Lists, int]] = deque(maxlen=_UNDO_STEPS)

    @property
    def current(self) -> HotwordList:
        return self.lists[self.index]

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def watch(self, on_change: Callable[[], None]) -> None:
        self._watchers.append(on_change)

    def saved(self) -> SavedHotwords:
        listed = {hotword.term for each in self.lists for hotword in each.hotwords}
        return SavedHotwords(self.lists, {t: n for t, n in dict(self.hits).items() if t in listed})

    def add(self, hotwords: Iterable[Hotword]) -> int:
        """How many terms are new. One that is there already gains what it lacked."""
        before = self.current.hotwords
        self._set_current(replace(self.current, hotwords=merge((*before, *hotwords))))
        return len(self.current.hotwords) - len(before)

    def edit(self, old: Hotword, new: Hotword) -> None:
        hotwords = merge(new if each == old else each for each in self.current.hotwords)
        self._set_current(replace(self.current, hotwords=hotwords))

    def remove(self, terms: Collection[str]) -> None:
        hotwords = tuple(each for each in self.current.hotwords if each.term not in terms)
        self._set_current(replace(self.current, hotwords=hotwords))

    def set_enabled(self, enabled: bool) -> None:
        self._set_current(replace(self.current, enabled=enabled))

    def add_list(self, name: str) -> None:
        self._commit((*self.lists, HotwordList(self._free_name(name))), len(self.lists))

    def rename_list(self, name: str) -> None:
        if name != self.current.name:
            self._set_current(replace(self.current, name=self._free_name(name)))

    def remove_list(self) -> None:
        others = self.lists[: self.index] + self.lists[self.index + 1 :]
        self._commit(others or SavedHotwords().lists, max(0, self.index - 1))

    def undo(self) -> None:
        if self._history:
            self.lists, self.index = self._history.pop()
            self._on_change()

    def count_hits(self, words: Iterable[Word]) -> None:
        """The words of a phrase are one hit."""
        spans = {
            hotword.term: len((hotword.replacement or hotword.term).split())
            for each in self.lists
            for hotword in each.hotwords
        }
        for term, count in Counter(word.hotword for word in words).items():
            if term in spans:
                self.hits[term] += max(1, count // spans[term])

    def _on_change(self) -> None:
        for watcher in self._watchers:
            watcher()

    def _free_name(self, name: str) -> str:
        name = " ".join(name.split())
        if not name:
            raise DictationError("A list needs a name.", "Type one, such as “Work”.")
        if any(each.name == name for each in self.lists):
            raise DictationError(f"There is already a list called “{name}”.", "Use another name.")
        return name

    def _set_current(self, changed: HotwordList) -> None:
        lists = (*self.lists[: self.index], changed, *self.lists[self.index + 1 :])
        self._commit(lists, self.index)

    def _commit(self, lists: _Lists, index: int) -> None:
        if lists != self.lists:
            active_hotwords(lists)  # refuses lists that are too long together
            self._history.append((self.lists, self.index))
            self.lists, self.index = lists, index
            self._on_change()
