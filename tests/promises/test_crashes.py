import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pytest
import soundfile

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from benchmarks.corpus import normalise
from dictation.app.dictating.input import Input
from dictation.app.state import Phase
from dictation.pipeline.recognizer import Recognizer
from dictation.storage.history import History
from dictation.storage.hotwords import SavedHotwords, hotwords_file
from dictation.storage.pending import PendingSpeech
from dictation.storage.settings import settings_file
from tests.rig import doomed
from tests.rig.desktop import wait_for
from tests.rig.live import Watched
from tests.rig.settings import save_settings
from tests.rig.sound import SoundServer
from tests.rig.speech import Samples

MOMENTS = 50
LANES = 2


def pending_in(folder):
    return PendingSpeech(folder, may_write=lambda: False, on_problem=pytest.fail)


def killed(folder, sound, recording, moment_s, after=None):
    """What it showed. A moment below 0 is that long after its start, and any other is in speech.

    There it counts from the first event of the kind `after`, which a busy machine gives late.
    """
    command = [sys.executable, doomed.__file__, folder]
    with subprocess.Popen(
        command, env=os.environ | sound.environment, stdout=subprocess.PIPE
    ) as app:
        lines = []
        if moment_s >= 0:
            next(line for line in app.stdout if b"listening" in line)
            player = sound.play(recording)
            while after and not (lines and json.loads(lines[-1])[0] in (after, "final")):
                lines.append(app.stdout.readline())
        time.sleep(abs(moment_s))
        app.kill()
        lines += app.stdout.read().split(b"\n")[:-1]
    if moment_s >= 0:
        player.kill()
    return [event for event in map(json.loads, lines) if event[0] in ("partial", "final")]


