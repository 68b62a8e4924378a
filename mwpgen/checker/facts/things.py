"""The things that a story counts, and the people and places that have them."""

from dataclasses import dataclass, field, replace

from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.vocabulary import EMPTY_MODIFIERS
from mwpgen.equation import Expr, Number, constant
from mwpgen.language import nouns
from mwpgen.language.units import Unit, find_unit

ONE = constant(1)


@dataclass(frozen=True)
class Thing:
    """What is counted ("red marbles", "bags of pears") or measured ("cups of flour", "miles")."""

    head: str = ""
    modifiers: frozenset[str] = frozenset()
    unit: Unit | None = None
    stuff: "Thing | None" = None
    label: str = field(default="", compare=False)

    @classmethod
    def named(cls, head: str, modifiers: tuple[str, ...] = (), label: str = "") -> "Thing":
        return cls(head, frozenset(modifiers) - EMPTY_MODIFIERS, label=label or head)

    @property
    def dimension(self) -> str:
        return self.unit.dimension if self.unit else ""

    @property
    def is_money(self) -> bool:
        return self.dimension == "money"

    @property
    def noun(self) -> str:
        """The singular word that follows a number of these."""
        if self.unit:
            return self.unit.name
        return nouns.singular(self.label.split()[-1].lower()) if self.label else self.head

    def words(self, many: bool = True) -> str:
        """How to write it after a number."""
        if self.unit:
            name = nouns.plural(self.unit.name) if many else self.unit.name
            return {"£": "pounds" if many else "pound", "£s": "pounds"}.get(name, name)
        lead, space, last = (self.label or self.head).rpartition(" ")
        one = nouns.singular(last.lower())
        if one == last.lower():
            return lead + space + (nouns.plural(last) if many else last)
        return lead + space + (last if many else last[0] + one[1:])

    def general(self) -> "Thing":
        """The same noun, of any kind."""
        label = (self.label or self.head).rpartition(" ")[2]
        return replace(self, modifiers=frozenset(), stuff=None, label=label)

    def covers(self, other: "Thing") -> bool:
        """Whether each of `other` is one of these: red marbles are marbles, and robins are birds."""
        if self.dimension != other.dimension:
            return False
        # A block is a toy, but a block of cheese is not.
        if self.head not in ("", other.head) and (other.stuff or self.head not in nouns.categories(other.head)):
            return False
        if self.stuff and not (other.stuff and self.stuff.covers(other.stuff)):
            return False
        return self.modifiers <= other.modifiers

    def overlaps(self, other: "Thing") -> bool:
        return self.covers(other) or other.covers(self)

    def is_like(self, other: "Thing") -> bool:
        """Whether the two share a noun or a category: red and blue pens, or boys and girls."""
        shared = nouns.categories(self.head) & nouns.categories(other.head)
        return bool(shared) or self.general().overlaps(other.general())


DOLLARS = Thing(unit=find_unit("dollar"))
CENTS = Thing(unit=find_unit("cent"))


@dataclass(eq=False)
class Entity:
    """A person, a place or a single object. `members` makes it a group."""

    head: str
    label: str
    modifiers: frozenset[str] = frozenset()
    is_name: bool = False
    plural: bool = False
    pronoun: str = ""
    owner: "Entity | None" = None
    members: "tuple[Entity, ...]" = ()

    @property
    def is_place(self) -> bool:
        return not self.is_name and (self.head in nouns.listed("place") or self.head in nouns.listed("container"))

    @property
    def is_person(self) -> bool:
        return self.is_name or "person" in nouns.categories(self.head)

    def includes(self, other: "Entity | None") -> bool:
        return other is self or other in self.members


def times(left: Expr, right: Expr) -> Expr:
    """The product, without a factor that is only the 1 of "a box"."""
    if left == ONE:
        return right
    return left if right == ONE else left * right


def over(top: Expr, bottom: Expr) -> Expr:
    """The quotient, without a divisor that is only the 1 of "a box"."""
    return top if bottom == ONE else top / bottom


def in_unit(value: Expr, source: Thing, target: Thing) -> Expr:
    """`value`, which is in the unit of `source`, in the unit of `target`."""
    have, want = source.unit, target.unit
    if have is None or want is None or (have.size == want.size and have.system == want.system):
        return value
    if have.system != want.system:
        raise Unreadable(f"I do not convert {source.words()} to {target.words()}: there is no exact factor.")
    if have.size > want.size:
        return times(value, Number(have.size / want.size, "factor"))
    return value / Number(want.size / have.size, "factor")
