"""Fitting the tracer to a group of pupils, and predicting what a pupil will write next."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.tracing.attempts import Attempt, Task
from mwpgen.measurement.tracing.decoder import Decoder, fit_decoder
from mwpgen.measurement.tracing.menus import Floats, Menus
from mwpgen.measurement.tracing.population import Population, Sheet
from mwpgen.measurement.tracing.state import State

MIN_PUPILS = 5
MAX_ANSWERS = 100_000
MAX_FORECASTS = 20_000
MAX_EXAMPLES = 4000  # enough for the decoder's 200 weights; the population still counts every answer
FOLDS = 10


@dataclass(frozen=True)
class Guess:
    """An answer that the pupil may write ("" is none at all), and the misconception whose distractor it equals."""

    answer: str
    probability: float
    correct: bool
    misconception: str | None


@dataclass(frozen=True)
class Forecast:
    """`guesses` are in order of probability. `other` is the chance of an answer that is not among them."""

    guesses: tuple[Guess, ...]
    other: float

    @property
    def best(self) -> Guess:
        return self.guesses[0]

    @property
    def best_wrong(self) -> Guess:
        """The likeliest wrong answer, other than a blank if there is any other."""
        return min((guess for guess in self.guesses if not guess.correct), key=lambda guess: not guess.answer)

    @property
    def chance_correct(self) -> float:
        return sum(guess.probability for guess in self.guesses if guess.correct)


class _Reader:
    """Takes pupils through their histories, against one population."""

    def __init__(self, population: Population) -> None:
        self.population = population
        self.sheet = lru_cache(maxsize=256)(population.sheet)

    def steps(self, history: Iterable[Attempt]) -> Iterator[tuple[Attempt, Sheet, Floats]]:
        """Each attempt, with the evidence from the attempts before it and from none after."""
        state = State(self.population.peer_count)
        for attempt in history:
            sheet = self.sheet(attempt.task)
            yield attempt, sheet, state.evidence(attempt.task, sheet)
            state.update(attempt, sheet)


class Tracer(_Reader):
    """Made by `fit_tracer`."""

    def __init__(self, population: Population, decoder: Decoder) -> None:
        super().__init__(population)
        self.decoder = decoder

    def predict(self, history: Iterable[Attempt], tasks: Iterable[Task]) -> list[Forecast]:
        """What a pupil with this history would write for each task, if it came next."""
        state = State(self.population.peer_count)
        for attempt in history:
            state.update(attempt, self.sheet(attempt.task))
        return [self._forecast(task, self.sheet(task), state.evidence(task, self.sheet(task))) for task in tasks]

    def replay(self, history: Iterable[Attempt]) -> list[Forecast]:
        """The forecast for each attempt, made from the earlier ones only."""
        return [self._forecast(attempt.task, sheet, evidence) for attempt, sheet, evidence in self.steps(history)]

    def _forecast(self, task: Task, sheet: Sheet, evidence: Floats) -> Forecast:
        *chances, other = self.decoder.probabilities(evidence).tolist()
        guesses = [
            Guess(answer, chance, is_right, None if is_right else task.misconception(answer))
            for answer, chance, is_right in zip(sheet.answers, chances, sheet.is_right.tolist(), strict=False)
        ]
        return Forecast(tuple(guesses[index] for index in np.argsort(np.negative(chances), kind="stable")), other)


def fit_tracer(histories: Iterable[Sequence[Attempt]]) -> Tracer:
    """Learn from pupils' histories, each oldest first. Raises `InputError` if there are too few or too many."""
    pupils = [history for history in histories if history]
    if len(pupils) < MIN_PUPILS:
        raise InputError(f"Tracing learns from at least {MIN_PUPILS} pupils' answers, and there are {len(pupils)}.")
    require_within_limit(sum(map(len, pupils)))
    random.Random(0).shuffle(pupils)
    menus, examples = Menus(), list[tuple[Floats, int]]()
    # A pupil is shown to the decoder against a population that lacks them, as a new pupil will be.
    for fold in range(min(FOLDS, len(pupils))):
        reader = _Reader(Population([each for at, each in enumerate(pupils) if at % FOLDS != fold], menus))
        steps = (step for history in pupils[fold::FOLDS] for step in reader.steps(history))
        room = MAX_EXAMPLES - len(examples)
        examples += [(evidence, sheet.position(attempt)) for attempt, sheet, evidence in islice(steps, room)]
        if len(examples) == MAX_EXAMPLES:
            break
    return Tracer(Population(pupils, menus), fit_decoder(examples))


def predict_next(
    histories: Mapping[str, Sequence[Attempt]], tasks: Sequence[Task], pupils: Sequence[str] | None = None
) -> dict[str, list[Forecast]]:
    """Learn from a class, and predict each task for each of its pupils, or for those named."""
    folded = {name.casefold(): name for name in histories}
    named = histories if pupils is None else pupils
    wanted = [name if name in histories else folded.get(name.strip().casefold(), name) for name in named]
    if unknown := [name for name in wanted if name not in histories]:
        raise InputError(f"There is no pupil {unknown[0]!r} in the responses.")
    if len(wanted) * len(tasks) > MAX_FORECASTS:
        raise InputError(f"That is {len(wanted):,} pupils by {len(tasks):,} problems: the limit is {MAX_FORECASTS:,}.")
    names, found = sorted(histories), dict[str, list[Forecast]]()
    fitted = fit_tracer(histories[name] for name in names)
    for fold in range(FOLDS):
        # Among their own peers, pupils would find only themselves alike.
        group = set(names[fold::FOLDS])
        if asked := group.intersection(wanted):
            others = Population([histories[name] for name in names if name not in group], fitted.population.menus)
            tracer = Tracer(others, fitted.decoder)
            found |= {name: tracer.predict(histories[name], tasks) for name in sorted(asked)}
    return {name: found[name] for name in wanted}


def require_within_limit(count: int) -> None:
    if count > MAX_ANSWERS:
        raise InputError(f"There are {count:,} answers: the limit for tracing is {MAX_ANSWERS:,}.")
