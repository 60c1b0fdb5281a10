"""Good files, damaged at random. Each is read or refused, and nothing else may come of it.

FUZZ_EXAMPLES makes the run longer.
"""

import json
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictation import DictationError
from dictation.chord import parse_chord
from dictation.decoding.tokens import read_pieces
from dictation.engines.whisper.checkpoint import read_checkpoint
from dictation.storage.commands import read_commands
from dictation.storage.hotwords import hotwords_file
from dictation.storage.import_export import import_hotwords
from dictation.storage.settings import settings_file
from tests.promises.test_limits import WHISPER, vocabulary

STORED = Path(__file__).parent.parent / "storage" / "version-1"
GENERATION = {
    "no_timestamps_token_id": 9,
    "eos_token_id": [1],
    "decoder_start_token_id": 2,
    "lang_to_id": {"<|en|>": 3},
    "alignment_heads": [[1, 0]],
    "suppress_tokens": [4],
}
SEEDS = {
    "settings.toml": (STORED / "settings.toml").read_text()
    + 'caption_lines = 3\nshortlist = ["en"]\n[[profiles]]\napp = "term"\nlists = ["Work"]\n',
    "hotwords.json": (STORED / "hotwords.json").read_text(),
    "commands.toml": (STORED / "commands.toml").read_text(),
    "terms.csv": 'term,strength,sounds like\nZoë\nkubectl,1.5,cube control|cube cuttle\n"A, B"\n',
    "tokenizer.json": vocabulary(1),
    "tokenizer.bin": "\0\3<s>\1a\2ab",
    "config.json": json.dumps(WHISPER),
    "generation_config.json": json.dumps(GENERATION),
}
PIECES = [
    *(bytes([byte]) for byte in b"[]{}\"',;=.|#\n\t\0\xff\x80-"),
    *(b"null", b"true", b"1e999", b"nan", b"NaN", b"-1", b"9" * 30, b"[]", b"{}", b'""', b"1.5"),
    *(b'"\\ud800"', b"1979-05-27", b"\xef\xbb\xbf", b"\xff\xfe", b"version = 1\n", b"[[en]]\n"),
]
thorough = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "250")))


def load_and_save(file):
    file.save(file.load())


READERS = {
    "settings.toml": lambda path: load_and_save(settings_file(path.parent)),
    "hotwords.json": lambda path: load_and_save(hotwords_file(path.parent)),
    "commands.toml": lambda path: read_commands(path.parent),
    "terms.csv": import_hotwords,
    "tokenizer.json": read_pieces,
    "tokenizer.bin": read_pieces,
    "config.json": lambda path: read_checkpoint(path.parent, needs_weights=False),
    "generation_config.json": lambda path: read_checkpoint(path.parent, needs_weights=False),
}


@st.composite
def damaged(draw, seed):
    """Whole values are swapped too, since most changes to single bytes fail at the first step."""
    parts = re.findall(rb'"[^"]*"|[\w.]+|\W', seed.encode())
    for _ in range(draw(st.integers(1, 3))):
        place = draw(st.integers(0, len(parts) - 1))
        parts[place] = draw(st.sampled_from(PIECES + parts) | st.binary(max_size=3))
    return b"".join(parts)


@pytest.mark.parametrize("name", SEEDS)
@thorough
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused(name, data):
    content = data.draw(damaged(SEEDS[name]))
    with tempfile.TemporaryDirectory() as folder:
        for each, seed in SEEDS.items():
            Path(folder, each).write_bytes(content if each == name else seed.encode())
        try:
            READERS[name](Path(folder, name))
        except DictationError as error:
            assert error.remedy  # noqa: PT017 (being read is just as good)
            assert content in [path.read_bytes() for path in Path(folder).glob(f"{name}*")]


@thorough
@given(
    st.lists(st.sampled_from(["Ctrl", "alt", " ", "+", "F9", "x", "Space"]) | st.text(max_size=2))
)
def test_a_hotkey_is_refused_or_reads_back_the_same(parts):
    with suppress(DictationError):
        chord = parse_chord("+".join(parts))
        assert parse_chord(str(chord)) == chord
