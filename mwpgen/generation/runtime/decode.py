"""The decoding loop. Samples that agree so far are one sequence, which forks when they part."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

# Tokens this much less likely than the likeliest are never drawn. Skipping them makes sampling cheap.
LEAST_ODDS = 1e-5

Choose = Callable[[np.ndarray, list[int], int], list[int]]
"""From one sequence's logits, the samples that share it and the step: each sample's next token."""


class Batch(Protocol):
    """A model with numbered slots, each of which holds a sequence. `cpu.CpuBatch` documents the methods."""

    def start(self, prompts: Sequence[Sequence[int]]) -> np.ndarray: ...
    def extend(self, tokens: Sequence[int]) -> np.ndarray: ...
    def copy(self, source: int, target: int) -> None: ...


def sampler(draws: np.ndarray, temperature: float, tokens: np.ndarray) -> Choose:
    """Return a chooser among `tokens` that spends `draws[sample, step]`, uniform in [0, 1). Temperature 0 is greedy."""

    def choose(logits: np.ndarray, samples: list[int], step: int) -> list[int]:
        best = logits.max()
        likely = np.flatnonzero(logits >= best + temperature * math.log(LEAST_ODDS))
        if temperature == 0 or len(likely) == 1:
            return [int(tokens[likely[0]])] * len(samples)
        odds = np.exp((logits[likely] - best).astype(np.float64) / temperature).cumsum()
        return tokens[likely[odds.searchsorted(draws[samples, step] * odds[-1])]].tolist()

    return choose


def decode(
    batch: Batch, prompts: Sequence[Sequence[int]], choose: Choose, max_tokens: int, end: int
) -> list[list[int]]:
    """Return the tokens chosen after each prompt, up to and including `end`. `batch` has a slot for each."""
    written: list[list[int]] = [[] for _ in prompts]
    alike: dict[tuple[int, ...], list[int]] = {}
    for sample, prompt in enumerate(prompts):
        alike.setdefault(tuple(prompt), []).append(sample)
    distinct = sorted(alike)  # so that prompts which begin alike are read together
    slots = [alike[prompt] for prompt in distinct]
    logits = batch.start(distinct)
    for step in range(max_tokens):
        branches: dict[tuple[int, int], list[int]] = {}
        for slot, samples in enumerate(slots):
            for sample, token in zip(samples, choose(logits[slot], samples, step), strict=True):
                written[sample].append(token)
                if token != end:
                    branches.setdefault((slot, token), []).append(sample)
        if not branches or step == max_tokens - 1:
            break
        placed = _place(batch, list(branches))
        slots = [branches[branch] for branch in placed]
        logits = batch.extend([token for _, token in placed])
    return written


def _place(batch: Batch, branches: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Order (slot, token) branches so that they fill the first slots, copying as few sequences as possible."""
    placed: dict[int, tuple[int, int]] = {}
    moving = []
    for branch in branches:
        slot = branch[0]
        if slot < len(branches) and slot not in placed:
            placed[slot] = branch
        else:
            moving.append(branch)
    # No branch grows from a free slot, so no copy overwrites the source of another.
    free = [slot for slot in range(len(branches)) if slot not in placed]
    for slot, branch in zip(free, moving, strict=True):
        batch.copy(branch[0], slot)
        placed[slot] = branch
    return [placed[slot] for slot in range(len(branches))]
