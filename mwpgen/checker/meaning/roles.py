"""A frame: the parts of one clause, each under the role that it plays."""

from dataclasses import dataclass, field

from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.vocabulary import word_list
from mwpgen.language import nouns

MONEY_NOUNS = word_list("money_nouns")


@dataclass
class Frame:
    """One clause, sorted out. `item` is the phrase with the main amount, and `kind` what happens to it."""

    clause: Clause
    kind: str
    verb: str
    item: Phrase | None
    agent: Entity | None = None
    other: Entity | None = None  # who it goes to
    source: Entity | None = None  # who or where it comes from
    place: Entity | None = None
    tags: list[Thing] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    per: Phrase | None = None  # "each day", "in each box"
    per_word: str = ""  # its preposition, or "subject" or "object"
    groups: list[tuple[str, Phrase]] = field(default_factory=list)  # "into 4 boxes", "for 3 days"
    contents: list[Phrase] = field(default_factory=list)  # "with 4 pens in each"
    contents_per: Phrase | None = None
    price: Phrase | None = None  # "for $3", or a speed: "at 5 miles per hour"
    price_per: Phrase | None = None

    @property
    def has_number(self) -> bool:
        """Whether the main amount is a number."""
        return self.item is not None and self.item.amount == "number"

    def add_each(self, phrase: Phrase, role: str) -> None:
        """Tie "each box" or "per hour" to the price, the contents or else the main amount."""
        if self._is_for_price(role):
            self.price_per = phrase
        elif self.contents and not self.contents_per:
            self.contents_per = phrase
        elif self.per is None:
            self.per, self.per_word = phrase, role
        else:
            raise Unreadable('I cannot follow more than one "each" in a sentence.')

    def _is_for_price(self, role: str) -> bool:
        if self.price is None:
            return False
        if role == "per" and not is_money(self.price):
            return True
        return role in ("per", "for") and not self.price_per and self.per_word != "per"


def is_money(phrase: Phrase) -> bool:
    return phrase.dimension == "money" if phrase.unit else phrase.head in MONEY_NOUNS


def is_people(phrase: Phrase) -> bool:
    return phrase.head == "person" or "person" in nouns.categories(phrase.head)
