"""The facts that a story is read into, and the record that holds them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.verdicts import Quantity, Unreadable
from mwpgen.equation import Expr, Name, Number, walk
from mwpgen.language.units import Unit

# Many values depend on sentences that are still to come, so they are worked out only when asked for.
Later = Callable[[], Expr]

GAINS = frozenset({"gather", "make", "receive", "buy", "fill", "earn"})
LOSSES = frozenset({"consume", "lose", "give", "sell", "pay"})


# Expressions are copied into one another, so each "half of the rest" doubles one. No school problem comes near this.
MAX_NODES = 400


def require_small(expr: Expr) -> Expr:
    if sum(1 for _ in walk(expr)) > MAX_NODES:
        raise Unreadable("The story has too many amounts that depend on each other.")
    return expr


class Value:
    """An expression that is worked out once, on first use."""

    def __init__(self, source: Expr | Later) -> None:
        self._source = source
        self._busy = False
        self.is_used = False

    def __call__(self) -> Expr:
        self.is_used = True
        if callable(self._source):
            if self._busy:
                raise Unreadable("I cannot tell which amount comes first: each depends on the other.")
            self._busy = True
            try:
                self._source = require_small(self._source())
            finally:
                self._busy = False
        return self._source


@dataclass(eq=False)
class Entry:
    """So much of a thing was had or was acted on: "Bo gives 2 pears to Ana on Monday".

    Flags are the clause's adverbs and: more, comparative ("3 more", but not "another 3"), listed, partitive, article,
    regroup, placeholder, implied, earlier, was (a part told in the past tense), and how its place was named: located
    ("at", "in") or upon ("on"). Those counted in "Ana and 2 friends" are accompanied.
    """

    kind: str  # the verb's class, or part ("5 are red"), goal ("needs 9") or span ("for 3 days")
    verb: str
    thing: Thing
    value: Value
    time: float  # its place in the order of events
    sentence: int
    agent: Entity | None = None
    other: Entity | None = None  # who it goes to
    place: Entity | None = None
    tags: tuple[Thing, ...] = ()  # times, places and purposes that tell like entries apart
    flags: set[str] = field(default_factory=set)
    tense: str = "present"
    inside: "Stock | None" = None  # what each of these things holds
    rate: "Rate | None" = None  # set if the value is so many for each of something
    told: float = 0  # when it was read, where that is not when it happened
    whole: Value | None = None  # for a part, what it is a part of

    @property
    def is_total(self) -> bool:
        return "total" in self.flags or "summary" in self.flags


@dataclass(eq=False)
class Move:
    """An entry's effect on a stock: +1, -1, or 0 for a statement of what is there."""

    entry: Entry
    sign: int
    only_if_left: bool = False  # "puts 3 in a box" lessens what is left, but perhaps not what she has
    fresh: bool = False  # the first gain of something made or gathered starts from nothing

    @property
    def is_start(self) -> bool:
        """Whether a balance can start from this move."""
        return self.sign == 0 or self.fresh


@dataclass(eq=False)
class Stock:
    """What an owner has, or a place holds, or (with `each`) every one of some containers holds."""

    holder: Entity | None
    is_place: bool = False
    each: Thing | None = None
    moves: list[Move] = field(default_factory=list)
    doubts: list[Entry] = field(default_factory=list)  # events that may or may not have changed it
    unknown_starts: dict[Thing, Name] = field(default_factory=dict)  # where the story states no start
    bound: bool = False  # it describes the containers of one entry, and not all of their kind
    regroups: bool = False  # its contents are things that were already counted loose

    @property
    def label(self) -> str:
        if self.each:
            return f"each {self.each.words(False)}"
        return self.holder.label if self.holder else "the story"

    def has_entry(self, entry: Entry) -> bool:
        return any(move.entry is entry for move in self.moves)


@dataclass(eq=False)
class Rate:
    """`size` of `thing` for each `per`. With a known `count` of them, that makes `total`."""

    kind: str
    verb: str
    per: Thing
    thing: Thing
    size: Value
    time: float
    sentence: int
    agent: Entity | None = None
    count: Value | None = None
    total: Value | None = None
    flags: set[str] = field(default_factory=set)
    unknown_count: Name | None = None
    tags: tuple[Thing, ...] = ()


@dataclass(frozen=True)
class Size:
    """One measure of an object: long, wide, tall, side, area, perimeter, volume or base."""

    entity: Entity
    aspect: str
    value: Expr
    thing: Thing


@dataclass(frozen=True)
class Adjustment:
    """A change to a price: discount, tax, tip, markup or interest. `thing` is None for a percent."""

    kind: str
    value: Expr
    thing: Thing | None
    time: float


@dataclass(frozen=True)
class Note:
    """A value that must make sense for its thing.

    `rule` is amount, size (never negative), count (of groups that are made), whole (of groups that share),
    gap (above zero), room (time to spare) or plain.
    """

    value: Expr
    thing: Thing
    label: str
    sentence: int
    rule: str = "amount"


