"""Finding near-duplicate stories, and folds that keep them together."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from mwpgen.training.examples import HAN, SLOT

FOLDS = 5
NEAR = Fraction(4, 5)

_WORD = re.compile(rf"{HAN.pattern}|(?:(?!{HAN.pattern})[^\W_])+")


def words(text: str) -> list[str]:
    """Lower-case words without punctuation. Each Chinese character is a word."""
    return _WORD.findall(text.lower())


def masked_words(story: str) -> list[str]:
    return words(SLOT.sub(" 0 ", story))


class NearCopies:
    """Finds the stories whose word sets, slots masked, overlap a query's by a Jaccard index of 0.8 or more.

    Two such sets must share one of their rarest words, so only those are indexed.
    """

    def __init__(self, stories: Iterable[str]) -> None:
        self._sets = [frozenset(masked_words(story)) for story in stories]
        self._counts = Counter(word for members in self._sets for word in members)
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for n, members in enumerate(self._sets):
            for word in self._rarest(members):
                self._holders[word].append(n)

    def _rarest(self, members: frozenset[str]) -> list[str]:
        ranked = sorted(members, key=lambda word: (self._counts[word], word))
        return ranked[: len(ranked) - math.ceil(NEAR * len(ranked)) + 1]

    def of(self, story: str) -> Iterator[int]:
        members = frozenset(masked_words(story))
        top, bottom = NEAR.as_integer_ratio()
        for n in {n for word in self._rarest(members) for n in self._holders.get(word, ())}:
            shared = len(members & self._sets[n])
            if shared * bottom >= top * (len(members) + len(self._sets[n]) - shared):
                yield n


def grouped_folds(stories: Sequence[str]) -> list[int]:
    """A fold for each story, such that no story has a near copy in another fold."""
    index = NearCopies(stories)
    groups: list[list[int]] = []
    seen: set[int] = set()
    for start in range(len(stories)):
        if start not in seen:
            seen.add(start)
            groups.append([start])
            for member in groups[-1]:  # the list grows as the search spreads
                fresh = set(index.of(stories[member])) - seen
                seen |= fresh
                groups[-1] += fresh
    folds, sizes = [0] * len(stories), [0] * FOLDS
    for group in sorted(groups, key=len, reverse=True):
        fold = sizes.index(min(sizes))
        sizes[fold] += len(group)
        for member in group:
            folds[member] = fold
    return folds
