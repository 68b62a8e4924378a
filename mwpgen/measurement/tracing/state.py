"""A pupil's knowledge state, which each answer updates, and the evidence that it gives for each possible answer."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from mwpgen.measurement.tracing.attempts import Attempt, Task
from mwpgen.measurement.tracing.menus import FACETS, Floats
from mwpgen.measurement.tracing.population import Sheet, contexts

SHRINKAGE = 0.15
MEMORY = 0.95  # older answers fade, because pupils learn
SHARPNESS = np.array([[0.5], [1.0]])  # a broad and a narrow circle of like pupils


class State:
    """How often the pupil made each choice, against how often others would; and which other pupils are most alike."""

    def __init__(self, peers: int) -> None:
        self._habits: defaultdict[Hashable, Floats] = defaultdict(lambda: np.zeros((2, 0)))
        self._likeness = np.zeros(peers)

    def evidence(self, task: Task, sheet: Sheet) -> Floats:
        """A row for each answer on the sheet. The first column is the log of its chance for an unknown pupil."""
        used, expected = np.stack([self._habit(context, sheet)[:, sheet.tags] for context in contexts(task)], axis=2)
        leanings = sheet.share @ ((used + SHRINKAGE) / (expected + SHRINKAGE)).reshape(len(used), -1)
        weights = np.exp(SHARPNESS * (self._likeness - self._likeness.max()))
        everyone = sheet.peers.mean(axis=0)
        votes = weights @ sheet.peers / weights.sum(axis=1, keepdims=True) / everyone
        ratios = (sheet.chance, sheet.expected / sheet.chance, everyone / sheet.chance, votes.T, leanings)
        is_other = np.arange(len(everyone)) == len(sheet.answers)
        return np.column_stack([np.log(np.column_stack(ratios)), sheet.is_right, is_other])

    def update(self, attempt: Attempt, sheet: Sheet) -> None:
        position, tags = sheet.position(attempt), sheet.tags.ravel()
        by_way = sheet.share[position], sheet.chance @ sheet.share
        change = np.stack([np.bincount(tags, np.repeat(part, FACETS)) for part in by_way])
        for context in contexts(attempt.task):
            habit = self._habit(context, sheet)
            habit *= MEMORY
            habit[:, : change.shape[1]] += change
        self._likeness = MEMORY * self._likeness + np.log(sheet.peers[:, position])

    def _habit(self, context: Hashable, sheet: Sheet) -> Floats:
        """Two rows, the uses and the expected uses of each tag, grown to hold any tags that are new."""
        missing = sheet.tags.max() + 1 - self._habits[context].shape[1]
        if missing > 0:
            self._habits[context] = np.hstack([self._habits[context], np.zeros((2, missing))])
        return self._habits[context]
