"""Takes finals to one output: through the text steps, into the history, and in as edits."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from dictation.app.outputs.choices import CorrectionChoices, question
from dictation.app.outputs.held import HeldText
from dictation.app.outputs.last_step import through_program
from dictation.app.outputs.target import Target
from dictation.app.outputs.typed_texts import TypedTexts
from dictation.app.preferences import Preferences
from dictation.app.state import (
    CloseCall,
    HeldError,
    NewHotword,
    OverlayChoices,
    OverlayWords,
    Report,
    Request,
)
from dictation.app.work_thread import Work, WorkThread
from dictation.errors import CancelledError, DictationError, explained
from dictation.hotwords.retyped import Correction
from dictation.pipeline.events import Event
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.recognizer import Final
from dictation.storage.history import Entry, History
from dictation.text import spacing
from dictation.text.commanding import Named
from dictation.text.commands import Action
from dictation.text.dropped import dropped_spans
from dictation.text.edit import Edit, Join, Span
from dictation.text.editor import Editor
from dictation.text.readings import MarkedText
from dictation.text.steps import Command, Phrase, Step, Verbatim, text_of
from dictation.text.style import Style
from dictation.text.tokens import tokens_of
from dictation.transcript import Floats, Segment, Word

# After a longer silence, a sentence is not taken to go on.
_SAME_BREATH_S = 15.0
_MOST_HOTWORD_WORDS = 4
_MARKS = " \n.,;:!?"
NOT_SPOKEN = Segment(text="", start=0, end=0, language="", words=())


class Writer:
    """It works in order on its own thread, and remembers what it wrote, for "scratch that"."""

    def __init__(
        self,
        preferences: Preferences,
        history: History,
        held: HeldText,
        report: Callable[[Report], None],
        on_change: Work,
        stop_listening: Work,
    ) -> None:
        self.thread = WorkThread("writer", report)
        self._preferences = preferences
        self._history = history
        self._held = held
        self._report = report
        self._on_change = on_change
        self._stop_listening = stop_listening
        self._shows_choices = False
        self._lists: tuple[str, ...] = ()
        """Those that the profile of the last edit's app chooses."""
        self._choices = CorrectionChoices(lambda: preferences.hotwords.in_use(self._lists).values())
        self._editor = Editor()
        self._typed = TypedTexts(self.thread, report, self._may_record)
        self._place: object = None
        """Of the last edit. Anywhere else, the editor's memory is of no use."""
        self._wrote_at = 0.0
        self._ended_in_words = False

    def show(self, target: Target, live_words: Event) -> None:
        target.judge_ahead(live_words)
        if target.output.is_ours:
            self.thread.post(partial(_show, target, live_words))
        else:  # a final may be waiting for the key's release
            _show(target, live_words)

    def send(self, target: Target, final: Final, sound: Floats | None = None) -> None:
        self.thread.post(partial(self._write_final, target, final, sound))
        self.show(target, Event(type="partial", start=final.segment.end, end=final.segment.end))

    def mark_gap(self, target: Target, mark: Segment) -> None:
        """It is recorded, but never typed into another app."""
        self.thread.post(partial(self._record, mark.text, target, mark, None))
        if target.output.is_ours:
            self.thread.post(partial(self._write, Verbatim(mark.text), target, mark))

    def insert(self, text: str | None, find_target: Callable[[], Target]) -> None:
        """On its own thread: write `text` as it is, or else what is held."""
        if not (inserted := text or self._held.text):
            raise DictationError("No text is held.", "Earlier text is in the history.")
        self._write(Verbatim(inserted), find_target(), NOT_SPOKEN)
        if not text:
            self._held.remove(inserted)

    def correct(self, old: str, new: str, find_target: Callable[[], Target]) -> None:
        """On its own thread: as "replace … with …" would."""
        named = Named(tuple(tokens_of(old)), new=Phrase.of(new))
        self._write(
            Command(Action.REPLACE, targets=(named,), is_sentence=True), find_target(), NOT_SPOKEN
        )

    def _write_final(self, target: Target, final: Final, sound: Floats | None) -> None:
        if target.cancelled.is_set():
            return
        book, lists = self._preferences.hotwords, target.profile.lists
        segment = book.without_unlisted_readings(target.in_its_script(final.segment), lists)
        style = target.style(segment.language)
        steps = list(
            self._while_awake(self._steps(target, replace(final, segment=segment)), target)
        )
        dropped = dropped_spans(segment, steps, style.language)
        if target.profile.last_step and not target.is_password:
            steps = [self._after_last_step(step, target, segment) for step in steps]
        before = target.caret.before if target.caret and target.reads_caret else self._editor.before
        text = text_of(steps, style, before)
        is_recorded = self._record(text, target, segment, sound, dropped)
        # After a command, the pause that was read across is not the one at the caret.
        join = final.join if self._ended_in_words else None
        self._ended_in_words = bool(steps) and isinstance(steps[-1], Phrase)
        if self._shows_choices:
            self._shows_choices = False
            self._report(OverlayChoices(""))
        for index, step in enumerate(steps):
            try:
                self._take(step, target, segment, join if index == 0 else None)
            except CancelledError:
                raise
            except Exception as error:
                self._hold(text_of(steps[index:], style), is_recorded, target, explained(error))
                break
        if dropped and not (target.output.is_ours or target.is_password):
            self._report(OverlayWords(segment.text, dropped))
        if steps and self._may_record(target):  # the counts are saved, and tell what was said
            book.count_hits(segment.words, lists)
        if text:
            self._typed.note(text, style.language, target)
        if text and not target.is_password:
            self._choices.note(MarkedText.of(text, segment.words))
        if not (target.output.is_ours or target.is_password):
            for call in _close_calls(text, segment.words)[:1]:
                self._report(call)

    def _steps(self, target: Target, final: Final) -> list[Step]:
        try:
            return steps_for(target, final)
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

    def _after_last_step(self, step: Step, target: Target, segment: Segment) -> Step:
        style = target.style(segment.language)
        if not (isinstance(step, Phrase) and (text := text_of([step], style)).strip()):
            return step
        try:
            return Phrase.of(through_program(text, target.profile, target.cancelled))
        except DictationError as error:
            self._report(error)
            return step

    def _take(self, step: Step, target: Target, segment: Segment, join: Join | None) -> None:
        action = step.action if isinstance(step, Command) else None
        if action is Action.INSERT:
            self.insert(None, lambda: target)
        elif action is Action.REMEMBER:
            told = self._typed.last_told
            self._report(_as_hotword(told.written if told else self._editor.last_text))
        elif action is Action.STOP:
            self._stop_listening()
        elif action is Action.HELP:
            self._report(Request.COMMANDS)
        elif isinstance(step, Command) and step.language:
            self._switch_to(step.language, target)
        else:
            self._write(step, target, segment, join)

    def _switch_to(self, language: str, target: Target) -> None:
        self._preferences.change_settings(language=language)
        self._on_change()
        if target.profile.language not in ("", language):
            raise DictationError(
                "This app keeps the language of its profile.", "Change it in Settings › Apps."
            )

    def _write(
        self, step: Step, target: Target, segment: Segment, join: Join | None = None
    ) -> None:
        """Raises `DictationError` if the output does not take it."""
        position, style = target.output.reach(target), target.style(segment.language)
        if (place := (target.output, position.identity)) != self._place:
            self._editor = Editor(self._choices.suggest)
        editor, self._place, self._lists = self._editor, place, target.profile.lists
        editor.in_terminal = isinstance(step, Command) and not step.keys and position.is_terminal()
        may_read = (target.reads_caret or target.output.is_ours) and not editor.in_terminal
        whole = position.read_field() if may_read and editor.needs_whole_field(step) else None
        if caret := whole or position.caret:
            editor.see(caret, can_select=whole is not None)
        else:
            editor.see_nothing()
        why_not_erase = None if whole else position.why_not_erase
        may_mend = time.monotonic() - self._wrote_at < _SAME_BREATH_S and not why_not_erase
        try:
            edit = editor.edit(step, style, join, may_mend=may_mend)
        except DictationError as error:  # a command with nothing to work on
            self._report(error)
            self._show_choices(style)
            return
        self._place = None  # if the rest fails, nothing is known about what is there
        if target.is_password:
            self._editor = Editor()
        if edit.erase and why_not_erase:
            raise why_not_erase
        would_run = "\n" in edit.write and not style.line_breaks and position.is_terminal()
        if edit != Edit():
            target.output.apply(editor.on_one_line(edit) if would_run else edit, segment)
        if would_run:
            cause = "A line break would run the line in a terminal, so a space was typed."
            self._report(DictationError(cause, "To run it, say “press enter”."))
        self._place, self._wrote_at = place, time.monotonic()
        self._show_choices(style)
        if editor.correction and self._may_record(target):
            correction = Correction(*editor.correction, target.profile.lists)
            if correction.is_of_a_term(style.language):
                self._report(correction)

    def _show_choices(self, style: Style) -> None:
        if (choices := self._editor.choices) is not None:
            self._shows_choices = True
            self._report(OverlayChoices(question(choices, style)))

    def _hold(self, text: str, is_recorded: bool, target: Target, failure: DictationError) -> None:
        if text and not target.is_password:
            self._held.add(text, is_recorded=is_recorded)
            failure = HeldError(f"Your text is held. {failure.cause}", failure.remedy)
        self._report(failure)

    def _may_record(self, target: Target) -> bool:
        return not (target.is_private or self._preferences.settings.private)

    def _record(
        self,
        text: str,
        target: Target,
        segment: Segment,
        sound: Floats | None,
        dropped: Sequence[Span] = (),
    ) -> bool:
        """Whether the history has it."""
        if not (text.strip() and self._may_record(target)):
            return False
        readings = MarkedText.of(text, segment.words).readings
        try:
            entry = self._history.add(text, target.app, segment.text, readings, dropped)
        except DictationError as error:
            self._report(error)
            return False
        if sound is not None and target.settings.history_sound:
            self.thread.post(partial(self._keep_sound, entry, sound))  # after the typing
        return True

    def _keep_sound(self, entry: Entry, sound: Floats) -> None:
        settings = self._preferences.settings
        if settings.history_sound and not settings.private:
            self._history.keep_sound(entry, sound, settings.history_sound_bytes)


