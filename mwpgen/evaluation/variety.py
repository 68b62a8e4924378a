"""Whether stories use their keywords, differ from the training set, and differ from each other."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mwpgen.evaluation.scores import Score, mean, ratio
from mwpgen.training.examples import Example
from mwpgen.training.folds import NearCopies, masked_words, words
from mwpgen.training.keywords import candidates


def keyword_coverage(stories: Sequence[str], keywords: Sequence[Sequence[str]]) -> Score:
    """The share of keywords that stand in their story as whole words, in any letter case."""

    def spaced(text: str) -> str:
        return f" {' '.join(words(text))} "

    pairs = zip(map(spaced, stories), keywords, strict=True)
    return ratio(
        [(sum(spaced(word.rpartition(":")[2]) in story for word in wanted), len(wanted)) for story, wanted in pairs]
    )


def distinct_trigrams(stories: Sequence[str]) -> Score:
    """Distinct trigrams over all trigrams. Each occurrence holds an equal share of its trigram."""
    each = [list(zip(row, row[1:], row[2:], strict=False)) for row in map(masked_words, stories)]
    counts = Counter(trigram for trigrams in each for trigram in trigrams)
    return ratio([(sum(1 / counts[trigram] for trigram in trigrams), len(trigrams)) for trigrams in each])


class TrainingSet:
    """What can be done by looking stories up in the training set."""

    def __init__(self, train: Sequence[Example]) -> None:
        self.train = train

    @cached_property
    def _copies(self) -> NearCopies:
        return NearCopies(example.story for example in self.train)

    def novelty(self, stories: Sequence[str]) -> Score:
        """The share of stories with no near copy in the training set."""
        return mean([next(self._copies.of(story), None) is None for story in stories])

    def nearest(self, shapes: Sequence[str], keywords: Sequence[Sequence[str]]) -> list[Example]:
        """For each prompt, the example whose words are nearest by TF-IDF cosine, of its shape if any is."""
        with_word: dict[str, list[int]] = {}
        with_shape: dict[str, list[int]] = {}
        for n, example in enumerate(self.train):
            with_shape.setdefault(example.shape, []).append(n)
            for word in {word.lower() for word in candidates(example)}:
                with_word.setdefault(word, []).append(n)
        holders = {word: np.array(rows) for word, rows in with_word.items()}
        weights = {word: np.log((1 + len(self.train)) / len(rows)) ** 2 for word, rows in holders.items()}
        squares = np.full(len(self.train), 1e-9)
        for word, rows in holders.items():
            squares[rows] += weights[word]
        norms, found = np.sqrt(squares), []
        for shape, wanted in zip(shapes, keywords, strict=True):
            scores = np.zeros(len(self.train))
            for word in sorted({word.lower() for word in wanted} & holders.keys()):
                scores[holders[word]] += weights[word]
            pool = np.array(with_shape[shape]) if shape in with_shape else np.arange(len(self.train))
            found.append(self.train[pool[np.argmax(scores[pool] / norms[pool])]])
        return found
