import numpy as np
import pytest

from dictation.audio.stretching import stretched


def played(samples, start, speed):
    return np.concatenate(
        [block for _, block in stretched(lambda a, b: samples[a:b], start, speed)]
    )


@pytest.mark.parametrize("speed", [0.5, 0.75, 1.5, 2])
@pytest.mark.parametrize("pitch_hz", [85, 230])
def test_the_length_changes_and_the_pitch_and_loudness_do_not(speed, pitch_hz):
    tone = np.sin(2 * np.pi * pitch_hz * np.arange(32_000) / 16_000).astype(np.float32)
    sound = played(tone, 0, speed)
    assert len(sound) == pytest.approx(len(tone) / speed, abs=320)
    strongest = np.abs(np.fft.rfft(sound)).argmax() * 16_000 / len(sound)
    assert strongest == pytest.approx(pitch_hz, rel=0.02)
    assert sound.std() == pytest.approx(tone.std(), rel=0.03)


def test_at_its_own_speed_the_sound_only_fades_in():
    noise = np.random.default_rng(0).standard_normal(5000).astype(np.float32)
    assert np.array_equal(played(noise, 1000, 1)[320:4000], noise[1320:])
