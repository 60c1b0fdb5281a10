"""Whatever the app writes, it reads back."""

import os
import tempfile
from dataclasses import fields, replace
from pathlib import Path
from typing import get_type_hints

import numpy as np
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from dictation import Hotword
from dictation.storage.history import History
from dictation.storage.hotwords import HotwordList, SavedHotwords, hotwords_file
from dictation.storage.pending import PendingSpeech, name_of
from dictation.storage.recordings import recording_file
from dictation.storage.settings import Profile, Settings, limits, settings_file
from dictation.text.readings import OtherReading
from dictation.text.recording import Line, Recording
from dictation.text.style import Part
from dictation.transcript import Segment, Transcript, Word

quickly = settings(max_examples=40, deadline=None, derandomize=True, database=None)

AWKWARD = st.sampled_from("\n\r\t\0\x7f\x85\u2028\u2029\ufeff\"'\\#=[]{} é海👍")
texts = st.text(AWKWARD | st.characters(codec="utf-8", exclude_characters="\x1b"), max_size=12)
# Python gives a byte of a name that is not UTF-8 as half of a surrogate pair.
any_texts = st.text(AWKWARD | st.just("\udce9") | st.characters(codec="utf-8"), max_size=12)
paths = texts.map(lambda text: "".join(each for each in text if each >= " "))
terms = any_texts.map(lambda text: f"a{text}")
seconds = st.floats(-1, 1e5)
parts = st.lists(st.sampled_from(Part), unique=True).map(tuple)
samples = st.lists(st.integers(-32768, 32767), min_size=1).map(
    lambda values: np.array(values, np.float32) / 32768
)


def tuples(items, least=0):
    return st.lists(items, min_size=least, max_size=3).map(tuple)


def every_field(kind, **special):
    """Fields that take only certain texts keep their defaults."""
    plain = {bool: st.booleans(), str: texts, tuple[str, ...]: tuples(texts)}
    chosen = {each.name: plain[each.type] for each in fields(kind) if each.type in plain}
    for name, hint in get_type_hints(kind).items():
        if hint in (int, float):
            chosen[name] = (st.integers if hint is int else st.floats)(*limits(name, kind))
    return st.builds(kind, **chosen | special)


profiles = every_field(Profile, polish_off=parts, last_step=st.just(r"'C:\my tools\new' -x"))
all_settings = every_field(
    Settings,
    model=paths,
    caption_file=paths,
    polish_off=parts,
    profiles=tuples(profiles),
    is_understood=st.just(True),
)


@quickly
@given(all_settings, all_settings)
def test_settings(first, second):
    with tempfile.TemporaryDirectory() as folder:
        for each in (first, second):
            file = settings_file(Path(folder))
            file.load()
            file.save(each)
            assert settings_file(Path(folder)).load_for_start() == (each, None)


def test_a_name_that_toml_cannot_hold_costs_no_other_setting(tmp_path):
    settings_file(tmp_path).save(Settings(model="/caf\udce9", profiles=(Profile("\x1b"),), pause=2))
    expected = Settings(model="/caf?", profiles=(Profile("?"),), pause=2)
    assert settings_file(tmp_path).load_for_start() == (expected, None)


hotwords = st.builds(Hotword, terms, st.floats(-3, 3), tuples(terms), any_texts)
lists = st.builds(HotwordList, any_texts, tuples(hotwords), st.booleans())


@quickly
@given(st.builds(SavedHotwords, tuples(lists, 1), st.dictionaries(terms, st.integers(0, 10**9))))
def test_hotwords(saved):
    with tempfile.TemporaryDirectory() as folder:
        hotwords_file(Path(folder)).save(saved)
        assert hotwords_file(Path(folder)).load() == saved


words = st.builds(Word, text=terms, start=seconds, end=seconds, confidence=st.floats(0, 1))
segments = st.builds(
    Segment, text=terms, start=seconds, end=seconds, language=st.just("en"), words=tuples(words)
)


@quickly
@given(tuples(segments), st.binary(max_size=9), tuples(st.builds(Line, any_texts, any_texts), 1))
def test_recordings(said, name, corrections):
    transcript = Transcript(text="", language="en", segments=said)
    heard = Recording.of(transcript, Path(os.fsdecode(name)), track=2)
    with tempfile.TemporaryDirectory() as folder:
        for recording in (heard, heard.rewritten(0, 1, corrections)):
            recording_file(Path(folder, "a.json")).save(recording)
            assert recording_file(Path(folder, "a.json")).load() == recording


@quickly
@given(terms, any_texts, texts, texts, samples)
def test_history(text, app, heard, other, sound):
    with tempfile.TemporaryDirectory() as folder:
        history = History(Path(folder))
        entry = history.add(text, app, heard, [OtherReading(0, 1, other)])
        history.keep_sound(entry, sound, 1e6)
        [read] = History(Path(folder)).search("", 9)
        assert read == replace(entry, text=text.replace("\udce9", "?"))
        assert read.marked.readings == (OtherReading(0, 1, other),)
        assert np.allclose(soundfile.read(history.sound_of(read))[0], sound, atol=1e-4)


@quickly
@given(samples, st.integers(0, 20))
def test_pending_speech(sound, first):
    with tempfile.TemporaryDirectory() as folder:
        pending = PendingSpeech(Path(folder), may_write=lambda: True, on_problem=print)
        pending.write(name_of(1, 0), sound[:first], 0)
        pending.write(name_of(1, 0), sound, first)
        assert np.array_equal(pending.read(name_of(1, 0)), sound)
