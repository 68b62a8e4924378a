"""Measuring a GPT-2's activations on a little text, and rescaling it so that it survives int8."""

from dataclasses import dataclass, replace

import numpy as np
from tokenizers import Tokenizer

from mwpgen.generation.runtime.weights import Gpt2

# The large units are the same on any text, so a little of it is enough.
_TEXTS = (
    "farm: farmer, eggs, carton, collect | x = n1 * n2 - n3 | A farmer fills n1 cartons with n2 eggs each. "
    "She sells n3 of the eggs. How many eggs are left?",
    "Omar had $12.50 on Friday. After school, he bought 3 pens, and his sister gave him half of her savings!",
    "小明有8个苹果，吃了3个，还剩多少个？",
)
_LONGEST = 160
# Room for keys and values larger than any that the texts above bring out.
_HEADROOM = 1.5


@dataclass(frozen=True)
class Calibrated:
    """A model that predicts what the original did, and whose numbers round well."""

    model: Gpt2
    cache_steps: np.ndarray
    """The size of one int8 step in the attention cache: (layer, key or value, unit)."""


def calibrate(model: Gpt2, tokenizer: Tokenizer) -> Calibrated:
    """Cure the int8 trap: a few of the last hidden units are 100 times the rest, which round to nothing."""
    tensors = dict(model.tensors)
    length = min(_LONGEST, model.layout.positions)
    texts = [tokenizer.encode(text, add_special_tokens=False).ids[:length] for text in _TEXTS]
    # Evenly spread ids reach the later positions, and stand in for text in a language not above.
    texts.append(np.linspace(0, model.layout.tokens - 1, length, dtype=int).tolist())
    passes = [_forward(model, ids) for ids in texts if ids]
    hidden, cache = (np.concatenate(parts) for parts in zip(*passes, strict=True))

    # A shift common to all logits changes no probability, and the mean row is most of the rounding error.
    head = tensors["lm_head.weight"] - tensors["lm_head.weight"].mean(axis=0)
    scale = np.sqrt(_peak(hidden) / _peak(head))
    head *= scale
    tensors["lm_head.weight"] = head
    for name in ("ln_f.weight", "ln_f.bias"):
        tensors[name] = tensors[name] / scale

    # Nor does a shift common to all keys change any attention weight, so the keys are centred.
    for layer, mean_key in enumerate(cache[:, :, 0].mean(axis=0)):
        cache[:, layer, 0] -= mean_key
        name = f"h.{layer}.attn.c_attn.bias"
        tensors[name] = tensors[name] - np.pad(mean_key, len(mean_key))
    return Calibrated(replace(model, tensors=tensors), _peak(cache) * _HEADROOM / 127)


def to_int8(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return `rows` rounded to int8, and the size of one step in each row."""
    # A CPU without VNNI adds each pair of products in 16 bits. That cannot overflow if the pair's sum fits too.
    step = np.maximum(_peak(rows.T), _peak((rows[:, 0::2] + rows[:, 1::2]).T)) / 127
    return np.rint(rows / step[:, None]).astype(np.int8), step


def _peak(samples: np.ndarray) -> np.ndarray:
    """Return each column's largest magnitude, which is never zero, so that it can divide."""
    return np.maximum(np.maximum(samples.max(axis=0), -samples.min(axis=0)), 1e-8)


def _forward(model: Gpt2, ids: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Return the last hidden state (token, unit) and the cache (token, layer, key or value, unit)."""
    tensors, length = model.tensors, len(ids)

    def norm(x: np.ndarray, name: str) -> np.ndarray:
        x = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + model.epsilon)
        return x * tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    def linear(x: np.ndarray, name: str) -> np.ndarray:
        return x @ tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    future = np.triu(np.full((length, length), -np.inf, np.float32), 1)
    x = tensors["wte.weight"][ids] + tensors["wpe.weight"][:length]
    cache = []
    for layer in (f"h.{index}" for index in range(model.layout.layers)):
        packed = linear(norm(x, f"{layer}.ln_1"), f"{layer}.attn.c_attn").reshape(length, 3, -1)
        cache.append(packed[:, 1:])
        query, key, value = packed.reshape(length, 3, model.layout.heads, -1).transpose(1, 2, 0, 3)
        scores = query @ key.transpose(0, 2, 1) / key.shape[-1] ** 0.5 + future
        attention = np.exp(scores - scores.max(axis=2, keepdims=True))
        attention /= attention.sum(axis=2, keepdims=True)
        x = x + linear((attention @ value).transpose(1, 0, 2).reshape(length, -1), f"{layer}.attn.c_proj")
        wide = linear(norm(x, f"{layer}.ln_2"), f"{layer}.mlp.c_fc")
        gelu = 0.5 * wide * (1 + np.tanh(0.7978845608 * (wide + 0.044715 * wide * wide * wide)))
        x = x + linear(gelu, f"{layer}.mlp.c_proj")
    return norm(x, "ln_f"), np.stack(cache, axis=1)
