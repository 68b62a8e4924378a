"""Each objective's mastery, for the class and for each group: the beta prior, updated with guessing allowed for."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betaincinv, betaln, gammaln, softmax

from mwpgen.measurement.assembly.matching import items_of, seats_of
from mwpgen.measurement.assembly.objectives import Objective
from mwpgen.measurement.assembly.plan import Plan
from mwpgen.measurement.responses.data import Floats, Indices, Responses, factorize, members

# The correlation of two answers to one item, and of two by one pupil, where the data are too few to tell;
# and the degrees of freedom that these guesses are worth.
ITEM_CORRELATION, PUPIL_CORRELATION, GUESS_WEIGHT = 0.05, 0.2, 3


@dataclass(frozen=True)
class Mastery:
    """`grouping` and `group` are "" for the whole class. `low` to `high` is the 95% credible interval.

    `score` is the share of right answers and `corrected` that share without guessing; both are None without answers.
    The posterior is worth `right` right answers out of `total`.
    """

    objective: str
    grouping: str
    group: str
    pupils: int
    answers: int
    score: float | None
    corrected: float | None
    mastery: float
    low: float
    high: float
    right: float
    total: float


@dataclass(frozen=True)
class MasteryReport:
    """`estimates` has the class's first, then each group's that answered. `next_objectives` carry the new priors."""

    estimates: tuple[Mastery, ...]
    next_objectives: tuple[Objective, ...]
    notes: tuple[str, ...]


def estimate_mastery(plan: Plan, responses: Responses) -> MasteryReport:
    seat, notes = seats_of(plan, responses)
    places = {item: place for place, item in enumerate(plan.objective_of)}
    item = items_of(plan, responses, seat, places)
    objective = np.array(list(plan.objective_of.values()))[item]
    right, count = responses.correct.astype(float), len(plan.objectives)
    by_objective = members(objective, count)
    alike = [
        (
            _correlation(item[at], right[at], ITEM_CORRELATION),
            _correlation(responses.person[at], right[at], PUPIL_CORRELATION),
        )
        for at in by_objective
    ]

    def estimate(place: int, at: Indices, grouping: str = "", group: str = "") -> Mastery:
        sizes = [np.unique(cluster[at], return_counts=True)[1] for cluster in (item, responses.person)]
        # Kish's design effect: answers that share an item or a pupil partly repeat each other.
        effect = 1 + sum(rho * int(n @ (n - 1)) / max(len(at), 1) for rho, n in zip(alike[place], sizes, strict=True))
        about = plan.objectives[place].name, grouping, group, len(sizes[1]), len(at)
        return _updated(plan.objectives[place], plan.standard_reliability, right[at], len(at) / effect, about)

    overall = [estimate(place, at) for place, at in enumerate(by_objective)]
    estimates = list(overall)
    for column, grouping in enumerate(plan.groupings):
        names, group_of = factorize([one.groups[column] for one in plan.seats])
        known = np.flatnonzero(seat[responses.person] >= 0)
        cells, cell = np.unique(group_of[seat[responses.person[known]]] * count + objective[known], return_inverse=True)
        for key, at in zip(cells.tolist(), members(cell, len(cells)), strict=False):
            estimates.append(estimate(key % count, known[at], grouping, names[key // count]))
    following = tuple(
        replace(old, prior_right=float(f"{new.right:.6g}"), prior_total=float(f"{new.total:.6g}"))
        if new.answers
        else old
        for old, new in zip(plan.objectives, overall, strict=True)
    )
    return MasteryReport(tuple(estimates), following, notes)


def _updated(
    objective: Objective, standard: float, right: Floats, independent: float, about: tuple[str, str, str, int, int]
) -> Mastery:
    hits, total = objective.prior_right, objective.prior_total
    score = corrected = None
    if len(right):
        score = float(right.mean())
        corrected = max(0.0, objective.corrected(score))
        evidence = independent * objective.for_reliability(standard)
        hits, total = _posterior(hits, total - hits, evidence * score, evidence * (1 - score), objective.choices)
    low, high = betaincinv(hits, total - hits, [0.025, 0.975]).tolist()
    return Mastery(*about, score, corrected, hits / total, low, high, hits, total)


def _posterior(alpha: float, beta: float, right: float, wrong: float, choices: int) -> tuple[float, float]:
    """The right answers, and the total, of the beta with the posterior's mean and variance.

    With options, the posterior is a mixture of betas, one for each number of right answers that were not guesses.
    """
    if not choices:
        return alpha + right, alpha + beta + right + wrong
    means, squares, whole = [], [], math.floor(right)
    for count in (whole, whole + 1):
        known = np.arange(count + 1)
        ways = known * math.log(choices - 1) - gammaln(known + 1) - gammaln(count - known + 1)
        weight, totals = softmax(ways + betaln(alpha + known, beta + wrong)), alpha + known + beta + wrong
        means.append(weight @ ((alpha + known) / totals))
        squares.append(weight @ ((alpha + known) * (alpha + known + 1) / (totals * (totals + 1))))
    mean, square = (float(np.interp(right, (whole, whole + 1), moments)) for moments in (means, squares))
    total = (mean - square) / (square - mean**2)
    return mean * total, total


def _correlation(cluster: Indices, right: Floats, guess: float) -> float:
    """The correlation of answers within a cluster, by one-way analysis of variance, drawn towards `guess`."""
    _, member, sizes = np.unique(cluster, return_inverse=True, return_counts=True)
    freedom = min(len(sizes) - 1, len(right) - len(sizes))
    if freedom < 1 or right.min() == right.max():
        return guess
    means = np.bincount(member, right) / sizes
    between = sizes @ (means - right.mean()) ** 2 / (len(sizes) - 1)
    within = ((right - means[member]) ** 2).sum() / (len(right) - len(sizes))
    size = (len(right) - sizes @ sizes / len(right)) / (len(sizes) - 1)
    found = max(0.0, (between - within) / (between + (size - 1) * within))
    return float((freedom * found + GUESS_WEIGHT * guess) / (freedom + GUESS_WEIGHT))