def steps_for(target: Target, final: Final) -> list[Step]:
    """With the commands of the target's app, which may ask the model what else it nearly heard."""
    commands = {
        code: replace(each.in_app(target.app), score=final.score)
        for code, each in target.commands.items()
    }
    return replace(target, commands=commands).steps(final)


def _show(target: Target, live_words: Event) -> None:
    is_hidden = target.is_asleep or target.is_password or target.cancelled.is_set()
    if not (is_hidden and live_words.text):
        in_script = Finishing(language=f"{target.profile.language},{target.settings.language}")
        target.output.show(in_script.event(live_words))


def _close_calls(text: str, words: Sequence[Word]) -> list[CloseCall]:
    """The terms that nearly won a place in `text`, the closest first."""
    lost = [(other, at) for at, word in enumerate(words) for other in word.alternatives]
    calls = (
        CloseCall(
            spacing.join(w.text for w in words[at : at + other.words]).strip(_MARKS), other.text
        )
        for other, at in sorted(lost, key=lambda each: each[0].behind)
        if other.hotword and other.is_close and not words[at].hotword
    )
    return [call for call in calls if call.heard in text]


def _as_hotword(text: str) -> NewHotword:
    term = text.strip(_MARKS)
    if not 0 < len(term.split()) <= _MOST_HOTWORD_WORDS:
        raise DictationError(
            f"A hotword from dictation has 1 to {_MOST_HOTWORD_WORDS} words.",
            "Say or spell it by itself first.",
        )
    return NewHotword(term)
