"""Encodes a recording's next utterance while the one before is decoded.

The voice detector and the search use one core, and would leave the others idle.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from dictation.audio.utterance import Utterance
from dictation.engines.protocols import Reading
from dictation.pipeline.cuts import context_of
from dictation.pipeline.options import Options


class Encoded(NamedTuple):
    sound: Utterance
    reading: Reading | None

    def reading_of(self, sound: Utterance) -> Reading | None:
        is_same = (sound.start, sound.end) == (self.sound.start, self.sound.end)
        return self.reading if is_same else None


def encoded_ahead(
    utterances: Iterable[Utterance], options: Options
) -> Iterator[tuple[Utterance, Encoded]]:
    def encode(sound: Utterance) -> Encoded:
        reading = options.model.run(
            lambda engine: engine.encode_ahead(sound), options.priority, is_beside=True
        )
        return Encoded(sound, reading)

    last: tuple[Utterance, Future[Encoded]] | None = None
    worker = ThreadPoolExecutor(1, "encoder")
    try:
        for utterance in utterances:
            future = worker.submit(encode, _sound_to_read(last and last[0], utterance))
            if last:
                yield last[0], last[1].result()
            last = utterance, future
        if last:
            yield last[0], last[1].result()
    finally:
        worker.shutdown(cancel_futures=True)


def _sound_to_read(before: Utterance | None, utterance: Utterance) -> Utterance:
    """With the speech across a cut for length, on either side."""
    sound = utterance.followed_by(utterance.following) if utterance.following else utterance
    is_after_cut = before and before.following and before.end == utterance.start
    return context_of(before).followed_by(sound) if before and is_after_cut else sound
