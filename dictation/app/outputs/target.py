"""Where an utterance goes, and what a writer asks of the output that takes it there."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

from dictation.app.judging import AppJudge
from dictation.caret import Caret
from dictation.desktop.input_method import InputContext
from dictation.desktop.protocols import Focus
from dictation.errors import DictationError
from dictation.pipeline.events import Event, segment_of
from dictation.pipeline.language import system_language, system_locale
from dictation.pipeline.recognizer import Final
from dictation.storage.programs import installed_programs
from dictation.storage.settings import Profile, Settings
from dictation.text.chinese import in_one_script
from dictation.text.commands import Commands
from dictation.text.edit import Edit
from dictation.text.polishing.sums import with_sums_as_spoken
from dictation.text.steps import Step, is_only_commands, steps_of
from dictation.text.style import Part, Spelling, Style
from dictation.transcript import Segment


@dataclass(frozen=True)
class Position:
    """Where the next edit will land."""

    identity: object = None
    """It changes when the user may have moved the caret."""
    caret: Caret | None = None
    """None if the text there cannot or may not be read."""
    why_not_erase: DictationError | None = None
    is_terminal: Callable[[], bool] = lambda: False
    """Whether a line break would run the line. It takes a moment to find out."""
    read_field: Callable[[], Caret | None] = lambda: None
    """The whole text, up to `MOST_IN_A_FIELD`, for an edit that is not at the caret."""


class Output(Protocol):
    """Another app, or the window's transcript. Failures raise `DictationError`."""

    is_ours: bool
    """Whether it is in our own windows, where live words and marks of gaps stand in the text."""

    def show(self, partial: Event) -> None:
        """Live words. Unless the output is ours, any thread may call this."""

    def reach(self, target: "Target") -> Position:
        """Wait until it can be written to."""

    def apply(self, edit: Edit, segment: Segment) -> None:
        """At the place just reached. `segment` has the times and the hotwords of what was said."""


@dataclass(frozen=True, kw_only=True)
class Target:
    """How things stood when an utterance's speech began."""

    output: Output
    settings: Settings
    commands: Mapping[str, Commands] = field(default_factory=dict)
    """By language."""
    judge: AppJudge | None = None
    window: Focus | None = None
    text_field: InputContext | None = None
    """None where no input method reaches one."""
    caret: Caret | None = None
    is_terminal: Callable[[], bool] = lambda: False
    """The first call may take a moment."""
    is_late_password: threading.Event = field(default_factory=threading.Event)
    """Set if an app that did not answer at first turns out to be asking for a password."""
    machine_sleeps: int = 0
    """After another, what has the focus may be the lock screen."""
    is_translated: bool = False
    asleep: threading.Event | None = None
    """Set from "go to sleep" until "wake up". None where those are only words."""
    cancelled: threading.Event = field(default_factory=threading.Event)

    @property
    def app(self) -> str:
        return self.window.app if self.window else ""

    @property
    def profile(self) -> Profile:
        return self.settings.profile_for(self.app)

    @property
    def parts(self) -> frozenset[Part]:
        """Those of polishing that are on here."""
        return self.settings.polish_parts(self.profile)

    @property
    def reads_caret(self) -> bool:
        """Whether the text there is used. It is always asked whether it is a password."""
        return Part.CARET in self.parts and not self.is_password

    @property
    def is_password(self) -> bool:
        return bool(self.caret and self.caret.is_password) or self.is_late_password.is_set()

    @property
    def is_private(self) -> bool:
        return self.settings.private or self.is_password

    @property
    def is_asleep(self) -> bool:
        return self.asleep is not None and self.asleep.is_set()

    def at_place_of(self, earlier: "Target") -> "Target":
        """For the rest of a sentence that was cut for its length: it stays where it began."""
        place = ("output", "window", "caret", "text_field", "is_terminal", "is_late_password")
        return replace(self, **{name: getattr(earlier, name) for name in place})

    def in_its_script(self, segment: Segment) -> Segment:
        return in_one_script(
            segment, self.profile.language, self.settings.language, system_locale()
        )

    def steps(self, final: Final) -> list[Step]:
        """What the final asks for here. This is where dictation is polished."""
        segment = final.segment
        if Part.WRITTEN_FORMS in self.parts:
            segment = with_sums_as_spoken(segment, final.score)
        return self._steps_of(segment)

    def judge_ahead(self, live_words: Event) -> None:
        """Have the judge read a partial, so that the final seldom waits for it."""
        if self.judge and live_words.text and not self.is_asleep:
            self.judge.work_ahead(lambda: self._steps_of(segment_of(live_words)))

    def _steps_of(self, segment: Segment) -> list[Step]:
        caret = self.caret if self.caret and self.reads_caret else Caret()
        chosen = (self.profile.language, self.settings.language, system_language())
        if segment.language not in (*self.commands, *chosen):
            # A command is too short to show its language: "Spell K U B E" passes for Czech.
            for language in self.commands:
                if is_only_commands(steps := steps_of(segment, self.style(language))):
                    return steps
        return steps_of(segment, self.style(segment.language), caret.before, caret.after)

    def style(self, spoken_language: str) -> Style:
        language = "en" if self.is_translated else spoken_language
        spelling = self.settings.spelling or Spelling.of_region(system_locale())
        return Style(
            language=language,
            commands=self.commands.get(language, Commands()),
            parts=self.parts,
            prose=self.profile.prose and not self.is_password,
            line_breaks=self.profile.line_breaks or self.output.is_ours,
            judge=None if self.is_password else self.judge,
            spelling=Spelling.HEARD if self.is_password else Spelling(spelling),
            programs=installed_programs() if not self.is_password and self.is_terminal() else None,
        )
