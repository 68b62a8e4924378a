"""A model's item space: every combination of values, in seeded order, and the rules that a draw must meet."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from mwpgen.equation import constant
from mwpgen.errors import InputError
from mwpgen.items.families.columns import Array, Column
from mwpgen.items.families.domains import read_number
from mwpgen.items.families.draws import Draws, Words
from mwpgen.items.families.formulas import apply
from mwpgen.items.families.model import ItemModel
from mwpgen.items.families.parsed import Parsed
from mwpgen.items.families.shuffling import LARGEST_BATCH, hash_of, mix, shuffled
from mwpgen.items.families.templates import NumberSlot, Template

MAX_COMBINATIONS = 10**18
MAX_RESULT = 10**15
# How many combinations in a row may be rejected before the search ends.
PATIENCE = 4_000_000
SEVERAL_BEFORE = re.compile(r"(?i)\b(?:each of|all of|all|among|amongst)(?: (?:the|her|his|its|their|#))? $")
SEVERAL_AFTER = re.compile(r" (?:equal|identical)\b| [\w#]+ shared?\b")


@dataclass(frozen=True)
class Rule:
    label: str
    passes: Callable[[Draws], Array]


def _has_key(parsed: Parsed, draws: Draws) -> Array:
    key = draws.value(parsed.key)
    return key.defined & (abs(key.top) < MAX_RESULT) & (key.bottom < MAX_RESULT)


def _all_defined(parsed: Parsed, draws: Draws) -> Array:
    wordings = [parsed.stem, *parsed.solution]
    return np.all([_has_key(parsed, draws), *(draws.value(c).defined for w in wordings for c in w.counts)], axis=0)


def _different_people(people: Sequence[str], draws: Draws) -> Array:
    names = [draws.words[person].texts for person in people]
    return np.all([name != other for index, name in enumerate(names) for other in names[:index]], axis=0)


def _counts_of_several(stem: Template) -> Iterator[NumberSlot]:
    """The numbers that cannot be 1, since no agreement mends "each of the 1 scout" or "1 equal piece"."""
    texts = ["", *(piece if isinstance(piece, str) else "#" for piece in stem)]
    for index, slot in enumerate(stem, 1):
        before, after = "".join(texts[:index]), "".join(texts[index + 1 :])
        if isinstance(slot, NumberSlot) and (SEVERAL_BEFORE.search(before) or SEVERAL_AFTER.match(after)):
            yield slot


def written_rules(parsed: Parsed) -> list[Rule]:
    """The constraints, and what any instance needs."""
    rules = [Rule(text, partial(Draws.holds, condition=condition)) for text, condition in parsed.constraints.items()]
    rules += [
        Rule(
            f"the wording needs {slot.source} to be other than 1",
            partial(Draws.holds, condition=apply("!=", slot.value, constant(1))),
        )
        for slot in _counts_of_several(parsed.stem.template)
    ]
    people = [name for name in parsed.domains if parsed.variables[name].type == "person"]
    if len(people) > 1:
        rules.append(Rule("the people have different names", partial(_different_people, people)))
    return [*rules, Rule("nothing divides by zero, and the key has at most 15 digits", partial(_all_defined, parsed))]


class Space:
    """`fixed` holds, for some variables, the number of the one value that they take."""

    def __init__(self, parsed: Parsed, fixed: Mapping[str, int] | None = None) -> None:
        self.parsed, self.fixed = parsed, fixed or {}
        self.size = math.prod(domain.size for name, domain in parsed.domains.items() if name not in self.fixed)
        if self.size > MAX_COMBINATIONS:
            raise InputError("Its variables have more than 10^18 combinations. Narrow their ranges.")

    def draws(self, indices: Array) -> Draws:
        numbers: dict[str, Column] = {}
        words: dict[str, Words] = {}
        for name, domain in self.parsed.domains.items():
            if name in self.fixed:
                picks = np.full(len(indices), self.fixed[name])
            else:
                indices, picks = np.divmod(indices, domain.size)
            column = domain.take(picks)
            if isinstance(column, Column):
                numbers[name] = column
            else:
                words[name] = column
        return Draws(len(indices), numbers, words)

    def batches(self, seed: str, largest: int = LARGEST_BATCH, first: int = 0) -> Iterator[Draws]:
        return map(self.draws, shuffled(self.size, seed, largest, first))

    def named(self, draws: Draws, salt: str) -> Draws:
        """The draws with their codes and their built-in people."""
        codes = np.full(draws.size, hash_of(salt))
        for name, column in draws.numbers.items():
            codes += mix(mix(column.top.astype(np.uint64) ^ hash_of(name)) + column.bottom.astype(np.uint64))
        for name, words in draws.words.items():
            # The first word adds nothing, so that ids outlast rewording it, and adding to a list of one.
            hashes = np.array([0, *(hash_of(name, word.text) for word in words.entries[1:])], np.uint64)
            codes += hashes[words.picks]
        codes = mix(codes)
        return replace(draws, words={**draws.words, **self.parsed.cast.names(codes)}, codes=codes)

    def culprit(self, rules: Sequence[Rule], tried: int) -> str:
        """Why nothing passes: a smallest set of rules that no draw meets."""
        batches = list(islice(self.batches("culprit"), 12))
        passes = [np.concatenate([rule.passes(draws) for draws in batches]) for rule in rules]
        alone = [index for index, mask in enumerate(passes) if not mask.any()]
        needed = alone[:1] or list(range(len(rules)))
        for index in reversed(needed):
            others = [passes[other] for other in needed if other != index]
            if others and not np.all(others, axis=0).any():
                needed.remove(index)
        scope = f"the {self.size:,} combinations" if tried >= self.size else f"{tried:,} random combinations"
        labels = " and ".join(f"`{rules[index].label}`" for index in needed)
        return f"None of {scope} of its values meets {labels}{' together' if len(needed) > 1 else ''}."


def example_of(model: ItemModel) -> Draws:
    """The model's example, as one draw of its numbers."""
    return Draws(1, {name: Column(*np.array([read_number(text)]).T) for name, text in model.example}, {})


def passing(draws: Draws, rules: Sequence[Rule]) -> Draws:
    for rule in rules:
        mask = rule.passes(draws) if draws.size else np.ones(0, bool)
        draws = draws if mask.all() else draws[mask]
    return draws


def joined(batches: Sequence[Draws]) -> Draws:
    def column(name: str) -> Column:
        parts = [batch.numbers[name] for batch in batches]
        top, bottom = np.concatenate([part.top for part in parts]), np.concatenate([part.bottom for part in parts])
        return Column(top, bottom, all(part.are_integers for part in parts))

    first = batches[0]
    words = {
        name: Words(column.entries, np.concatenate([batch.words[name].picks for batch in batches]))
        for name, column in first.words.items()
    }
    return Draws(sum(batch.size for batch in batches), {name: column(name) for name in first.numbers}, words)
