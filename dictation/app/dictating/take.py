"""One stretch of dictation, from the key press until its last text is written."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from dictation.app.dictating.targets import Targets
from dictation.app.outputs import writer
from dictation.app.outputs.target import Target
from dictation.app.recognition import OptionsCache
from dictation.app.services import Services
from dictation.app.spooling import DiskSpool
from dictation.app.state import Comparison, Destination, Level, Phase
from dictation.audio.segmenter import Segmenter
from dictation.audio.sources import Source
from dictation.audio.utterance import Utterance
from dictation.pipeline.events import Event
from dictation.pipeline.language import LanguageTracker
from dictation.pipeline.notices import Notice, Trouble
from dictation.pipeline.options import Options
from dictation.pipeline.receiver import Receiver, Spool
from dictation.pipeline.recognizer import Final, Recognizer
from dictation.pipeline.session import Session, live_segmenter
from dictation.text.style import Part

_INPUT_TROUBLES = (Trouble.NO_SIGNAL, Trouble.FELL_SILENT, Trouble.NO_INPUT)


class Take(Receiver[Target]):
    """It listens at once, and is recognised after the take before it."""

    def __init__(
        self,
        services: Services,
        source: Source,
        targets: Targets,
        options: OptionsCache,
        *,
        languages: LanguageTracker,
        destination: Destination,
        is_key_held: bool,
        asleep: threading.Event,
        after: Session | None,
        on_end: Callable[["Take", Exception | None], None],
    ) -> None:
        """`on_end` is called on the controller's thread."""
        self.destination = destination
        self._is_key_held = is_key_held
        self.phase = Phase.OPENING
        self.trouble: Trouble | None = None
        self._services = services
        self._targets = targets
        self._options = options
        self._asleep = asleep
        self._on_end = on_end
        self._cancelled = threading.Event()
        self._machine_sleeps = services.sleeps.count
        self._spool = DiskSpool(services.pending, services.road.then)
        self._last_target: Target | None = None
        self._segmenter: Segmenter | None = None
        self._utterance_holds: dict[int, Callable[[], None]] = {}
        self._holds: set[Callable[[], None]] = set()
        # While the key is down, the input method is there to see it come up.
        self._end_keys_hold = self._hold_input_method() if is_key_held else lambda: None
        self.session = Session(source, self, after=after, languages=languages)

    def stop(self) -> None:
        self.phase = Phase.FINISHING
        self.session.stop()

    def go_on_without_key(self) -> None:
        """From now on a pause ends an utterance. The microphone stays open."""
        self._is_key_held = False
        self._end_keys_hold()
        if self._segmenter:
            self._segmenter.set_pause(self._services.preferences.settings.pause)

    def cancel(self) -> None:
        self._cancelled.set()
        self.session.abandon()

    # The rest is called on the session's threads.

    def segmenter(self) -> Segmenter:
        services, settings = self._services, self._services.preferences.settings
        waits_for_key = self._is_key_held and Part.PAUSES in self._target(reads_caret=False).parts
        capabilities = services.loader.model_in_use().capabilities
        pause_s = None if waits_for_key else settings.pause
        self._segmenter = live_segmenter(capabilities, settings.vad, pause_s)
        if not self._is_key_held:  # it may have come up meanwhile
            self._segmenter.set_pause(settings.pause)
        return self._segmenter

    def input_opened(self, *, again: bool) -> None:
        # Not at each utterance: sound from before a sleep may be read only after it.
        self._machine_sleeps = self._services.sleeps.count
        if not again:
            self._services.control.post(self._show_listening)

    def prepare(self) -> None:
        self._options.prepare(self._target(reads_caret=False))

    def speech_began(self, *, was_cut: bool) -> tuple[Target, Spool]:
        end_hold = self._hold_input_method()
        target = self._target(reads_caret=True)
        if was_cut and (last := self._last_target):  # the sentence stays where it began
            target = replace(target, output=last.output, window=last.window, caret=last.caret)
            target = replace(target, text_field=last.text_field)
        self._last_target, self._utterance_holds[id(target)] = target, end_hold
        if self.destination is Destination.COMPARISON:
            return target, Spool()
        if apps := self._targets.apps:
            apps.show_words_in(target)
        if target.is_password or target.is_asleep:
            return target, Spool()
        return target, self._spool.unless(is_private=target.is_private)

    def options_for(self, target: Target) -> Options:
        return self._options.get(target)

    def partial(self, target: Target, event: Event) -> None:
        if self.destination is not Destination.COMPARISON:
            self._services.road.show(target, event)

    def final(self, target: Target, utterance: Utterance, final: Final | None) -> None:
        if self.destination is Destination.COMPARISON:
            self._compare(target, utterance, final)
        elif final:
            self._services.road.send(
                writer.Final(target, final.segment, final.join, utterance.audio)
            )

    def finished(self, target: Target) -> None:
        self._utterance_holds.pop(id(target))()

    def level(self, rms: float) -> None:
        self._services.report(Level(rms))

    def notice(self, notice: Notice) -> None:
        if self._cancelled.is_set():
            return
        self._services.report(notice)
        self._services.control.post(partial(self._show_trouble, notice))
        if notice.mark and self.destination is not Destination.COMPARISON:
            self._services.road.mark_gap(self._target(reads_caret=False), notice.mark)

    def ended(self, error: Exception | None) -> None:
        for end_hold in list(self._holds):
            end_hold()
        road, control = self._services.road, self._services.control
        road.then(lambda: self._spool.close(discard=self._cancelled.is_set()))
        road.then(partial(control.post, partial(self._on_end, self, error)))

    def _target(self, *, reads_caret: bool) -> Target:
        target = self._targets.now(self.destination, reads_caret=reads_caret)
        return replace(
            target,
            machine_sleeps=self._machine_sleeps,
            asleep=self._asleep,
            cancelled=self._cancelled,
        )

    def _hold_input_method(self) -> Callable[[], None]:
        """Until the call that is returned, or the end of the take."""
        release = self._targets.hold_input_method(self.destination)

        def end_hold() -> None:
            self._holds.discard(end_hold)
            release()

        self._holds.add(end_hold)
        return end_hold

    def _compare(self, target: Target, utterance: Utterance, final: Final | None) -> None:
        plain = Recognizer().final(utterance, self._options.get(target).with_hotwords(()))
        if plain or final:
            both = (each.segment if each else None for each in (plain, final))
            self._services.report(Comparison(*both))

    # These two run on the controller's thread.

    def _show_listening(self) -> None:
        if self.phase is Phase.OPENING:
            self.phase = Phase.LISTENING

    def _show_trouble(self, notice: Notice) -> None:
        if notice.trouble in _INPUT_TROUBLES and not notice.is_over:
            self.trouble = notice.trouble
        elif notice.trouble is self.trouble:
            self.trouble = None
