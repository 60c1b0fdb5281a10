"""The bytes that each token stands for. Nothing here ever encodes text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dictation.errors import DictationError, reason
from dictation.letters import fold, is_unspaced
from dictation.size_limits import MALFORMED, read_at_most, read_json

_SPACE_MARK = "▁".encode()
_RAW_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
_CONTROL = re.compile(rb"<unk>|</?s>|<<ST_\d+>>")
LONGEST_PIECE = 16
LARGEST_TOKENIZER = 32_000_000
_MOST_TOKENS = 1_000_000

TokenIds = NDArray[np.intp]


@dataclass(frozen=True)
class TokenTable:
    pieces: Sequence[bytes]
    """By id. Control tokens are empty."""
    end: int
    """The token that ends a text."""
    suppressed: frozenset[int] = frozenset()
    """Symbols that may only be written as part of a hotword."""

    def text(self, tokens: Iterable[int]) -> str:
        # A character that is cut short is dropped rather than shown as garbage.
        return b"".join(self.pieces[token] for token in tokens).decode(errors="ignore")

    def starts_word(self, token: int) -> bool:
        first = self.pieces[token].decode(errors="replace")[:1]
        return first == " " or (first.isalpha() and is_unspaced(first))

    def letters(self, tokens: Iterable[int]) -> str:
        """Their text in lower case, without spaces or punctuation."""
        return "".join(filter(str.isalnum, self.text(tokens).lower()))

    def word_starts(self, tokens: Sequence[int]) -> list[int]:
        return [index for index, token in enumerate(tokens) if self.starts_word(token)]

    def next_word(self, tokens: Sequence[int], start: int) -> int:
        """The first place from `start` on at which a word begins, or the end."""
        rest = range(start, len(tokens))
        return next((index for index in rest if self.starts_word(tokens[index])), len(tokens))

    @cached_property
    def extending(self) -> TokenIds:
        """The tokens that would add to the word before them. Part of a character may not."""
        pieces = enumerate(self.pieces)
        whole = (t for t, piece in pieces if piece[:1] != b" " and piece.decode(errors="ignore"))
        return np.array([token for token in whole if not self.starts_word(token)], np.intp)

    @cached_property
    def folded(self) -> list[bytes]:
        """Each token's spelling, as hotwords are matched."""
        texts = (piece.decode(errors="surrogateescape") for piece in self.pieces)
        return [fold(text).encode(errors="surrogateescape") for text in texts]

    @cached_property
    def by_spelling(self) -> dict[bytes, list[int]]:
        """The tokens for each folded spelling."""
        tokens = defaultdict(list)
        for token, spelling in enumerate(self.folded):
            tokens[spelling].append(token)
        return dict(tokens)


def read_pieces(path: Path) -> list[bytes]:
    """Read a `tokenizer.json`, a `vocab.json` or Moonshine's `tokenizer.bin`."""
    try:
        if path.suffix == ".bin":
            return _binary_pieces(read_at_most(path, LARGEST_TOKENIZER))
        return _json_pieces(read_json(path, LARGEST_TOKENIZER))
    except (OSError, *MALFORMED) as error:
        raise DictationError(
            f"{path} is not a readable tokenizer ({reason(error)}).",
            "Remove the model and install it again, or replace that file.",
        ) from error


def _binary_pieces(data: bytes) -> list[bytes]:
    """Each record is a length of one byte, or of two from 128 up, then that many bytes."""
    pieces: list[bytes] = []
    offset = 0
    while offset < len(data):
        length = data[offset]
        offset += 1
        if length >= 128:
            length += 128 * data[offset] - 128
            offset += 1
        piece = data[offset : offset + length]
        if len(piece) < length:
            raise ValueError("it is cut short")
        offset += length
        _check_count(len(pieces) + 1)
        pieces.append(b"" if _CONTROL.fullmatch(piece) else piece.replace(_SPACE_MARK, b" "))
    return pieces


def _json_pieces(document: Any) -> list[bytes]:
    if not isinstance(document.get("model"), dict):  # Whisper's older vocab.json
        ends = [{"id": token} for text, token in document.items() if text == "<|endoftext|>"]
        document = {
            "model": {"vocab": document},
            "added_tokens": ends,
            "decoder": {"type": "ByteLevel"},
        }
    vocabulary: dict[str, int] = document["model"]["vocab"]
    added = {token["id"] for token in document.get("added_tokens", [])}
    size = max(*vocabulary.values(), *added) + 1
    _check_count(size)
    byte_level = document["decoder"]["type"] == "ByteLevel"
    to_latin1 = _byte_level_alphabet()
    pieces = [b""] * size
    for spelling, token in vocabulary.items():
        if token in added and spelling.startswith("<"):  # Parakeet's digits are added tokens too
            continue
        if byte_level:
            pieces[token] = spelling.translate(to_latin1).encode("latin-1")
        elif raw := _RAW_BYTE.fullmatch(spelling):
            pieces[token] = bytes.fromhex(raw[1])
        else:
            pieces[token] = spelling.encode().replace(_SPACE_MARK, b" ")
    return pieces


def _check_count(tokens: int) -> None:
    if tokens > _MOST_TOKENS:
        raise ValueError(f"it has over {_MOST_TOKENS:,} tokens")


def _byte_level_alphabet() -> dict[int, int]:
    """Byte-level BPE spells the bytes that do not print as the characters from U+0100 up."""
    unprintable = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
    return dict(enumerate(unprintable, start=0x100))
