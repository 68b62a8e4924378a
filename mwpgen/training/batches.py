"""Grouping examples into batches of like length, and scoring a batch with no work spent on padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from mwpgen.training.products import linear

Ids = Sequence[int]

# Batches sorted together. More waste less on padding; fewer mix the examples better.
_POOL = 32
# GPU matrix kernels are several times slower on GPT-2's odd vocabulary size than on a multiple of this.
_ALIGNMENT = 64


def epoch_batches(lengths: np.ndarray, size: int, seed: Sequence[int]) -> list[np.ndarray]:
    """One epoch's full batches, as indices. The few examples left over differ from epoch to epoch."""
    random = np.random.default_rng(seed)
    order = random.permutation(len(lengths))[: len(lengths) // size * size]
    batches: list[np.ndarray] = []
    for start in range(0, len(order), size * _POOL):
        pool = order[start : start + size * _POOL]
        batches += list(pool[np.argsort(lengths[pool], kind="stable")].reshape(-1, size))
    return [batches[n] for n in random.permutation(len(batches))]


def to_device(array: np.ndarray, device: Any) -> torch.Tensor:
    # A blocking copy would make Python wait for the GPU's queue to empty.
    return torch.from_numpy(array).to(device, non_blocking=True)


def padded(rows: Sequence[Ids], fill: int = 0) -> np.ndarray:
    array = np.full((len(rows), max(1, *map(len, rows))), fill, dtype=np.int64)
    for line, row in zip(array, rows, strict=True):
        line[: len(row)] = row
    return array


def places(starts: Ids, counts: Ids, width: int) -> np.ndarray:
    """Indices into a flattened batch: from each row, `count` positions beginning at `start`."""
    spans = enumerate(zip(starts, counts, strict=True))
    return np.concatenate([np.arange(count) + (row * width + start) for row, (start, count) in spans])


@dataclass(frozen=True)
class Batch:
    """Contexts and their continuations. Padding is on the right, where causal attention needs no mask."""

    ids: torch.Tensor
    scored: torch.Tensor
    """The flattened positions that predict a token of a continuation."""
    targets: torch.Tensor

    @staticmethod
    def of(contexts: Sequence[Ids], continuations: Sequence[Ids], device: Any) -> "Batch":
        ids = padded([[*first, *second[:-1]] for first, second in zip(contexts, continuations, strict=True)])
        scored = places([len(row) - 1 for row in contexts], list(map(len, continuations)), ids.shape[1])
        targets = np.concatenate(continuations, dtype=np.int64)
        return Batch(*(to_device(array, device) for array in (ids, scored, targets)))


def output_layer(body: Any) -> tuple[torch.Tensor, torch.Tensor | None]:
    """The output layer's weight and bias, in a form that suits the precision in use."""
    weight = body.wte.weight
    if not torch.is_autocast_enabled(weight.device.type):
        return weight, None
    # GPT-2's logits sit near -100, where bfloat16 moves in steps of 0.5. Taking away the mean row
    # brings them near 0 and leaves the probabilities as they were.
    spare = -len(weight) % _ALIGNMENT
    centred = (weight - weight.detach().mean(0)).to(torch.get_autocast_dtype(weight.device.type))
    bias = functional.pad(centred.new_zeros(len(weight)), (0, spare), value=-1e4)
    return functional.pad(centred, (0, 0, 0, spare)), bias


def log_probabilities(body: Any, batch: Batch, embeddings: torch.Tensor | None = None) -> torch.Tensor:
    """A row over the vocabulary for each of `batch.targets`. `embeddings` stand in for `batch.ids`."""
    inputs = body.wte(batch.ids) if embeddings is None else embeddings
    hidden = body(inputs_embeds=inputs, use_cache=False).last_hidden_state
    logits = linear(hidden.flatten(0, 1).index_select(0, batch.scored), *output_layer(body))
    # The kernel sums in float32 anyway. Autocast would also store the step's largest tensor that way.
    with torch.autocast(logits.device.type, enabled=False):
        return logits.log_softmax(-1)


def token_losses(log_probs: torch.Tensor, batch: Batch) -> torch.Tensor:
    return -log_probs.gather(1, batch.targets[:, None]).squeeze(1).float()
