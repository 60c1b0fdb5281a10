"""Begins and ends the takes of dictation."""

import threading
from functools import partial

from dictation.app.dictating.input import Input
from dictation.app.dictating.take import Take
from dictation.app.dictating.targets import Targets
from dictation.app.recognizers import RecognizerCache
from dictation.app.road.target import Output
from dictation.app.services import Services
from dictation.app.state import Destination, Phase
from dictation.pipeline.comparison import ComparingRecognizer
from dictation.pipeline.recognizer import Options, Recognizer

_MOST_TAKES = 16


class Dictating:
    """It belongs to the controller's thread."""

    def __init__(self, services: Services, transcript: Output) -> None:
        self.takes: list[Take] = []
        """The last may be listening, while those before it finish."""
        self.wanted = False
        self.destination = Destination.TRANSCRIPT
        self.asleep = threading.Event()
        self.insertions = 0
        """How many are under way."""
        self.input = Input(services.sleeps)
        self.targets = Targets(services, transcript)
        self._services = services
        self._is_key_held = False
        self._setup: object = None
        """What the listening take began with."""
        self._insertions_cancelled = threading.Event()
        self._recognizers = RecognizerCache(services, lambda engine: Recognizer(engine, Options()))
        self._comparers = RecognizerCache(
            services, lambda engine: ComparingRecognizer(engine, Options(), services.report)
        )

    def want(self, destination: Destination, *, is_key_held: bool = False) -> None:
        if not self.wanted:
            self.asleep, self._is_key_held = threading.Event(), is_key_held
        self.wanted, self.destination = True, destination

    def reconcile(self) -> None:
        """End or begin a take, as the user's wish, the settings and the model require."""
        settings, model = self._services.preferences.settings, self._services.loader.model
        setup = (
            *(self.destination, settings.microphone, settings.microphone_ready),
            # Opening the microphone again would cost a word of the sentence under the key.
            *(() if self._is_key_held else (settings.vad, settings.pause)),
            *(() if self._is_key_held or not model else (model.capabilities.longest_s,)),
        )
        if self._is_listening and (not self.wanted or setup != self._setup):
            self.takes[-1].stop()
        is_due = self.wanted and not self._is_listening and len(self.takes) < _MOST_TAKES
        if is_due or not self.takes:
            self.input.choose(settings.microphone, settings.microphone_ready)
        if is_due and model:
            self._setup = setup
            self._begin()

    def cancel(self) -> None:
        self.wanted = False
        for take in self.takes:
            take.cancel()
        self._insertions_cancelled.set()
        self._insertions_cancelled = threading.Event()

    def insert(self, text: str | None) -> None:
        road, control = self._services.road, self._services.control
        self.insertions += 1
        road.insert(text, partial(self.targets.next_other_app, self._insertions_cancelled))
        road.then(partial(control.post, self._on_inserted))

    def release_model(self) -> None:
        self._recognizers.clear()
        self._comparers.clear()

    @property
    def _is_listening(self) -> bool:
        return bool(self.takes) and self.takes[-1].phase is not Phase.FINISHING

    def _begin(self) -> None:
        take = Take(
            self._services,
            self.input.source(),
            self.targets,
            self._comparers if self.destination is Destination.COMPARISON else self._recognizers,
            destination=self.destination,
            is_key_held=self._is_key_held,
            asleep=self.asleep,
            previous=self.takes[-1] if self.takes else None,
            on_end=self._on_end,
        )
        self.takes.append(take)
        take.session.start()
        if self.destination is Destination.FOCUSED_APP and self.targets.apps:
            self._services.road.then(self.targets.apps.prepare)

    def _on_end(self, take: Take, error: Exception | None) -> None:
        self.takes.remove(take)
        self._services.preferences.save()  # the counts of hits
        if error:
            self.wanted &= take.phase is Phase.FINISHING
            raise error

    def _on_inserted(self) -> None:
        self.insertions -= 1
