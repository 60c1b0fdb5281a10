"""The window's banners: the model, problems, held text and unrecognised speech."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from dictation.app.controller import Controller
from dictation.app.state import HeldError, Phase, State
from dictation.desktop.protocols import NotAllowedError
from dictation.errors import DictationError
from dictation.models.catalogue import quicker_than
from dictation.pipeline.language import language_code, system_language
from dictation.pipeline.notices import Notice, Trouble, duration
from dictation.ui.banner import Action, Banner
from dictation.ui.desktop_notes import ALLOW_TYPING, WHY_CONSENT
from dictation.ui.pickers import model_title

_HELD_SHOWN = 160


def spoken_language(state: State) -> str:
    """As far as the choice of a model goes."""
    if len(state.languages) == 1:
        return state.languages[0]
    return language_code(state.settings.language) or system_language()


def deserves_notice(notice: Notice) -> bool:
    """Silence after speech may be a noise gate, so it shows only beside the level."""
    if notice.is_over:
        return notice.trouble is Trouble.MISSED
    return notice.trouble is not Trouble.FELL_SILENT


def _asks_consent(state: State) -> bool:
    return state.needs_consent and not state.settings.guide  # which asks by itself


class Topic(Enum):
    """What was going on when a problem came up."""

    DICTATION = auto()
    CAPTIONS = auto()
    SETTINGS_FILE = auto()
    MODEL = auto()
    OTHER = auto()


def _is_dictating(state: State) -> bool:
    return state.wants_to_listen or state.phase.in_session


def _is_outdated(topic: Topic, before: State, state: State) -> bool:
    """Whether the thing is mended, or is being tried again, which reports a fault that remains."""
    match topic:
        case Topic.DICTATION | Topic.CAPTIONS:
            starts_dictating = _is_dictating(state) and not _is_dictating(before)
            return starts_dictating or (state.captioning and not before.captioning)
        case Topic.SETTINGS_FILE:
            return state.settings.is_understood and not before.settings.is_understood
        case Topic.MODEL:
            return bool(state.progress and not before.progress)
    return False


class News(QObject):
    problem_came = Signal(Topic, bool)
    """With whether it may be the answer to something that the user did in the window."""

    def __init__(self, parent: QWidget, controller: Controller, insert: Callable[[], None]) -> None:
        super().__init__(parent)
        self.model = Banner(dismissible=False)
        self.problem = Banner(problem=True)
        self.held = Banner()
        self.pending = Banner()
        self.consent = Banner()
        self._parent = parent
        self._controller = controller
        self._insert = insert
        self._state = controller.state
        self._why_held = self._why_not_allowed = ""
        self._topic = Topic.OTHER
        self._told: dict[Trouble, str] = {}
        self._show_held()
        self._show_pending()
        self._show_consent()

    def show_state(self, state: State) -> None:
        before, self._state = self._state, state
        self._show_model()
        explains_held = state.held and self.problem.message.text() == self._why_held
        if _is_outdated(self._topic, before, state) and not explains_held:
            self.problem.hide()
        if state.needs_consent != before.needs_consent and not state.needs_consent:
            self.problem.withdraw(self._why_not_allowed)  # the desktop is asking again, or agreed
        if _asks_consent(state) != _asks_consent(before):
            self._show_consent()
        if state.held != before.held:
            self._show_held()
        if (state.pending_s, state.recovering) != (before.pending_s, before.recovering):
            self._show_pending()

    def show_problem(self, error: DictationError) -> None:
        self._tell_problem(str(error), is_answer=self._parent.isActiveWindow())
        if isinstance(error, HeldError):
            self._why_held = str(error)
        elif isinstance(error, NotAllowedError):
            self._why_not_allowed = str(error)
        if self._state.held:  # an attempt to insert it may have failed
            self._show_held()

    def show_notice(self, notice: Notice) -> None:
        if deserves_notice(notice):
            self._told[notice.trouble] = notice.text
            self._tell_problem(notice.text, self._quicker_model() if notice.is_lag else None)
        elif notice.is_over:
            self.problem.withdraw(self._told.get(notice.trouble, ""))

    def _tell_problem(
        self, text: str, action: Action | None = None, *, is_answer: bool = False
    ) -> None:
        state = self._state
        topics = {
            Topic.DICTATION: _is_dictating(state) or state.inserting,
            Topic.CAPTIONS: state.captioning,
            Topic.SETTINGS_FILE: not self._controller.preferences.settings.is_understood,
            Topic.MODEL: state.progress,
        }
        self._topic = next((topic for topic, holds in topics.items() if holds), Topic.OTHER)
        self.problem_came.emit(self._topic, is_answer)
        self.problem.tell(text, action)

    def _show_consent(self) -> None:
        if _asks_consent(self._state):
            self.consent.tell(WHY_CONSENT, (ALLOW_TYPING, self._controller.ask_consent))
        else:
            self.consent.hide()

    def _quicker_model(self) -> Action | None:
        if (model := quicker_than(self._state.model, spoken_language(self._state))) is None:
            return None
        verb = "Use" if model in self._state.installed else "Download"
        return f"{verb} {model_title(model)}", partial(self._controller.choose_model, model)

    def _show_held(self) -> None:
        if text := self._state.held:
            shortened = text if len(text) <= _HELD_SHOWN else f"{text[:_HELD_SHOWN]}…"
            self.held.tell(f"Not typed: “{shortened}”", ("Insert", self._insert))
        else:
            self.held.hide()
            self.problem.withdraw(self._why_held)

    def _show_pending(self) -> None:
        speech = f"{duration(self._state.pending_s)} of speech"
        if not self._state.pending_s:
            self.pending.hide()
        elif self._state.recovering:
            self.pending.tell(f"Recognising {speech}…", progress=(0, 0))
        else:
            retry, discard = (
                ("Recognise", self._controller.retry_pending),
                ("Delete…", self._discard),
            )
            self.pending.tell(f"{speech} has not become text yet.", retry, other=discard)

    def _discard(self) -> None:
        answer = QMessageBox.question(self._parent, "Dictation", "Delete that speech for good?")
        if answer == QMessageBox.StandardButton.Yes:
            self._controller.discard_pending()
        else:
            self._show_pending()

    def _show_model(self) -> None:
        title, progress = model_title(self._state.model), self._state.progress
        cancel = ("Cancel", self._controller.cancel_loading)
        in_use = self._state.model_in_use
        meanwhile = f" Dictation goes on with {model_title(in_use)}." if in_use else ""
        if progress and progress.stage == "downloading":
            note = meanwhile or " After this it works offline."
            text = f"Downloading {title}: {progress.amount}.{note}"
            self.model.tell(text, cancel, (progress.done, progress.total))
        elif progress and progress.stage == "preparing":
            self.model.tell(f"Preparing {title}. This is done once.{meanwhile}", cancel, (0, 0))
        elif self._state.phase is Phase.NO_MODEL:
            self.model.tell(f"{title} is not ready to use.", ("Try again", self._retry))
        else:
            self.model.hide()

    def _retry(self) -> None:
        self.problem.hide()
        self._controller.choose_model(self._state.model)
