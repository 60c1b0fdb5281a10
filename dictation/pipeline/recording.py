"""Recognises a whole recording, as quickly as it can be read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from dictation.audio.detectors import make_detector
from dictation.audio.files import File, name_of, read_file
from dictation.audio.levelling import levelled
from dictation.audio.segmenter import Segmenter
from dictation.audio.utterance import Utterance
from dictation.pipeline.encoding_ahead import encoded_ahead
from dictation.pipeline.fallback import Fallback, TwoModels, finals_in
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.language import AUTO
from dictation.pipeline.options import Options
from dictation.pipeline.recognizer import Final, Recognizer
from dictation.pipeline.scheduler import Priority
from dictation.speakers.diarizer import Diarizer, Speakers
from dictation.text.spacing import join
from dictation.transcript import SAMPLE_RATE, Floats, Segment, Transcript

# Nobody is waiting for each phrase, and the models read whole sentences better.
_PAUSE_S = 1.0


OnFinal = Callable[[Final, Segment], object]
"""Is told of each utterance with its finished text, which has no speakers yet."""


@dataclass(frozen=True)
class FileTranscriber:
    options: Options
    vad: str
    finishing: Finishing
    track: int | None = None
    fallback: Fallback | None = None
    speakers: Speakers | None = None

    def transcribe(
        self,
        file: File,
        on_notice: Callable[[str], object],
        on_progress: Callable[[float], object] = lambda _: None,
        on_final: OnFinal = lambda final, segment: None,
    ) -> Transcript:
        """`on_progress` is told each further stretch of seconds. It may raise to stop the work."""

        def blocks() -> Iterator[Floats]:
            for block in sound:
                yield block
                on_progress(len(block) / SAMPLE_RATE)

        def tell(spoken: str) -> None:
            on_notice(language_mismatch(name_of(file), spoken))

        with closing(read_file(file, self.track, on_notice)) as sound:
            return transcribe_blocks(
                blocks(),
                self.options,
                self.vad,
                self.finishing,
                tell,
                self.fallback,
                self.speakers,
                on_final,
            )


def transcribe_blocks(
    blocks: Iterable[Floats],
    options: Options,
    vad: str,
    finishing: Finishing | None = None,
    on_other_language: Callable[[str], object] = lambda code: None,
    fallback: Fallback | None = None,
    speakers: Speakers | None = None,
    on_final: OnFinal = lambda final, segment: None,
) -> Transcript:
    """`on_other_language` is told if it was clearly in a language that was not chosen."""
    recognizer = Recognizer()
    heard = _heard(blocks, options, vad, recognizer, fallback)
    segments = _segments(heard, finishing, speakers, on_final)
    if (other := recognizer.languages.clear_majority()) and other not in options.languages:
        on_other_language(other)
    spoken: Counter[str] = Counter()
    for segment in segments:
        spoken[segment.language] += round(1000 * (segment.end - segment.start))
    chosen = None if options.language == AUTO else options.language
    return Transcript(
        text=join(segment.text for segment in segments),
        language=spoken.most_common(1)[0][0] if spoken else chosen,
        segments=segments,
    )


def finals_of(
    blocks: Iterable[Floats],
    options: Options,
    vad: str,
    recognizer: Recognizer,
    fallback: Fallback | None = None,
) -> Iterator[Final]:
    return (final for _, final in _heard(blocks, options, vad, recognizer, fallback))


def _heard(
    blocks: Iterable[Floats],
    options: Options,
    vad: str,
    recognizer: Recognizer,
    fallback: Fallback | None,
) -> Iterator[tuple[Utterance, Final]]:
    # Also for plain text, since times show what the model skipped.
    options = replace(options, wants_times=True, priority=Priority.FILES)
    longest_s = options.model.capabilities.longest_s
    segmenter = Segmenter(make_detector(vad), pause_s=_PAUSE_S, longest_s=longest_s)
    both = fallback and TwoModels(options, recognizer, fallback)
    for whole, encoded in encoded_ahead(_utterances(blocks, segmenter), options):
        recognizer.encoded = encoded
        for final in both.finals(whole) if both else finals_in(whole, options, recognizer):
            yield whole, final


def _segments(
    heard: Iterable[tuple[Utterance, Final]],
    finishing: Finishing | None,
    speakers: Speakers | None,
    on_final: OnFinal,
) -> tuple[Segment, ...]:
    diarizer, finished = Diarizer(), []
    for utterance, final in heard:
        finished.append(segment := finishing.final(final) if finishing else final.segment)
        if segment:
            on_final(final, segment)
        if speakers:
            diarizer.add(final.segment, utterance)
    if not speakers:
        return tuple(filter(None, finished))
    segments = []
    for labelled, whole in zip(diarizer.labelled(speakers), finished, strict=True):
        turns = labelled.turns()
        for turn in turns:
            # Each is finished alone, since one speaker's "no" does not retract another's words.
            own = whole if len(turns) == 1 else finishing.segment(turn) if finishing else turn
            if own:
                segments.append(own.spoken_by(turn.speaker))
    return tuple(segments)


def language_mismatch(name: object, spoken: str) -> str:
    return (
        f"{name} seems to be in “{spoken}”, so its text may be a translation or nonsense. "
        "Choose that language, or have it detected."
    )


def _utterances(blocks: Iterable[Floats], segmenter: Segmenter) -> Iterator[Utterance]:
    for block in levelled(blocks):
        yield from segmenter.push(block)
    yield from segmenter.flush()
