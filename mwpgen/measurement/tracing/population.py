"""What other pupils wrote: the answers to expect for a problem before anything is known about this pupil."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mwpgen.equation import Op
from mwpgen.measurement.tracing.answers import BLANK, read_answer
from mwpgen.measurement.tracing.attempts import Attempt, Task
from mwpgen.measurement.tracing.menus import Floats, Indices, Menus
from mwpgen.measurement.tracing.procedures import Way

MAX_PEERS = 400
MAX_UNEXPLAINED = 30
ROUNDS = 4
UNEXPLAINED = Way("unexplained", "", "unexplained")
# In answers: what a broader context is worth to a narrower, the ways to a problem's own counts, and all to one peer.
BACK_OFF, POOL, DOUBT = 20.0, 60.0, 0.5
DISCOUNT = 0.7  # taken from every count and given to answers not yet seen, since most odd answers never recur


@dataclass(frozen=True)
class Sheet:
    """A task's possible answers. Each array has one more entry than `answers`, for any other answer."""

    answers: dict[str, int]
    is_right: NDArray[np.bool_]
    expected: Floats  # from the popularity of the ways alone
    chance: Floats  # with the answers to this very problem too
    share: Floats  # [answer, way]: how each answer comes about
    tags: Indices  # [way, facet]
    peers: Floats  # [peer, answer]: the chance that each other pupil would write it

    def position(self, attempt: Attempt) -> int:
        return self.answers.get(attempt.written, len(self.answers))


def contexts(task: Task) -> tuple[Hashable, Hashable, Hashable]:
    """Ever narrower sets of problems: all, those with the same last operation, and those of the same kind."""
    return "all", ("operation", task.expression.op if isinstance(task.expression, Op) else None), ("kind", task.kind)


class Population:
    def __init__(self, histories: Sequence[Sequence[Attempt]], menus: Menus) -> None:
        self.menus, self.peer_count = menus, min(len(histories), MAX_PEERS)
        self.written: defaultdict[Task, Counter[str]] = defaultdict(Counter)
        self._marks: Counter[tuple[Task, str]] = Counter()
        self._of_peers: defaultdict[str, list[tuple[int, Attempt]]] = defaultdict(list)
        for pupil, history in enumerate(histories):
            for attempt in history:
                self.written[attempt.task][attempt.written] += 1
                self._marks[attempt.task, attempt.written] += 1 if attempt.is_right else -1
                if pupil < MAX_PEERS:
                    self._of_peers[attempt.task.kind].append((pupil, attempt))
        self._uses: defaultdict[Hashable, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._credit: dict[tuple[Task, str], dict[int, float]] = {}
        self._habits: dict[str, tuple[dict[Hashable, int], Floats]] = {}
        for _ in range(ROUNDS):
            self._share_credit()

    def sheet(self, task: Task) -> Sheet:
        menu, written = self.menus[task], self.written.get(task, Counter())
        extra = [answer for answer, _ in written.most_common() if answer not in menu.answers][:MAX_UNEXPLAINED]
        answers = {answer: index for index, answer in enumerate([*menu.answers, *extra])}
        is_right = [self.is_right(task, answer) for answer in answers] + [False]
        tags = np.vstack([menu.tags, *(self.menus.tags(UNEXPLAINED, each) for each in is_right[len(menu.answers) :])])
        answer_of_way = np.concatenate([menu.answer, np.arange(len(menu.answers), len(is_right))])
        share = np.zeros((len(is_right), len(tags)))
        share[answer_of_way, np.arange(len(tags))] = [*0.9 * self._popularity(task), *[0.001] * len(extra), 0.1]
        expected = share.sum(axis=1)
        counts = np.maximum([written[answer] - DISCOUNT for answer in answers], 0)
        chance = np.append(counts, written.total() - counts.sum()) + POOL * expected
        chance /= chance.sum()
        columns, table = self._peer_habits(task.kind)
        used = table[:, [columns.get(route, 0) for route in (*menu.tags[:, 0].tolist(), *extra, None)]] @ (share > 0).T
        used[:, -1] = np.maximum(table.sum(axis=1) - used.sum(axis=1), 0)
        peers = (used + DOUBT * chance) / (used.sum(axis=1, keepdims=True) + DOUBT)
        return Sheet(answers, np.array(is_right), expected, chance, share / expected[:, None], tags, peers)

    def is_right(self, task: Task, answer: str) -> bool:
        """Equal to the key, or mostly marked right, as a rounded key may be."""
        return read_answer(answer)[1] == task.key or (answer != BLANK and self._marks[task, answer] > 0)

    def _popularity(self, task: Task) -> Floats:
        menu = self.menus[task]
        chance, routes = menu.prior, menu.tags[:, 0].tolist()
        for context in contexts(task)[1:]:
            uses = self._uses[context]
            chance = np.array([uses.get(route, 0) for route in routes]) + BACK_OFF * chance
            chance /= chance.sum()
        return chance

    def _share_credit(self) -> None:
        """Several ways can give one answer. A round of EM shares it among them by their popularity."""
        uses: defaultdict[Hashable, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
        for task, written in self.written.items():
            menu, chance = self.menus[task], self._popularity(task)
            for answer in filter(menu.answers.__contains__, written):
                fits = menu.answer == menu.answers[answer]
                parts = (chance[fits] / chance[fits].sum()).tolist()
                credit = self._credit[task, answer] = dict(zip(menu.tags[fits, 0].tolist(), parts, strict=True))
                for context in contexts(task)[1:]:
                    for route, part in credit.items():
                        uses[context][route] += part * written[answer]
        self._uses = uses

    def _peer_habits(self, kind: str) -> tuple[dict[Hashable, int], Floats]:
        """How often each peer took each route, or wrote each unexplained answer. Column 0 is empty."""
        if kind not in self._habits:
            columns: dict[Hashable, int] = {None: 0}
            entries = [
                (pupil, columns.setdefault(route, len(columns)), part)
                for pupil, attempt in self._of_peers[kind]
                for route, part in self._credit.get((attempt.task, attempt.written), {attempt.written: 1.0}).items()
            ]
            table = np.zeros((self.peer_count, len(columns)))
            for pupil, column, part in entries:
                table[pupil, column] += part
            self._habits[kind] = columns, table
        return self._habits[kind]
