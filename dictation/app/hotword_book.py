"""The user's lists of hotwords, and editing them with undo."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from dictation.errors import DictationError
from dictation.hotwords.starters import starter_list
from dictation.hotwords.teaching import Lesson, lesson_of
from dictation.hotwords.term import Hotword, merge, term_key
from dictation.letters import fold
from dictation.storage.hotwords import HotwordList, SavedHotwords
from dictation.transcript import Segment, Word

_UNDO_STEPS = 50

_Lists = tuple[HotwordList, ...]


def lists_in_use(lists: Sequence[HotwordList], names: Collection[str] = ()) -> list[HotwordList]:
    """Those with `names`, or if there are none such, those that are switched on."""
    return [each for each in lists if each.name in names] or [e for e in lists if e.enabled]


def active_hotwords(
    lists: Sequence[HotwordList], names: Collection[str] = ()
) -> tuple[Hotword, ...]:
    return merge(hotword for each in lists_in_use(lists, names) for hotword in each.hotwords)


class HotwordBook:
    """Edits apply to the current list. One that is refused changes nothing.

    One thread edits. Any may read `lists` and count hits.
    """

    def __init__(self, saved: SavedHotwords) -> None:
        self.lists = saved.lists
        self.hits = Counter(saved.hits)
        self.index = 0
        self._watchers: list[Callable[[], None]] = []
        self._rename_watchers: list[Callable[[str, str], None]] = []
        self._in_use: tuple[_Lists, Collection[str], dict[str, Hotword]] | None = None
        self._history: deque[tuple[_Lists, int]] = deque(maxlen=_UNDO_STEPS)

    @property
    def current(self) -> HotwordList:
        return self.lists[self.index]

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def watch(self, on_change: Callable[[], None]) -> None:
        self._watchers.append(on_change)

    def watch_renames(self, on_rename: Callable[[str, str], None]) -> None:
        """It is given a list's old name and its new one, also when that is undone."""
        self._rename_watchers.append(on_rename)

    def in_use(self, names: Collection[str] = ()) -> dict[str, Hotword]:
        """`active_hotwords` by their terms, in folded case."""
        lists, kept = self.lists, self._in_use
        if kept is None or kept[0] is not lists or kept[1] != names:
            by_term = {each.term.casefold(): each for each in active_hotwords(lists, names)}
            kept = self._in_use = (lists, names, by_term)
        return kept[2]

    def find(self, term: str, names: Collection[str] = ()) -> tuple[HotwordList, Hotword] | None:
        """A list that is not in use counts last, and not at all with `names`."""
        wanted = term_key(term)
        for each in (*lists_in_use(self.lists, names), *(() if names else self.lists)):
            if found := next((h for h in each.hotwords if term_key(h.term) == wanted), None):
                return each, found
        return None

    def saved(self) -> SavedHotwords:
        listed = {hotword.term for each in self.lists for hotword in each.hotwords}
        return SavedHotwords(self.lists, {t: n for t, n in dict(self.hits).items() if t in listed})

    def add(self, hotwords: Iterable[Hotword]) -> int:
        """How many terms are new. One that is there already gains what it lacked."""
        before = self.current.hotwords
        self._set_current(replace(self.current, hotwords=merge((*before, *hotwords))))
        return len(self.current.hotwords) - len(before)

    def lesson(
        self, term: str, heard: Iterable[str], languages: Sequence[str], names: Collection[str] = ()
    ) -> tuple[HotwordList, Lesson]:
        """What `learn` would change, in the list that has the term, or else in one in use."""
        term = Hotword(term).term
        in_use = lists_in_use(self.lists, names)
        default = self.current if self.current in in_use or not in_use else in_use[0]
        home, listed = self.find(term, names) or (default, None)
        terms = {fold(each.term) for each in self.in_use(names).values()}
        return home, lesson_of(term, heard, listed, terms, languages)

    def learn(self, home: HotwordList, lesson: Lesson) -> None:
        others = tuple(lesson.after if each is lesson.before else each for each in home.hotwords)
        taught = replace(home, hotwords=others if lesson.before else (*others, lesson.after))
        self._commit(tuple(taught if each is home else each for each in self.lists), self.index)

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

    def use_starter_list(self, name: str) -> None:
        """It becomes a list of the user's, and is on. One of that name gains what it lacks."""
        own = next((each for each in self.lists if each.name == name), HotwordList(name))
        listed = {term_key(each.term) for each in own.hotwords}
        # The panel shows the last first.
        lacking = (each for each in starter_list(name)[::-1] if term_key(each.term) not in listed)
        filled = replace(own, hotwords=(*own.hotwords, *lacking), enabled=True)
        at = self.lists.index(own) if own in self.lists else len(self.lists)
        self._commit((*self.lists[:at], filled, *self.lists[at + 1 :]), at)

    def rename_list(self, name: str) -> None:
        if name != self.current.name:
            self._set_current(replace(self.current, name=self._free_name(name)))

    def remove_list(self) -> None:
        others = self.lists[: self.index] + self.lists[self.index + 1 :]
        self._commit(others or SavedHotwords().lists, max(0, self.index - 1))

    def clear(self) -> None:
        """Every list goes, and this cannot be undone."""
        self._history.clear()
        self.hits.clear()
        self._change_to(SavedHotwords().lists, 0)

    def undo(self) -> None:
        if self._history:
            self._change_to(*self._history.pop())

    def count_hits(self, words: Iterable[Word], names: Collection[str] = ()) -> None:
        """The words of a phrase are one hit. A name from near the caret is none."""
        for term, count in Counter(word.hotword for word in words).items():
            if term and (hotword := self.in_use(names).get(term.casefold())):
                length = len((hotword.replacement or hotword.term).split())
                self.hits[hotword.term] += max(1, count // length)

    def without_unlisted_readings(self, segment: Segment, names: Collection[str]) -> Segment:
        """Commands are weighed like hotwords, as are names near the caret, which are not stored."""

        def listed(word: Word) -> Word:
            kept = tuple(
                other
                for other in word.alternatives
                if other.hotword is None or other.hotword.casefold() in self.in_use(names)
            )
            return replace(word, alternatives=kept) if word.alternatives else word

        return replace(segment, words=tuple(map(listed, segment.words)))

    def _change_to(self, lists: _Lists, index: int) -> None:
        before, self.lists, self.index = self.lists, lists, index
        for old, new in zip(before, lists, strict=True) if len(before) == len(lists) else ():
            if old.name != new.name and old.hotwords is new.hotwords:
                for on_rename in self._rename_watchers:
                    on_rename(old.name, new.name)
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
            self._change_to(lists, index)
