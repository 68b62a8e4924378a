"""`new_family`: an equation, a standard or a user's own problem in; a family of verified item models out."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from mwpgen.checker import check
from mwpgen.curriculum.standards import find_standard
from mwpgen.equation import Number, Op, evaluate, parse_equation, show, walk
from mwpgen.errors import InputError
from mwpgen.generation.family_drafts import ROOMY, Draft, Drafter, LazyWriter
from mwpgen.generation.request import read_equation, read_topics, read_units
from mwpgen.generation.runtime import Writer
from mwpgen.items.families import Family
from mwpgen.items.families.authoring.modelling import name_for
from mwpgen.items.families.checking import checked
from mwpgen.items.families.model import FEATURES
from mwpgen.items.families.wording import singular_phrase
from mwpgen.language.currencies import find_currency
from mwpgen.language.nouns import plural
from mwpgen.language.units import find_unit
from mwpgen.seeds import choose_seed

MAX_MODELS = 200
FEW_INSTANCES = 20
ROUNDS = 3
# How many more stories are written than are needed, since not every one makes a good model.
SPARE = 3
OTHER_OPERATIONS = {"+": ("-", "*"), "-": ("+", "/"), "*": ("+", "/"), "/": ("-", "*"), "mod": ("*", "+")}


@dataclass(frozen=True)
class NewFamily:
    """`family` is None if no story made a model. `notes` says what fell short."""

    family: Family | None
    requested: int
    seed: int
    notes: tuple[str, ...]

    @property
    def complete(self) -> bool:
        return self.family is not None and len(self.family.models) == self.requested


def new_family(
    equation: str | None = None,
    *,
    standard: str | None = None,
    source: str | None = None,
    topics: Sequence[str] | str = (),
    n: int | None = None,
    siblings: int = 0,
    variants: int = 0,
    vary: Sequence[str] = (),
    own: bool = False,
    id: str | None = None,
    seed: int | None = None,
    situation: str | None = None,
    currency: str = "USD",
    units: str | None = None,
    themes: Path | str | None = None,
    model: Path | str | None = None,
    writer: Writer | None = None,
    on_note: Callable[[str], None] | None = None,
) -> NewFamily:
    """Make `n` models (5, or 1 from a `source`), and for each so many `siblings` and appearance `variants`.

    The models of one equation or source are siblings of the first. docs/reference/families.md describes each option.
    """
    n = (5 if source is None else 1) if n is None else n
    requested = n * (1 + siblings + variants)
    if n < 1 or min(siblings, variants) < 0 or requested > MAX_MODELS:
        raise InputError(f"A new family has 1 to {MAX_MODELS} models, siblings and variants included.")
    if source is None and (equation is None) == (standard is None):
        raise InputError('Give an equation, such as "x = a + b", a standard, such as 3.OA.3, or a problem with --from.')
    if unknown := set(vary) - {*FEATURES, "distractors"}:
        raise InputError(f"{unknown.pop()} cannot vary. Choose from {', '.join(FEATURES)} and distractors.")
    if id is not None and not re.fullmatch(r"[A-Za-z][A-Za-z0-9._-]{0,59}", id):
        raise InputError("An id is a letter, then up to 59 letters, digits, dots, hyphens or underscores.")
    if own and source is None:
        raise InputError("--own goes with --from: only your own problem can be vouched for.")
    seed = choose_seed(seed)
    settings: list[str | None] = [topics] if isinstance(topics, str) else [*dict.fromkeys(topics)] or [None]
    units = units or (standard and find_standard(standard).units) or None
    options: dict[str, Any] = {"currency": currency, "units": units, "themes": themes, "model": model}
    options["writer"] = writer or LazyWriter(None if model is None else Path(model))
    drafter = Drafter(options, seed, standard, tuple(vary), _kept_numbers(equation) if source is None else ())
    author = _Author(drafter, on_note)
    # Bad options are refused here, since a sibling that cannot be written is only left out.
    find_currency(currency)
    read_units(units, None)
    for topic in settings:
        read_topics(topic, themes, random.Random(0))
    if source is not None:
        drafts = [drafter.adopt(source, equation, situation, own)]
        author.wordings.add(drafts[0].wording)
    elif equation is not None:
        drafts = author.sources(settings[:1], 1, equation=equation, situation=situation, spare=2 * SPARE)
        settings = settings[1:] + settings[:1]
    else:
        drafts = author.sources(settings, n, standard=standard, situation=situation)
    if drafts and (source is not None or equation is not None):
        drafts += author.siblings(drafts[0], settings, n - 1)
    models = [
        related.model
        for draft in drafts
        for related in (draft, *author.siblings(draft, [None], siblings), *author.variants(draft, variants))
    ]
    if len(models) < requested:
        drafter.notes.append(f"Only {len(models)} of {requested} models were made. Try more topics, or another seed.")
    sizes = {model.id: checked(model, "").pilot.size for model in models}
    if small := [f"{id} ({size})" for id, size in sizes.items() if size < FEW_INSTANCES]:
        drafter.notes.append(
            f"Models with few instances: {', '.join(small)}. Widen their ranges, or try --vary digits."
        )
    subject = models[0].id.rpartition("-")[0] if models else ""
    title = ", ".join(filter(None, (standard or equation, *settings)))
    family = Family(id or name_for(subject, *(m.id for m in models)), tuple(models), title) if models else None
    return NewFamily(family, requested, seed, tuple(dict.fromkeys(drafter.notes)))


def _kept_numbers(text: str | None) -> tuple[Fraction, ...]:
    """Beside letters, an equation's numbers are meant. With no letters, they are only an example."""
    equation = read_equation(text) if text is not None else None
    if equation is None or not equation.letters:
        return ()
    return tuple(node.value for node in walk(equation.solution) if isinstance(node, Number) and node.at is not None)


