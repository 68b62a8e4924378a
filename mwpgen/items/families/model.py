"""What a family file holds. Templates and formulas stay as the author wrote them."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from mwpgen.errors import InputError

FILLER = "filler"
PRONOUNS = ("she", "he", "they")
FEATURES = ("digits", "regrouping", "denominators")
Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Word:
    """An entry of a word list, or a person. `fields` are words that go with it, or the person's pronoun."""

    text: str
    fields: Pairs = ()

    def get(self, name: str) -> str | None:
        return dict(self.fields).get(name)

    @property
    def pronoun(self) -> str:
        return self.get("pronoun") or "they"

    @cached_property
    def pronoun_index(self) -> int:
        return PRONOUNS.index(self.pronoun)


@dataclass(frozen=True)
class Variable:
    """`type` is whole, decimal, fraction, word or person; `role` is radical or incidental.

    A number has `min` and `max`, or `values`. A person with no `values` takes a built-in name.
    """

    name: str
    type: str
    role: str = "incidental"
    min: Fraction | None = None
    max: Fraction | None = None
    step: Fraction | None = None
    values: tuple[Word, ...] = ()
    denominators: tuple[int, ...] = ()
    reduced: bool = True
    mixed: bool = True
    pronouns: tuple[str, ...] = ()

    @property
    def is_number(self) -> bool:
        return self.type in ("whole", "decimal", "fraction")

    @property
    def is_drawn(self) -> bool:
        """A built-in name is not drawn: it follows from the other values, and adds nothing to the item space."""
        return self.type != "person" or bool(self.values)


@dataclass(frozen=True)
class Distractor:
    """A distractor model. `always` keeps it in even where the key's position then becomes easier to guess."""

    misconception: str
    value: str
    feedback: str = ""
    always: bool = False


@dataclass(frozen=True)
class ItemModel:
    """`own` marks a model that its author vouches for. Features not in `vary` are held as they are in `example`."""

    id: str
    stem: str
    key: str
    variables: tuple[Variable, ...] = ()
    constraints: tuple[str, ...] = ()
    distractors: tuple[Distractor, ...] = ()
    solution: tuple[str, ...] = ()
    equation: str | None = None
    unit: str | None = None
    form: str | None = None
    topic: str | None = None
    standard: str | None = None
    situation: str | None = None
    example: Pairs = ()
    vary: tuple[str, ...] = ()
    own: bool = False
    provenance: Pairs = ()


@dataclass(frozen=True)
class Family:
    """`source` is the text that the family was read from, which saving keeps."""

    id: str
    models: tuple[ItemModel, ...]
    title: str = ""
    source: str = field(default="", repr=False, compare=False)

    def model(self, id: str) -> ItemModel:
        for model in self.models:
            if model.id == id:
                return model
        known = ", ".join(model.id for model in self.models)
        raise InputError(f"The family {self.id} has no model '{id[:80]}'. Its models are {known}.")
