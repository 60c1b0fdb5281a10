"""Decodes one recording with FFmpeg's libraries, through PyAV."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePath
from types import SimpleNamespace
from typing import Any, Self

import av
import numpy as np

from dictation.audio.files.messages import CUT_OFF, damaged
from dictation.audio.files.track import Track
from dictation.audio.resampler import Resampler
from dictation.errors import DictationError, reason
from dictation.transcript import SAMPLE_RATE, Floats

# A playlist names other files and addresses. With no protocol allowed, FFmpeg opens none of them.
_OPTIONS = {"protocol_whitelist": "none"}
# Start at once, and go on past the length in a WAV header, which a live recorder cannot know.
_LIVE_OPTIONS = {
    "analyzeduration": "100000",
    "max_probe_packets": "1",
    "ignore_length": "1",
    "max_size": "2048",
}
_BLOCK_S = 0.25
# A shorter gap is the rounding of times, and a longer one is a broken clock.
_SHORTEST_GAP_S, _LONGEST_GAP_S = 0.1, 3 * 3600
_LONGEST_BROADCAST_GAP_S = 10
# Only a shorter sound than their header states shows that these are cut off.
_STATE_THEIR_LENGTH = ("mp3", "flac", "asf")
_SLACK_S = 0.3  # encoders and decoders disagree by a few frames

# Some damage is only logged. PyAV drops the log by default, and then any message that repeats.
av.logging.set_level(max(av.logging.get_level() or 0, av.logging.WARNING))
av.logging.set_skip_repeated(False)


class Decoder:
    def __init__(self, file: Any, name: str, *, live: bool = False) -> None:
        """`file` has `read`, and unless it is `live`, `seek` and `tell`."""
        self._file, self._name, self._signature = file, name, b""
        self._block_s = 0.0 if live else _BLOCK_S
        # A few formats have no header, and are known by their suffix.
        suffix = PurePath(name).suffix[1:]
        source = SimpleNamespace(name=f"sound.{suffix * suffix.isalnum()}", read=self._read)
        if not live:
            source.seek, source.tell = file.seek, file.tell
        try:
            with av.logging.Capture() as self._opening_log:
                self._container = av.open(
                    source,
                    "r",
                    container_options=_OPTIONS | (_LIVE_OPTIONS if live else {}),
                    metadata_errors="replace",
                )
        except av.FFmpegError as error:
            raise damaged(name, reason(error)) from error
        self.format: str = self._container.format.name
        self._is_length_guessed = any("from bitrate" in text for *_, text in self._opening_log)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def tracks(self) -> list[Track]:
        return [
            Track(
                str(number) if each.language in (None, "und") else f"{number} ({each.language})",
                bool(each.disposition & av.stream.Disposition.default),
            )
            for number, each in enumerate(self._container.streams.audio, 1)
        ]

    def duration_s(self) -> float:
        if self._is_length_guessed and self._container.streams.audio:
            stream = self._container.streams.audio[0]
            ticks = sum(each.duration or 0 for each in self._packets(stream, lambda _: None))
            return float(ticks * (stream.time_base or 0))
        return float((self._container.duration or 0) / av.time_base)

    def blocks(self, track: int, on_fault: Callable[[str], object]) -> Iterator[Floats]:
        """16 kHz mono. `track` counts from 1."""
        try:
            yield from self._blocks(track, on_fault)
        except av.FFmpegError as error:
            raise damaged(self._name, reason(error)) from error

    def _blocks(self, track: int, on_fault: Callable[[str], object]) -> Iterator[Floats]:
        stream = self._container.streams.audio[track - 1]
        converter, heard_s = None, 0.0
        for gap_s, frame in self._with_gaps(self._frames(stream, on_fault)):
            if converter and (gap_s or not converter.takes(frame)):
                yield from converter.flush()
                converter = None
            if gap_s and self.format == "flac":  # it cannot pause, so frames were lost
                on_fault(CUT_OFF)
            missing = round(gap_s * SAMPLE_RATE)
            for done in range(0, missing, SAMPLE_RATE):
                yield np.zeros(min(SAMPLE_RATE, missing - done), np.float32)
            heard_s += gap_s + frame.samples / frame.sample_rate
            converter = converter or _Converter(frame, self._block_s)
            yield from converter.push(frame)
        if converter:
            yield from converter.flush()
        if heard_s + _SLACK_S < (stated_s := self._stated_s()):
            on_fault(f"{heard_s:.1f} s of its {stated_s:.1f} s")

    def _read(self, size: int) -> bytes:
        data: bytes = self._file.read(size)
        self._signature = self._signature or data[:4]
        return data

    def _stated_s(self) -> float:
        """0 unless the header gives the length of the sound itself."""
        still = av.stream.Disposition.attached_pic
        has_video = any(not each.disposition & still for each in self._container.streams.video)
        is_stated = self.format in _STATE_THEIR_LENGTH and not self._is_length_guessed
        return self.duration_s() if is_stated and not has_video else 0.0

    def _packets(self, stream: Any, on_fault: Callable[[str], object]) -> Iterator[Any]:
        for other in self._container.streams:
            if other is not stream:
                other.discard = av.stream.Discard.all  # so that a video's pictures are not read
        packets, log = self._container.demux(stream), self._opening_log
        batch_size = 16 if self._block_s else 1
        while True:
            if any(level <= av.logging.ERROR and name == self.format for level, name, _ in log):
                on_fault(CUT_OFF)
            batch: list[Any] = []
            try:
                with av.logging.Capture() as log:
                    batch.extend(islice(packets, batch_size))
            except av.FFmpegError:
                on_fault(CUT_OFF)
            if not (batch or log):
                return
            yield from batch

    def _frames(self, stream: Any, on_fault: Callable[[str], object]) -> Iterator[Any]:
        if (codec := stream.codec_context) is None:
            raise damaged(self._name, "its codec is not known")
        if self._signature == b"RIFX" and codec.name.endswith("le"):
            # FFmpeg knows this big-endian WAV, but takes its samples for little-endian.
            codec = av.AudioCodecContext.create(codec.name.removesuffix("le") + "be", "r")
            codec.sample_rate, codec.layout = stream.sample_rate, stream.layout
        for packet in self._packets(stream, on_fault):
            try:
                with av.logging.Capture():  # or a decoder's remarks would reach the terminal
                    frames = codec.decode(packet)
            except av.FFmpegError:
                on_fault(CUT_OFF)
            else:
                yield from frames

    def _with_gaps(self, frames: Iterable[Any]) -> Iterator[tuple[float, Any]]:
        """Each frame, after the seconds that the file's clock ran on without sound.

        Nothing is dropped where times overlap: that could be speech.
        """
        is_broadcast = av.format.Flags.ts_discont in av.format.Flags(self._container.format.flags)
        longest_s = _LONGEST_BROADCAST_GAP_S if is_broadcast else _LONGEST_GAP_S
        clock_s = (self._container.start_time or 0) / av.time_base
        for frame in frames:
            gap_s = 0.0 if frame.time is None else frame.time - clock_s
            if not -_LONGEST_BROADCAST_GAP_S < gap_s < _SHORTEST_GAP_S:
                clock_s += gap_s
            clock_s += frame.samples / frame.sample_rate
            yield (gap_s if _SHORTEST_GAP_S <= gap_s < longest_s else 0.0), frame


def format_of_opening(opening: bytes) -> str | None:
    """FFmpeg's name for the format of a stream that begins so, if its frames really decode."""
    faults: list[str] = []
    with suppress(DictationError), Decoder(io.BytesIO(opening), "", live=True) as decoder:
        blocks = list(decoder.blocks(1, faults.append)) if decoder.tracks() else []
        # Frames may be cut off at both ends. A broadcast with video may have no sound yet.
        if (len(blocks) > 3 and len(faults) <= 2) or decoder.format == "mpegts":
            return decoder.format
    return None


class _Converter:
    """Turns frames of one format into 16 kHz mono, gathered into blocks of `block_s`."""

    def __init__(self, frame: Any, block_s: float) -> None:
        self._format = _format_of(frame)
        self._resampler = Resampler(frame.sample_rate)
        self._to_floats = av.AudioResampler("flt")
        self._waiting = av.AudioFifo()
        self._block_samples = block_s * frame.sample_rate

    def takes(self, frame: Any) -> bool:
        return _format_of(frame) == self._format

    def push(self, frame: Any) -> Iterator[Floats]:
        frame.pts = None  # or the queue refuses times that overlap
        self._waiting.write(frame)
        if self._waiting.samples >= self._block_samples:
            yield from self._take()

    def flush(self) -> Iterator[Floats]:
        yield from self._take()
        yield self._resampler.flush()

    def _take(self) -> Iterator[Floats]:
        if gathered := self._waiting.read():
            with av.logging.Capture():
                frames = self._to_floats.resample(gathered)
            for frame in frames:
                samples = np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1)
                yield self._resampler.push(samples)


def _format_of(frame: Any) -> tuple[int, str, str]:
    return frame.sample_rate, frame.format.name, frame.layout.name
