"""Scoring predicted answers on held-out pupils, beside each problem's most common answer."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.tracing.answers import by_value
from mwpgen.measurement.tracing.attempts import Attempt
from mwpgen.measurement.tracing.tracer import MIN_PUPILS, Forecast, Tracer, fit_tracer, require_within_limit

RESAMPLES = 2000
MIN_TO_EVALUATE = 2 * MIN_PUPILS


@dataclass(frozen=True)
class Accuracy:
    """Shares of `answers` predicted exactly. `low` to `high` is the gain's 95% interval, by resampling pupils."""

    measure: str
    answers: int
    tracer: float
    baseline: float
    gain: float
    low: float
    high: float


@dataclass(frozen=True)
class Evaluation:
    """`named` counts the held-out wrong answers that equal a distractor; `foreseen`, those named in advance."""

    training_pupils: int
    held_out_pupils: int
    accuracies: tuple[Accuracy, ...]
    named: int
    foreseen: int


def held_out(pupils: Iterable[str], seed: int = 0) -> list[str]:
    """A third of the pupils, chosen by a hash of their ids, so the order of the rows does not matter."""
    ranked = sorted(pupils, key=lambda pupil: hashlib.sha256(f"{seed}:{pupil}".encode()).digest())
    return ranked[: len(ranked) // 3]


def evaluate_tracer(histories: Mapping[str, Sequence[Attempt]], *, seed: int = 0) -> Evaluation:
    """Fit on two thirds of the pupils, and predict each answer of the others from their earlier answers."""
    pupils = sorted(pupil for pupil, history in histories.items() if history)
    if len(pupils) < MIN_TO_EVALUATE:
        raise InputError(f"Holding pupils out needs at least {MIN_TO_EVALUATE} of them, and there are {len(pupils)}.")
    require_within_limit(sum(map(len, histories.values())))
    test = set(held_out(pupils, seed))
    tracer = fit_tracer(histories[pupil] for pupil in pupils if pupil not in test)
    return score_tracer(tracer, [histories[pupil] for pupil in sorted(test)], len(pupils) - len(test))


def score_tracer(tracer: Tracer, histories: Sequence[Sequence[Attempt]], training_pupils: int) -> Evaluation:
    # [measure][pupil]: answers, the tracer's hits, the baseline's hits
    tallies: dict[str, np.ndarray] = {}
    named = foreseen = 0
    for pupil, history in enumerate(histories):
        for attempt, forecast in zip(history, tracer.replay(history), strict=True):
            for measure, hits in _hits(tracer, attempt, forecast).items():
                tallies.setdefault(measure, np.zeros((len(histories), 3)))[pupil] += (1, *hits)
            if name := attempt.misconception:
                named, foreseen = named + 1, foreseen + (forecast.best_wrong.misconception == name)
    accuracies = tuple(_accuracy(measure, tally) for measure, tally in tallies.items())
    return Evaluation(training_pupils, len(histories), accuracies, named, foreseen)


def _hits(tracer: Tracer, attempt: Attempt, forecast: Forecast) -> dict[str, tuple[bool, bool]]:
    task, written = attempt.task, attempt.written
    counts = tracer.population.written.get(task, Counter())
    # For a problem that nobody has answered yet, the baseline is the key.
    common = _commonest(counts.items(), str) if counts else task.spell(task.key)
    value = _commonest(((guess.answer, guess.probability) for guess in forecast.guesses), by_value)
    common_value = _commonest(counts.items(), by_value) if counts else by_value(common or "")
    hits = {
        "all answers, as written": (forecast.best.answer == written, common == written),
        "all answers, by value": (value == by_value(written), common_value == by_value(written)),
    }
    if not attempt.is_right:
        hits["wrong answers"] = hits["all answers, as written"]
    if not attempt.is_right and written:
        wrong = (entry for entry in counts.items() if entry[0] and not tracer.population.is_right(task, entry[0]))
        hits["which mistake, given one"] = forecast.best_wrong.answer == written, _commonest(wrong, str) == written
    return hits


def _commonest(weights: Iterable[tuple[str, float]], spelling: Callable[[str], str]) -> str | None:
    totals: dict[str, float] = {}
    for answer, weight in weights:
        totals[spelling(answer)] = totals.get(spelling(answer), 0) + weight
    return max(totals, key=totals.__getitem__, default=None)


def _accuracy(measure: str, tally: np.ndarray) -> Accuracy:
    random = np.random.default_rng(0)
    sums = np.array([tally[random.integers(len(tally), size=len(tally))].sum(axis=0) for _ in range(RESAMPLES)])
    low, high = np.quantile((sums[:, 1] - sums[:, 2]) / np.maximum(sums[:, 0], 1), [0.025, 0.975]).tolist()
    count, ours, theirs = tally.sum(axis=0).tolist()
    return Accuracy(measure, int(count), ours / count, theirs / count, (ours - theirs) / count, low, high)
