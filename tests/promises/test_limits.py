"""What is too large is refused clearly, by a process with little memory and time for it."""

import json
import struct
import subprocess
import sys

import pytest

from dictation import DictationError
from dictation.storage.settings import Settings, settings_file

# Beyond what the imports took. An alarm stands in for "never", and is no measure of speed.
_CAPPED = """
import resource, signal, sys
from pathlib import Path
import bs4, soundfile
from dictation import DictationError
from dictation.audio.files import read_file
from dictation.decoding.tokens import read_pieces
from dictation.engines.whisper.checkpoint import read_checkpoint
from dictation.storage.commands import read_commands
from dictation.storage.import_export import import_hotwords
from dictation.storage.hotwords import hotwords_file
from dictation.storage.settings import settings_file

READERS = {
    "settings.toml": lambda path: settings_file(path.parent).load(),
    "hotwords.json": lambda path: hotwords_file(path.parent).load(),
    "commands.toml": lambda path: read_commands(path.parent),
    "terms.txt": import_hotwords,
    "tokenizer.json": read_pieces,
    "tokenizer.bin": read_pieces,
    "config.json": lambda path: read_checkpoint(path.parent),
    "talk.wav": lambda path: list(read_file(path)),
}
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 400 * 2**20,) * 2)
for path in map(Path, sys.argv[1:]):
    signal.alarm(30)
    try:
        READERS[path.name](path)
        print("accepted")
    except DictationError as error:
        print(error.cause.replace(str(path.parent), ""))
"""
HUGE = 20 * 2**30  # of a file that takes no room
WHISPER = dict.fromkeys(
    ("d_model", "num_mel_bins", "max_source_positions", "max_target_positions"), 8
) | {f"{p}_{n}": 2 for p in ("encoder", "decoder") for n in ("layers", "attention_heads")}


def wav(rate=16_000, channels=1):
    form = struct.pack("<HHIIHH", 1, channels, rate, 32_000, min(2 * channels, 65_534), 16)
    return b"RIFF\xff\xff\xff\xffWAVEfmt \x10\0\0\0" + form + b"data\xff\xff\xff\x7f" + bytes(2**18)


def vocabulary(token):
    return json.dumps({"model": {"vocab": {"a": 0, "b": token}}, "decoder": {"type": ""}})


CASES = [
    ("settings.toml", HUGE, "larger than 128 kB"),
    ("settings.toml", "version = 1\n" + "a." * 30_000 + "a = 1", "over 20 parts"),
    ("settings.toml", "version = 1\na = " + "[" * 60_000, "could not be read"),
    ("commands.toml", HUGE, "larger than 256 kB"),
    ("commands.toml", "[" + '"a" . ' * 30_000 + "a]", "over 20 parts"),
    ("commands.toml", "a = " + "[" * 100_000, "are not used"),
    ("hotwords.json", HUGE, "larger than 64 MB"),
    ("hotwords.json", "[" + "[]," * 5_000_000 + "[]]", "over 3,000,000 values"),
    ("hotwords.json", "[" * 1_000_000, "could not be read"),
    ("hotwords.json", '{"version": 1, "lists": [], "hits": {"a": 1e999}}', "could not be read"),
    ("terms.txt", HUGE, "larger than 20 MB"),
    ("terms.txt", "a" + "," * 19_000_000 + "b", "Line 1"),
    ("terms.txt", "a,1," + "b|" * 9_000_000, "Line 1"),
    ("tokenizer.json", HUGE, "larger than 32 MB"),
    ("tokenizer.json", vocabulary(10**12), "over 1,000,000 tokens"),
    ("tokenizer.bin", 30_000_000, "over 1,000,000 tokens"),
    ("config.json", HUGE, "larger than 1 MB"),
    ("config.json", json.dumps(WHISPER | {"decoder_layers": 10**9}), "must be from 1 to 128"),
    ("config.json", json.dumps(WHISPER), "accepted"),
    ("talk.wav", wav(rate=1), "1 samples a second"),
    ("talk.wav", wav(rate=2**31 - 1), "samples a second"),
    ("talk.wav", wav(channels=30_000), "is damaged"),
    ("talk.wav", wav(channels=0), "is damaged"),
    ("talk.wav", wav(), "accepted"),  # a length that lies is harmless
]


def test_each_limit_is_named_under_a_memory_cap(tmp_path):
    paths = [tmp_path / str(index) / name for index, (name, _, _) in enumerate(CASES)]
    generation = {"no_timestamps_token_id": 3, "eos_token_id": 1, "decoder_start_token_id": 2}
    for path, (_, content, _) in zip(paths, CASES, strict=True):
        path.parent.mkdir()
        for beside in ("model.safetensors", "vocab.json", "generation_config.json"):
            path.with_name(beside).write_text(json.dumps(generation))
        with path.open("wb") as file:
            if isinstance(content, int):
                file.truncate(content)
            else:
                file.write(content if isinstance(content, bytes) else content.encode())
    result = subprocess.run([sys.executable, "-c", _CAPPED, *paths], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    told = zip(CASES, result.stdout.splitlines(), strict=True)
    assert [(name, wanted, line) for (name, _, wanted), line in told if wanted not in line] == []
    assert paths[0].stat().st_size == paths[6].stat().st_size == HUGE


def test_what_could_not_be_read_back_is_not_saved(tmp_path):
    file = settings_file(tmp_path)
    file.save(Settings(language="de"))
    with pytest.raises(DictationError, match="larger than 128 kB"):
        file.save(Settings(caption_font="x" * 200_000))
    assert settings_file(tmp_path).load().language == "de"
