"""Recognises one request's sound, on a worker's thread."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import IO, Protocol

from dictation.audio.files import check_readable, name_of, read_file
from dictation.caret import Caret
from dictation.errors import CancelledError, DictationError
from dictation.hotwords.names import MOST_NAMES, names_near
from dictation.models.catalogue import catalogue
from dictation.pipeline.language import AUTO, system_language
from dictation.pipeline.options import Options
from dictation.pipeline.recognizer import Final, Token
from dictation.pipeline.recording import FileTranscriber
from dictation.runtime import Interrupt
from dictation.speakers.clustering import Voice
from dictation.speakers.diarizer import Diarizer, Speakers
from dictation.transcript import Segment, Transcript
from dictation.web.api.errors import ApiError, invalid
from dictation.web.api.query import DIARIZED, Query


class Models(Protocol):
    """What is served. Any thread may call it."""

    @property
    def is_private(self) -> bool:
        """If so, no sound may touch the disk."""

    def names(self) -> list[str]:
        """Those that a request can choose. The first is the served one."""

    def transcriber(self, query: Query) -> FileTranscriber:
        """This may load a model. The query's language and terms are not set yet."""


def model_named(name: str, models: Models) -> str:
    """A name that is none of ours means the served model. A request downloads none."""
    if name in (names := models.names()):
        return name
    if name in catalogue():
        message = f"The model {name} is not served here. Use one of: {', '.join(names)}."
        raise ApiError(404, message, param="model", code="model_not_found")
    return names[0]


@dataclass(frozen=True)
class Heard:
    """One utterance. A `Final` would hold on to the model's whole reading."""

    segment: Segment
    tokens: tuple[Token, ...]
    no_speech: float


@dataclass
class Result:
    transcript: Transcript = field(default=Transcript(text="", language=None, segments=()))
    heard: list[Heard] = field(default_factory=list)
    duration_s: float = 0.0
    warnings: list[str] = field(default_factory=list)
    is_translated: bool = False


class Job:
    def __init__(self, query: Query, models: Models, on_heard: Callable[[Heard], object]) -> None:
        self.result = Result()
        self._query = query
        self._models = models
        self._on_heard = on_heard
        self._interrupt = Interrupt()

    def cancel(self) -> None:
        """From any thread. It stops even inside the model."""
        self._interrupt.trigger()

    def run(self) -> None:
        _check_sound(self._query.file, "file")
        transcriber = self._transcriber()
        self.result.is_translated = transcriber.options.translate
        with self._interrupt.watching():
            transcriber = replace(transcriber, speakers=self._speakers(transcriber))
            self.result.transcript = transcriber.transcribe(
                self._query.file, self.result.warnings.append, self._advance, self._add
            )

    def _transcriber(self) -> FileTranscriber:
        query = self._query
        served = self._models.transcriber(query)
        options, language = served.options, query.language or served.finishing.language
        translate = query.translate or options.translate
        try:
            options = options.with_language(query.language or ",".join(options.languages))
        except DictationError as error:
            raise invalid("language", error) from error
        try:
            options = options.with_language(",".join(options.languages), translate=translate)
        except DictationError as error:
            raise invalid("model", error) from error
        written = options.written_in(options.language)
        terms = [*query.keywords, *_names_in(query.prompt, written)]

        def with_terms(options: Options) -> Options:
            return replace(
                options, vocabulary=options.vocabulary.with_passing(dict.fromkeys(terms))
            )

        second = None if query.language or translate else served.fallback
        return replace(
            served,
            options=with_terms(options),
            finishing=replace(served.finishing, translated=translate, language=language),
            fallback=second and replace(second, options=lambda: with_terms(second.options())),
        )

    def _speakers(self, transcriber: FileTranscriber) -> Speakers | None:
        if self._query.format != DIARIZED:
            return transcriber.speakers
        plain = replace(transcriber, speakers=None, track=None)
        samples = self._query.speaker_samples.items()
        known = {name: self._voice_in(sample, plain) for name, sample in samples}
        return replace(transcriber.speakers or Speakers(), known=known)

    def _voice_in(self, sample: IO[bytes], transcriber: FileTranscriber) -> Voice:
        _check_sound(sample, param := "known_speaker_references")
        said = transcriber.transcribe(sample, self.result.warnings.append, self._go_on)
        diarizer = Diarizer()
        diarizer.add_all(said.segments, read_file(sample))
        if (voice := diarizer.voice()) is None:
            raise invalid(param, f"{name_of(sample)} has no speech. Use 2 to 10 s of their voice.")
        return voice

    def _go_on(self, _seconds: float) -> None:
        if self._interrupt.is_triggered:
            raise CancelledError

    def _advance(self, seconds: float) -> None:
        self._go_on(seconds)
        self.result.duration_s += seconds

    def _add(self, final: Final, segment: Segment) -> None:
        self.result.heard.append(heard := Heard(segment, final.tokens, final.no_speech))
        self._on_heard(heard)


def _check_sound(file: IO[bytes], param: str) -> None:
    """Refuse a file that has no sound, before a model is loaded for it."""
    try:
        check_readable(file)
    except DictationError as error:
        raise invalid(param, error) from error


def _names_in(prompt: str, language: str) -> Iterator[str]:
    """Piece by piece, since only so many are taken from one text. The pieces overlap by a word."""
    words = re.findall(r"[^\s,]+[\s,]*", prompt)
    for first in range(0, len(words), MOST_NAMES - 1):
        piece = Caret(selected="".join(words[first : first + MOST_NAMES]))
        yield from names_near(piece, system_language() if language == AUTO else language)
