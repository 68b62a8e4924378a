"""Taking instances in turn: from each model, or from each level of one, with none twice."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, cycle, islice, product

import numpy as np

from mwpgen.errors import InputError
from mwpgen.items.families.checking import Checked
from mwpgen.items.families.columns import Array, grouped
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.features import Feature
from mwpgen.items.families.instance import Instance
from mwpgen.items.families.instances import Source
from mwpgen.items.families.space import Rule, Space

MAX_LEVELS = 1000


def in_turn(streams: Iterable[Iterator[Instance]]) -> Iterator[Instance]:
    live = list(streams)
    waiting: Iterator[Iterator[Instance]] = iter(live)
    for count in range(len(live), 0, -1):
        # `map` ends at the first stream that is spent, and the next cycle starts just after it.
        waiting = cycle(islice(waiting, count))
        yield from map(next, waiting)


def _may_overlap(first: Checked, second: Checked) -> bool:
    """Whether two models have one stem, and a word in common in each list."""
    theirs = second.parsed.variables
    return first.model.stem == second.model.stem and all(
        set(variable.values) & set(theirs[variable.name].values)
        for variable in first.model.variables
        if variable.type == "word"
    )


def without_twins(instances: Iterator[Instance], models: Sequence[Checked]) -> Iterator[Instance]:
    twins = {model.model.id: model for pair in combinations(models, 2) if _may_overlap(*pair) for model in pair}
    return _unseen(instances, twins) if twins else instances


def _unseen(instances: Iterator[Instance], twins: dict[str, Checked]) -> Iterator[Instance]:
    """What models that may overlap have given is remembered."""
    seen = set()
    for instance in instances:
        if model := twins.get(instance.model):
            item = (model.model.stem, *(instance.values[name] for name in model.parsed.domains))
            if item in seen:
                continue
            seen.add(item)
        yield instance


def by_level(source: Source, seed: str, models: int) -> Iterator[Instance]:
    """One instance from each level in turn. A level is a value of each radical, and of each feature in `vary`."""
    model = source.model
    domains = {name: d for name, d in model.parsed.domains.items() if model.parsed.variables[name].role == "radical"}
    varied = [feature for feature in model.features if feature.kind in model.model.vary]
    columns = [feature.measure(model.pilot) for feature in varied]
    kinds = [[column[row] for column in columns] for row in grouped(columns, model.pilot.size)[0]]
    count = math.prod(domain.size for domain in domains.values()) * len(kinds)
    if count > MAX_LEVELS:
        raise InputError(f"Model {model.model.id} has {count:,} levels, and systematic sampling takes {MAX_LEVELS:,}.")
    # Features too rare for the pilot make one last level, so that nothing is lost.
    rules = [partial(_is_among, varied, [kind], True) for kind in kinds]
    rules += [partial(_is_among, varied, kinds, False)] * bool(varied)
    return in_turn(
        source.instances(
            Space(model.parsed, dict(zip(domains, picks, strict=True))),
            f"{seed} {picks} {index}",
            models * count,
            1,
            [Rule("", rule)],
        )
        for picks in product(*(range(domain.size) for domain in domains.values()))
        for index, rule in enumerate(rules)
    )


def _is_among(features: Sequence[Feature], kinds: Sequence[Sequence[int]], wanted: bool, draws: Draws) -> Array:
    levels = np.array([feature.measure(draws) for feature in features], np.int64).reshape(len(features), draws.size)
    return np.any([(np.array(kind, np.int64) == levels.T).all(axis=1) for kind in kinds], axis=0) == wanted
