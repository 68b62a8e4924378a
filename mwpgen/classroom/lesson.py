"""Choosing the maths that a whole class will share, from a few trial stories of each kind."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice

from mwpgen.classroom.bands import survey
from mwpgen.classroom.drafts import Draft, Studio, count_steps, suits
from mwpgen.classroom.orders import Client, Order, ask
from mwpgen.classroom.worksheet import Task
from mwpgen.generation.planning import Plan

TRIALS = 8
# A kind of problem that seldom passes would hold up the whole class. It is set if the share of its trial stories
# that pass is SURE, or FAIR after a second trial; otherwise only if no other kind does better.
SURE, FAIR, POOR = 0.6, 0.45, 0.3
ROUNDS = 5

Levels = dict[str, Task]
"""One problem of the lesson, as each level gets it."""


def plan_lesson(studio: Studio, plans: Sequence[Plan], clients: Sequence[Client], n: int) -> list[Levels]:
    """`n` problems spread over the request's equations and situations, the shorter first; none if no story passes.

    The trial stories are on the pupils' own topics, so they also serve as their problems.
    """
    steps = {Task(plan.goal, plan.situation): count_steps(plan.briefs[0]) for plan in plans}
    found: dict[Task, list[Draft]] = {}
    tried: Counter[Task] = Counter()
    chosen: list[Task] = []
    doubtful: list[Task] = []
    turns = count()

    def share(task: Task) -> float:
        return len(_commonest(found[task])) / tried[task]

    for _ in range(ROUNDS):
        taken = chosen + doubtful
        trying = doubtful + list(islice(_spread(studio, steps, taken, found), n - len(taken)))
        if not trying and not any(found.values()):
            trying = list(steps)[:n]
        trials = [
            Order(clients[next(turns) % len(clients)], task, len(chosen) + place)
            for place, task in enumerate(trying)
            for _ in range(TRIALS)
        ]
        drafts = studio.write([plan for order in trials for plan in _trial(studio, order)])
        tried.update(order.task for order in trials)
        for task in trying:
            found[task] = found.get(task, []) + [draft for draft in drafts if suits(draft, task)]
        chosen += [task for task in trying if share(task) >= (SURE if tried[task] == TRIALS else FAIR)]
        doubtful = [task for task in trying if task not in chosen and tried[task] == TRIALS and share(task) >= POOR]
    weaker = sorted((task for task in found if found[task] and task not in chosen), key=share, reverse=True)
    chosen += [task for task in weaker if share(task) >= POOR or not chosen][: n - len(chosen)]
    if not chosen:
        return []
    levels = {task: _levels(studio, task, _commonest(found[task])) for task in chosen}
    return [levels[task] for task in sorted((chosen * n)[:n], key=steps.__getitem__)]


def _trial(studio: Studio, order: Order) -> list[Plan]:
    client = order.client
    return ask(studio, order, 1) or ask(studio, Order(replace(client, topics=client.spare), order.task, order.turn), 1)


def _spread(
    studio: Studio, steps: dict[Task, int], chosen: Sequence[Task], tried: dict[Task, list[Draft]]
) -> Iterator[Task]:
    """The untried kinds of problem, each as unlike the ones before it as can be."""
    taken = list(chosen)
    left = [task for task in steps if task not in tried]
    studio.rng.shuffle(left)

    def likeness(task: Task) -> int:
        return sum(
            4 * (task.goal == other.goal) + (task.situation == other.situation) + (steps[task] == steps[other])
            for other in taken
        )

    while left:
        taken.append(min(left, key=likeness))
        left.remove(taken[-1])
        yield taken[-1]


def _commonest(drafts: Sequence[Draft]) -> list[Draft]:
    cues = Counter(draft.cue for draft in drafts)
    return [draft for draft in drafts if draft.cue == cues.most_common(1)[0][0]]


def _levels(studio: Studio, task: Task, drafts: Sequence[Draft]) -> Levels:
    bands = survey([(draft.brief, draft.spans) for draft in drafts], studio.rng)
    return {level: replace(task, cue=drafts[0].cue, band=band) for level, band in bands.items()}
