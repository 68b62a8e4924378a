"""Having the model write stories for many topics and tasks in shared batches."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mwpgen.classroom.casting import added_words, cast, prompt_for
from mwpgen.classroom.worksheet import Band, Task
from mwpgen.curriculum.topics import Topic
from mwpgen.equation import Op, walk
from mwpgen.errors import InputError
from mwpgen.generation.api import TEMPERATURE
from mwpgen.generation.judging import Judge, fill_plan
from mwpgen.generation.planning import Plan, make_plans
from mwpgen.generation.request import Request
from mwpgen.generation.runtime import Writer
from mwpgen.generation.training_record import TrainingRecord
from mwpgen.items.drawing import Spans
from mwpgen.items.filling import Brief, Filled
from mwpgen.items.magnitudes import spans_for
from mwpgen.items.problem import Problem
from mwpgen.language.proofreading import word_forms

MAX_BATCH = 96
_FEWER = re.compile(r"\b(?:fewer|less|shorter|lighter|smaller)\b[^.?]*\.")


@dataclass(eq=False)
class Draft:
    """A story that passed the checker and the gates, as `problem`, before any pupil was put in it."""

    story: str
    plan: Plan
    brief: Brief
    filled: Filled
    spans: Spans
    problem: Problem
    uses: int = 0

    @cached_property
    def cue(self) -> str:
        """Whether a comparison is asked for, or how it is stated: "fewer" where one must add is the hardest."""
        reading = self.filled.check.reading
        if self.plan.situation != "compare" or reading is None:
            return ""
        if all(quantity.role != "difference" for quantity in reading.quantities):
            return "asked"
        return "fewer" if _FEWER.search(self.story) else "more"


class Studio:
    """One request's writer, and the drafts so far. With `for_pupils`, every draft has a part for a pupil."""

    def __init__(
        self, request: Request, record: TrainingRecord, writer: Writer, rng: random.Random, *, for_pupils: bool
    ) -> None:
        self.request, self.record, self.writer, self.rng, self.for_pupils = request, record, writer, rng, for_pupils
        self.judge = Judge(request, record.vocabulary and record.vocabulary | added_words(), writer.name)
        self.samples = 0
        self.on_batch: Callable[[], None] = lambda: None
        self._drafts: dict[tuple[str, Topic | None], list[Draft]] = defaultdict(list)
        self._plans: dict[tuple[str, Topic | None], list[Plan]] = {}
        self._failed: Counter[tuple[str, str, str]] = Counter()
        self._passed: Counter[tuple[str, str, str]] = Counter()
        self._fits: Counter[tuple[Band | None, str, bool]] = Counter()

    def plans(self, task: Task, topic: Topic | None) -> list[Plan]:
        """The plans for a task on one topic, or on the request's keywords. There may be none."""
        if (task.goal, topic) not in self._plans:
            standard = self.request.standard
            if standard:
                standard = replace(standard, shapes=tuple(row for row in standard.shapes if row[0] == task.goal))
            try:
                plans = make_plans(
                    replace(self.request, standard=standard, topics=(topic,) if topic else ()), self.record
                )
            except InputError:
                plans = []
            self._plans[task.goal, topic] = plans
            words = word_forms([topic.modifier]) if topic else set()
            if self.judge.vocabulary and not words <= self.judge.vocabulary:
                # The sentence that brings a pupil in may name the topic.
                self.judge = replace(self.judge, vocabulary=self.judge.vocabulary | words)
        return [plan for plan in self._plans[task.goal, topic] if task.situation in ("", plan.situation)]

    def drafts(self, task: Task, topic: Topic | None) -> list[Draft]:
        """Among the latest, so that a large class does not search all of its stories for each pupil."""
        return [draft for draft in self._drafts[task.goal, topic][-2 * MAX_BATCH :] if suits(draft, task)]

    def drafts_on_any_topic(self, task: Task) -> list[Draft]:
        """The least used first."""
        topics = [topic for goal, topic in self._drafts if goal == task.goal]
        return sorted((draft for topic in topics for draft in self.drafts(task, topic)), key=lambda draft: draft.uses)

    def count_fit(self, plan: Plan, band: Band, fits: bool) -> None:
        self._fits[band, plan.scene.kind, fits] += 1

    def misfit_risk(self, plan: Plan, band: Band | None) -> float:
        """The share of stories in this kind of scene that could not hold the band's numbers, as a shop cannot 1,500."""
        misfits, fits = (self._fits[band, plan.scene.kind, outcome] for outcome in (False, True))
        return misfits / (misfits + fits + 2)

    def risk(self, plan: Plan) -> float:
        """The share of stories that have failed for this maths in this kind of scene."""
        key = _kind(plan)
        # Nothing is held in a tally, so the checker reads its "more" as parts put together.
        expected = 2 if (plan.situation, plan.scene.kind) == ("add-to", "tally") else 0.5
        return (self._failed[key] + expected) / (self._failed[key] + self._passed[key] + 2)

    def write(self, plans: Sequence[Plan]) -> list[Draft]:
        """One story for each plan. Returns those that pass."""
        drafts = []
        for start in range(0, len(plans), MAX_BATCH):
            batch = plans[start : start + MAX_BATCH]
            prompts = [prompt_for(plan, self.request.units) if self.for_pupils else plan.prompt for plan in batch]
            stories = self.writer.write(prompts, seed=self.rng.getrandbits(31), temperature=TEMPERATURE)
            for plan, story in zip(batch, stories, strict=True):
                draft = self._draft(cast(story, plan) if self.for_pupils else story, plan)
                (self._passed if draft else self._failed)[_kind(plan)] += 1
                if draft:
                    self._drafts[plan.goal, plan.topic].append(draft)
                    drafts.append(draft)
            self.samples += len(batch)
            self.on_batch()
        return drafts

    def _draft(self, story: str, plan: Plan) -> Draft | None:
        filled, brief = fill_plan(story, plan, self.rng)
        sample = self.judge.judge(story, plan, filled)
        if sample.rejection or not (sample.problem and filled and filled.check.reading):
            return None
        named = self.request.standard and dict(self.request.standard.shapes).get(plan.goal)
        # A story of several steps has several situations, and the checker names just one.
        if plan.situation and (named or count_steps(brief) == 1) and sample.problem.situation != plan.situation:
            return None
        spans = spans_for(filled.check.reading, filled.rendering, brief.scene, brief.limits, brief.currency)
        return Draft(story, plan, brief, filled, spans, sample.problem)


def suits(draft: Draft, task: Task) -> bool:
    return draft.plan.goal == task.goal and task.situation in ("", draft.plan.situation) and task.cue in ("", draft.cue)


def count_steps(brief: Brief) -> int:
    return sum(isinstance(node, Op) for node in walk(brief.shape.equation.solution))


def _kind(plan: Plan) -> tuple[str, str, str]:
    return plan.goal, plan.situation, plan.scene.kind
