"""Choosing a family's models among drafts: sources, their siblings and their appearance variants."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any

from mwpgen.checker import check
from mwpgen.equation import Number, Op, evaluate, parse_equation, show, walk
from mwpgen.errors import InputError
from mwpgen.generation.family_drafts import ROOMY, Draft, Drafter
from mwpgen.items.families.wording import singular_phrase
from mwpgen.language.nouns import plural
from mwpgen.language.units import find_unit

ROUNDS = 3
# How many more stories are written than are needed, since not every one makes a good model.
SPARE = 3
OTHER_OPERATIONS = {"+": ("-", "*"), "-": ("+", "/"), "*": ("+", "/"), "/": ("-", "*"), "mod": ("*", "+")}


@dataclass
class Author:
    """Chooses among drafts. It remembers the wordings, scenes and maths that the family has."""

    drafter: Drafter
    on_note: Callable[[str], None] | None
    wordings: set[str] = field(default_factory=set)
    used: Counter[object] = field(default_factory=Counter)

    def sources(self, topics: Sequence[str | None], n: int, **request: Any) -> list[Draft]:
        """`n` models, shared among the topics."""

        def best(topic: str | None, count: int) -> Iterator[Draft]:
            drafts = list(self.drafter.write(count + SPARE, topic=topic, **request))
            # If none is roomy, the standard's limits are the cause, and more stories would not help.
            if 0 < len({draft.wording for draft in drafts if not draft.lack}) < count:
                drafts += self.drafter.write(2 * (count + SPARE), topic=topic, **request)
            return self._best_first(drafts)

        return self._gather(topics, n, best)

    def kin(self, equation: str, topics: Sequence[str | None], n: int, situation: str | None) -> list[Draft]:
        """A source and its siblings. A source whose siblings are few, or mostly in one scene, gives way to the next."""
        scenes = self.drafter.scenes_for(equation, topics)
        possible = min(n, scenes[situation] if situation else max(scenes.values(), default=0))
        groups: list[list[Draft]] = []
        for source in islice(self._founders(equation, topics[0], situation, scenes), ROUNDS):
            trial = Author(self.drafter, self.on_note)
            trial.keep(source)
            groups.append([source, *trial.siblings(source, [*topics[1:], topics[0]], n - 1)])
            if len(groups[-1]) == n and 2 * count_scenes(groups[-1]) > possible:
                break
        chosen = max(groups, key=lambda group: (len(group), count_scenes(group)), default=[])
        for draft in chosen:
            self.keep(draft)
        return chosen

    def keep(self, draft: Draft) -> None:
        self.wordings.add(draft.wording)
        self.used.update((draft.scene, draft.maths))

    def siblings(self, source: Draft, topics: Sequence[str | None], n: int) -> list[Draft]:
        """Models with the source's maths and difficulty. Their stories are written for its numbers."""

        def alike(topic: str | None, count: int) -> Iterator[Draft]:
            # The writer may never have been asked for a situation that the checker finds in some of its stories.
            for situation, more in ((source.model.situation, 1), (None, 3)):
                with suppress(InputError):
                    request: dict[str, Any] = {"topic": topic, "equation": source.equation, "situation": situation}
                    drafts = self.drafter.write(more * (count + SPARE), False, source.scene is None, **request)
                    for draft in self._best_first(drafts):
                        if draft.difficulty == source.difficulty:
                            yield draft.related("sibling", source)

        return self._gather(topics, n, alike)

    def variants(self, source: Draft, n: int) -> list[Draft]:
        """Models that look like the source, and need another operation."""
        setting = {"topic": source.model.topic} if source.scene else {"keywords": _nouns(source.story)}
        words = set(re.findall(r"\w+", source.story))

        def lookalikes(equation: str | None, count: int) -> list[Draft]:
            drafts: list[Draft] = []
            with suppress(InputError):
                drafts = list(self.drafter.write(2 * (count + SPARE), equation=equation, is_variant=True, **setting))
            drafts = [draft for draft in drafts if set(_nouns(draft.story)) & set(_nouns(source.story))]
            drafts.sort(key=lambda d: (d.scene != source.scene, -len(words & set(re.findall(r"\w+", d.story)))))
            return [draft.related("variant", source) for draft in drafts]

        return self._gather(_other_maths(source.equation), n, lookalikes) if n else []

    def _founders(
        self, equation: str, topic: str | None, situation: str | None, scenes: Counter[str | None]
    ) -> Iterator[Draft]:
        """Roomy drafts of different difficulty. Those whose situation fits the most scenes come first."""

        def rank(draft: Draft) -> tuple[int, ...]:
            return draft.lack, -scenes[draft.model.situation], -draft.room

        tried = set()
        for _ in range(ROUNDS):
            drafts = self.drafter.write(3 * SPARE, cramped=ROOMY, topic=topic, equation=equation, situation=situation)
            for draft in sorted(drafts, key=rank):
                if draft.difficulty not in tried:
                    tried.add(draft.difficulty)
                    yield draft

    def _best_first(self, drafts: Iterable[Draft]) -> Iterator[Draft]:
        """Roomy drafts, unlike those chosen so far. A common situation is preferred, since it has more siblings."""
        waiting = list(drafts)
        situations = Counter(draft.model.situation for draft in waiting)

        def rank(draft: Draft) -> tuple[int, ...]:
            used = self.used[draft.maths], self.used[draft.scene]
            return draft.lack, *used, -situations[draft.model.situation], -draft.room

        while waiting:
            best = min(waiting, key=rank)
            waiting.remove(best)
            yield best

    def _gather(self, keys: Sequence[str | None], n: int, write: Callable[[Any, int], Iterable[Draft]]) -> list[Draft]:
        """Up to `n` drafts with new wordings, from each key in turn. What one key lacks, the next round makes up."""
        found: list[Draft] = []
        turns = cycle(keys)
        for _ in range(ROUNDS):
            wanted = list(islice(turns, n - len(found)))
            for key in dict.fromkeys(wanted):
                fresh = (draft for draft in write(key, wanted.count(key)) if draft.wording not in self.wordings)
                for draft in islice(fresh, wanted.count(key)):
                    self.keep(draft)
                    found.append(draft)
                    if self.on_note and len(self.wordings) % 10 == 0:
                        self.on_note(f"{len(self.wordings)} models so far...")
        return found


def count_scenes(drafts: Iterable[Draft]) -> int:
    """A draft with no known scene counts as one of its own."""
    return len({draft.scene or draft.wording for draft in drafts})


def _nouns(story: str) -> list[str]:
    reading = check(story).reading
    things = (thing for quantity in reading.quantities for thing in (quantity.thing, quantity.per)) if reading else ()
    named = dict.fromkeys(singular_phrase(thing) for thing in things if thing)
    return [plural(thing) for thing in [thing for thing in named if not find_unit(thing)] or named]


def _other_maths(equation: str) -> list[str | None]:
    """The equation's solution with another last operation: first on the same numbers, and then on any."""
    last = [node for node in walk(parse_equation(equation).solution) if isinstance(node, Op)][-1]
    first, second = OTHER_OPERATIONS[last.op]
    operands = sorted((last.left, last.right), key=evaluate, reverse=True) if first == "-" else (last.left, last.right)
    others: list[str | None] = [f"x = {show(Op(first, *operands))}"]
    if isinstance(last.left, Number) and isinstance(last.right, Number):
        others += [f"x = a {op} b" for op in (second, first)]
    return others
