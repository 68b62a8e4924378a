"""One pupil's live test: pick an item model, serve a fresh instance, score the answer, and stop in time."""

import math
import secrets
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np

from mwpgen.errors import InputError
from mwpgen.items.families import Family, Instance, stream
from mwpgen.measurement.adaptive.bookmarks import Bookmark, bookmark_path, load_bookmark, save_bookmark
from mwpgen.measurement.adaptive.classical import Classical, Rule
from mwpgen.measurement.adaptive.log import answers_of, append
from mwpgen.measurement.adaptive.marking import mark
from mwpgen.measurement.adaptive.pool import make_pool
from mwpgen.measurement.adaptive.selection import Selector
from mwpgen.measurement.adaptive.trained import TrainedTest
from mwpgen.measurement.irt import ItemBank, estimate_ability
from mwpgen.measurement.responses.answers import value_of

USUAL_LENGTH, LENGTH_FOR_PRECISION, LONGEST = 10, 30, 500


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
    calibration. `notes` are for the teacher to see. A test that is unfinished in `log` goes on, unless `restart`.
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
        restart: bool = False,
    ) -> None:
        self.pupil, self.precision = " ".join(pupil.split()), precision
        _check(self.pupil, calibration is not None, selector, length, precision)
        self._pool = make_pool(families, calibration.bank if isinstance(calibration, TrainedTest) else calibration)
        for family, model in self._pool.models if choices else ():
            # Options that cannot be made should stop the test before the pupil starts it.
            stream(family, seed=0, choices=choices, models=[model])
        self.notes = list(self._pool.notes)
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
        self._calibrated = calibration is not None
        self.answered: list[Answered] = []
        # A small pool lends each model more than once, so that the selector always has twice what it needs.
        self._turns = math.ceil(2 * self.length / len(self._pool.models))
        rows = answers_of(self._log, self.pupil) if self._log else []
        settings = repr(([family.id for family in families], rule, self.length, precision, choices, seed))
        self._bookmark = bookmark_path(self._log, self.pupil) if self._log else None
        found = None if restart or self._bookmark is None else load_bookmark(self._bookmark)
        if found and found.settings == settings and self._resume(found, rows):
            if self.answered:
                self.notes.append(f"{self.pupil} goes on with an unfinished test. --restart begins a new one.")
            return
        if found and len(rows) > found.earlier:
            self.notes.append(f"{self.pupil} has an unfinished test with other settings or items. This is a new one.")
        fresh = Bookmark(secrets.randbits(64) if seed is None else abs(seed), len(rows), settings)
        self._begin(fresh.seed, self.pupil, rows)
        if self._bookmark:
            save_bookmark(fresh, self._bookmark)

    def next_problem(self) -> Instance | None:
        """The problem to answer now. Asking again gives the same one."""
        while self._waiting is None and self.stopped is None:
            uses = np.bincount(np.array(self._asked, np.intp), minlength=len(self._spent))
            offered = ~self._spent & (uses < self._turns)
            if self._spent.all():
                self._stop("exhausted")
            else:
                self._serve(offered if offered.any() else ~self._spent)
        return self._waiting[1] if self._waiting else None

    def answer(self, written: str | None, seconds: float | None = None) -> bool:
        """Score and log an answer; None passes, and counts as wrong. May raise `UnreadableAnswer`."""
        if self._waiting is None:
            raise InputError("No problem is waiting for an answer. Call next_problem first.")
        _, problem, served = self._waiting
        text, correct = ("", False) if written is None else mark(problem, " ".join(str(written).split()))
        seconds = round(time.monotonic() - served if seconds is None else seconds, 2)
        if self._log:
            ids = self.pupil, problem.id, problem.model, problem.family
            append(self._log, [*ids, problem.answer, text, int(correct), max(seconds, 0.01), problem.text])
        self._record(text, correct, seconds)
        return correct

    def _begin(self, seed: int, pupil: str, earlier: Sequence[Mapping[str, str]]) -> None:
        self._met = {row["item"] for row in earlier}
        # Pupils who share a seed still get different tests.
        self._rng = np.random.default_rng([seed, zlib.crc32(pupil.encode(errors="replace"))])
        self._spent = np.zeros(len(self._pool.models), bool)
        self._streams: dict[int, Iterator[Instance]] = {}
        self._asked: list[int] = []
        self._waiting: tuple[int, Instance, float] | None = None
        self.answered = []
        self.stopped: str | None = None
        self.ability = self._pool.bank.mean if self._calibrated else None
        self.standard_error = self._pool.bank.sd if self._calibrated else None

    def _resume(self, bookmark: Bookmark, rows: Sequence[Mapping[str, str]]) -> bool:
        """Give the test again from its seed, with the logged answers. False if it takes another course."""
        earlier, given = rows[: bookmark.earlier], rows[bookmark.earlier :]
        # The course follows from the name as it was typed at the start, perhaps in another case.
        self._begin(bookmark.seed, given[0]["person"] if given else self.pupil, earlier)
        for row in given:
            if (problem := self.next_problem()) is None or problem.id != row["item"]:
                return False
            self._record(row["answer"], row["correct"] == "1", float(value_of(row["seconds"]) or 0))
        return len(rows) >= bookmark.earlier

    def _record(self, text: str, correct: bool, seconds: float) -> None:
        assert self._waiting is not None
        (column, problem, _), self._waiting = self._waiting, None
        self.answered.append(Answered(problem, text, correct, seconds))
        self._asked.append(column)
        error = math.inf
        if self._calibrated:
            bank, at = self._pool.bank, self._pool.places[self._asked]
            scores = [each.correct for each in self.answered]
            self.ability, error = estimate_ability(bank.a[at], bank.b[at], bank.c[at], scores, bank.mean, bank.sd)
            self.standard_error = error
        if error <= (self.precision or 0):
            self._stop("precision")
        elif len(self.answered) >= self.length:
            self._stop("length")

    def _stop(self, reason: str) -> None:
        self.stopped = reason
        if self._bookmark:
            self._bookmark.unlink(missing_ok=True)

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
