"""Records the default speakers through WASAPI. It imports only on Windows."""

import ctypes
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_uint32, c_void_p
from typing import Any

import comtypes
import numpy as np
from pycaw.api.audioclient import IAudioClient
from pycaw.api.audioclient.depend import WAVEFORMATEX
from pycaw.utils import AudioUtilities

from dictation.transcript import Floats

assert sys.platform == "win32"

_RENDER, _MULTIMEDIA, _SHARED, _FLOAT = 0, 1, 0, 3
_LOOPBACK = 0x00020000
# Windows converts to the format that we ask for, whatever the device mixes in.
_CONVERTING = 0x80000000 | 0x08000000  # AUTOCONVERTPCM and SRC_DEFAULT_QUALITY
_SILENT = 2
_CHANNELS = 2
# It adds no delay. The default of 10 ms overflows whenever the thread has to wait for the GIL.
_BUFFER_100_NS = 10_000_000
_POLL_S = 0.02
_IDLE_S = 0.1


def _method(name: str, *parameters: tuple[str, Any]) -> Any:
    return comtypes.COMMETHOD(
        [], ctypes.HRESULT, name, *(([way], kind) for way, kind in parameters)
    )


class _CaptureClient(comtypes.IUnknown):  # type: ignore[misc]
    _iid_ = comtypes.GUID("{C8ADBD64-E71E-48a0-A4DE-185C395CD317}")
    _methods_ = (
        _method(
            "GetBuffer",
            *[("out", POINTER(kind)) for kind in (c_void_p, c_uint32, c_uint32)],
            *[("in", c_void_p)] * 2,
        ),
        _method("ReleaseBuffer", ("in", c_uint32)),
        _method("GetNextPacketSize", ("out", POINTER(c_uint32))),
    )


class Speakers:
    def __init__(self) -> None:
        comtypes.CoInitialize()  # it does so by itself only on the thread that imports it
        self._devices = AudioUtilities.GetDeviceEnumerator()

    def default(self) -> str:
        return str(self._devices.GetDefaultAudioEndpoint(_RENDER, _MULTIMEDIA).GetId())

    @contextmanager
    def recording(self, speaker: str, rate: int) -> Iterator[Callable[[], Floats]]:
        """Gives a function that waits for the next [samples, channels]."""
        device = self._devices.GetDevice(speaker)
        client = device.Activate(IAudioClient._iid_, comtypes.CLSCTX_ALL, None)
        client = client.QueryInterface(IAudioClient)
        frame_bytes = 4 * _CHANNELS
        wanted = WAVEFORMATEX(_FLOAT, _CHANNELS, rate, rate * frame_bytes, frame_bytes, 32, 0)
        client.Initialize(_SHARED, _LOOPBACK | _CONVERTING, _BUFFER_100_NS, 0, wanted, None)
        capture = client.GetService(_CaptureClient._iid_).QueryInterface(_CaptureClient)
        client.Start()
        try:
            yield lambda: _next_block(capture, rate)
        finally:
            client.Stop()


def _next_block(capture: Any, rate: int) -> Floats:
    began = time.monotonic()
    while not capture.GetNextPacketSize():
        if (waited_s := time.monotonic() - began) > _IDLE_S:  # while nothing plays, nothing comes
            return np.zeros((round(waited_s * rate), _CHANNELS), np.float32)
        time.sleep(_POLL_S)
    address, frames, flags = capture.GetBuffer(None, None)
    size = 4 * _CHANNELS * frames
    data = bytes(size) if flags & _SILENT else ctypes.string_at(address, size)
    capture.ReleaseBuffer(frames)
    return np.frombuffer(data, np.float32).reshape(-1, _CHANNELS)
