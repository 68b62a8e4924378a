"""Filling each open place on the sheets with a story that suits its pupil."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mwpgen.classroom.bands import Numbers, draw_in_band
from mwpgen.classroom.drafts import MAX_BATCH, Draft, Studio
from mwpgen.classroom.orders import MOST_TRIES, OWN_TRIES, SPARE_TRIES, TRIES_A_TOPIC, Order, ask
from mwpgen.classroom.starring import star_in
from mwpgen.classroom.worksheet import Band
from mwpgen.items.problem import Problem
from mwpgen.items.shapes import fill_equation

# A batch this small takes hardly less time than one story, so the last orders get several each.
LEAST_BATCH = 8
# Writing takes most of the time, so classmates with one topic share a story, each with their own name and numbers.
SHARED_BY = 3
# A story that passes but is too small for the level says more about its topic than one that fails.
TRIES_A_MISFIT = 3
# How many times wider than its level a band is made, in turn, when nothing else serves. Only 0 keeps its features.
SLACKS = (0, 1, 1.5, 2.5, 5, 25)
BORROWED = 12


def fill_orders(studio: Studio, orders: Sequence[Order], on_filled: Callable[[Order], None]) -> None:
    """Write for the open orders, a batch at a time, until each is filled or has had its tries."""

    def is_open(order: Order) -> bool:
        if _fill(studio, order):
            on_filled(order)
        return not order.problem and order.tries < MOST_TRIES

    waiting = list(reversed(orders))
    active: list[Order] = []
    while True:
        active = list(filter(is_open, active))
        while waiting and len(active) < SHARED_BY * MAX_BATCH:
            active += filter(is_open, [waiting.pop()])
        if not active:
            return
        asking = list(_askers(active))[:MAX_BATCH]
        copies = min(4, -(-LEAST_BATCH // len(asking)))
        studio.write([plan for order in asking for plan in ask(studio, order, copies)])


def _askers(orders: Sequence[Order]) -> Iterator[Order]:
    """The orders that get a story written. The others wait to share one."""
    alike: Counter[object] = Counter()
    for order in orders:
        kind = order.task.goal, order.task.situation, order.topic
        if order.tries or not order.client.star or alike[kind] % SHARED_BY == 0:
            yield order
        alike[kind] += 1


def _fill(studio: Studio, order: Order) -> bool:
    """Fill the order from the stories on hand, giving up no more than its tries so far call for."""
    drafts = [draft for draft in studio.drafts(order.task, order.topic) if draft not in order.tried]
    for draft in sorted(drafts, key=lambda draft: (draft.uses, not order.scenes[draft.plan.scene]))[:6]:
        if draft.uses >= SHARED_BY and not order.tries:
            break
        order.tried.add(draft)
        if _take(studio, order, draft, 0):
            return True
    if order.tries < SPARE_TRIES or not order.client.star:
        return False
    # Those on the pupil's own topics came first.
    if any(_take(studio, order, draft, slack) for slack in SLACKS[1:] for draft in order.misfits[:BORROWED]):
        return True
    order.misfits.clear()
    if order.tries < MOST_TRIES or order.shunned:
        return False
    # A gap would shift the later problems' numbers, so a classmate's story on any topic is better, even without
    # the pupil in it.
    borrowed = studio.drafts_on_any_topic(order.task)[:BORROWED]
    for is_unnamed in (False, True):
        order.is_unnamed = is_unnamed
        if any(_take(studio, order, draft, slack) for slack in SLACKS for draft in borrowed):
            return True
    return False


def _take(studio: Studio, order: Order, draft: Draft, slack: float) -> bool:
    problem = _problem(studio, order, draft, slack)
    if not (problem and _is_new(problem, order)):
        return False
    draft.uses += 1
    order.client.scenes[draft.plan.scene] += not order.scenes[draft.plan.scene]
    order.client.problems.append(problem)
    order.problem, order.is_off_level = problem, bool(slack and order.task.band)
    order.is_off_topic = draft.plan.topic not in order.client.topics
    return True


def _problem(studio: Studio, order: Order, draft: Draft, slack: float) -> Problem | None:
    star, band = order.client.star, order.task.band
    if star is None:
        return draft.problem
    star = replace(star, name="") if order.is_unnamed else star
    numbers: Numbers | None = draft.filled.numbers
    if band and slack:
        numbers = _numbers(studio, order, draft, Band(band.low / slack, band.high * slack, None))
    elif band:
        numbers = _numbers(studio, order, draft, band)
        studio.count_fit(draft.plan, band, bool(numbers))
        if not numbers:
            order.misfits.append(draft)
            order.tries += TRIES_A_MISFIT * bool(order.scenes[draft.plan.scene])
    is_scarce = order.tries >= TRIES_A_TOPIC
    return star_in(draft, star, numbers, studio.judge, studio.rng, is_scarce=is_scarce) if numbers else None


def _numbers(studio: Studio, order: Order, draft: Draft, band: Band) -> Numbers | None:
    """Numbers in the band: new to the sheet, unless the band has too few."""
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
