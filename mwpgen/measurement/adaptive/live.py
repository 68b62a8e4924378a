"""One pupil's live test: pick an item model, serve a fresh instance, score the answer, and stop in time."""

import math
import secrets
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from os import PathLike
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from mwpgen.errors import InputError
from mwpgen.items.families import Family, Instance, stream
from mwpgen.measurement.adaptive import log as logs
from mwpgen.measurement.adaptive.classical import Classical, Rule
from mwpgen.measurement.adaptive.pool import make_pool
from mwpgen.measurement.adaptive.selection import Selector
from mwpgen.measurement.adaptive.trained import TrainedTest
from mwpgen.measurement.irt import ItemBank, estimate_ability
from mwpgen.measurement.responses.answers import spelling, value_of

USUAL_LENGTH, LENGTH_FOR_PRECISION, LONGEST = 10, 30, 500


class UnreadableAnswer(InputError):
    """Neither a number nor one of the options. The problem is still waiting."""


@dataclass(frozen=True)
class Answered:
    """`answer` is as the pupil wrote it, or the value of the option chosen, or "" if the problem was passed."""

    problem: Instance
    answer: str
    correct: bool
    seconds: float


class LiveTest:
    """Call `next_problem` and `answer` in turn, until `next_problem` gives None. See docs/reference/adaptive.md.

    `stopped` then says why: "length", "precision" or "exhausted". `ability` and `standard_error` are None without a
    calibration. `notes` are for the teacher to see.
    """

    def __init__(
        self,
        families: Sequence[Family],
        calibration: ItemBank | TrainedTest | None,
        pupil: str,
        *,
        selector: Rule | None = None,
        length: int | None = None,
        precision: float | None = None,
        choices: int = 0,
        exposure_control: bool = True,
        log: str | PathLike[str] | None = None,
        seed: int | None = None,
    ) -> None:
        self.pupil, self.precision = " ".join(pupil.split()), precision
        _check(self.pupil, calibration is not None, selector, length, precision)
        self._pool = make_pool(families, calibration.bank if isinstance(calibration, TrainedTest) else calibration)
        for family, model in self._pool.models if choices else ():
            # Options that cannot be made should stop the test before the pupil starts it.
            stream(family, seed=0, choices=choices, models=[model])
        self.notes = [f"{name} is not calibrated, so it is not asked." for name in self._pool.uncalibrated]
        self.length = length or (LENGTH_FOR_PRECISION if precision else USUAL_LENGTH)
        rule: Rule = selector or ("random" if calibration is None else "informative")
        self._selector: Selector = Classical(self._pool.bank, rule, exposure_control)
        if isinstance(calibration, TrainedTest) and selector is None:
            learned = calibration.selector
            if (length or 0) > learned.length:
                raise InputError(f"This test was trained for up to {learned.length} questions, not {length}.")
            if exposure_control and not learned.exposure_control:
                self.notes.append("This test was trained without exposure control, so it favours a few item models.")
            self.length, self._selector = length or learned.length, replace(learned, exposure_control=exposure_control)
        self._look = self._selector.outlook(self._pool.places[None])
        self._log, self._choices = None if log is None else Path(log), choices
        self._met = logs.items_met(self._log, self.pupil) if self._log else set()
        # Pupils who share a seed still get different tests.
        name = zlib.crc32(self.pupil.encode(errors="replace"))
        self._rng = np.random.default_rng([secrets.randbits(64) if seed is None else abs(seed), name])
        # A small pool lends each model more than once, so that the selector always has twice what it needs.
        self._turns = math.ceil(2 * self.length / len(self._pool.models))
        self._spent = np.zeros(len(self._pool.models), bool)
        self._streams: dict[int, Iterator[Instance]] = {}
        self._asked: list[int] = []
        self._waiting: tuple[int, Instance, float] | None = None
        self.answered: list[Answered] = []
        self.stopped: str | None = None
        self.ability: float | None = None if calibration is None else self._pool.bank.mean
        self.standard_error: float | None = None if calibration is None else self._pool.bank.sd

    def next_problem(self) -> Instance | None:
        """The problem to answer now. Asking again gives the same one."""
        while self._waiting is None and self.stopped is None:
            uses = np.bincount(np.array(self._asked, np.intp), minlength=len(self._spent))
            offered = ~self._spent & (uses < self._turns)
            if self._spent.all():
                self.stopped = "exhausted"
            else:
                self._serve(offered if offered.any() else ~self._spent)
        return self._waiting[1] if self._waiting else None

    def answer(self, written: str | None, seconds: float | None = None) -> bool:
        """Score and log an answer; None passes, and counts as wrong. May raise `UnreadableAnswer`."""
        if self._waiting is None:
            raise InputError("No problem is waiting for an answer. Call next_problem first.")
        column, problem, served = self._waiting
        text, correct = ("", False) if written is None else _scored(problem, " ".join(str(written).split()))
        seconds = round(time.monotonic() - served if seconds is None else seconds, 2)
        if self._log:
            ids = self.pupil, problem.id, problem.model, problem.family
            logs.append(self._log, [*ids, problem.answer, text, int(correct), max(seconds, 0.01), problem.text])
        self.answered.append(Answered(problem, text, correct, seconds))
        self._asked.append(column)
        self._waiting = None
        if self.ability is not None:
            bank, at = self._pool.bank, self._pool.places[self._asked]
            scores = [each.correct for each in self.answered]
            self.ability, error = estimate_ability(bank.a[at], bank.b[at], bank.c[at], scores, bank.mean, bank.sd)
            self.standard_error = error
            self.stopped = "precision" if error <= (self.precision or 0) else None
        if self.stopped is None and len(self.answered) >= self.length:
            self.stopped = "length"
        return correct

    def _serve(self, offered: np.ndarray) -> None:
        right = np.array([[each.correct for each in self.answered]], np.float32)
        merit = self._look(np.array([self._asked], np.intp), right, np.ones_like(right))[1]
        column = int(self._selector.pick(merit, offered[None], self._rng)[0])
        if column not in self._streams:
            (family, model), seed = self._pool.models[column], int(self._rng.integers(2**48))
            self._streams[column] = stream(family, seed=seed, choices=self._choices, models=[model], exclude=self._met)
        texts = {each.problem.text for each in self.answered}
        if problem := next((each for each in self._streams[column] if each.text not in texts), None):
            self._waiting = column, problem, time.monotonic()
        else:
            self._spent[column] = True


