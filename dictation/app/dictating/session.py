"""One stretch of dictation, from the key press until its last text is written."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from dictation.app.outputs.target import Target
from dictation.app.recognition import OptionsCache
from dictation.app.services import Services
from dictation.app.spooling import DiskSpool
from dictation.app.state import Comparison, Destination, Level, Phase
from dictation.audio.chime import play_chime
from dictation.audio.segmenter import Segmenter
from dictation.audio.sources import Source
from dictation.audio.utterance import Utterance
from dictation.pipeline.events import Event
from dictation.pipeline.notices import Notice, Trouble
from dictation.pipeline.options import Options
from dictation.pipeline.receiver import Receiver, Spool
from dictation.pipeline.recognizer import Final, Recognizer
from dictation.pipeline.session import Session, live_segmenter
from dictation.storage.settings import Settings
from dictation.text.style import Part

_INPUT_TROUBLES = (Trouble.NO_SIGNAL, Trouble.FELL_SILENT, Trouble.NO_INPUT)


@dataclass(eq=False)
class Request:
    """One start of dictation. It gets a new session if the microphone changes meanwhile."""

    destination: Destination
    is_confirmed: bool = False
    """False while its key may be the start of a shortcut, and for good if it was."""
    error: Exception | None = None
    """Why it cannot listen, until the user has been told."""
    asleep: threading.Event = field(default_factory=threading.Event)


class DictationSession(Receiver[Target]):
    """It listens at once, and is recognised after the session before it."""

    def __init__(
        self,
        services: Services,
        source: Source,
        options: OptionsCache,
        request: Request,
        *,
        is_key_held: bool,
        after: "DictationSession | None",
        on_end: Callable[["DictationSession", Exception | None], None],
    ) -> None:
        """`on_end` is called on the controller's thread."""
        self.request = request
        self.phase = Phase.OPENING
        self.trouble: Trouble | None = None
        self._services = services
        self._outputs = services.outputs
        self._options = options
        self._on_end = on_end
        self._settings = services.preferences.settings
        self._is_key_held = is_key_held
        self._has_prepared_output = self._has_chimed = False
        self._cancelled = threading.Event()
        self._machine_sleeps = services.sleeps.count
        self._spool = DiskSpool(services.pending, services.outputs.then)
        self._last_target: Target | None = None
        self._segmenter: Segmenter | None = None
        self._releases: dict[object, Callable[[], None]] = {}
        if is_key_held:  # the input method must be there to see it come up
            self._releases[self] = self._outputs.reserve_input_method(request.destination)
        earlier = after.live if after else None
        self.live: Session = Session(source, self, after=earlier, languages=options.languages)

    def suits(self, settings: Settings) -> bool:
        """Whether it can go on with these. If not, a new session opens the microphone again."""
        own = self._settings
        is_same = (own.microphone, own.microphone_ready) == (
            settings.microphone,
            settings.microphone_ready,
        )
        # That would cost a word of the sentence under the key.
        return is_same and (self._is_key_held or own.vad == settings.vad)

    def follow(self, settings: Settings, *, is_key_held: bool) -> None:
        """Once the key has been tapped, a pause ends an utterance."""
        if not is_key_held:
            self._is_key_held = False
            self._release(self)
            if self._segmenter:
                self._segmenter.set_pause(settings.pause)
        if self.request.is_confirmed and not self._has_prepared_output:
            self._has_prepared_output = True
            self._outputs.prepare(self.request.destination)
        if self.request.is_confirmed and self.phase is Phase.LISTENING and not self._has_chimed:
            self._has_chimed = True
            if settings.sound:
                play_chime()

    def stop(self) -> None:
        self.phase = Phase.FINISHING
        self.live.stop()

    def cancel(self) -> None:
        self._cancelled.set()
        self.live.abandon()

    # The rest is called on the live session's threads.

    def segmenter(self) -> Segmenter:
        settings, model = self._settings, self._services.loader.model
        waits_for_key = self._is_key_held and Part.PAUSES in self._target(reads_caret=False).parts
        pause_s = None if waits_for_key else settings.pause
        capabilities = model.capabilities if model else None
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
        self._services.loader.wait_for_first_model()
        self._options.prepare(self._target(reads_caret=False))

    def level(self, rms: float) -> None:
        self._services.report(Level(rms))

    def speech_began(self, *, was_cut: bool) -> tuple[Target, Spool]:
        release = self._outputs.reserve_input_method(self.request.destination)
        target = self._target(reads_caret=True)
        if was_cut and self._last_target:
            target = target.at_place_of(self._last_target)
        self._last_target, self._releases[id(target)] = target, release
        if self._segmenter and (model := self._services.loader.model):  # it may have changed
            self._segmenter.set_longest(model.capabilities.longest_s)
        if self._is_comparing:
            return target, Spool()
        if apps := self._outputs.apps:
            apps.show_words_in(target)
        if target.is_password or target.is_asleep:
            return target, Spool()
        return target, self._spool.unless(is_private=target.is_private)

    def options_for(self, target: Target) -> Options:
        return self._options.get(target)

    def partial(self, target: Target, event: Event) -> None:
        if not self._is_comparing:
            self._outputs.writer(target).show(target, event)

    def final(self, target: Target, utterance: Utterance, final: Final | None) -> None:
        if self._is_comparing:
            plain = Recognizer().final(utterance, self._options.get(target).with_hotwords(()))
            if plain or final:
                both = (each.segment if each else None for each in (plain, final))
                self._services.report(Comparison(*both))
        elif final:
            self._outputs.writer(target).send(target, final, utterance.audio)

    def finished(self, target: Target) -> None:
        self._release(id(target))

    def notice(self, notice: Notice) -> None:
        if self._cancelled.is_set():
            return
        self._services.report(notice)
        self._services.control.post(partial(self._show_trouble, notice))
        if notice.mark and not self._is_comparing:
            target = self._target(reads_caret=False)
            self._outputs.writer(target).mark_gap(target, notice.mark)

    def ended(self, error: Exception | None) -> None:
        for reason in list(self._releases):
            self._release(reason)
        self._outputs.then(lambda: self._spool.close(discard=self._cancelled.is_set()))
        self._outputs.then(partial(self._services.control.post, partial(self._on_end, self, error)))

    @property
    def _is_comparing(self) -> bool:
        return self.request.destination is Destination.COMPARISON

    def _target(self, *, reads_caret: bool) -> Target:
        return replace(
            self._outputs.target(self.request.destination, reads_caret=reads_caret),
            machine_sleeps=self._machine_sleeps,
            asleep=self.request.asleep,
            cancelled=self._cancelled,
        )

    def _release(self, reason: object) -> None:
        """The input method, which is reserved for the held key and for each utterance."""
        if release := self._releases.pop(reason, None):
            release()

    # These two run on the controller's thread.

    def _show_listening(self) -> None:
        if self.phase is Phase.OPENING:
            self.phase = Phase.LISTENING

    def _show_trouble(self, notice: Notice) -> None:
        if notice.trouble in _INPUT_TROUBLES and not notice.is_over:
            self.trouble = notice.trouble
        elif notice.trouble is self.trouble:
            self.trouble = None
