"""Dictates `modern` hands-free, with a second of quiet in the middle of each sentence."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from benchmarks.contestants import options_for
from benchmarks.corpus import Clip, clips
from benchmarks.polish.dictating import style_for
from benchmarks.tables import heading, row
from dictation.audio.detectors import make_detector
from dictation.audio.segmenter import Segmenter
from dictation.audio.utterance import Utterance
from dictation.pipeline.options import Options
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.session import DEFAULT_PAUSE_S
from dictation.text.edit import Join
from dictation.text.editor import Editor
from dictation.text.field import Field
from dictation.text.steps import steps_of
from dictation.transcript import SAMPLE_RATE, Floats, Segment

Final = tuple[Utterance, Segment]

_QUIET = np.zeros(SAMPLE_RATE, np.float32)


def _utterances(audio: Floats, pause_s: float) -> list[Utterance]:
    segmenter = Segmenter(make_detector("silero"), pause_s=pause_s, longest_s=20)
    return segmenter.push(audio) + segmenter.flush()


def _halves(clip: Clip, timer: Options) -> tuple[Floats, Floats] | None:
    """Cut at the quietest moment near the start of a word, which is drawn by chance."""
    [utterance, *others] = _utterances(clip.audio, pause_s=5)
    final = Recognizer().final(utterance, timer)
    segment = final and final.segment
    is_one_sentence = not any(mark in clip.text.rstrip(".!?\"”'") for mark in ".!?")
    if others or not segment or len(segment.words) < 5 or not is_one_sentence:
        return None
    word = random.Random(clip.path.name).choice(segment.words[2:-1])
    step = SAMPLE_RATE // 100
    near = range(round(word.start * 100) - 8, round(word.start * 100) + 5)
    cut = step * min(near, key=lambda at: np.var(clip.audio[(at - 1) * step : (at + 1) * step]))
    return clip.audio[utterance.start : cut], clip.audio[cut : utterance.end]


def recording() -> tuple[Floats, list[tuple[int, bool]]]:
    """The sound, and the middle of each pause with whether a sentence ends there."""
    timer = options_for("parakeet-v3", beam_width=1)
    parts, pauses, length = [], [], 0
    for clip in clips("modern"):
        for is_end, half in enumerate(_halves(clip, timer) or ()):
            parts += [half, _QUIET]
            length += len(half) + len(_QUIET)
            pauses.append((length - len(_QUIET) // 2, bool(is_end)))
    return np.concatenate(parts), pauses


def hear(audio: Floats, options: Options) -> tuple[list[Final], list[Join | None]]:
    recognizer = Recognizer()
    read = ((each, recognizer.final(each, options)) for each in _utterances(audio, DEFAULT_PAUSE_S))
    heard = [(utterance, final) for utterance, final in read if final]
    return [(each, final.segment) for each, final in heard], [final.join for _, final in heard]


def typed_ends(finals: Sequence[Final], joins: Sequence[Join | None]) -> Iterator[bool]:
    """For each pause, whether a sentence ends there once the next words are typed."""
    editor, style, field = Editor(), style_for("en"), Field()
    for index, ((_, segment), join) in enumerate(zip(finals, joins, strict=True)):
        kept = len(field.text.rstrip(".,!?…"))
        for step in steps_of(segment, style):
            field = field.apply(editor.edit(step, style, join))
        if index:
            yield field.text[kept : kept + 1] in (".", "!", "?")


def shares(
    finals: Sequence[Final], joins: Sequence[Join | None], pauses: Sequence[tuple[int, bool]]
) -> list[str]:
    """Of the pauses inside sentences and of those between them, how many end a sentence."""
    ends: dict[bool, list[bool]] = {False: [], True: []}
    for ((first, _), (second, _)), ended in zip(
        pairwise(finals), typed_ends(finals, joins), strict=True
    ):
        kinds = [is_end for at, is_end in pauses if first.voice_end < at < second.voice_start]
        if len(kinds) == 1:
            ends[kinds[0]].append(ended)
    return [f"{np.mean(each):.1%} of {len(each)}" for each in ends.values()]


def main(model: str) -> None:
    audio, pauses = recording()
    finals, joins = hear(audio, options_for(model, reads_across_pauses=True))
    heading(f"Pauses, with {model}", "", "False sentence ends", "True ends kept")
    row("Each utterance by itself", *shares(finals, [None] * len(finals), pauses))
    row("Read across the pause", *shares(finals, joins, pauses))
