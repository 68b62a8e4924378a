"""Differential item functioning: whether equally able pupils from two groups fare differently on an item."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import chdtrc

from mwpgen.errors import InputError
from mwpgen.measurement.analysis.baseline import Baseline
from mwpgen.measurement.analysis.contrasts import adjusted, discoveries, indicators, residuals
from mwpgen.measurement.responses.data import Responses, factorize

FEWEST_PUPILS = 20
MOST_GROUPS = 30
LEAST_WEIGHT = 1.5
# The customary limits of 1 and 1.5 on the delta scale, in logits.
MODERATE, LARGE = 1 / 2.35, 1.5 / 2.35


@dataclass(frozen=True)
class Gap:
    """`logits` is how much easier the item is for `group` than for equally able pupils of the reference group.

    `p_value` is adjusted for the number of gaps tested. `size` is "moderate" or "large" for a flagged gap, or "".
    """

    item: str
    group: str
    logits: float
    se: float
    p_value: float
    size: str


@dataclass(frozen=True)
class Group:
    name: str
    pupils: int
    ability: float


@dataclass(frozen=True)
class Dif:
    """The groups of one column, the reference group first, and every gap that could be tested."""

    column: str
    groups: tuple[Group, ...]
    gaps: tuple[Gap, ...]


def find_dif(responses: Responses, baseline: Baseline, names: Sequence[str], column: str, alpha: float) -> Dif:
    """`names` are those of the baseline's units. The largest group is the reference, and small ones are left out."""
    labels, code = _groups(responses, column)
    if len(labels) < 2:
        return Dif(column, (), ())
    pupils, tested = baseline.pupils.regrouped(code, free_sd=True), []
    for unit, rows in enumerate(baseline.rows):
        if len(rows) < FEWEST_PUPILS:
            continue
        persons, pupil = np.unique(responses.person[rows], return_inverse=True)
        found = residuals(pupils.select(persons), pupil, responses.correct[rows], baseline.chance[unit])
        group = code[responses.person[rows]]
        columns, weight = indicators(group, len(labels) + 1), np.bincount(group, found.weight, len(labels))
        for focal in range(1, len(labels)):
            if min(weight[0], weight[focal]) >= LEAST_WEIGHT:
                others = [at for at in range(1, len(labels) + 1) if at != focal]
                level = sparse.hstack([sparse.csr_array(np.ones((len(rows), 1))), columns[:, others]])
                [score], [[variance]] = adjusted(found, columns[:, [focal]], level)
                if variance > LEAST_WEIGHT / 4:
                    tested.append((names[unit], labels[focal], float(score / variance), float(variance**-0.5)))
    p_values = discoveries(chdtrc(1, np.array([(gap / se) ** 2 for *_, gap, se in tested]))).tolist()
    gaps = (Gap(*test, p, _size(test[2]) if p <= alpha else "") for test, p in zip(tested, p_values, strict=True))
    counts = np.bincount(code)
    groups = (Group(label, int(counts[at]), float(pupils.mean[at])) for at, label in enumerate(labels))
    return Dif(column, tuple(groups), tuple(gaps))


def _groups(responses: Responses, column: str) -> tuple[list[str], np.ndarray]:
    """The groups that are large enough, and each pupil's. Everyone else is in one more group, which is not tested."""
    if column not in responses.person_info:
        known = ", ".join(responses.person_info) or "none; give a table of pupils with --people"
        raise InputError(f"No column named {column} has one value for each pupil. Such columns are: {known}.")
    cells = responses.person_info[column]
    folded, code = factorize([cell.casefold() for cell in cells])
    written = dict(zip(code[::-1].tolist(), cells[::-1], strict=True))
    counts = np.bincount(code, responses.per_person() > 0)
    kept = [
        at for at in np.argsort(-counts, kind="stable") if counts[at] >= FEWEST_PUPILS and folded[at] not in ("", "na")
    ]
    if len(kept) > MOST_GROUPS:
        raise InputError(f"The column {column} has {len(kept):,} groups, and the limit is {MOST_GROUPS}.")
    place = np.full(len(folded), len(kept))
    place[kept] = np.arange(len(kept))
    return [written[at] for at in kept], np.where(responses.per_person() > 0, place[code], len(kept))


def _size(logits: float) -> str:
    return "large" if abs(logits) >= LARGE else "moderate" if abs(logits) >= MODERATE else ""
