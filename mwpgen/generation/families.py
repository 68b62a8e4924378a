"""`new_family`: an equation, a standard or a user's own problem in; a family of verified item models out."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from mwpgen.curriculum.standards import find_standard
from mwpgen.equation import Number, walk
from mwpgen.errors import InputError
from mwpgen.generation.family_choosing import Author, count_scenes
from mwpgen.generation.family_drafts import QUIZ, Drafter, LazyWriter
from mwpgen.generation.request import read_equation, read_topics, read_units
from mwpgen.generation.runtime import Writer
from mwpgen.items.families import Family
from mwpgen.items.families.authoring.modelling import name_for
from mwpgen.items.families.checking import checked
from mwpgen.items.families.model import FEATURES
from mwpgen.language.currencies import find_currency
from mwpgen.seeds import choose_seed

MAX_MODELS = 200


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
    folder = None if model is None else Path(model)
    options: dict[str, Any] = {"currency": currency, "units": units, "themes": themes, "model": folder}
    options["writer"] = writer or LazyWriter(folder)
    drafter = Drafter(options, seed, standard, tuple(vary), _kept_numbers(equation) if source is None else ())
    author = Author(drafter, on_note)
    # Bad options are refused here, since a sibling that cannot be written is only left out.
    find_currency(currency)
    read_units(units, None)
    for topic in settings:
        read_topics(topic, themes, random.Random(0))
    if source is not None:
        drafts = [drafter.adopt(source, equation, situation, own)]
        author.keep(drafts[0])
        drafts += author.siblings(drafts[0], settings, n - 1)
    elif equation is not None:
        drafts = author.kin(equation, settings, n, situation)
    else:
        drafts = author.sources(settings, n, standard=standard, situation=situation)
    if (equation or source) and 0 < 2 * (scenes := count_scenes(drafts)) <= len(drafts):
        drafter.notes.append(
            f"The {len(drafts)} models share {scenes} scene{'s' * (scenes > 1)}, so some read alike. Add a --topic."
        )
    models = [
        related.model
        for draft in drafts
        for related in (draft, *author.siblings(draft, [None], siblings), *author.variants(draft, variants))
    ]
    if len(models) < requested:
        drafter.notes.append(f"Only {len(models)} of {requested} models were made. Try more topics, or another seed.")
    sizes = {model.id: checked(model, "").pilot.size for model in models}
    if small := [f"{id} ({size})" for id, size in sizes.items() if size < QUIZ]:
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
