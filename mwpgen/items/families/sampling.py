"""Drawing instances from a family: seeded, exact and without repeats."""

import gc
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from mwpgen.errors import InputError
from mwpgen.items.families.instance import Instance
from mwpgen.items.families.instances import Source
from mwpgen.items.families.model import Family
from mwpgen.items.families.options import options_for
from mwpgen.items.families.sorting import left_out_note, sort_models
from mwpgen.items.families.turns import by_level, in_turn, without_twins
from mwpgen.seeds import choose_seed


@dataclass(frozen=True)
class Sampling:
    """`notes` says why there are fewer instances than asked for, and which models and distractors were left out."""

    instances: tuple[Instance, ...]
    requested: int
    seed: int
    notes: tuple[str, ...]
    unverified: tuple[str, ...] = ()

    @property
    def complete(self) -> bool:
        return len(self.instances) == self.requested and not self.unverified


class Stream(Iterator[Instance]):
    """Instances, from each model in turn, until the item space is spent. Memory does not grow with their number.

    `unverified` holds, by id, what the checker says of each model that is left out.
    """

    def __init__(self, sources: Sequence[Source], seed: int, systematic: bool, unverified: dict[str, str]) -> None:
        self.seed, self.count, self.unverified = seed, 0, unverified
        self._sources, self._systematic = sources, systematic
        self._expected = 1
        self._instances = self._draw()

    def _draw(self) -> Iterator[Instance]:
        sources, systematic = self._sources, self._systematic
        seeds = [f"{self.seed} {source.model.model.id}" for source in sources]
        streams = [
            by_level(source, seed, len(sources))
            if systematic
            else source.instances(source.model.space, seed, len(sources), self._expected)
            for source, seed in zip(sources, seeds, strict=True)
        ]
        for instance in without_twins(in_turn(streams), [source.model for source in sources]):
            self.count += 1
            yield instance

    def take(self, n: int) -> Iterator[Instance]:
        """Up to `n` more. Knowing the number saves work, and changes no instance."""
        require_count(n)
        self._expected = n
        return islice(self._instances, n)

    def __next__(self) -> Instance:
        return next(self._instances)

    def notes(self, requested: int) -> tuple[str, ...]:
        """What to tell someone who asked for so many, once they have been drawn."""
        notes = list(map(left_out_note, self.unverified.values()))
        notes += [f"Model {s.model.model.id}: {note}" for s in self._sources for note in s.model.notes]
        options = [source.options for source in self._sources if source.options]
        if left_out := sum(len(option.left_out) for option in options):
            notes.append(f"Misconceptions not shown: {left_out}. `mwpgen family check` says why.")
        if bare := [option.model.model.id for option in options if not (option.shown or option.rotating)]:
            notes.append(f"Every wrong option is a filler in: {', '.join(bare)}. Add `distractors` to show mistakes.")
        models = [source.model.model for source in self._sources]
        if self._systematic and not any(m.vary or any(v.role == "radical" for v in m.variables) for m in models):
            notes.append("No variable is a radical and no feature varies, so each model has one level.")
        if self.count < requested:
            notes.append(self._shortfall(requested))
        return tuple(notes)

    def _shortfall(self, requested: int) -> str:
        sources = self._sources
        if any(source.gave_up for source in sources):
            return (
                f"Only {self.count:,} of {requested:,} instances were found: the constraints reject almost every draw."
            )
        kind = " unused" * any(s.exclude for s in sources) + (" instance" if self.count == 1 else " instances")
        kind += f" with {sources[0].options.choices} distinct choices" if sources[0].options else ""
        held = " and ".join(dict.fromkeys(feature.kind for source in sources for feature in source.model.held))
        return f"Asked for {requested:,}, but the family has only {self.count:,}{kind}." + (
            f" Its models hold {held} fixed; `vary` frees them." if held else ""
        )


def stream(
    family: Family,
    *,
    seed: int | None = None,
    choices: int = 0,
    models: Sequence[str] | None = None,
    exclude: Collection[str] = (),
    systematic: bool = False,
    recheck: bool = False,
    mistakes: bool = False,
) -> Stream:
    """Instances one by one. docs/reference/families.md describes each option."""
    seed = choose_seed(seed)
    passed, unverified = sort_models(family)
    every = {model.model.id: model for model in passed}
    named = [models] if isinstance(models, str) else models
    ids = dict.fromkeys(model.id for model in (map(family.model, named) if named else family.models))
    chosen, unverified = [every[id] for id in ids if id in every], {id: unverified[id] for id in ids if id not in every}
    if not chosen:
        raise InputError("\n".join(unverified.values()))
    excluded = frozenset([exclude] if isinstance(exclude, str) else exclude)
    sources = [
        Source(model, options_for(model, choices) if choices else None, excluded, recheck, mistakes) for model in chosen
    ]
    return Stream(sources, seed, systematic, unverified)


def sample(
    family: Family,
    n: int,
    *,
    seed: int | None = None,
    choices: int = 0,
    models: Sequence[str] | None = None,
    exclude: Collection[str] = (),
    systematic: bool = False,
    recheck: bool = False,
    mistakes: bool = False,
) -> Sampling:
    """`n` different instances, or all that there are. `exclude` holds the ids of instances that were used before."""
    drawn = stream(
        family,
        seed=seed,
        choices=choices,
        models=models,
        exclude=exclude,
        systematic=systematic,
        recheck=recheck,
        mistakes=mistakes,
    )
    was_collecting = gc.isenabled()
    # Instances hold no cycles, and searching them for some takes as long as making them.
    gc.disable()
    try:
        instances = tuple(drawn.take(n))
    finally:
        if was_collecting:
            gc.enable()
    return Sampling(instances, n, drawn.seed, drawn.notes(n), tuple(drawn.unverified))


def require_count(n: int) -> None:
    if not isinstance(n, int) or not 1 <= n <= 10**9:
        raise InputError(f"The number of instances must be from 1 to 1,000,000,000, not {n}.")
