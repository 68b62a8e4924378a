"""Making a GPT-2 fit for int8, which ruins it as it comes: a few hidden units are 100 times the rest."""

from dataclasses import replace

import numpy as np
from tokenizers import Tokenizer

from mwpgen.generation.runtime.weights import Gpt2

# The large units are the same on any text, so a little of it is enough.
_CALIBRATION = (
    "farm: farmer, eggs, carton, collect | x = n1 * n2 - n3 | A farmer fills n1 cartons with n2 eggs each. "
    "She sells n3 of the eggs. How many eggs are left?",
    "Omar had $12.50 on Friday. After school, he bought 3 pens, and his sister gave him half of her savings!",
    "小明有8个苹果，吃了3个，还剩多少个？",
)


def balance(model: Gpt2, tokenizer: Tokenizer) -> Gpt2:
    """Return a model that predicts the same, with the last layer's large units moved into its weights."""
    positions = len(model.tensors["wpe.weight"])
    texts = [tokenizer.encode(text, add_special_tokens=False).ids[:positions] for text in _CALIBRATION]
    # Evenly spread ids stand in for text when the tokenizer knows none of the above.
    texts.append(np.linspace(0, len(model.tensors["wte.weight"]) - 1, min(32, positions), dtype=int).tolist())
    peak = np.abs(np.concatenate([_hidden(model, ids) for ids in texts if ids])).max(axis=0)
    # A shift common to all logits changes no probability, and the mean row is most of the rounding error.
    head = model.tensors["lm_head.weight"] - model.tensors["lm_head.weight"].mean(axis=0)
    scale = np.sqrt(np.maximum(peak, 1e-5) / np.maximum(np.abs(head).max(axis=0), 1e-5))
    head *= scale
    changed = {name: model.tensors[name] / scale for name in ("ln_f.weight", "ln_f.bias")}
    return replace(model, tensors={**model.tensors, **changed, "lm_head.weight": head})


def to_int8(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return `rows` rounded to int8, and the size of one step in each row."""
    step = np.maximum(np.abs(rows).max(axis=1), 1e-12) / np.float32(127)
    return np.rint(rows / step[:, None]).astype(np.int8), step


def _hidden(model: Gpt2, ids: list[int]) -> np.ndarray:
    tensors, length = model.tensors, len(ids)

    def norm(x: np.ndarray, name: str) -> np.ndarray:
        x = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + model.epsilon)
        return x * tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    def linear(x: np.ndarray, name: str) -> np.ndarray:
        return x @ tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    future = np.triu(np.full((length, length), -np.inf, np.float32), 1)
    x = tensors["wte.weight"][ids] + tensors["wpe.weight"][:length]
    for layer in (f"h.{index}" for index in range(model.layers)):
        packed = linear(norm(x, f"{layer}.ln_1"), f"{layer}.attn.c_attn")
        query, key, value = packed.reshape(length, 3, model.heads, -1).transpose(1, 2, 0, 3)
        scores = query @ key.transpose(0, 2, 1) / key.shape[-1] ** 0.5 + future
        attention = np.exp(scores - scores.max(axis=2, keepdims=True))
        attention /= attention.sum(axis=2, keepdims=True)
        x = x + linear((attention @ value).transpose(1, 0, 2).reshape(length, -1), f"{layer}.attn.c_proj")
        wide = linear(norm(x, f"{layer}.ln_2"), f"{layer}.mlp.c_fc")
        gelu = 0.5 * wide * (1 + np.tanh(0.7978845608 * (wide + 0.044715 * wide * wide * wide)))
        x = x + linear(gelu, f"{layer}.mlp.c_proj")
    return norm(x, "ln_f")
