"""Recognises a whole recording, as quickly as it can be read."""

from collections import Counter
from collections.abc import Iterable, Iterator

from dictation.audio.detectors import make_detector
from dictation.audio.levelling import levelled
from dictation.audio.segmenter import Segmenter
from dictation.audio.utterance import Utterance
from dictation.pipeline.finishing import Finishing
from dictation.pipeline.language import AUTO
from dictation.pipeline.language_change import in_languages
from dictation.pipeline.recognizer import Recognizer
from dictation.text.spacing import join
from dictation.transcript import Floats, Transcript

# Nobody is waiting for each phrase, and the models read whole sentences better.
_PAUSE_S = 1.0


def transcribe_blocks(
    blocks: Iterable[Floats], recognizer: Recognizer, vad: str, finishing: Finishing | None = None
) -> Transcript:
    recognizer.reset()
    recognizer.aligned = True  # also for plain text, since times show what was passed over
    longest_s = recognizer.engine.capabilities.longest_s
    segmenter = Segmenter(make_detector(vad), pause_s=_PAUSE_S, longest_s=longest_s)
    parts = (
        part for whole in _utterances(blocks, segmenter) for part in in_languages(recognizer, whole)
    )
    heard = filter(None, map(recognizer.final, parts))
    segments = tuple(filter(None, map(finishing.segment, heard)) if finishing else heard)
    spoken: Counter[str] = Counter()
    for segment in segments:
        spoken[segment.language] += round(1000 * (segment.end - segment.start))
    chosen = None if recognizer.language == AUTO else recognizer.language
    return Transcript(
        text=join(segment.text for segment in segments),
        language=spoken.most_common(1)[0][0] if spoken else chosen,
        segments=segments,
    )


def language_mismatch(recognizer: Recognizer, name: object) -> str | None:
    """What to tell the user, if the recording just read was clearly in a language not chosen."""
    if (spoken := recognizer.other_language()) is None:
        return None
    return (
        f"{name} seems to be in “{spoken}”, so its text may be a translation or nonsense. "
        "Choose that language, or have it detected."
    )


def _utterances(blocks: Iterable[Floats], segmenter: Segmenter) -> Iterator[Utterance]:
    for block in levelled(blocks):
        yield from segmenter.push(block)
    yield from segmenter.flush()
