"""A problem drawn from an item model, and its options."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from mwpgen.errors import InputError
from mwpgen.items.problem import Problem


@dataclass(frozen=True)
class Option:
    """`value` is exact and `text` is as printed. `misconception` is None for the key and "filler" for a filler."""

    value: str
    text: str
    correct: bool
    misconception: str | None
    feedback: str


@dataclass(frozen=True)
class Instance(Problem):
    """`model` is the item model's id. `code` comes from the values drawn, so rewording a model leaves it alone."""

    model: str = ""
    family: str = ""
    code: str = ""
    values: dict[str, str] = field(default_factory=dict, hash=False)
    features: dict[str, str] = field(default_factory=dict, hash=False)
    options: tuple[Option, ...] = ()

    @property
    def id(self) -> str:
        return f"{self.model}-{self.code}"

    @property
    def key_rank(self) -> int:
        """How many options are smaller than the key."""
        return sum(Fraction(option.value) < Fraction(self.answer) for option in self.options)

    def as_dict(self) -> dict[str, Any]:
        """The fields of one line of `family sample --format jsonl`."""
        row = {"id": self.id, **vars(self), "solution": list(self.solution)}
        del row["code"], row["options"]
        if self.options:
            row["options"] = [dict(vars(option)) for option in self.options]
        return row

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "Instance":
        """The instance that `as_dict` wrote. Its verdict is taken on trust."""
        try:
            fields = {name: row[name] for name in cls.__dataclass_fields__ if name in row}
            fields["solution"] = tuple(row["solution"])
            fields["options"] = tuple(Option(**option) for option in row.get("options", ()))
            return cls(**fields | {"code": row["id"].rpartition("-")[2]})
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(f"This row is not an instance of a family: {error}.") from None
