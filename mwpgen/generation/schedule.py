"""Choosing the plan for each sample, so that problems spread out and effort goes where stories pass."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from mwpgen.generation.planning import Plan

# A scene that names what the user typed is used this many times as often.
FAVOR = 3
# A plan that has failed this often, and never passed, is used only if all the others are like it.
HOPELESS, LAST_RESORT = 2, 1000


class Schedule:
    """Balances shapes first, then a shape's situations, then topics and scenes."""

    def __init__(self, plans: Sequence[Plan], rng: random.Random) -> None:
        self._rng = rng
        self._spare = [plan for plan in plans if plan.spare]
        self._favored = {plan.scene for plan in plans if plan.is_favored}
        self._plans: dict[str, dict[str, list[Plan]]] = defaultdict(lambda: defaultdict(list))
        self._asked: Counter[Hashable] = Counter()
        self._failed: Counter[Hashable] = Counter()
        self._proven: set[Plan] = set()
        self._add([plan for plan in plans if not plan.spare])

    def widen(self) -> None:
        """Bring in the spare plans."""
        self._add(self._spare)
        self._spare = []

    def _add(self, plans: Sequence[Plan]) -> None:
        for plan in plans:
            self._plans[plan.goal][plan.situation].append(plan)

    def next(self) -> Plan:
        goal = min(self._plans, key=self._load)
        situation = min(self._plans[goal], key=lambda name: self._situation_load(goal, name))
        plan = min(self._plans[goal][situation], key=self._plan_load)
        self._asked.update(_keys(plan))
        return plan

    def record(self, plan: Plan, *, passed: bool) -> None:
        if passed:
            self._proven.add(plan)
        else:
            self._failed.update(_keys(plan))

    def _situation_load(self, goal: str, name: str) -> float:
        least_setback = min(map(self._setback, self._plans[goal][name]))
        return self._load((goal, name)) + self._load((name,)) / 4 + least_setback

    def _plan_load(self, plan: Plan) -> float:
        scene = self._load(plan.scene) / (FAVOR if plan.scene in self._favored else 1)
        topic = self._load(("topic", plan.scene.topic)) - (plan.scene in self._favored)
        return scene + self._load(plan) / 2 + topic + self._setback(plan)

    def _setback(self, plan: Plan) -> float:
        """The model tends to fail a prompt every time or seldom, so other plans get the next tries."""
        if self._failed[plan] >= HOPELESS and plan not in self._proven:
            return LAST_RESORT * self._asked[plan]
        return max(0, 2 * self._failed[plan] - self._asked[plan] + 1) * self._failed[plan]

    def _load(self, key: Hashable) -> float:
        """A failure earns another try, until failures far outnumber passes. Ties fall at random."""
        failed = self._failed[key]
        passed = self._asked[key] - failed
        return passed + failed / 8 + (max(0, failed - 3 * passed) / 4) ** 2 + self._rng.random() / 10


def _keys(plan: Plan) -> list[Hashable]:
    return [plan, plan.goal, (plan.goal, plan.situation), (plan.situation,), plan.scene, ("topic", plan.scene.topic)]
