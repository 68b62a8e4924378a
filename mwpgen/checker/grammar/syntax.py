"""What the parser makes of a sentence: clauses and their noun phrases."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from mwpgen.equation import Expr, Number
from mwpgen.language import verbs
from mwpgen.language.units import Unit

COUNTED = frozenset({"number", "one", "some", "rest", "all", "times", "same", "ask"})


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
    is_both: bool = False
    has_article: bool = False  # "the next week" moves a story on, where "next week" is still to come
    in_dozens: bool = False  # "how many dozen eggs"

    @property
    def is_counted(self) -> bool:
        return self.amount in COUNTED

    @property
    def is_definite(self) -> bool:
        return bool(self.pronoun or self.owner or self.determiner in ("the", "this", "that", "these", "those"))

    @property
    def is_fraction(self) -> bool:
        value = self.value
        if self.amount != "number" or not isinstance(value, Number):
            return False
        return value.form == "percent" or 0 < value.value < 1

    @property
    def is_undetermined(self) -> bool:
        """Whether no quantifier, determiner or owner stands before the noun."""
        return not (self.amount or self.determiner or self.owner)

    @property
    def count(self) -> Fraction | int:
        """The number as written, or 0 if the value is anything but one number."""
        return self.value.value if isinstance(self.value, Number) else 0

    @property
    def position(self) -> int:
        """Where the number stands in the story, or 0 if it stands nowhere."""
        return (self.value.at or 0) if isinstance(self.value, Number) else 0

    @property
    def is_single(self) -> bool:
        """Whether this is "1 box" or "a box", and not a measure."""
        return self.count == 1 and not self.unit

    @property
    def is_of_number(self) -> bool:
        """As in "packs of 6"."""
        return self.of is not None and self.of.amount == "number"

    @property
    def dimension(self) -> str:
        return self.unit.dimension if self.unit else ""

    def copy(self, **changes: object) -> "Phrase":
        copy = object.__new__(Phrase)  # the parser copies at every step, and this is thrice as fast as the constructor
        copy.__dict__ = vars(self) | changes
        return copy

    def noun(self, amount: str = "", **changes: object) -> "Phrase":
        """Only the noun and its modifiers, with another amount: "each red box" from "3 red boxes of pens"."""
        return Phrase(amount, modifiers=self.modifiers, head=self.head, label=self.label).copy(**changes)

    def each(self) -> "Phrase":
        """Make "each box of pens" of a phrase about boxes of pens."""
        return self.noun("each", of=self.of if self.of and not self.of.is_counted else None)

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

    @property
    def last_object(self) -> Phrase | None:
        return self.objects[-1] if self.objects else None

    @property
    def closing_phrases(self) -> list[tuple[str, Phrase]]:
        """The phrases that stood after the subject."""
        return self.phrases[: len(self.phrases) - self.opening]

    @property
    def has_each_phrase(self) -> bool:
        """As in "each box" and "per day"."""
        return any(phrase.amount == "each" for phrase in self.within())

    def within(self) -> Iterator[Phrase]:
        """Every phrase in the clause."""
        if self.subject:
            yield from self.subject.within()
        for phrase in tuple(self.objects):
            yield from phrase.within()
        for _, phrase in tuple(self.phrases):
            yield from phrase.within()
        for clause in (*self.adjuncts, self.than):
            if clause:
                yield from clause.within()

    def find(self, *prepositions: str) -> Phrase | None:
        """The object of the first of these prepositions."""
        return next((phrase for word, phrase in self.phrases if word in prepositions), None)

    def copy(self, **changes: object) -> "Clause":
        """A copy whose lists and flags can be changed freely."""
        copy = object.__new__(Clause)
        fields = copy.__dict__ = vars(self).copy()
        for name in ("objects", "phrases", "flags", "adjuncts"):
            fields[name] = fields[name].copy()
        fields.update(changes)
        return copy

    def with_phrase(self, preposition: str, phrase: Phrase) -> "Clause":
        """A copy with one more phrase at the end."""
        return self.copy(phrases=[*self.phrases, (preposition, phrase)])


# What was read, and the index of the token after it.
ParsedPhrase = tuple[Phrase, int]
ParsedClause = tuple[Clause, int]