@dataclass
class _Author:
    """Chooses among drafts. It remembers the wordings, scenes and maths that the family has."""

    drafter: Drafter
    on_note: Callable[[str], None] | None
    wordings: set[str] = field(default_factory=set)
    used: Counter[object] = field(default_factory=Counter)

    def sources(self, topics: Sequence[str | None], n: int, spare: int = SPARE, **request: Any) -> list[Draft]:
        """`n` models, shared among the topics."""

        def best(topic: str | None, count: int) -> Iterator[Draft]:
            return self._best_first(self.drafter.write(count + spare, topic=topic, **request))

        return self._gather(topics, n, best)

    def siblings(self, source: Draft, topics: Sequence[str | None], n: int) -> list[Draft]:
        """Models with the source's maths, situation and features. Their stories are written for its numbers."""

        def alike(topic: str | None, count: int) -> Iterator[Draft]:
            # The writer may never have been asked for a situation that the checker finds in some of its stories.
            for situation, more in ((source.model.situation, 1), (None, 3)):
                with suppress(InputError):
                    request = {"topic": topic, "equation": source.equation, "situation": situation}
                    for draft in self._best_first(self.drafter.write(more * (count + SPARE), False, **request)):
                        if draft.features == source.features and draft.model.situation == source.model.situation:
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

    def _best_first(self, drafts: Iterable[Draft]) -> Iterator[Draft]:
        """Roomy drafts, unlike those chosen so far. A common situation is preferred, since it has more siblings."""
        waiting = list(drafts)
        situations = Counter(draft.model.situation for draft in waiting)

        def rank(draft: Draft) -> tuple[int, ...]:
            used = self.used[draft.maths], self.used[draft.scene]
            return draft.room < ROOMY / 4, *used, -situations[draft.model.situation], -draft.room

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
                    self.wordings.add(draft.wording)
                    self.used.update((draft.scene, draft.maths))
                    found.append(draft)
                    if self.on_note and len(self.wordings) % 10 == 0:
                        self.on_note(f"{len(self.wordings)} models so far...")
        return found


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
