"""Measuring examples in tokens, and leaving out those that are too long."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mwpgen.training.examples import Example
from mwpgen.training.keywords import candidates
from mwpgen.training.models import LanguageModel
from mwpgen.training.prompts import prompt_of


@dataclass(frozen=True)
class Measured:
    """Examples that fit the model, with their lengths in tokens and the tokens that their stories use."""

    examples: list[Example]
    lengths: np.ndarray
    tokens: frozenset[int]


def usable(examples: Sequence[Example], model: LanguageModel, max_tokens: int) -> Measured:
    """Leave out the examples whose story, equation and keywords might not fit in `max_tokens`."""
    stories = model.vocabulary.continuations(example.story for example in examples)
    prompts = model.vocabulary.encode([prompt_of(example, candidates(example)) for example in examples])
    lengths = np.array([len(a) + len(b) for a, b in zip(prompts, stories, strict=True)], dtype=np.int64)
    fits = np.flatnonzero(lengths <= min(max_tokens, model.network.config.n_positions)).tolist()
    tokens = frozenset().union(*stories)
    return Measured([examples[n] for n in fits], lengths[fits], tokens)
