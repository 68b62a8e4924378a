"""Drawing an objective's items at random, evenly from its families and from their item models."""

import random
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from mwpgen.items.families import Family, Instance, stream

T = TypeVar("T")


def draw_items(
    families: Sequence[Family], count: int, choices: int, block: int, used: set[str], seed: str
) -> list[Instance]:
    """Up to `count` instances, sorted by family and model, in runs of `block` from one model.

    `used` holds the ids and texts that must not come again, and gains those drawn.
    """
    rng = random.Random(seed)
    strata = [(family, [model.id for model in family.models]) for family in families]
    place = {key: at for at, key in enumerate((family.id, model) for family, models in strata for model in models)}
    # Shuffling decides which strata get the items left over from an even share.
    runs = _in_turn(
        _in_turn([_runs(family, model, choices, block, used, rng.getrandbits(48)) for model in _mixed(models, rng)])
        for family, models in _mixed(strata, rng)
    )
    drawn = [instance for run in islice(runs, count // block) for instance in run]
    return sorted(drawn, key=lambda instance: place[instance.family, instance.model])


def _mixed(values: Sequence[T], rng: random.Random) -> list[T]:
    return rng.sample(values, len(values))


def _runs(family: Family, model: str, choices: int, block: int, used: set[str], seed: int) -> Iterator[list[Instance]]:
    run: list[Instance] = []
    for instance in stream(family, seed=seed, choices=choices, models=[model]):
        if used.isdisjoint((instance.id, instance.text)):
            used.update((instance.id, instance.text))
            run.append(instance)
        if len(run) == block:
            yield run
            run = []


def _in_turn(sources: Iterable[Iterator[list[Instance]]]) -> Iterator[list[Instance]]:
    waiting = deque(sources)
    while waiting:
        source = waiting.popleft()
        if run := next(source, None):
            waiting.append(source)
            yield run
