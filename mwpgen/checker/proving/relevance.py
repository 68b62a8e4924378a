"""A last guard against misreading: every number must play its part, or be plainly about something else."""

from itertools import combinations

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.facts.record import GAINS, LOSSES, Entry, Facts
from mwpgen.checker.facts.things import ONE, Thing
from mwpgen.checker.meaning.roles import is_when
from mwpgen.checker.verdicts import Quantity, Unreadable
from mwpgen.checker.words.question_words import FEES
from mwpgen.checker.words.tokens import Sentence
from mwpgen.checker.words.vocabulary import DESCRIPTIVE
from mwpgen.equation import Call, Expr, Name, Number, Op, format_value, names, walk
from mwpgen.equation.algebra import fingerprint
from mwpgen.equation.solving import ZERO
from mwpgen.equation.tree import rewrite
from mwpgen.language import nouns
from mwpgen.language.units import find_unit

# Hours in a day and in a week, and minutes in a day. Nobody works or walks around the clock.
AROUND_THE_CLOCK = (24, 168, 1440, 10080, 86400)


def require_numbers_read(facts: Facts, sentences: list[Sentence]) -> None:
    """Every number must have been read as an amount or as a label."""
    for index, sentence in enumerate(sentences):
        for token in sentence.tokens:
            if token.number and token.at not in facts.quantities and token.at not in facts.labels:
                raise Unreadable(f'I cannot tell what "{token.text}" counts.', index)


def require_understood(facts: Facts, expression: Expr, used: set[int | None]) -> None:
    """The answer must show no sign of a misreading. `used` holds the offsets of its numbers."""
    numbers = [node for node in walk(expression) if isinstance(node, Number)]
    _require_no_cancelling(expression, [number for number in numbers if number.at is not None])
    if ZERO in numbers or _has_unknown_on_both_sides(expression):
        raise Unreadable("I cannot tell how these amounts fit together.")
    if facts.rates and any(number.form == "factor" and number.value in AROUND_THE_CLOCK for number in numbers):
        raise Unreadable("I cannot tell for how much of each day the rate holds.")
    if facts.given and facts.asks & {"stock", "deeds", "than"} and "given used" not in facts.asks:
        raise Unreadable("I cannot follow the amounts inside the question.")
    parts = [quantity for quantity in facts.quantities.values() if quantity.at in used]
    if any(_may_compare(facts, entry) for part in parts for entry in _entries(facts, part)):
        raise Unreadable('I cannot tell whether "more" adds to the amount before, or compares with it.')
    for quantity in facts.quantities.values():
        if quantity.at not in used and not _is_aside(facts, quantity, parts):
            raise Unreadable(f"I cannot tell how {format_value(quantity.value)} bears on the question.")


def _has_unknown_on_both_sides(expression: Expr) -> bool:
    """An amount that was taken for a part of itself leaves a 1 to be subtracted or negated that is in no sentence."""
    return any(
        (isinstance(node, Call) and node.function == "neg" and node.argument == ONE)
        or (isinstance(node, Op) and node.op == "-" and node.right == ONE and ONE in walk(node.left))
        for node in walk(expression)
    )


def _may_compare(facts: Facts, entry: Entry) -> bool:
    """As in "5 pages on Monday and 3 more on Tuesday", where Tuesday's may be 3 or 8.

    School usage makes it 3 if the two are only to be added, but not if they are compared or the first is unknown.
    """
    if "more" not in entry.flags or not entry.tags:
        return False
    if "than" in facts.asks and any(map(is_when, entry.tags)):
        return True
    alike = (other for other in facts.entries if other.time < entry.time and other.verb == entry.verb)
    return any("vague" in other.flags and other.tags and other.tags != entry.tags for other in alike)


def require_events_used(facts: Facts, asked: Thing) -> None:
    """An event with no number, once the counting has begun, must have been taken into account."""
    start = min(facts.times.values(), default=0)
    for entry in facts.entries:
        if entry.time >= start and not _is_accounted_for(facts, entry) and _may_count(facts, entry, asked):
            raise Unreadable("This may change an amount, and it does not say by how much.", entry.sentence)
    for rate in facts.rates:
        if "article" in rate.flags and not rate.size.is_used and asked.overlaps(rate.thing):
            raise Unreadable(f"I cannot tell how many {rate.per.words()} there are.", rate.sentence)


def require_kinds_apart(facts: Facts) -> None:
    """Reject "paper bats" in one sentence and "black bats" in another, which may or may not be the same bats."""
    for first, second in combinations((entry for entry in facts.entries if entry.thing.modifiers), 2):
        one, other = first.thing, second.thing
        if _may_be_both(one, other) and not _are_contrasted(facts, one, other):
            raise Unreadable(f"I cannot tell whether these are {one.words()} too.", second.sentence)


def _may_be_both(one: Thing, other: Thing) -> bool:
    """Whether one names a kind of the noun and the other only describes it."""
    if one.head != other.head or one.overlaps(other):
        return False
    own_words = (one.modifiers - other.modifiers, other.modifiers - one.modifiers)
    return sum(map(DESCRIPTIVE.isdisjoint, own_words)) == 1


