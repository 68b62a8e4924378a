"""Decoding on CTranslate2."""

import json
import struct
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import ctranslate2
import numpy as np

from mwpgen.generation.runtime.quantize import to_int8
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
# The seed is one setting for the whole process.
_seeding = threading.Lock()


class Engine:
    """Samples from a converted model."""

    def __init__(self, folder: Path, device: str) -> None:
        self._folder, self._device = folder, device

    def sample(
        self, prompts: Sequence[list[int]], *, seed: int, temperature: float, max_tokens: int
    ) -> list[list[int]]:
        """Return each prompt's next tokens, up to and including end-of-text."""
        with _seeding:
            # A worker thread reads the seed once, so each call needs a new generator with a new thread.
            ctranslate2.set_random_seed(seed % (2**32 - 1))
            generator = ctranslate2.Generator(str(self._folder), self._device, compute_type="int8")
            results = generator.generate_batch(
                [[str(token) for token in prompt] for prompt in prompts],
                max_batch_size=32,
                max_length=max_tokens + max(map(len, prompts)) - min(map(len, prompts)),
                include_prompt_in_result=False,
                return_end_token=True,
                sampling_topk=40 if temperature else 1,
                sampling_temperature=temperature or 1,
            )
        return [result.sequences_ids[0][:max_tokens] for result in results]


def save(model: Gpt2, folder: Path) -> None:
    """Write `model` in CTranslate2's format, version 6. Its own converter would import PyTorch."""
    end = str(model.end_of_text)
    config = {"bos_token": end, "eos_token": end, "unk_token": end, "layer_norm_epsilon": model.epsilon}
    (folder / "config.json").write_text(json.dumps(config))
    # Each token's name is its id: the tokenizer stays outside.
    ids = range(len(model.tensors["wte.weight"]))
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
    yield "num_heads", np.int16(model.heads)
    yield "pre_norm", np.int8(True)
    yield "scale_embeddings", np.int8(False)
    yield "position_encodings/encodings", tensors["wpe.weight"]
    yield from _matrix("embeddings", tensors["wte.weight"])
    yield from _matrix("projection", tensors["lm_head.weight"])
    parts = {
        f"layer_{i}/{new}": f"h.{i}.{old}" for i in range(model.layers) for new, old in _LAYER_PARTS.items()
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
