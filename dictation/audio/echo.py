"""Takes what the speakers play out of the microphone, with WebRTC's echo canceller."""

import threading
from collections import deque
from contextlib import closing, suppress

import numpy as np

from dictation.audio.sources import Blocks, Outage, Source
from dictation.errors import DictationError
from dictation.transcript import SAMPLE_RATE, Floats

_FRAME = SAMPLE_RATE // 100
# The canceller finds an echo that comes up to 0.4 s after its sound, but none that comes before.
# The two inputs arrive with different delays, so the microphone is held back by this much.
_LEAD = SAMPLE_RATE // 8
# Each correction lets a second of echo through, so only so much drift is corrected.
_DRIFT = SAMPLE_RATE // 10
_MOST_HELD = SAMPLE_RATE // 2
_MOST_PLAYED = 30 * SAMPLE_RATE
_BLOCKS_TO_JUDGE = 25
_WATCHED = 2**15
_CLEAR_PEAK = 15  # unrelated speech gives about 5, and rarely 12
_RETRY_S = 2.0
_NOTHING = np.zeros(0, np.float32)


class WithoutEcho:
    """Every sample of the microphone comes out, also if the speakers' sound fails."""

    can_wait = False

    def __init__(self, microphone: Source, speakers: Source) -> None:
        self.may_be_silent = microphone.may_be_silent
        self._microphone, self._speakers = microphone, speakers

    def blocks(self, stop: threading.Event) -> Blocks:
        canceller, ended = Canceller(), threading.Event()
        threading.Thread(target=self._follow, args=(canceller, ended), daemon=True).start()
        try:
            with closing(self._microphone.blocks(stop)) as blocks:
                for block in blocks:
                    if isinstance(block, Outage):
                        yield from filter(len, [canceller.flush()])
                        yield block
                    else:
                        yield canceller.heard(block)
            yield from filter(len, [canceller.flush()])
        finally:
            ended.set()

    def _follow(self, canceller: "Canceller", ended: threading.Event) -> None:
        while not ended.is_set():
            # Whoever listens to the speakers for their own sake tells the user of a failure.
            with suppress(DictationError), closing(self._speakers.blocks(ended)) as blocks:
                for block in blocks:
                    if not isinstance(block, Outage):
                        canceller.played(block)
            ended.wait(_RETRY_S)


class Canceller:
    """Keeps two inputs in step, though their clocks drift. Each may have a thread of its own."""

    def __init__(self) -> None:
        from pywebrtc_audio import EchoCanceller  # late: only calls need it

        self._canceller = EchoCanceller(sample_rate=SAMPLE_RATE)
        self._arrived: deque[Floats] = deque(maxlen=_MOST_PLAYED // _FRAME)
        self._watch = _EchoWatch()
        self._near = self._far = _NOTHING
        self._to_skip = 0
        """Of the speakers' sound that is still to come."""
        self._leads: deque[int] = deque(maxlen=_BLOCKS_TO_JUDGE)

    def played(self, block: Floats) -> None:
        self._arrived.append(block)

    def heard(self, block: Floats) -> Floats:
        """As much as can be cleaned so far."""
        self._near = np.concatenate([self._near, block])
        arrived = [self._arrived.popleft() for _ in range(len(self._arrived))]
        self._far = np.concatenate([self._far, *arrived])
        self._shift(0)
        self._leads.append(lead := len(self._near) - len(self._far) + self._to_skip)
        usual = int(np.median(self._leads))
        is_judged = len(self._leads) == _BLOCKS_TO_JUDGE
        if len(self._leads) == 1 or lead > _MOST_HELD:
            self._shift(_LEAD - lead)
        elif is_judged and abs(usual - _LEAD) > _DRIFT:
            self._shift(_LEAD - usual)
        return self._cleaned(min(len(self._near), len(self._far)) // _FRAME * _FRAME)

    def flush(self) -> Floats:
        self._far = np.pad(self._far, (0, len(self._near)))[: len(self._near)]
        self._leads.clear()
        return self._cleaned(len(self._near))

    def _shift(self, samples: int) -> None:
        """Skip so many of the speakers' samples or, if that is negative, put in silence."""
        if samples:
            self._leads = deque([_LEAD], _BLOCKS_TO_JUDGE)
        skipped = min(self._to_skip + samples, len(self._far))
        self._to_skip += samples - skipped
        self._far = self._far[skipped:] if skipped >= 0 else np.pad(self._far, (-skipped, 0))

    def _cleaned(self, count: int) -> Floats:
        (near, self._near), (far, self._far) = (
            np.split(each, [count]) for each in (self._near, self._far)
        )
        if not count:
            return near
        cleaned = np.asarray(self._canceller.process(near, far), np.float32)
        # Its comfort noise would hide a muted microphone.
        return cleaned if self._watch.has_found(near, far) and near.any() else near


class _EchoWatch:
    """At first the canceller mutes a user who talks over the call, even one with headphones."""

    def __init__(self) -> None:
        self._recent = np.zeros((2, _WATCHED), np.float32)
        self._unseen = 0
        self._has_found = False

    def has_found(self, near: Floats, far: Floats) -> bool:
        """Whether the microphone has ever held a delayed copy of the speakers' sound."""
        if not self._has_found:
            self._recent = np.hstack([self._recent, [near, far]])[:, -_WATCHED:]
            self._unseen += len(near)
            if self._unseen >= _WATCHED // 8 and self._recent.any(axis=1).all():
                self._unseen, self._has_found = 0, _echo_peak(self._recent) > _CLEAR_PEAK
        return self._has_found


def _echo_peak(sounds: Floats) -> float:
    """Of their whitened cross-correlation (GCC-PHAT), in standard deviations."""
    near, far = np.fft.rfft(sounds * np.hanning(_WATCHED))
    cross = near * far.conj()
    by_delay = np.fft.irfft(cross / (np.abs(cross) + 1e-12))[:_MOST_HELD]
    return float(np.abs(by_delay).max() / (by_delay.std() + 1e-12))