@dataclass(eq=False)
class Facts:
    """Everything read so far."""

    # What the statements say
    entries: list[Entry] = field(default_factory=list)
    stocks: list[Stock] = field(default_factory=list)
    rates: list[Rate] = field(default_factory=list)
    sizes: list[Size] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)
    claims: list[tuple[Later, Later, int]] = field(default_factory=list)  # two things said to be equal, and where
    change: tuple[str, Expr, Expr, Thing] | None = None  # rise or fall, from, to, of what
    compared: list[object] = field(default_factory=list)  # the two sides of each comparison, and its time
    shapes: dict[Entity, set[str]] = field(default_factory=dict)  # words such as "square" that are said of an object
    aspects: dict[Entity, set[str]] = field(default_factory=dict)  # the measures that are told of an object

    # Money
    prices: dict[Thing, Name] = field(default_factory=dict)  # an unknown for each price that is not stated
    price_units: dict[Thing, Thing] = field(default_factory=dict)  # the money that each of those is in
    priced: Thing | None = None  # the last thing whose price was spoken of
    tendered: list[tuple[Expr, Thing]] = field(default_factory=list)  # money handed over, for change

    # The story's words
    setting: list[Thing] = field(default_factory=list)  # nouns of the sentences that only set the scene
    unread: set[str] = field(default_factory=set)  # words of an opening sentence that was passed over
    in_dozens: bool = False  # whether the latest amount was told in dozens
    told: set[str] = field(default_factory=set)  # every noun and modifier of the statements
    verbs: set[str] = field(default_factory=set)  # every verb of the statements
    counted: set[str] = field(default_factory=set)  # every noun that has a number or is asked for
    listed_kinds: set[str] = field(default_factory=set)  # of "red and blue marbles"
    units: dict[str, Unit] = field(default_factory=dict)  # what the story measures each stuff in

    # The story's numbers, each by its offset in the text
    quantities: dict[int, Quantity] = field(default_factory=dict)  # what each says
    times: dict[int, float] = field(default_factory=dict)  # when each was read
    labels: set[int] = field(default_factory=set)  # those that only name something: "in one box"
    conditions: set[int | None] = field(default_factory=set)  # those in the "if" of the question

    # The question
    asked: Thing | None = None  # what it counts
    asks: set[str] = field(default_factory=set)  # its flags, and how it rounds: up or down
    where: Entity | None = None  # the place that it is about
    whose: Entity | None = None  # the owner that it is about
    per: Thing | None = None  # the unit of time, if it asks for a speed
    mentioned: set[str] = field(default_factory=set)  # its nouns
    given: list[tuple[Thing, Expr]] = field(default_factory=list)  # amounts within it: "in 3 days"

    # What is worked out
    unknowns: dict[Name, str] = field(default_factory=dict)  # each with words that complete "does not say"
    equations: list[tuple[Expr, Expr, int]] = field(default_factory=list)  # left, right and sentence
    notes: list[Note] = field(default_factory=list)  # values that must make sense
    checks: list[Later] = field(default_factory=list)  # these note values that no question needs
    situations: list[str] = field(default_factory=list)  # the types of problem met, such as "compare"
    lines: list[str] = field(default_factory=list)  # facts in words that no entry, rate or size tells

    # Where the reading has got to
    time: float = 0  # counts up with each event
    sentence: int = 0  # the one to blame for a rejection

    def unknown(self, label: str) -> Name:
        name = Name(f"u{len(self.unknowns)}")
        self.unknowns[name] = label
        return name

    def claim(self, left: Later, right: Later) -> None:
        self.claims.append((left, right, self.sentence))

    def note(self, value: Expr, thing: Thing, label: str = "", rule: str = "amount", sentence: int = -1) -> Expr:
        """Keep `value` to be checked for sense, and hand it back."""
        self.notes.append(Note(value, thing, label or thing.words(), self.sentence if sentence < 0 else sentence, rule))
        return value

    def register(self, value: Expr, role: str, thing: Thing | None = None, per: Thing | None = None) -> Expr:
        """Record what the numbers in `value` say. A number that is never registered was not understood."""
        for node in walk(value):
            if isinstance(node, Number) and node.at is not None:
                noun, per_noun = (part.noun if part else "" for part in (thing, per))
                self.times[node.at] = self.time
                self.quantities[node.at] = Quantity(node.at, node.value, role, noun, per_noun)
        return value

    def situation(self, name: str) -> None:
        if name not in self.situations:
            self.situations.append(name)

    def stock_of(self, holder: Entity | None, is_place: bool = False) -> Stock:
        """The holder's stock, which is opened on first use."""
        for stock in self.stocks:
            if stock.holder is holder and not stock.each:
                return stock
        self.stocks.append(Stock(holder, is_place or holder is None or holder.is_place))
        return self.stocks[-1]
