"""PortAudio, for where there is no PulseAudio. It loads on first use, so that files need none."""

import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from typing import Any

from dictation.audio.capture import take_from
from dictation.errors import DictationError, reason
from dictation.transcript import Floats

# Some drivers refuse the rate that they name as their own.
_COMMON_RATES = (48_000, 44_100, 16_000, 8_000)
_CLOSING_S = 0.3
MME_NAME_LENGTH = 31

_lock = threading.RLock()
_open_streams = 0


def portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise DictationError(
            "PortAudio, the library that records sound, is not installed.",
            "Install it with “sudo apt install libportaudio2”, or your system's portaudio package.",
        ) from error
    return sounddevice


@contextmanager
def portaudio_in_use() -> Iterator[None]:
    """Keeps PortAudio from being restarted."""
    global _open_streams
    with _lock:
        _open_streams += 1
    try:
        yield
    finally:
        with _lock:
            _open_streams -= 1


def list_inputs() -> list[dict[str, Any]]:
    """The default is first."""
    is_fresh = "sounddevice" not in sys.modules
    sounddevice = portaudio()
    with _lock:
        # PortAudio lists devices only as it starts, and starting it again frees every stream.
        if not (_open_streams or is_fresh):
            sounddevice._terminate()
            sounddevice._initialize()
        inputs = [info for info in sounddevice.query_devices() if info["max_input_channels"] > 0]
        # Windows lists every device once for each of its sound systems.
        usual = [info for info in inputs if info["hostapi"] == sounddevice.default.hostapi]
        usual.sort(key=lambda info: info["index"] != sounddevice.default.device[0])
        systems = [system["name"] for system in sounddevice.query_hostapis()]
        named = [info for info in inputs if systems[info["hostapi"]] == "Windows DirectSound"]
        return list({each["index"]: each for i in usual for each in _in_full(i, named)}.values())


def _in_full(info: dict[str, Any], named: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """MME, Windows' usual sound system, cuts names short. `named` are DirectSound's inputs."""
    twins = [each for each in named if each["name"][:MME_NAME_LENGTH] == info["name"]]
    if len(twins) == 1:
        return [info | {"name": twins[0]["name"]}]
    # MME cannot tell which is which, so they are recorded through DirectSound.
    return twins if len({each["name"] for each in twins}) > 1 else [info]


class PortAudioCapture:
    def __init__(self, index: int, rate: int, channels: int, block_s: float) -> None:
        self._captured: queue.SimpleQueue[Floats] = queue.SimpleQueue()
        sounddevice = portaudio()
        refusals = []
        for self.rate, count in dict.fromkeys(product((rate, *_COMMON_RATES), (channels, 1))):
            try:
                with _lock, ExitStack() as cleanup:
                    cleanup.enter_context(portaudio_in_use())
                    stream = sounddevice.InputStream(
                        device=index,
                        samplerate=self.rate,
                        channels=count,
                        dtype="float32",
                        blocksize=round(self.rate * block_s),
                        callback=lambda block, *_: self._captured.put(block.copy()),
                    )
                    cleanup.callback(stream.close)
                    stream.start()
                    self._cleanup = cleanup.pop_all()
                    return
            except sounddevice.PortAudioError as error:
                refusals.append(error)
        raise OSError(reason(refusals[0]))

    def take(self, timeout_s: float) -> Floats | None:
        return take_from(self._captured, timeout_s)

    def is_muted(self) -> bool:
        return False  # PortAudio does not know

    def close(self) -> None:
        # Closing hangs for as long as the driver does.
        closer = threading.Thread(target=self._cleanup.close, name="closer", daemon=True)
        closer.start()
        closer.join(_CLOSING_S)
