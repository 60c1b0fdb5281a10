"""Begins and ends the takes of dictation."""

import threading
from functools import partial

from dictation.app.dictating.input import Input
from dictation.app.dictating.take import Take
from dictation.app.dictating.targets import Targets
from dictation.app.outputs.target import Output
from dictation.app.recognition import OptionsCache
from dictation.app.services import Services
from dictation.app.state import Destination, Phase
from dictation.audio.chime import play_chime
from dictation.pipeline.language import LanguageTracker
from dictation.pipeline.scheduler import Priority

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
        self._is_in_doubt = False
        self._unshown: set[Take] = set()
        """Those that began in doubt, and have not been confirmed."""
        self._unshown_error: Exception | None = None
        self._of_this_wish: set[Take] = set()
        self._has_chimed = False
        self._setup: object = None
        """What the listening take began with."""
        self._insertions_cancelled = threading.Event()
        self._options = OptionsCache(services, Priority.DICTATION)
        self._languages = LanguageTracker()

    @property
    def shown_take(self) -> Take | None:
        """The latest that the user should know of."""
        return next((take for take in reversed(self.takes) if take not in self._unshown), None)

    @property
    def is_surely_wanted(self) -> bool:
        return self.wanted and not self._is_in_doubt

    @property
    def needs_quiet(self) -> bool:
        return self._is_listening and self.is_surely_wanted and not self.asleep.is_set()

    def want(self, destination: Destination, *, is_key_held: bool = False) -> None:
        if not self.wanted:
            self.asleep, self._is_key_held = threading.Event(), is_key_held
            self._of_this_wish.clear()
        self.wanted, self.destination = True, destination

    def go_on_without_key(self) -> None:
        if self._is_key_held:
            is_current = self._setup == self._wanted_setup()
            self._is_key_held = False
            if self._is_listening and is_current:
                self.takes[-1].go_on_without_key()
                self._setup = self._wanted_setup()

    def doubt(self) -> None:
        """The next wish may be only the start of a shortcut: listen, but show nothing yet."""
        self._of_this_wish.clear()
        self._is_in_doubt = True

    def confirm(self) -> None:
        if self._is_in_doubt:
            error, self._is_in_doubt, self._unshown_error = self._unshown_error, False, None
            self._unshown.difference_update(self._of_this_wish)
            if self.wanted:
                self._prepare_output()
            if error:
                raise error

    def withdraw(self) -> None:
        """It was a shortcut. Unlike `cancel`, this lets earlier speech be written."""
        self.wanted, self._is_in_doubt, self._unshown_error = False, False, None
        for take in self._of_this_wish:
            take.cancel()

    def fail(self, error: Exception) -> None:
        """Raise it, unless the wish is in doubt."""
        if not self._is_in_doubt:
            raise error
        self._unshown_error = error

    def reconcile(self) -> None:
        """End or begin a take, as the user's wish, the settings and the model require."""
        settings, model = self._services.preferences.settings, self._services.loader.model
        setup = self._wanted_setup()
        if self._is_listening and (not self.wanted or setup != self._setup):
            self.takes[-1].stop()
        is_due = self.wanted and not self._is_listening and len(self.takes) < _MOST_TAKES
        if is_due or not self.takes:
            self.input.choose(settings.microphone, settings.microphone_ready)
        if is_due and model:
            self._setup = setup
            self._begin()
        self._chime_once()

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
        self._options.clear()
        self._languages = LanguageTracker()

    @property
    def _is_listening(self) -> bool:
        return bool(self.takes) and self.takes[-1].phase is not Phase.FINISHING

    def _wanted_setup(self) -> object:
        settings, model = self._services.preferences.settings, self._services.loader.model
        return (
            *(self.destination, settings.microphone, settings.microphone_ready),
            # Opening the microphone again would cost a word of the sentence under the key.
            *(() if self._is_key_held else (settings.vad, settings.pause)),
            *(() if self._is_key_held or not model else (model.capabilities.longest_s,)),
        )

    def _chime_once(self) -> None:
        take = self.shown_take
        if take and take.phase is Phase.LISTENING and not self._has_chimed:
            self._has_chimed = True
            if self._services.preferences.settings.sound:
                play_chime()

    def _begin(self) -> None:
        take = Take(
            self._services,
            self.input.source(),
            self.targets,
            self._options,
            languages=self._languages,
            destination=self.destination,
            is_key_held=self._is_key_held,
            asleep=self.asleep,
            after=self.takes[-1].session if self.takes else None,
            on_end=self._on_end,
        )
        self.takes.append(take)
        self._of_this_wish.add(take)
        self._has_chimed = False
        take.session.start()
        if self._is_in_doubt:
            self._unshown.add(take)
        else:
            self._prepare_output()

    def _prepare_output(self) -> None:
        if self.destination is Destination.FOCUSED_APP and self.targets.apps:
            self._services.road.then(self.targets.apps.prepare)

    def _on_end(self, take: Take, error: Exception | None) -> None:
        is_unshown = take in self._unshown
        self.takes.remove(take)
        self._unshown.discard(take)
        self._of_this_wish.discard(take)
        self._services.preferences.save()  # the counts of hits
        if error:
            self.wanted &= take.phase is Phase.FINISHING
            if not is_unshown:
                raise error
            if self._is_in_doubt:
                self._unshown_error = error

    def _on_inserted(self) -> None:
        self.insertions -= 1
