"""Hashes of many numbers at once, and a seeded shuffle of a range too large to hold in memory."""

import hashlib
from collections.abc import Iterator

import numpy as np

from mwpgen.items.families.columns import Array

ROUNDS = 8
FIRST_BATCH = 2048
LARGEST_BATCH = 32768


def hash_of(*parts: object) -> np.uint64:
    return np.uint64(int.from_bytes(hashlib.sha256("\n".join(map(str, parts)).encode()).digest()[:8]))


def mix(values: Array) -> Array:
    """The finalizer of SplitMix64. Instance ids are made with it, so it must never change."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def shuffled(size: int, seed: str, largest: int = LARGEST_BATCH, first: int = 0) -> Iterator[Array]:
    """Every number below `size` once, in batches, of which the first has about `first`.

    A Feistel network permutes the next power of two.
    """
    bits = max(2, (size - 1).bit_length())
    keys = [hash_of(seed, index) for index in range(ROUNDS)]
    low_bits = np.uint64(bits // 2)
    masks = np.uint64(2 ** (bits - bits // 2) - 1), np.uint64(2 ** (bits // 2) - 1)
    start, batch = 0, first * 2**bits // size or FIRST_BATCH
    while start < 2**bits:
        counter = np.arange(start, min(start + batch, 2**bits), dtype=np.uint64)
        halves = [counter >> low_bits, counter & masks[1]]
        for index, key in enumerate(keys):
            side = index % 2
            # Adding, unlike exclusive or, reaches the odd permutations too.
            halves[side] = (halves[side] + mix(halves[1 - side] ^ key)) & masks[side]
        numbers = (halves[0] << low_bits | halves[1]).astype(np.int64)
        yield numbers[numbers < size]
        start, batch = start + batch, min(2 * batch, max(largest, FIRST_BATCH))
