"""Writing a calibrated GPT-2 in CTranslate2's format, version 6. Its own converter imports PyTorch."""

import json
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mwpgen.generation.runtime.calibrate import Calibrated, to_int8
from mwpgen.generation.runtime.weights import Gpt2

_TYPES = ("float32", "int8", "int16")
_GELU_TANH = 1
_LAYER_PARTS = {
    "self_attention/layer_norm": "ln_1",
    "self_attention/linear_0": "attn.c_attn",
    "self_attention/linear_1": "attn.c_proj",
    "ffn/layer_norm": "ln_2",
    "ffn/linear_0": "mlp.c_fc",
    "ffn/linear_1": "mlp.c_proj",
}


def save(calibrated: Calibrated, folder: Path) -> None:
    """Write model.bin and its settings into `folder`."""
    model = calibrated.model
    end = str(model.layout.end_of_text)
    config = {"bos_token": end, "eos_token": end, "unk_token": end, "layer_norm_epsilon": model.epsilon}
    (folder / "config.json").write_text(json.dumps(config))
    # Each token's name is its id: the tokenizer stays outside.
    ids = range(model.layout.tokens)
    (folder / "vocabulary.json").write_text(json.dumps([str(token) for token in ids]))
    variables = {name: np.asarray(value) for name, value in _variables(model)}
    with (folder / "model.bin").open("wb") as file:
        file.write(struct.pack("<I", 6) + _string("TransformerDecoderSpec"))
        file.write(struct.pack("<II", 8, len(variables)))
        for name, value in variables.items():
            header = (value.ndim, *value.shape, _TYPES.index(value.dtype.name), value.nbytes)
            file.write(_string(f"decoder/{name}") + struct.pack(f"<B{value.ndim}IBI", *header))
            file.write(value.tobytes())
        file.write(struct.pack("<I", 0))  # no aliases


def _variables(model: Gpt2) -> Iterator[tuple[str, np.ndarray | np.generic]]:
    tensors = model.tensors
    yield "activation", np.int8(_GELU_TANH)
    yield "num_heads", np.int16(model.layout.heads)
    yield "pre_norm", np.int8(True)
    yield "scale_embeddings", np.int8(False)
    yield "position_encodings/encodings", tensors["wpe.weight"]
    yield from _matrix("embeddings", tensors["wte.weight"])
    yield from _matrix("projection", tensors["lm_head.weight"])
    parts = {
        f"layer_{i}/{new}": f"h.{i}.{old}" for i in range(model.layout.layers) for new, old in _LAYER_PARTS.items()
    }
    for new, old in {**parts, "layer_norm": "ln_f"}.items():
        if new.endswith("layer_norm"):
            yield f"{new}/gamma", tensors[f"{old}.weight"]
            yield f"{new}/beta", tensors[f"{old}.bias"]
        else:
            yield from _matrix(new, tensors[f"{old}.weight"].T)
            yield f"{new}/bias", tensors[f"{old}.bias"]


def _matrix(name: str, rows: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    values, step = to_int8(rows)
    yield f"{name}/weight", values
    yield f"{name}/weight_scale", 1 / step


def _string(text: str) -> bytes:
    return struct.pack("<H", len(text) + 1) + text.encode() + b"\0"
