"""Teaches the hotwords from the user's corrections, and offers to."""

from collections.abc import Collection, Iterable

from dictation.app.controller import Controller
from dictation.app.hotword_book import lists_in_use
from dictation.app.state import State
from dictation.errors import DictationError
from dictation.hotwords.retyped import Correction
from dictation.hotwords.teaching import Lesson
from dictation.pipeline.language import AUTO, language_code, system_language
from dictation.ui.banner import Banner
from dictation.ui.bridge import Bridge

_MOST_WAITING = 10


def languages_of(state: State) -> list[str]:
    """Those that the user may speak."""
    settings = state.settings
    chosen = [settings.language, *(profile.language for profile in settings.profiles)]
    codes = [language_code(settings.language) or system_language(), *map(language_code, chosen)]
    if AUTO in codes:
        codes += settings.shortlist or (system_language(), "en")
    return [code for code in dict.fromkeys(codes) if code not in ("", AUTO)] or ["en"]


def teach(
    controller: Controller, term: str, heard: Iterable[str], names: Collection[str] = ()
) -> str:
    """What has come of it, for the user. `names` are the lists of an app's profile."""
    book = controller.hotwords
    try:
        home, lesson = book.lesson(term, heard, languages_of(controller.state), names)
        is_in_use = home in lists_in_use(book.lists, names)
        book.learn(home, lesson)
    except DictationError as error:
        return str(error)
    return lesson.text if is_in_use else f"{lesson.text} Its list, “{home.name}”, is off."


class OfferBanner(Banner):
    """Offers each corrected term once, the newest first. It waits, and asks for no attention."""

    def __init__(self, controller: Controller, bridge: Bridge) -> None:
        super().__init__()
        self._controller = controller
        self._waiting: dict[str, Correction] = {}
        """By what was heard, so that a word which is still being typed makes one offer."""
        self._shown: Correction | None = None
        self._answered: set[str] = set()
        self.dismissed.connect(self._decline)
        bridge.state.connect(self._show_state)

    def offer(self, correction: Correction) -> None:
        if self._controller.state.settings.private:
            return
        correction = correction.without_added_words(languages_of(self._controller.state)[0])
        self._waiting.pop(correction.heard, None)
        self._waiting[correction.heard] = correction
        self._waiting = dict(list(self._waiting.items())[-_MOST_WAITING:])
        if self._shown or self._lesson(correction):
            self._show_next()

    def _show_state(self, state: State) -> None:
        if state.settings.private and self._waiting:
            self._waiting.clear()
            self._show_next()

    def _lesson(self, correction: Correction) -> Lesson | None:
        """None if it is not worth an offer."""
        languages, term = languages_of(self._controller.state), correction.written
        try:
            book = self._controller.hotwords
            _, lesson = book.lesson(term, [correction.heard], languages, correction.lists)
        except DictationError:
            return None
        is_term = lesson.before or all(map(correction.is_of_a_term, languages))
        is_new = lesson.after != lesson.before and term.casefold() not in self._answered
        return lesson if is_term and is_new else None

    def _next(self) -> tuple[Correction, Lesson] | None:
        newest_first = reversed(self._waiting.values())
        return next(((each, it) for each in newest_first if (it := self._lesson(each))), None)

    def _show_next(self) -> None:
        self._shown, lesson = self._next() or (None, None)
        if lesson:
            self.tell(lesson.question, ("Teach" if lesson.before else "Add hotword", self.accept))
        else:
            self.hide()

    def question_about(self, correction: Correction) -> str:
        """Empty unless it is the one that is shown."""
        return self.message.text() if self._shown and self._shown.heard == correction.heard else ""

    def accept(self) -> str:
        """What has come of it."""
        if not (shown := self._answer()):
            return ""
        told = teach(self._controller, shown.written, [shown.heard], shown.lists)
        self.tell(told, ("Next", self._show_next) if self._next() else None)
        return told

    def _decline(self) -> None:
        self._answer()
        self._show_next()

    def _answer(self) -> Correction | None:
        shown, self._shown = self._shown, None
        if shown:
            self._answered.add(shown.written.casefold())
        return shown