def _check(pupil: str, calibrated: bool, selector: Rule | None, length: int | None, precision: float | None) -> None:
    if not 1 <= len(pupil) <= 100 or not pupil.isprintable():
        raise InputError("A pupil's name or id must have 1 to 100 printable characters.")
    if selector not in (None, "random", "informative"):
        raise InputError(f"{selector!r} is not a selector. Choose random or informative.")
    if length is not None and not 1 <= length <= LONGEST:
        raise InputError(f"A test's length must be from 1 to {LONGEST}.")
    if precision is not None and not 0 < precision < math.inf:
        raise InputError("The precision is a standard error, so it must be above 0.")
    if not calibrated and (precision or selector == "informative"):
        raise InputError("Without a calibration, a test can only ask at random and stop by length.")


def _scored(problem: Instance, text: str) -> tuple[str, bool]:
    if not problem.options:
        if (value := value_of(text)) is None:
            raise UnreadableAnswer("Write a number, such as 12, 4.5, 3/4 or 1 1/2.")
        return text, value == Fraction(problem.answer)
    for letter, option in zip(ascii_uppercase, problem.options, strict=False):
        if spelling(text) in (letter, spelling(option.value)):
            return option.value, option.correct
    raise UnreadableAnswer(f"Choose a letter from A to {ascii_uppercase[len(problem.options) - 1]}.")
