"""Judging one sample: its numbers, the checker's verdict and the gates."""

import random
from collections.abc import Container
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from mwpgen.checker.verdicts import Reading
from mwpgen.curriculum.standards import Limits
from mwpgen.equation import format_value
from mwpgen.generation.gates import text_fault, wording_fault
from mwpgen.generation.planning import Plan
from mwpgen.generation.request import Request
from mwpgen.items.filling import UNBELIEVABLE, Brief, Filled, fill
from mwpgen.items.problem import Problem
from mwpgen.language.units import find_unit

# Situations that the checker reads as plain adding or grouping, so that it cannot rule them out.
UNCONFIRMED = ("unit-rate", "ratio", "percent-change", "signed")
# What each kind of scene measures.
DIMENSIONS = {"shop": "money", "amount": "mass volume", "time": "time"} | dict.fromkeys(
    ("length", "growth", "trip", "plot", "box"), "length"
)
CHECKER_FAULTS = {
    "unreadable": "the checker could not read it",
    "flawed": "its facts do not give one sensible answer",
    "mismatch": "it fits another equation",
}


@dataclass(frozen=True)
class Sample:
    """One thing that the model wrote. `story` has slots, and `text` has names and numbers.

    `verdict` and `reason` are the checker's. `rejection` is "" for a sample that became a problem.
    `goal` is the requested shape that it was written for.
    """

    prompt: str
    story: str
    text: str
    equation: str | None
    verdict: str
    reason: str
    rejection: str
    problem: Problem | None = None
    goal: str = ""

    def as_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name not in ("problem", "goal")}
        answer = self.problem.answer if self.problem else None
        return fields | {"rejection": self.rejection or None, "answer": answer}


@dataclass(frozen=True)
class Judge:
    request: Request
    vocabulary: frozenset[str]
    model: str

    def sample(self, story: str, plan: Plan, rng: random.Random, taken: Container[Fraction] = ()) -> Sample:
        return self.judge(story, plan, fill_plan(story, plan, rng, taken)[0])

    def judge(self, story: str, plan: Plan, filled: Filled | None) -> Sample:
        if filled is None:
            cause = "no numbers fit the limits" if story else "it did not end"
            return Sample(plan.prompt, story, story, None, "unreadable", f"Not checked: {cause}.", cause)
        check = filled.check
        sample = Sample(plan.prompt, story, filled.text, filled.equation, check.verdict, check.reason, "")
        if check.verdict != "verified" or check.reading is None:
            return replace(sample, rejection=CHECKER_FAULTS.get(check.verdict, check.verdict))
        rejection = (
            wording_fault(story, plan, self.request, self.vocabulary)
            or filled.fault
            or text_fault(filled.text, plan, self.request)
            or self._situation_fault(plan, check.reading)
        )
        return replace(sample, rejection=rejection, problem=self.problem(filled, check.reading, plan), goal=plan.goal)

    def _situation_fault(self, plan: Plan, reading: Reading) -> str:
        """The model does not always write the situation, or the kind of measure, that was asked for."""
        request, standard = self.request, self.request.standard
        allowed = [request.situation] if request.situation else standard and dict(standard.shapes).get(plan.goal)
        if allowed and plan.situation and _situation(plan, reading) not in allowed:
            return "another situation"
        if request.keywords and standard and standard.scenes and set(standard.scenes) <= set(DIMENSIONS):
            units = (find_unit(quantity.thing) for quantity in reading.quantities)
            wanted = {dimension for kind in standard.scenes for dimension in DIMENSIONS[kind].split()}
            if not any(unit and unit.dimension in wanted for unit in units):
                return "not about the standard's measure"
        return ""

    def problem(self, filled: Filled, reading: Reading, plan: Plan) -> Problem:
        standard = self.request.standard
        answer, steps = worked_key(filled.equation, reading, plan.briefs[0].limits)
        return Problem(
            text=filled.text,
            equation=filled.equation,
            answer=answer,
            unit=reading.unit,
            solution=steps,
            verdict=filled.check.verdict,
            topic=plan.topic.name if plan.topic else ", ".join(self.request.keywords),
            standard=standard.id if standard else None,
            situation=_situation(plan, reading),
            model=self.model,
        )


def worked_key(equation: str, reading: Reading, limits: Limits) -> tuple[str, tuple[str, ...]]:
    """The answer and the steps. Some standards fix how a step is written: an array as a sum, a share as a fraction."""
    answer = format_value(reading.value, "fraction") if limits.uneven else reading.answer
    if limits.repeated or limits.uneven:
        return answer, (f"{equation.removeprefix('x = ').replace(' / ', ' ÷ ')} = {answer}",)
    return answer, reading.steps


def _situation(plan: Plan, reading: Reading) -> str | None:
    """The planned situation if the checker's reading bears it out, and otherwise the reading's own."""
    if plan.situation in (*UNCONFIRMED, *reading.situations):
        return plan.situation
    return reading.situations[0] if reading.situations else plan.situation or None


def fill_plan(
    story: str, plan: Plan, rng: random.Random, taken: Container[Fraction] = ()
) -> tuple[Filled | None, Brief]:
    """The story filled by the first brief that suits it: 48 × 3 may be 3 boxes of 48, where 48 boxes are too many."""
    for brief in plan.briefs:
        filled = fill(story, brief, rng, taken) if story else None
        if filled is None or filled.fault != UNBELIEVABLE:
            break
    return filled, brief
