"""Recognition for other programs."""

import os
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from dictation.app.model_choice import ModelChoice, choose_model
from dictation.audio.detectors import make_detector
from dictation.audio.devices import find_device
from dictation.audio.files import read_file
from dictation.audio.microphone import Microphone
from dictation.audio.reconnecting import Reconnecting
from dictation.audio.resampler import resample_all
from dictation.audio.sources import PlayedFile, Source
from dictation.desktop.sleep import SleepWatch
from dictation.errors import DictationError
from dictation.hotwords.term import DEFAULT_BOOST, Hotword, check_boost, merge
from dictation.judge.on_demand import OnDemandJudge
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.pipeline.events import Event
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.language import AUTO
from dictation.pipeline.options import Options, check_token_limit
from dictation.pipeline.recording import language_mismatch, transcribe_blocks
from dictation.pipeline.scheduler import Scheduler
from dictation.pipeline.session import DEFAULT_PAUSE_S
from dictation.pipeline.stream import live_events
from dictation.speakers.diarizer import Speakers
from dictation.transcript import SAMPLE_RATE, Floats, Transcript


class Transcriber:
    """A loaded model. It serves one input at a time; failures raise `DictationError`."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        language: str | None = None,
        translate: bool = False,
        hotwords: Iterable[str | Hotword] = (),
        boost: float = DEFAULT_BOOST,
        vad: Literal["silero", "webrtc"] = "silero",
        float_weights: bool = False,
        full_window: bool = False,
        tokens_per_second: float | None = None,
        accelerator: Literal["auto", "cpu", "cuda", "coreml", "openvino", "directml"] = "auto",
        polish: bool = False,
    ) -> None:
        """`model` is a name, fetched on first use, or a folder. By default each input gets the most
        accurate installed model that can do the job.

        `language` is a code, "auto", or a shortlist such as "de,en". By default a recording's is
        detected, and live speech is in the system's.
        `polish` drops fillers and retracted words, and writes numbers and the like as usual.
        `float_weights` and `full_window` turn off Whisper's two short cuts.
        `tokens_per_second` overrides the limit on how much text a second of speech may give.
        An `accelerator` that is missing or fails gives way to the CPU, with a `RuntimeWarning`.
        """
        make_detector(vad)
        check_token_limit(tokens_per_second)
        library = Library()
        self._load = partial(
            library.load,
            watcher=Watcher(on_notice=_warn),
            float_weights=float_weights,
            full_window=full_window,
            accelerator=accelerator,
        )
        self._first_options = partial(
            Options.of, language=language, translate=translate, tokens_per_s=tokens_per_second
        )
        self._folder = None if model is None or isinstance(model, str) else Path(model)
        if model is None:
            choose = partial(choose_model, library.installed(), language, translate=translate)
            self._for_files, self._for_live = choose(is_live=False), choose(is_live=True)
        else:
            self._for_files = self._for_live = ModelChoice(os.fspath(model))
        self._vad = vad
        self._language = language
        judge = OnDemandJudge(partial(library.load_judge, Watcher()), _warn)
        self._finishing = Finishing(
            polish=polish, translated=translate, language=language, judge=judge
        )
        self._hotwords: Sequence[Hotword] = ()
        self._boost = boost
        self._busy, self._changing = threading.Lock(), threading.Lock()
        self._loaded: dict[str, Options] = {}
        self.set_hotwords(hotwords)
        self._options(self._for_files.model)

    @property
    def accelerator(self) -> str:
        """The accelerator that is really in use."""
        return self._options(self._for_files.model).model.accelerator

    def set_hotwords(
        self, hotwords: Iterable[str | Hotword], *, boost: float | None = None
    ) -> None:
        """Replace the list. While listening, this applies from the next sentence at the latest."""
        terms = [hotwords] if isinstance(hotwords, str) else hotwords
        boost = check_boost(self._boost if boost is None else boost)
        merged = merge(Hotword(term) if isinstance(term, str) else term for term in terms)
        with self._changing:
            self._loaded = {
                model: options.with_hotwords(merged, boost)
                for model, options in self._loaded.items()
            }
            self._hotwords, self._boost = merged, boost

    def transcribe(
        self,
        audio: str | os.PathLike[str] | ArrayLike,
        *,
        sample_rate: int = SAMPLE_RATE,
        track: int | None = None,
        speakers: int | Literal["auto"] | None = None,
    ) -> Transcript:
        """A file, or samples: [n] or [n, channels], floats from -1 to 1 or signed integers.

        With `speakers`, "auto" or how many there are, each segment names its speaker.
        `track` counts a file's sound tracks from 1. A `RuntimeWarning` tells of other tracks, of
        sound that could not be read, and of speech in another language than the chosen one.
        """
        who = None if speakers is None else Speakers.of(speakers)
        blocks: Iterator[Floats]
        if isinstance(audio, str | os.PathLike):
            blocks = read_file(Path(audio), track, _warn)
        else:
            blocks = resample_all(np.asarray(audio), sample_rate)
        with self._exclusive():
            return transcribe_blocks(
                blocks,
                self._file_options(self._for_files.model),
                self._vad,
                self._finishing,
                lambda spoken: _warn(language_mismatch("The recording", spoken)),
                self._for_files.fallback_by(self._file_options, _warn),
                who,
            )

    def listen(
        self,
        *,
        microphone: str | None = None,
        file: str | os.PathLike[str] | None = None,
        pause: float = DEFAULT_PAUSE_S,
        stop: threading.Event | None = None,
        reconnect: bool = False,
    ) -> Iterator[Event]:
        """Events from a microphone, or from a file played at real speed.

        Setting `stop` ends the input, and the events end after its last final. A microphone that
        fails raises an error; with `reconnect` it gives a warning, and is waited for.
        """
        if file is not None and microphone is not None:
            raise DictationError("Both a microphone and a file were given.", "Give only one.")
        with self._exclusive(), ExitStack() as cleanup:
            source: Source
            if file is None:
                source = Microphone(find_device(microphone))
            else:
                source = PlayedFile(Path(file), _warn)
            if reconnect and file is None:
                source = Reconnecting(source, cleanup.enter_context(closing(SleepWatch())))
            options = partial(self._options, self._for_live.model)
            options()  # a model is loaded before the input opens
            for event in live_events(source, options, self._vad, pause, stop):
                yield self._finishing.event(event)

    def _options(self, model: str) -> Options:
        """The options for a model, which is loaded on the first call."""
        if model not in self._loaded:
            scheduler = Scheduler(self._load(self._folder or model))
            with self._changing:
                options = self._first_options(scheduler, hotwords=self._hotwords, boost=self._boost)
                self._loaded[model] = options
        return self._loaded[model]

    def _file_options(self, model: str) -> Options:
        options = self._options(model)
        return options.with_language(self._language or AUTO, translate=options.translate)

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise DictationError(
                "This Transcriber is busy with another input.",
                "Finish or close that one first, or make a second Transcriber.",
            )
        try:
            yield
        finally:
            self._busy.release()


def _warn(notice: object) -> None:
    warnings.warn(str(notice), RuntimeWarning, stacklevel=1)