def _are_contrasted(facts: Facts, one: Thing, other: Thing) -> bool:
    """Whether the story lists the two kinds side by side, or compares them."""
    places = [{(entry.sentence, entry.kind) for entry in facts.entries if entry.thing == kind} for kind in (one, other)]
    return bool(places[0] & places[1]) or "than" in facts.asks or bool(facts.compared)


def _is_accounted_for(facts: Facts, entry: Entry) -> bool:
    if entry.value.is_used or entry.rate or entry.flags & {"opener", "implied"}:
        return True
    has_rate = any(rate.time == entry.time for rate in facts.rates)
    return "everything" in entry.flags and (has_rate or bool(facts.adjustments))


def _may_count(facts: Facts, entry: Entry, asked: Thing) -> bool:
    """Whether "has some pears", "buys a hat" or "eats some" could change the answer."""
    if entry.kind == "hold":
        is_asked_kind = nouns.is_category(asked.head) or asked.covers(entry.thing)
        is_own = facts.whose is None or facts.whose.includes(entry.agent)
        return "vague" in entry.flags and is_asked_kind and is_own
    if "article" in entry.flags:
        return _hides_amount(facts, entry, asked)
    return "vague" in entry.flags and not ("deeds" in facts.asks and entry.kind == "do")


def _hides_amount(facts: Facts, entry: Entry, asked: Thing) -> bool:
    """True of "buys a bag of pears", and of "buys a hat" with no price if the question is about money."""
    if entry.kind == "make":
        return False
    if entry.thing.stuff:
        return True
    is_priced = any(other.time == entry.time and "implied" in other.flags for other in facts.entries)
    return asked.is_money and entry.kind in (*GAINS, *LOSSES) and not is_priced


def _require_no_cancelling(expression: Expr, numbers: list[Number]) -> None:
    """A number that is added and taken away again has been read twice."""

    def marked(changed: Number | None) -> int:
        def rename(leaf: Number | Name) -> Expr:
            return Name(f"{leaf.at}{leaf == changed}") if isinstance(leaf, Number) and leaf.at is not None else leaf

        return fingerprint(rewrite(expression, rename))

    for number in numbers:
        if numbers.count(number) > 1 and marked(number) == marked(None):
            raise Unreadable(f"I cannot tell how {format_value(number.value)} bears on the question.")


def _entries(facts: Facts, quantity: Quantity) -> list[Entry]:
    """The entries that were read together with this number."""
    return [e for e in facts.entries if facts.times[quantity.at] in (e.time, e.told) and "implied" not in e.flags]


