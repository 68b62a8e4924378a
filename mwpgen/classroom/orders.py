"""Filling each open place on the sheets with a story that suits its pupil."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from mwpgen.classroom.bands import Numbers, draw_in_band, may_reach
from mwpgen.classroom.casting import has_part
from mwpgen.classroom.drafts import Draft, Studio
from mwpgen.classroom.starring import Star, star_in
from mwpgen.classroom.worksheet import Band, Task
from mwpgen.curriculum.scenes import Scene
from mwpgen.curriculum.topics import Topic
from mwpgen.generation.loop import MAX_BATCH
from mwpgen.generation.planning import Plan
from mwpgen.items.problem import Problem
from mwpgen.items.shapes import fill_equation

# Stories written on a pupil's own topics, then on others, then with a wider band of numbers.
OWN_TRIES, SPARE_TRIES, MOST_TRIES = 24, 36, 48
# A batch this small takes hardly less time than one story, so the last orders get several each.
LEAST_BATCH = 12


@dataclass
class Client:
    """Whom a sheet is for: a pupil, or nobody. `spare` topics are used when the sheet's own yield nothing."""

    star: Star | None
    topics: Sequence[Topic | None]
    spare: Sequence[Topic] = ()
    problems: list[Problem] = field(default_factory=list)
    scenes: Counter[Scene] = field(default_factory=Counter)


@dataclass(eq=False)
class Order:
    """A place on a sheet. `turn` picks among the client's topics, and `shunned` is a problem to be replaced."""

    client: Client
    task: Task
    turn: int
    shunned: Problem | None = None
    tries: int = 0
    problem: Problem | None = None
    tried: set[Draft] = field(default_factory=set)
    scenes: Counter[Scene] = field(default_factory=Counter)

    @property
    def topic(self) -> Topic | None:
        topics = self.client.topics if self.tries < OWN_TRIES or not self.client.spare else self.client.spare
        return topics[(self.turn + self.tries // 8) % len(topics)]


def fill_orders(studio: Studio, orders: Sequence[Order], on_filled: Callable[[Order], None]) -> None:
    """Write for the open orders, a batch at a time, until each is filled or has had its tries."""
    waiting = list(reversed(orders))
    active: list[Order] = []
    while True:
        active = [order for order in active if _is_open(studio, order, on_filled)]
        while waiting and len(active) < MAX_BATCH:
            order = waiting.pop()
            active += [order] * _is_open(studio, order, on_filled)
        if not active:
            return
        copies = min(4, -(-LEAST_BATCH // len(active)))
        studio.write([plan for order in active for plan in ask(studio, order, copies)])


def ask(studio: Studio, order: Order, copies: int) -> list[Plan]:
    """Plans for the order's next stories, in the scenes that its pupil has seen least."""
    plans, chosen = studio.plans(order.task, order.topic), []

    def cost(plan: Plan) -> float:
        used = order.client.scenes[plan.scene] + order.scenes[plan.scene] / 2
        looks_on = studio.for_pupils and not has_part(plan.scene)
        risk = studio.risk(plan) + (not may_reach(plan.briefs[0], order.task.band))
        return used + 3 * plan.spare + looks_on - plan.is_favored + 2 * risk + studio.rng.random() / 2

    for _ in range(copies if plans else 0):
        chosen.append(min(plans, key=cost))
        order.scenes[chosen[-1].scene] += 1
        if order.scenes.total() == 1:
            order.client.scenes[chosen[-1].scene] += 1
    order.tries += copies
    return chosen


def _is_open(studio: Studio, order: Order, on_filled: Callable[[Order], None]) -> bool:
    """Fill the order from the drafts on hand. A classmate's story is borrowed only once its own has failed."""
    drafts = [draft for draft in studio.drafts(order.task, order.topic) if draft not in order.tried]
    for draft in sorted(drafts, key=lambda draft: (draft.uses, not order.scenes[draft.plan.scene]))[:6]:
        if draft.uses and not order.tries:
            break
        order.tried.add(draft)
        problem = _problem(studio, order, draft)
        if problem and _is_new(problem, order):
            draft.uses += 1
            order.client.scenes[draft.plan.scene] += not order.scenes[draft.plan.scene]
            order.client.problems.append(problem)
            order.problem = problem
            on_filled(order)
            return False
    return order.tries < MOST_TRIES


def _problem(studio: Studio, order: Order, draft: Draft) -> Problem | None:
    if order.client.star is None:
        return draft.problem
    numbers = _numbers(studio, order, draft)
    return star_in(draft, order.client.star, numbers, studio.judge, studio.rng) if numbers else None


def _numbers(studio: Studio, order: Order, draft: Draft) -> Numbers | None:
    """Numbers in the order's band: new to the sheet, unless the band has too few."""
    band = order.task.band
    if band is None:
        return draft.filled.numbers
    if order.tries >= SPARE_TRIES:
        times = 1.5 ** (1 + (order.tries - SPARE_TRIES) // 2)
        band = Band(band.low / times, band.high * times, None)
    equation = draft.brief.equation or draft.brief.shape.equation
    used = {problem.equation for problem in order.client.problems}
    for _ in range(5):
        numbers = draw_in_band(draft.brief, draft.spans, band, studio.rng)
        if numbers is None or fill_equation(equation, numbers) not in used:
            break
    return numbers


def _is_new(problem: Problem, order: Order) -> bool:
    """A sheet has a wording twice only if nothing else comes, and never with the same numbers."""
    alike = [other for other in order.client.problems if _wording(other) == _wording(problem)]
    if order.shunned and _wording(order.shunned) == _wording(problem):
        return False
    return not alike or (order.tries >= OWN_TRIES / 2 and all(other.equation != problem.equation for other in alike))


def _wording(problem: Problem) -> list[str]:
    return re.findall(r"\b(?!(?:she|he|her|him|his)\b)[a-z]+", problem.text)
