"""Spreading the key evenly over the positions.

The misconceptions fix how many options lie below the key at least, and fillers can add to that. So each instance has
a range of ranks open to its key, and each rank gives two positions: one ascending and one descending.
"""

import random
from collections import defaultdict
from collections.abc import Sequence


def open_ranks(below: int, fillers: int, room: int) -> range:
    """`below` misconceptions are less than the key, and `room` plausible values in all."""
    return range(below, max(below, min(below + fillers, room)) + 1)


class Positions:
    """Deals positions to the instances of a pilot, in turn. Any other instance takes one in the same proportions."""

    def __init__(self, choices: int, codes: Sequence[int], ranks: Sequence[range]) -> None:
        self.choices = choices
        self.counts = [0] * choices
        self._by_code: dict[int, int] = {}
        self._by_ranks: dict[range, list[int]] = defaultdict(list)
        options = {each: self._open(each) for each in set(ranks)}
        # The instances with least choice go first, and the others even things out.
        for code, each in sorted(zip(codes, ranks, strict=True), key=lambda pair: (len(options[pair[1]]), pair[0])):
            turn = code % len(options[each])
            position = min(options[each][turn:] + options[each][:turn], key=self.counts.__getitem__)
            self.counts[position] += 1
            self._by_code[code] = position
            self._by_ranks[each].append(position)

    def _open(self, ranks: range) -> list[int]:
        return [place for place in range(self.choices) if place in ranks or self.choices - 1 - place in ranks]

    def place(self, code: int, ranks: range, rng: random.Random) -> tuple[int, bool]:
        """The key's rank, and whether the options descend."""
        position = self._by_code.get(code)
        if position is None:
            position = rng.choice(self._by_ranks.get(ranks) or self._open(ranks))
        ways = [(position, False), (self.choices - 1 - position, True)]
        return rng.choice([way for way in ways if way[0] in ranks])
