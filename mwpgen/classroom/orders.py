"""An open place on a sheet, and choosing what to have the model write for it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from mwpgen.classroom.bands import may_reach
from mwpgen.classroom.casting import has_part
from mwpgen.classroom.drafts import Draft, Studio
from mwpgen.classroom.starring import Star
from mwpgen.classroom.worksheet import Task
from mwpgen.curriculum.scenes import Scene
from mwpgen.curriculum.topics import Topic
from mwpgen.generation.planning import Plan
from mwpgen.items.problem import Problem

# Stories written on a pupil's own topics, then on others, then with a wider band of numbers.
OWN_TRIES, SPARE_TRIES, MOST_TRIES = 24, 36, 48
TRIES_A_TOPIC = 8


@dataclass
class Client:
    """Whom a sheet is for: a pupil, or nobody.

    `topics` are the pupil's `interests` if there are any. `spare` topics are used when those yield nothing.
    """

    star: Star | None
    topics: Sequence[Topic | None]
    spare: Sequence[Topic] = ()
    interests: Sequence[Topic] = ()
    problems: list[Problem] = field(default_factory=list)
    scenes: Counter[Scene] = field(default_factory=Counter)


@dataclass(eq=False)
class Order:
    """A place on a sheet. `turn` picks among the client's topics, and `shunned` is a problem to be replaced.

    `misfits` are stories that passed but cannot hold the level's numbers. The last four fields are the outcome.
    """

    client: Client
    task: Task
    turn: int
    shunned: Problem | None = None
    tries: int = 0
    tried: set[Draft] = field(default_factory=set)
    misfits: list[Draft] = field(default_factory=list)
    scenes: Counter[Scene] = field(default_factory=Counter)
    problem: Problem | None = None
    is_off_topic: bool = False
    is_off_level: bool = False
    is_unnamed: bool = False

    @property
    def topic(self) -> Topic | None:
        topics = self.client.topics if self.tries < OWN_TRIES or not self.client.spare else self.client.spare
        return topics[(self.turn + self.tries // TRIES_A_TOPIC) % len(topics)]


def ask(studio: Studio, order: Order, copies: int) -> list[Plan]:
    """Plans for the order's next stories, in the scenes that its pupil has seen least and that are likely to serve."""
    plans, chosen = studio.plans(order.task, order.topic), []
    too_small = {draft.plan.scene for draft in order.misfits}

    def cost(plan: Plan) -> float:
        used = order.client.scenes[plan.scene] + order.scenes[plan.scene] / 2
        looks_on = studio.for_pupils and not has_part(plan.scene)
        band = order.task.band
        misfit = studio.misfit_risk(plan, band) + (plan.scene in too_small or not may_reach(plan.briefs[0], band))
        risk = 2 * studio.risk(plan) + 3 * misfit
        return used + 3 * plan.spare + looks_on - plan.is_favored + risk + studio.rng.random() / 2

    for _ in range(copies if plans else 0):
        chosen.append(min(plans, key=cost))
        order.scenes[chosen[-1].scene] += 1
        if order.scenes.total() == 1:
            order.client.scenes[chosen[-1].scene] += 1
    order.tries += copies
    return chosen
