"""Takes each final through the text steps and into the history, and writes it to its target."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from dictation.app.outputs.last_step import through_program
from dictation.app.outputs.target import Target
from dictation.app.outputs.typed_texts import TypedTexts
from dictation.app.outputs.writer import Final, Writer
from dictation.app.preferences import Preferences
from dictation.app.state import HeldError, NewHotword, Report
from dictation.app.work_thread import Work, WorkThread
from dictation.errors import CancelledError, DictationError, explained
from dictation.pipeline.events import Event
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.language import system_locale
from dictation.storage.history import Entry, History
from dictation.text.chinese import in_one_script
from dictation.text.commands import Action
from dictation.text.edit import Join
from dictation.text.readings import MarkedText
from dictation.text.spacing import join as joined
from dictation.text.steps import Command, Phrase, Step, Verbatim, steps_of, text_of
from dictation.transcript import Floats, Segment

_MOST_HOTWORD_WORDS = 4
_NOT_SPOKEN = Segment(text="", start=0, end=0, language="", words=())


class Road:
    """Any thread may call it. The work is done in order, on a thread of its own."""

    def __init__(
        self,
        preferences: Preferences,
        history: History,
        report: Callable[[Report], None],
        on_change: Work,
    ) -> None:
        """`on_change` says that what is held, or whether a target is asleep, may differ."""
        self.held = ""
        """Text that could not be typed."""
        self.held_is_recorded = True
        self._preferences = preferences
        self._history = history
        self._report = report
        self._on_change = on_change
        self._writer = Writer(report)
        self._typed = TypedTexts()
        self._ended_in_words = False
        self._thread = WorkThread("road", report)

    def show(self, target: Target, live_words: Event) -> None:
        if target.output.is_ours:
            self._thread.post(partial(_show, target, live_words))
        else:  # a final may be waiting for the key's release
            _show(target, live_words)

    def send(self, final: Final) -> None:
        self._thread.post(lambda: self._travel(self._with_listed_readings(_in_one_script(final))))
        end = final.segment.end
        self.show(final.target, Event(type="partial", start=end, end=end))

    def mark_gap(self, target: Target, mark: Segment) -> None:
        """It is recorded, but never typed into another app."""
        self._thread.post(partial(self._mark_gap, Final(target, mark)))

    def insert(self, text: str | None, find_target: Callable[[], Target]) -> None:
        """Write `text` as it is, or else what is held. `find_target` may wait."""
        self._thread.post(partial(self._insert, text, find_target))

    def discard_held(self) -> None:
        self._thread.post(self._clear_held)

    def then(self, work: Work) -> None:
        """Do `work` once all that was sent before it has been dealt with."""
        self._thread.post(work)

    def close(self, timeout_s: float) -> None:
        self._thread.close(timeout_s)

    def _travel(self, final: Final) -> None:
        target, style = final.target, final.style
        if target.cancelled.is_set():
            return
        steps = list(self._while_awake(self._steps_of(final), target))
        if target.profile.last_step and not target.is_password:
            steps = [self._after_last_step(step, final) for step in steps]
        is_recorded = self._record(text_of(steps, style), final)
        # After a command, the pause that was read across is not the one at the caret.
        join = final.join if self._ended_in_words else None
        self._ended_in_words = bool(steps) and isinstance(steps[-1], Phrase)
        for index, step in enumerate(steps):
            try:
                self._take(step, final, join if index == 0 else None)
            except CancelledError:
                raise
            except Exception as error:
                self._hold(text_of(steps[index:], style), is_recorded, target, explained(error))
                break
        if steps and self._may_record(target):  # the counts are saved, and tell what was said
            self._preferences.hotwords.count_hits(final.segment.words, target.profile.lists)
            for correction in self._typed.note(text_of(steps, style), style.language, target):
                self._report(correction)
        elif steps:
            self._typed.forget()

    def _with_listed_readings(self, final: Final) -> Final:
        book, names = self._preferences.hotwords, final.target.profile.lists
        return replace(final, segment=book.without_unlisted_readings(final.segment, names))

    def _steps_of(self, final: Final) -> list[Step]:
        try:
            return steps_of(final.segment, final.style)
        except Exception as error:  # its sound is about to be deleted, so the words must get out
            self._report(explained(error))
            return [Verbatim(final.segment.text)]

    def _while_awake(self, steps: Sequence[Step], target: Target) -> Iterator[Step]:
        for step in steps:
            if not (isinstance(step, Command) and step.action in (Action.SLEEP, Action.WAKE)):
                if not target.is_asleep:
                    yield step
            elif target.asleep is None or (step.action is Action.WAKE and not target.is_asleep):
                yield step.as_text  # to someone who is awake, "Wake up!" is a sentence
            else:
                (target.asleep.set if step.action is Action.SLEEP else target.asleep.clear)()
                self._on_change()

    def _after_last_step(self, step: Step, final: Final) -> Step:
        if not (isinstance(step, Phrase) and (text := text_of([step], final.style)).strip()):
            return step
        try:
            return Phrase.of(through_program(text, final.target.profile, final.target.cancelled))
        except DictationError as error:
            self._report(error)
            return step

    def _may_record(self, target: Target) -> bool:
        return target.is_recorded and not (target.is_private or self._preferences.settings.private)

    def _record(self, text: str, final: Final) -> bool:
        """Whether the history has it."""
        if not (text.strip() and self._may_record(final.target)):
            return False
        readings = MarkedText.of(text, final.segment.words).readings
        try:
            entry = self._history.add(text, final.target.app, final.segment.text, readings)
        except DictationError as error:
            self._report(error)
            return False
        if final.sound is not None and final.target.settings.history_sound:
            self._thread.post(partial(self._keep_sound, entry, final.sound))  # after the typing
        return True

    def _keep_sound(self, entry: Entry, sound: Floats) -> None:
        settings = self._preferences.settings
        if settings.history_sound and not settings.private:
            self._history.keep_sound(entry, sound, settings.history_sound_bytes)

    def _take(self, step: Step, final: Final, join: Join | None) -> None:
        action = step.action if isinstance(step, Command) else None
        if action is Action.INSERT:
            self._insert(None, lambda: final.target)
        elif action is Action.REMEMBER:
            self._report(_as_hotword(self._writer.page.last_text))
        else:
            self._writer.write(step, final, join)

    def _mark_gap(self, mark: Final) -> None:
        self._record(mark.segment.text, mark)
        if mark.target.output.is_ours:
            self._writer.write(Verbatim(mark.segment.text), mark)

    def _insert(self, text: str | None, find_target: Callable[[], Target]) -> None:
        if not (text or self.held):
            raise DictationError("No text is held.", "Earlier text is in the history.")
        self._writer.write(Verbatim(text or self.held), Final(find_target(), _NOT_SPOKEN))
        if not text:
            self._clear_held()

    def _hold(self, text: str, is_recorded: bool, target: Target, failure: DictationError) -> None:
        if not text or target.is_password:
            self._report(failure)
            return
        self.held = joined([self.held, text])
        self.held_is_recorded &= is_recorded
        self._report(HeldError(f"Your text is held. {failure.cause}", failure.remedy))
        self._on_change()

    def _clear_held(self) -> None:
        self.held, self.held_is_recorded = "", True
        self._on_change()


def _in_one_script(final: Final) -> Final:
    target = final.target
    tags = (target.profile.language, target.settings.language, system_locale())
    return replace(final, segment=in_one_script(final.segment, *tags))


def _show(target: Target, live_words: Event) -> None:
    is_hidden = target.is_asleep or target.is_password or target.cancelled.is_set()
    if not (is_hidden and live_words.text):
        in_script = Finishing(language=f"{target.profile.language},{target.settings.language}")
        target.output.show(in_script.event(live_words))


def _as_hotword(text: str) -> NewHotword:
    term = text.strip(" \n.,;:!?")
    if not 0 < len(term.split()) <= _MOST_HOTWORD_WORDS:
        raise DictationError(
            f"A hotword from dictation has 1 to {_MOST_HOTWORD_WORDS} words.",
            "Say or spell it by itself first.",
        )
    return NewHotword(term)