def _is_aside(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """Whether a number that the answer does not need is clearly not meant to be needed."""
    entries = _entries(facts, quantity)
    if quantity.role == "rate":
        return _is_idle_rate(facts, quantity, used)
    if quantity.role == "factor":
        return bool(entries) and all(entry.kind == "part" for entry in entries) and "rest" not in facts.asks
    if quantity.role in ("difference", "size") or _is_redundant(facts, quantity):
        return True
    if not any(_same_measure(quantity.thing, noun) for noun in _in_play(facts, used)):
        return _is_other_thing(facts, quantity, used)
    if not entries or "rest" in facts.asks:
        return False
    if _may_count_repeats(facts, quantity, used):
        return False
    others = [entry for other in used for entry in _entries(facts, other)]
    return all(_is_excluded(facts, entry, others) for entry in entries)


def _may_count_repeats(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """Whether the number is of what a rate in the answer is for: "drives 60 miles an hour ... stops for 1 hour"."""
    if "deeds" not in facts.asks or facts.given or (facts.asked and _same_measure(quantity.thing, facts.asked.noun)):
        return False
    is_own = any(not _is_someone_elses(facts, entry) for entry in _entries(facts, quantity))
    return is_own and any(other.per and _same_measure(quantity.thing, other.per) for other in used)


def _in_play(facts: Facts, used: list[Quantity]) -> set[str]:
    """The nouns that the answer has to do with."""
    return {noun for other in used for noun in (other.thing, other.per)} | {facts.asked.noun if facts.asked else ""}


def _same_measure(noun: str, other: str) -> bool:
    first, second = find_unit(noun), find_unit(other)
    if first and second:
        return first.dimension == second.dimension
    return noun == other


def _is_redundant(facts: Facts, quantity: Quantity) -> bool:
    """Whether the number stands in an equation that has already been checked against the others."""
    return any(
        isinstance(node, Number) and node.at == quantity.at
        for left, right, _ in facts.equations
        if facts.compared or not (names(left) or names(right))
        for node in (*walk(left), *walk(right))
    )


def _is_other_thing(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """A count of something else is idle, unless it is in the question's "if" or may be one of the asked kind."""
    if quantity.at in facts.conditions and "than" not in facts.asks:
        return False
    actors = {rate.agent.head for rate in facts.rates if rate.agent}
    if quantity.thing in actors or any("of one" in entry.flags for entry in _entries(facts, quantity)):
        return False
    if facts.asked is None or not _is_broad(facts.asked) or find_unit(quantity.thing):
        return True
    kinds = nouns.categories(nouns.canonical(quantity.thing))
    counts_by_that_name = any(other.thing == facts.asked.noun for other in used)
    return bool(kinds) and facts.asked.head not in kinds and counts_by_that_name


def _is_broad(asked: Thing) -> bool:
    """True of "animals", which may take in a noun that the lexicon lacks."""
    return nouns.is_category(asked.head) and not asked.modifiers


def _is_idle_rate(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    if priced := [rate.per for rate in facts.rates if rate.kind == "cost" and rate.time == facts.times[quantity.at]]:
        return _is_idle_price(facts, priced[0], used)
    if any(rate.agent and rate.agent.head == quantity.thing for rate in facts.rates):
        return False
    has_sibling = any(other.role == "rate" and other.per == quantity.per for other in used)
    in_play = _in_play(facts, used)
    if any(entry.place and entry.place.head == quantity.thing for other in used for entry in _entries(facts, other)):
        return False
    if quantity.thing not in in_play:
        is_only_spare = "stock" not in facts.asks and len(facts.quantities) <= len(used) + 1
        return has_sibling or is_only_spare or quantity.per not in in_play
    asks_for_one_kind = facts.asked is not None and bool(facts.asked.modifiers)
    if has_sibling and ("than" in facts.asks or asks_for_one_kind):
        return True
    entries = _entries(facts, quantity)
    return bool(entries) and all(_is_someone_elses(facts, entry) for entry in entries)


def _is_idle_price(facts: Facts, goods: Thing, used: list[Quantity]) -> bool:
    """Whether the price is just one on a list, of something that the question leaves out."""
    asked = facts.asked
    if goods.head in FEES or goods.head in facts.mentioned:
        return asked is not None and not asked.is_money and not any(other.role == "rate" for other in used)
    if asked is None or not asked.is_money:
        uses_price = any(rate.kind == "cost" and rate.per.noun in _in_play(facts, used) for rate in facts.rates)
        return uses_price or not any(_same_measure(other.thing, "dollar") for other in used)
    if "than" not in facts.asks and any(other.per == goods.noun for other in used) and _is_bought(facts, goods):
        return False  # a second price for the same goods, such as shipping
    if facts.given or facts.asks & {"names goods", "than"}:
        return True
    return any(entry.kind in ("buy", "sell") for entry in facts.entries)


def _is_bought(facts: Facts, goods: Thing) -> bool:
    return any(entry.kind == "buy" and goods.overlaps(entry.thing) for entry in facts.entries)


def _is_excluded(facts: Facts, entry: Entry, others: list[Entry]) -> bool:
    """Whether the question clearly leaves out this entry, though it counts the same noun."""
    if entry.kind == "part" or "than" in facts.asks:
        return True
    if entry.kind == "goal":
        asked = facts.asked
        is_measured = asked and asked.unit and asked.head and entry.thing.head and not nouns.is_category(asked.head)
        return bool(is_measured) and all(other.thing.head != entry.thing.head for other in others)
    if "start" in facts.asks and entry.kind != "hold" and all(_is_opening_stock(other) for other in others):
        return True
    if any(ledger.is_sample(facts, stock) for stock in facts.stocks if stock.holder is entry.agent):
        return False
    if "more" in entry.flags and any(other.verb == entry.verb for other in others):
        return _is_someone_elses(facts, entry)
    if facts.asked and _may_be_both(facts.asked, entry.thing) and not _are_contrasted(facts, facts.asked, entry.thing):
        return False
    kinds = [other.thing for other in others] + ([facts.asked] if facts.asked else [])
    if "deeds" in facts.asks or not any(kind.overlaps(entry.thing) for kind in kinds):
        return True
    return _is_elsewhere(facts, entry) or _is_someone_elses(facts, entry)


def _is_opening_stock(entry: Entry) -> bool:
    return entry.kind == "hold" and not entry.flags & {"now", "left"}


def _is_elsewhere(facts: Facts, entry: Entry) -> bool:
    """Whether the question is about one place, and the entry about what another holds."""
    if facts.where is None or entry.kind != "hold":
        return False
    holders = [holder for holder in (entry.place, entry.agent) if holder]
    return bool(holders) and facts.where not in holders


def _is_someone_elses(facts: Facts, entry: Entry) -> bool:
    """Whether the question is about one owner, and the entry about another who keeps a stock apart."""
    whose, agent = facts.whose, entry.agent
    if whose is None or agent is None:
        return False
    if whose.includes(agent) or whose.includes(entry.other):
        return False
    if entry.rate and "deeds" in facts.asks:
        return True
    is_person = agent.is_name or bool(agent.pronoun)
    if not (is_person or entry.kind == "hold" or "deeds" in facts.asks):
        return False
    own = [move for stock in facts.stocks if stock.holder is agent for move in stock.moves]
    return entry.kind in ("do", "travel") or any(move.sign >= 0 for move in own)
