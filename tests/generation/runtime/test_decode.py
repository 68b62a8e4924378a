"""The decoding loop and the sampler, on a fake model."""

import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.generation.runtime.decode import decode, sampler

END = 0


def logits_after(sequence):
    return np.random.default_rng(zlib.crc32(bytes(sequence))).normal(size=4).astype(np.float32)


class FakeBatch:
    def __init__(self, slots):
        self.slots = [None] * slots
        self.rows = 0

    def start(self, prompts):
        self.slots[: len(prompts)] = [list(prompt) for prompt in prompts]
        return self.logits(len(prompts))

    def extend(self, tokens):
        for slot, token in enumerate(tokens):
            self.slots[slot].append(token)
        return self.logits(len(tokens))

    def copy(self, source, target):
        self.slots[target] = list(self.slots[source])

    def logits(self, count):
        self.rows += count
        return np.array([logits_after(sequence) for sequence in self.slots[:count]])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    prompts=st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=3), min_size=1, max_size=20),
    max_tokens=st.integers(1, 10),
    temperature=st.sampled_from([0, 0.3, 1, 5]),
    seed=st.integers(0, 1000),
)
def test_sharing_gives_what_decoding_each_prompt_alone_gives(prompts, max_tokens, temperature, seed):
    choose = sampler(np.random.default_rng(seed).random((len(prompts), max_tokens)), temperature, np.arange(4))
    expected = []
    for sample, prompt in enumerate(prompts):
        story = []
        while len(story) < max_tokens and END not in story:
            story += choose(logits_after(prompt + story), [sample], len(story))
        expected.append(story)
    assert decode(FakeBatch(len(prompts)), prompts, choose, max_tokens, END) == expected


def test_samples_that_agree_are_computed_once():
    batch = FakeBatch(8)
    assert decode(batch, [[1, 2]] * 8, lambda _, samples, step: [3] * len(samples), 5, END) == [[3] * 5] * 8
    assert batch.rows == 5


@pytest.mark.parametrize(
    ("temperature", "counts"), [(1, [300, 600, 0, 100]), (0.5, [196, 782, 0, 22]), (0, [0, 1000, 0, 0])]
)
def test_tokens_are_drawn_in_proportion(temperature, counts):
    choose = sampler((np.arange(1000)[:, None] + 0.5) / 1000, temperature, np.arange(4))
    tokens = choose(np.log(np.float32([0.3, 0.6, 1e-9, 0.1])) + 50, list(range(1000)), 0)
    assert np.bincount(tokens, minlength=4).tolist() == counts
