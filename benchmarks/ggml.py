"""Writes the official Whisper weights in whisper.cpp's format, quantised as its q8_0."""

import struct
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from transformers import WhisperFeatureExtractor

from dictation.decoding.tokens import read_pieces
from dictation.engines.whisper.checkpoint import TOKENIZER, WEIGHTS, read_checkpoint
from dictation.transcript import Floats

_MAGIC = 0x67676D6C
_MOSTLY_Q8 = 2007  # version 2 of the quantised layouts, and file type 7
_FLOAT, _HALF, _Q8 = 0, 1, 8
_BLOCK = 32
# From transformers' names to those of the original checkpoints, in order.
_RENAMES = {
    "model.": "",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "layers": "blocks",
    "final_layer_norm": "mlp_ln",
    "_layer_norm": "_ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
}


def write_ggml(folder: Path, target: Path) -> None:
    shape, weights = read_checkpoint(folder), load_file(folder / WEIGHTS)
    filters = WhisperFeatureExtractor(feature_size=shape.mel_bins).mel_filters.T
    pieces = read_pieces(folder / TOKENIZER)[: shape.end_token]
    parts = [
        _integers(_MAGIC, len(weights["model.decoder.embed_tokens.weight"])),
        _integers(shape.window_positions, shape.width, shape.encoder_heads, shape.encoder_layers),
        _integers(shape.context_tokens, shape.width, shape.decoder_heads, shape.decoder_layers),
        _integers(shape.mel_bins, _MOSTLY_Q8, *filters.shape),
        filters.astype("<f4").tobytes(),
        _integers(len(pieces)),
        *(_integers(len(piece)) + piece for piece in pieces),
        *(_tensor(name, values) for name, values in weights.items()),
    ]
    target.write_bytes(b"".join(parts))


def _tensor(name: str, values: Floats) -> bytes:
    for old, new in _RENAMES.items():
        name = name.replace(old, new)
    if "conv" in name and values.ndim == 1:
        values, kind, data = values[:, None], _FLOAT, values.tobytes()
    elif "conv" in name:
        kind, data = _HALF, values.astype("<f2").tobytes()
    elif values.ndim == 1 or "positional" in name:
        kind, data = _FLOAT, values.tobytes()
    else:
        blocks = values.reshape(-1, _BLOCK)
        steps = np.maximum(np.abs(blocks).max(axis=1, keepdims=True) / 127, 1e-12)
        levels = np.round(blocks / steps).astype(np.int8)
        kind, data = _Q8, np.hstack([steps.astype("<f2").view(np.int8), levels]).tobytes()
    return _integers(values.ndim, len(name), kind, *values.shape[::-1]) + name.encode() + data


def _integers(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}i", *values)
