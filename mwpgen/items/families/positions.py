"""Spreading the key over the ranks and the positions.

A key's rank is the number of options below it. The misconceptions leave each instance a range of open ranks, and each
rank gives two positions: one ascending and one descending.
"""

import random
from collections import defaultdict
from collections.abc import Sequence

# Where a rank is closed, the one opposite must serve two positions. It is dealt this much more often than the others.
LEAN = 1.2
# A rank, and whether the options descend.
Place = tuple[int, bool]


class Positions:
    """Deals places to the instances of a pilot, in turn. Any other instance takes one in the same proportions."""

    def __init__(self, choices: int, codes: Sequence[int], ranks: Sequence[range]) -> None:
        self.rank_counts, self.position_counts = [0] * choices, [0] * choices
        self._by_code: dict[int, Place] = {}
        self._by_ranks: dict[range, list[Place]] = defaultdict(list)
        # The instances with least choice go first, and the others even things out.
        for code, open_ranks in sorted(zip(codes, ranks, strict=True), key=lambda pair: (len(pair[1]), pair[0])):
            turn = code % len(open_ranks)
            rank = min((*open_ranks[turn:], *open_ranks[:turn]), key=self._load)
            ascending, descending = self.position_counts[rank], self.position_counts[-1 - rank]
            descends = descending < ascending if descending != ascending else bool(code >> 32 & 1)
            self.rank_counts[rank] += 1
            self.position_counts[-1 - rank if descends else rank] += 1
            self._by_code[code] = rank, descends
            self._by_ranks[open_ranks].append((rank, descends))

    def _load(self, rank: int) -> tuple[float, int]:
        """How well a pupil would do by always picking this rank, or one of its positions."""
        own = self.rank_counts[rank]
        return max(own / LEAN, (own + self.rank_counts[-1 - rank]) / 2), own

    def place(self, code: int, ranks: range, rng: random.Random) -> Place:
        if place := self._by_code.get(code):
            return place
        dealt = self._by_ranks.get(ranks)
        return rng.choice(dealt) if dealt else (rng.choice(ranks), rng.random() < 0.5)
