"""What the parser makes of a sentence: clauses and their noun phrases."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from mwpgen.equation import Expr, Number
from mwpgen.language import verbs
from mwpgen.language.units import Unit


@dataclass(eq=False)
class Phrase:
    """A noun phrase.

    `amount` says how it is quantified: number, one (by "a"), some, all, rest, same, each, times, ask, or "".
    """

    amount: str = ""
    value: Expr | None = None
    direction: str = ""  # more, fewer or other: "3 more pears", "another 3"
    determiner: str = ""
    owner: "Phrase | None" = None
    pronoun: str = ""
    modifiers: tuple[str, ...] = ()
    head: str = ""
    label: str = ""  # the modifiers and noun as written
    plural: bool = False
    is_name: bool = False
    unit: Unit | None = None
    aspect: str = ""  # long, tall, far ... or, in a question, much, fraction or percent
    of: "Phrase | None" = None
    size: "Phrase | None" = None  # "a 20-page book"
    relative: "Clause | None" = None
    members: "tuple[Phrase, ...]" = ()  # "Ana and Bo"
    alternatives: tuple[tuple[str, ...], ...] = ()  # "red and blue marbles"
    is_total: bool = False

    @property
    def is_counted(self) -> bool:
        return self.amount in ("number", "one", "some", "rest", "all", "times", "same", "ask")

    @property
    def is_definite(self) -> bool:
        return bool(self.pronoun or self.owner or self.determiner in ("the", "this", "that", "these", "those"))

    @property
    def is_fraction(self) -> bool:
        value = self.value
        return (
            self.amount == "number" and isinstance(value, Number) and (value.form == "percent" or 0 < value.value < 1)
        )

    def within(self) -> Iterator["Phrase"]:
        """This phrase and every phrase inside it."""
        yield self
        for inner in (self.owner, self.of, self.size, *self.members):
            if inner:
                yield from inner.within()
        if self.relative:
            yield from self.relative.within()


@dataclass(eq=False)
class Clause:
    """A clause or a question. `verb` is a base form with its particle, or "exist" for "there is"."""

    verb: str = ""
    subject: Phrase | None = None
    objects: list[Phrase] = field(default_factory=list)
    phrases: list[tuple[str, Phrase]] = field(default_factory=list)  # (preposition, its object)
    flags: set[str] = field(default_factory=set)  # adverbs' meanings, and: passive, ongoing, not, perfect
    tense: str = "present"  # present, past or future
    modal: str = ""
    intent: str = ""  # need, want, plan or decide, for "needs to read"
    adjuncts: "list[Clause]" = field(default_factory=list)  # "to buy clothes", "washing cars"
    than: "Clause | None" = None  # the parts that differ on the other side of a comparison
    link: str = ""  # the conjunction before it; "list" if it borrows the verb of the clause before
    asked: Phrase | None = None
    opening: int = 0  # how many of the last `phrases` stood before the subject

    @property
    def classes(self) -> frozenset[str]:
        return verbs.classes().get(self.verb, frozenset())

    def within(self) -> Iterator[Phrase]:
        """Every phrase in the clause."""
        for phrase in (self.subject, *self.objects, *(phrase for _, phrase in self.phrases)):
            if phrase:
                yield from phrase.within()
        for clause in (*self.adjuncts, self.than):
            if clause:
                yield from clause.within()

    def find(self, *prepositions: str) -> Phrase | None:
        """The object of the first of these prepositions."""
        return next((phrase for word, phrase in self.phrases if word in prepositions), None)

    def copy(self, **changes: object) -> "Clause":
        """A copy whose lists and flags can be changed freely."""
        fields = vars(self).copy()
        for name in ("objects", "phrases", "flags", "adjuncts"):
            fields[name] = fields[name].copy()
        return Clause(**(fields | changes))