@pytest.mark.long
def test_a_kill_at_any_moment_loses_nothing_that_was_shown(say, load_transcriber, tmp_path):
    parts = [soundfile.read(say(text)) for text in ("Good morning to you.", "This is a secret.")]
    recording, rate = tmp_path / "speech.wav", parts[0][1]
    soundfile.write(
        recording, np.concatenate([parts[0][0], np.zeros(rate // 3), parts[1][0]]), rate
    )
    chance = random.Random(7)
    kinds = [(-1, -0.3, None), *[(0, 2.8, None), (0, 0.6, "partial"), (0, 1, "final")] * 3]
    moments = [
        (chance.uniform(first, last), after)
        for first, last, after in islice(cycle(reversed(kinds)), MOMENTS)
    ]

    def lane(numbers):
        # pytest's own folders can be too long for the path of a socket.
        with tempfile.TemporaryDirectory() as sockets, closing(SoundServer(Path(sockets))) as sound:
            for number in numbers:
                folder, private = tmp_path / str(number), number % 10 == 0
                model = model_path(MAKERS_MOONSHINE)
                save_settings(folder, model=model, pause=0.2, private=private)
                hotwords_file(folder).save(SavedHotwords())
                yield folder, killed(folder, sound, recording, *moments[number])

    with ThreadPoolExecutor(LANES) as pool:
        lanes = pool.map(list, (lane(range(first, MOMENTS, LANES)) for first in range(LANES)))
        outcomes = [outcome for each in lanes for outcome in each]
    transcriber, finals, retried = load_transcriber(MAKERS_MOONSHINE, language="en"), 0, 0
    for folder, shown in outcomes:
        settings, terms = (
            settings_file(folder).load(),
            hotwords_file(folder).load().lists[0].hotwords,
        )
        assert settings.caption_font[5:] == settings.caption_file[5:]
        assert len(terms) in (0, doomed.TERMS)
        history = [entry.text for entry in History(folder).search("", 99)]
        if settings.private:
            assert {p.name for p in folder.glob("[!.]*")} == {"settings.toml", "hotwords.json"}
            continue
        said = [text for kind, text, _ in shown if kind == "final"]
        assert set(said) <= set(history)
        finals += len(said)
        if shown and shown[-1][0] == "partial" and shown[-1][1] and len(history) == len(said):
            pending = pending_in(folder)
            assert sum(pending.waiting().values()) >= shown[-1][2]
            heard = [transcriber.transcribe(pending.read(name)).text for name in pending.waiting()]
            retried += any(word in " ".join(heard) for word in ("morning", "is a"))
    assert finals >= 5
    assert retried >= 5


def test_speech_that_a_kill_cut_off_is_recognised_at_the_next_start(sound, beckett, tmp_path):
    folder = tmp_path / "config"
    save_settings(folder, model=model_path(MAKERS_MOONSHINE), pause=10)
    killed(folder, sound, beckett, 4)
    (folder / ".dictation-0123456789abcdef").touch()
    with closing(Watched(folder)) as app:
        assert app.state.pending_s > 2
        app.retry_pending()
        wait_for(lambda: not app.state.pending_s)
        assert app.finals[0].startswith("Ever tried")
        assert app.history.search("ever tried", 9)
    assert [*(folder / "pending").iterdir(), *folder.glob(".dictation-*")] == []


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.long
def test_an_engine_error_at_minute_nine_costs_no_speech(two_cities, tmp_path, monkeypatch, private):
    minute = np.pad(two_cities[16_000:48_000], (16_000, 57 * 16_000))
    monkeypatch.setattr(Input, "source", lambda _: Samples(np.tile(minute, 15), lingers=True))
    final = Recognizer.final

    def failing(recognizer, utterance, options):
        if utterance.start // len(minute) == 9:
            raise MemoryError
        return final(recognizer, utterance, options)

    monkeypatch.setattr(Recognizer, "final", failing)
    with closing(Watched(tmp_path / "config", private=private)) as app:
        app.start()
        wait_for(lambda: len(app.finals) == 15)
        assert app.finals[9] == "[2 s not recognised]"
        assert app.settled_state().phase is Phase.LISTENING
        assert len(list(app.folder.glob("pending/*"))) == (not private)
        app.retry_pending()
        wait_for(lambda: len(app.finals) == 16 and not app.state.pending_s)
    assert sum("best of times" in normalise(text) for text in app.finals) == 15


def test_a_passing_error_is_not_even_noticed(sound, sentence, tmp_path, monkeypatch):
    errors, final = [RuntimeError()], Recognizer.final

    def failing_once(*given):
        if errors:
            raise errors.pop()
        return final(*given)

    monkeypatch.setattr(Recognizer, "final", failing_once)
    with closing(Watched(tmp_path / "config")) as app:
        app.start()
        app.wait_until(Phase.LISTENING)
        sound.play(sentence)
        assert "best of times" in wait_for(lambda: app.finals)[0]


def test_cancelling_leaves_no_speech_on_disk(sound, beckett, tmp_path):
    with closing(Watched(tmp_path / "config", pause=10)) as app:
        app.start()
        app.wait_until(Phase.LISTENING)
        sound.play(beckett)
        wait_for(lambda: list(app.folder.glob("pending/*")))
        app.cancel()
        app.wait_until(Phase.READY)
        assert (app.finals, list(app.folder.glob("pending/*"))) == ([], [])


def test_version_1_speech_opens_whole_and_goes_with_the_history(load_transcriber, tmp_path):
    sample = Path(__file__).parent.parent / "storage" / "version-1" / "pending"
    shutil.copytree(sample, tmp_path / "pending")
    (tmp_path / "pending" / "v2-from-a-newer-release.wav").touch()
    pending, transcriber = pending_in(tmp_path), load_transcriber("whisper-base", language="en")
    (name,) = pending.waiting()
    for audio in (pending.read(name), sample / name):  # any player reads it, too
        assert normalise(transcriber.transcribe(audio).text) == "good morning to you"
    pending.expire(days=36_500)
    assert pending.waiting()
    pending.expire(days=1)
    assert [path.name[:2] for path in (tmp_path / "pending").iterdir()] == ["v2"]
