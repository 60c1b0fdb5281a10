"""Parakeet from the same weights as others run it: whole utterances, greedy."""

import json
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import onnx
import torch
from transformers import AutoProcessor, ParakeetForTDT

from benchmarks.contestants import CACHE
from dictation.audio.detectors import make_detector
from dictation.audio.segmenter import Segmenter
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.runtime import default_threads
from dictation.transcript import SAMPLE_RATE, Floats

ONNX_ASR = "onnx-asr parakeet-v3"
SHERPA = "sherpa-onnx parakeet-v3"
TRANSFORMERS = "transformers parakeet-v3, float"

_FACTS_FOR_SHERPA = {
    "vocab_size": "8192",
    "normalize_type": "per_feature",
    "pred_rnn_layers": "2",
    "pred_hidden": "640",
    "subsampling_factor": "8",
    "feat_dim": "128",
    "model_type": "EncDecRNNTBPEModel",
    "url": "parakeet-tdt",  # it tells by this that the model predicts durations
}

Peer = Callable[[Floats, Sequence[str]], str]


def _checkpoint() -> Path:
    Library().install("parakeet-v3", Watcher())
    return Library().root / "parakeet-v3"


def transformers_parakeet() -> Peer:
    processor = AutoProcessor.from_pretrained(_checkpoint())
    model = ParakeetForTDT.from_pretrained(_checkpoint())

    def transcribe(audio: Floats, _hotwords: Sequence[str]) -> str:
        inputs = processor(audio, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        with torch.no_grad():
            tokens = model.generate(**inputs).sequences
        return processor.batch_decode(tokens, skip_special_tokens=True)[0]

    return transcribe


@cache
def sherpa_parakeet() -> Peer:
    """8-bit, on as many threads as ours."""
    import sherpa_onnx

    folder = _exported()
    graphs = (str(folder / f"{name}.int8.onnx") for name in ("encoder-model", "decoder", "joiner"))
    recognizer = sherpa_onnx.OfflineRecognizer.from_transducer(
        *graphs, str(folder / "vocab.txt"), default_threads(), model_type="nemo_transducer"
    )

    def transcribe(audio: Floats, _hotwords: Sequence[str]) -> str:
        stream = recognizer.create_stream()
        stream.accept_waveform(SAMPLE_RATE, audio)
        recognizer.decode_stream(stream)
        return str(stream.result.text)

    return transcribe


@cache
def onnx_asr_parakeet() -> Peer:
    """8-bit, on as many threads as ours."""
    import onnx_asr
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = default_threads()
    # Its two graphs take turns, and each one's idle threads would spin against the other's.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    model = onnx_asr.load_model(
        "nemo-conformer-tdt", _exported(), quantization="int8", sess_options=options
    )
    return lambda audio, _hotwords: model.recognize(audio)


def in_utterances(peer: Peer, audio: Floats) -> str:
    """A long recording must be cut. It is cut where ours would be."""
    segmenter = Segmenter(make_detector("silero"), pause_s=1.0, longest_s=25.0)
    return " ".join(peer(each.audio, ()) for each in segmenter.push(audio) + segmenter.flush())


class _Encoder(torch.nn.Module):
    def __init__(self, model: ParakeetForTDT) -> None:
        super().__init__()
        self.model = model

    def forward(self, features: torch.Tensor, length: torch.Tensor) -> tuple[torch.Tensor, ...]:
        encoded = self.model.encoder(features.transpose(1, 2)).last_hidden_state
        return self.model.encoder_projector(encoded).transpose(1, 2), (length + 7) // 8


class _Decoder(_Encoder):
    def forward(self, token, length, output, cell):
        decoder = self.model.decoder
        text, (output, cell) = decoder.lstm(decoder.embedding(token), (output, cell))
        return decoder.decoder_projector(text).transpose(1, 2), length + 0, output, cell


class _Joiner(_Encoder):
    def forward(self, frame, text):
        return self.model.joint.head(torch.relu((frame + text).transpose(1, 2)))[None]


class _DecoderJoiner(_Encoder):
    def forward(self, frame, *inputs):
        text, length, output, cell = _Decoder.forward(self, *inputs)
        return _Joiner.forward(self, frame, text), output, cell, length


def _exported() -> Path:
    folder = CACHE / "parakeet-v3-for-peers"
    if not (folder / "config.json").exists():
        _export(folder)
    return folder


def _export(folder: Path) -> None:
    """In NeMo's layout. Only products are quantised: 8-bit convolutions are slower than float."""
    from onnxruntime.quantization import quantize_dynamic

    model = ParakeetForTDT.from_pretrained(_checkpoint(), attn_implementation="eager").eval()
    _make_pointwise_linear(model)
    state, one = torch.zeros(2, 1, 640), torch.ones(1, dtype=torch.int32)
    frame = {"encoder_outputs": torch.zeros(1, 640, 1)}
    text = {"targets": one[None], "target_length": one, "input_states_1": state}
    text["input_states_2"] = state.clone()
    states = ["output_states_1", "output_states_2"]
    graphs = {
        "encoder-model": (
            _Encoder(model),
            {"audio_signal": torch.zeros(1, 128, 100), "length": torch.tensor([100])},
            ["outputs", "encoded_lengths"],
            {"audio_signal": {2: "steps"}, "outputs": {2: "frames"}},
        ),
        "decoder_joint-model": (_DecoderJoiner(model), frame | text, ["outputs", *states, "n"], {}),
        "decoder": (_Decoder(model), text, ["outputs", "n", *states], {}),
        "joiner": (_Joiner(model), frame | {"text": torch.zeros(1, 640, 1)}, ["outputs"], {}),
    }
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        for name, (module, inputs, outputs, axes) in graphs.items():
            path = f"{temporary}/{name}.onnx"
            names = {"input_names": list(inputs), "output_names": outputs, "dynamic_axes": axes}
            torch.onnx.export(module.eval(), tuple(inputs.values()), path, dynamo=False, **names)
        model.to("meta")  # quantising needs several times its memory
        for name in graphs:
            quantize_dynamic(
                f"{temporary}/{name}.onnx",
                folder / f"{name}.int8.onnx",
                op_types_to_quantize=["MatMul", "LSTM"],
                per_channel=True,
                reduce_range=True,
            )
    encoder = onnx.load(folder / "encoder-model.int8.onnx")
    onnx.helper.set_model_props(encoder, _FACTS_FOR_SHERPA)
    onnx.save(encoder, folder / "encoder-model.int8.onnx")
    pieces = json.loads((_checkpoint() / "tokenizer.json").read_bytes())["model"]["vocab"]
    lines = (f"{piece} {token}\n" for piece, token in (pieces | {"<blk>": len(pieces)}).items())
    (folder / "vocab.txt").write_text("".join(lines), encoding="utf-8")
    (folder / "config.json").write_text('{"features_size": 128, "subsampling_factor": 8}')


class _Pointwise(torch.nn.Linear):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return super().forward(x.transpose(1, 2)).transpose(1, 2)


def _make_pointwise_linear(model: ParakeetForTDT) -> None:
    """An eighth of the weights are in convolutions one frame wide. As products they get 8 bits."""
    for layer in model.encoder.layers:
        for name in ("pointwise_conv1", "pointwise_conv2"):
            weight = getattr(layer.conv, name).weight[..., 0]
            linear = _Pointwise(*reversed(weight.shape), bias=False)
            linear.weight = torch.nn.Parameter(weight)
            setattr(layer.conv, name, linear)
