import hashlib
import signal
import threading

import numpy as np
import pytest

from dictation import DictationError
from dictation.audio.detectors import DETECTORS, SILERO_PATH
from dictation.audio.devices import find_device, list_microphones
from dictation.audio.microphone import Microphone
from dictation.audio.resampler import Resampler


@pytest.mark.parametrize("rate", [8000, 16_000, 44_100, 48_000])
def test_resampling_in_ragged_blocks_keeps_a_tone(rate):
    tone = np.sin(2 * np.pi * 440 * np.arange(rate) / rate).astype(np.float32)
    resampler = Resampler(rate)
    blocks = np.split(np.column_stack([tone, tone]), [1, 139, 140, 5000])
    result = np.concatenate([*map(resampler.push, blocks), resampler.flush()])
    expected = np.sin(2 * np.pi * 440 * np.arange(16_000) / 16_000)
    assert len(result) == 16_000
    np.testing.assert_allclose(result[200:-200], expected[200:-200], atol=0.01)


@pytest.mark.parametrize("name", DETECTORS)
def test_a_detector_tells_speech_from_silence(name, two_cities):
    def voiced_share(audio):
        detector = DETECTORS[name]()
        return np.mean([detector(f) > 0.5 for f in audio.reshape(-1, detector.frame_samples)])

    assert voiced_share(two_cities[: 480 * 512]) > 0.5
    assert voiced_share(np.zeros(480 * 512, np.float32)) == 0


def test_the_bundled_detector_has_the_stated_hash():
    digest = hashlib.sha256(SILERO_PATH.read_bytes()).hexdigest()
    assert digest in SILERO_PATH.with_name("README.md").read_text()


def test_microphones_have_their_own_names_and_formats(sound):
    (device,) = list_microphones()
    assert (device.name, device.rate, device.channels) == ("Desk microphone", 44_100, 2)
    assert find_device("desk") == find_device("mic") == find_device(None) == device
    with pytest.raises(DictationError, match="choose one of “Desk microphone”"):
        find_device("Headset")


def test_capture_is_in_the_device_s_format_and_closes(sound):
    blocks = Microphone().blocks(threading.Event())
    next(blocks)
    assert "2ch 44100Hz" in sound.recordings()[0]
    blocks.close()
    assert sound.recordings() == []


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_frozen_sound_server_is_reported(sound, fault):
    blocks = Microphone().blocks(threading.Event())
    next(blocks)
    sound.process.send_signal(fault)
    with pytest.raises(DictationError, match="stopped sending sound"):
        list(blocks)
