"""The words of a story that may be its keywords, and the baselines that choose among them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from mwpgen.shipped import shipped_table
from mwpgen.training.examples import HAN, SLOT, Example

_CLASSES = shipped_table(Path(__file__).parent / "data" / "words.toml")
_PRONOUNS = frozenset(_CLASSES["pronouns"].split())
_STOP = frozenset(_CLASSES["stop"].split()) | _PRONOUNS
_DETERMINERS = frozenset(_CLASSES["determiners"].split())
_CHINESE_WORD = rf"(?:(?![{_CLASSES['chinese_stop']}]){HAN.pattern}){{1,2}}"
_WORD = re.compile(rf"{_CHINESE_WORD}|(?:(?!{HAN.pattern})[^\W\d_]){{2,}}")


@lru_cache(maxsize=2**16)
def _distinct_words(story: str) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for word in _WORD.findall(story):
        first.setdefault(word.lower(), word)
    return tuple(first.values())


def candidates(example: Example) -> Sequence[str]:
    """The given keywords, or else the story's words in order, without repeats, stop words or slots."""
    if example.keywords is not None:
        return example.keywords
    return [word for word in _distinct_words(example.story) if word.lower() not in _STOP]


def best(words: Sequence[str], scores: Sequence[float], rho: float) -> list[str]:
    """The share `rho` of the words that score highest, in their own order."""
    ranked = sorted(range(len(words)), key=lambda n: -scores[n])
    return [words[n] for n in sorted(ranked[: max(1, round(rho * len(words)))])]


class Baselines:
    """Keyword choosers that need only counts from the training set."""

    def __init__(self, train: Sequence[Example]) -> None:
        self._train = train

    @cached_property
    def _stories_with(self) -> Counter[str]:
        return Counter(word.lower() for example in self._train for word in candidates(example))

    @cached_property
    def _nouns(self) -> frozenset[str]:
        """With no tagger: the words that stand alone after a determiner or slot, as "pears" in "B pears."."""
        nouns = set()
        for example in self._train:
            tokens = re.findall(r"\w+|\S", SLOT.sub("the", example.story).lower())
            for before, word, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
                if before in _DETERMINERS and (after in _STOP or not after.isalpha()):
                    nouns.add(word)
        return frozenset(nouns - _STOP)

    def tfidf(self, example: Example, rho: float) -> list[str]:
        words = candidates(example)
        counts = Counter(_WORD.findall(example.story.lower()))
        scores = [
            max(1, counts[word]) * math.log((1 + len(self._train)) / (1 + self._stories_with[word]))
            for word in map(str.lower, words)
        ]
        return best(words, scores, rho)

    def nouns(self, example: Example) -> list[str]:
        """Nouns, pronouns and names."""
        words = _distinct_words(example.story) if example.keywords is None else example.keywords
        return [
            word
            for word in words
            if word.lower() in self._nouns
            or word.lower() in _PRONOUNS
            or (word.istitle() and word.lower() not in _STOP)
        ]
