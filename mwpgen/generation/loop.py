"""The loop that samples until it has enough distinct problems, or has spent its effort."""

import math
import random
import re
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from mwpgen.generation.gates import keywords_used, pattern
from mwpgen.generation.judging import Judge, Sample
from mwpgen.generation.planning import Plan
from mwpgen.generation.runtime import Writer
from mwpgen.generation.schedule import Schedule
from mwpgen.items.problem import Problem
from mwpgen.language.rendering import PLACEHOLDER

# The first batch shows which prompts fail. Later ones are large, since samples of one prompt share their work.
FIRST_BATCH, MAX_BATCH = 40, 512
EXPECTED_YIELD = 0.7
# The loop gives up after this many samples in a row that add nothing, and turns to spare plans much sooner.
PATIENCE = 120
SPARE_AFTER = 30
# So many problems in a row have different answers, where the numbers allow it.
UNLIKE_ANSWERS = 10
SURPLUS = "not needed"

Progress = Callable[[int, int], None]
"""Is told the number of problems and of samples so far."""


def default_effort(n: int) -> int:
    return 140 + 10 * n


class Collection:
    """The problems so far. One that is much like another waits, and is used only if better ones do not come."""

    def __init__(self, n: int, keywords: Sequence[str], on_problem: Callable[[Problem], None] | None = None) -> None:
        self.n, self.keywords, self.on_problem = n, keywords, on_problem
        self.samples: list[Sample] = []
        self.chosen: list[int] = []
        self.waiting: list[int] = []
        self.answers: deque[Fraction] = deque(maxlen=UNLIKE_ANSWERS)
        self._problems: set[tuple[str, str | None]] = set()
        self._stories: set[str] = set()
        self._patterns: Counter[str] = Counter()

    @property
    def usable(self) -> int:
        return len(self.chosen) + len(self.waiting)

    def add(self, sample: Sample, plan: Plan) -> None:
        rejection = sample.rejection or self._choose(sample, plan)
        self.samples.append(replace(sample, rejection=rejection))
        if not rejection and sample.problem:
            self.answers.append(Fraction(sample.problem.answer))
            self._announce(sample)

    def _announce(self, sample: Sample) -> None:
        if self.on_problem and sample.problem:
            self.on_problem(sample.problem)

    def _choose(self, sample: Sample, plan: Plan) -> str:
        story = re.sub(r"(?i)\b(?:she|he|her|him|his)\b", "", PLACEHOLDER.sub("", sample.story))
        wording = pattern(sample.story, plan)
        if (story, sample.equation) in self._problems:
            return "a duplicate"
        if self._patterns[wording] >= max(3, 0.7 * self.n):
            return "too like another"
        is_new = story not in self._stories and self._patterns[wording] <= self.n // 12
        self._problems.add((story, sample.equation))
        self._stories.add(story)
        self._patterns[wording] += 1
        if len(self.chosen) == self.n:
            return SURPLUS
        has_keywords = keywords_used(sample.story, self.keywords) == len(self.keywords)
        (self.chosen if is_new and has_keywords else self.waiting).append(len(self.samples))
        return "too like another" if not is_new else "" if has_keywords else "off the keywords"

    def settle(self) -> list[Sample]:
        """Make up the number from those that wait, and return every sample."""
        for index in self.waiting[: self.n - len(self.chosen)]:
            self.samples[index] = replace(self.samples[index], rejection="")
            self._announce(self.samples[index])
        return self.samples


def run(
    writer: Writer,
    judge: Judge,
    plans: Sequence[Plan],
    n: int,
    rng: random.Random,
    *,
    temperature: float,
    effort: int,
    progress: Progress | None = None,
    on_problem: Callable[[Problem], None] | None = None,
) -> list[Sample]:
    """Every sample, in order. At most `n` have no rejection."""
    schedule = Schedule(plans, rng)
    found = Collection(n, judge.request.keywords, on_problem)
    choosy_until = min(effort, int(1.5 * n) + 15)
    idle = 0
    while len(found.samples) < effort and idle < PATIENCE:
        spent = len(found.samples)
        have = len(found.chosen) if spent < choosy_until else found.usable
        if have >= n:
            break
        if idle >= SPARE_AFTER or spent >= effort / 2:
            schedule.widen()
        rate = (have + 4 * EXPECTED_YIELD) / (spent + 4)
        room = (choosy_until if found.usable >= n else effort) - spent
        most = min(MAX_BATCH, 16 * found.usable + FIRST_BATCH, max(n * 2, SPARE_AFTER))
        size = min(math.ceil((n - have) / rate) + 1, most, room)
        batch = [schedule.next() for _ in range(size)]
        stories = writer.write([plan.prompt for plan in batch], seed=rng.getrandbits(31), temperature=temperature)
        for plan, story in zip(batch, stories, strict=True):
            before = found.usable
            found.add(judge.sample(story, plan, rng, found.answers), plan)
            idle = 0 if found.usable > before else idle + 1
            schedule.record(plan, passed=not idle)
        if progress:
            progress(min(n, found.usable), len(found.samples))
    return found.settle()
