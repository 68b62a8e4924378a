"""A last guard against misreading: every number must play its part, or be plainly about something else."""

from mwpgen.checker import ledger
from mwpgen.checker.facts import GAINS, LOSSES, Entry, Facts
from mwpgen.checker.things import Thing
from mwpgen.checker.verdicts import Quantity, Unreadable
from mwpgen.equation import Expr, Name, Number, format_value, names, walk
from mwpgen.equation.algebra import fingerprint
from mwpgen.equation.solving import ZERO
from mwpgen.equation.tree import rewrite
from mwpgen.language import nouns
from mwpgen.language.units import find_unit

# A price of one of these is added to the others.
FEES = ("fee", "charge", "fare", "shipping", "delivery", "admission", "entry")
# Hours in a day and in a week, and minutes in a day. Nobody works or walks around the clock.
AROUND_THE_CLOCK = (24, 168, 1440, 10080, 86400)


def require_understood(facts: Facts, expression: Expr, used: set[int | None]) -> None:
    numbers = [node for node in walk(expression) if isinstance(node, Number)]
    _require_no_cancelling(expression, [number for number in numbers if number.at is not None])
    if ZERO in numbers:
        raise Unreadable("I cannot tell how these amounts fit together.")
    if facts.rates and any(number.form == "factor" and number.value in AROUND_THE_CLOCK for number in numbers):
        raise Unreadable("I cannot tell for how much of each day the rate holds.")
    if facts.given and facts.asks & {"stock", "deeds", "than"} and "given used" not in facts.asks:
        raise Unreadable("I cannot follow the amounts inside the question.")
    parts = [quantity for quantity in facts.quantities.values() if quantity.at in used]
    for quantity in facts.quantities.values():
        if quantity.at not in used and not _is_aside(facts, quantity, parts):
            raise Unreadable(f"I cannot tell how {format_value(quantity.value)} bears on the question.")


def require_events_used(facts: Facts, asked: Thing) -> None:
    """An event with no number, once the counting has begun, must have been taken into account."""
    start = min(facts.times.values(), default=0)
    for entry in facts.entries:
        if entry.value.is_used or entry.time < start or entry.flags & {"opener", "implied"} or entry.rate:
            continue
        if "everything" in entry.flags and (facts.adjustments or any(rate.time == entry.time for rate in facts.rates)):
            continue
        if entry.kind == "hold":
            may_count = "vague" in entry.flags and (nouns.is_category(asked.head) or asked.covers(entry.thing))
            may_count &= facts.whose is None or facts.whose.includes(entry.agent)
        elif "article" in entry.flags:
            is_priced = any(other.time == entry.time and "implied" in other.flags for other in facts.entries)
            may_count = entry.kind in (*GAINS, *LOSSES) and asked.is_money and not is_priced and entry.kind != "make"
            may_count |= entry.thing.stuff is not None and entry.kind != "make"
        else:
            may_count = "vague" in entry.flags and not ("deeds" in facts.asks and entry.kind == "do")
        if may_count:
            raise Unreadable("This may change an amount, and it does not say by how much.", entry.sentence)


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
    return [e for e in facts.entries if facts.times[quantity.at] in (e.time, e.told) and "implied" not in e.flags]


def _is_aside(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """Whether a number that the answer does not need is clearly not meant to be needed."""
    entries = _entries(facts, quantity)
    if quantity.role == "rate":
        return _is_idle_rate(facts, quantity, used)
    if quantity.role == "factor":
        return bool(entries) and all(entry.kind == "part" for entry in entries) and "rest" not in facts.asks
    if quantity.role in ("difference", "size") or _is_redundant(facts, quantity, used):
        return True
    if not any(_same_measure(quantity.thing, noun) for noun in _in_play(facts, used)):
        return _is_other_thing(facts, quantity)
    if not entries or "rest" in facts.asks:
        return False
    others = [entry for other in used for entry in _entries(facts, other)]
    return all(_is_excluded(facts, entry, others) for entry in entries)


def _in_play(facts: Facts, used: list[Quantity]) -> set[str]:
    return {noun for other in used for noun in (other.thing, other.per)} | {facts.asked.noun if facts.asked else ""}


def _same_measure(noun: str, other: str) -> bool:
    first, second = find_unit(noun), find_unit(other)
    return noun == other or (first is not None and second is not None and first.dimension == second.dimension)


def _is_redundant(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """Whether the number stands in an equation that has already been checked against the others."""
    return any(
        isinstance(node, Number) and node.at == quantity.at
        for left, right, _ in facts.equations
        if facts.compared or not (names(left) or names(right))
        for node in (*walk(left), *walk(right))
    )


def _is_other_thing(facts: Facts, quantity: Quantity) -> bool:
    """A count of something else is idle, unless it is in the question's "if" or may be one of the asked kind."""
    if quantity.at in facts.conditions and "than" not in facts.asks:
        return False
    actors = {rate.agent.head for rate in facts.rates if rate.agent}
    if quantity.thing in actors or any("of one" in entry.flags for entry in _entries(facts, quantity)):
        return False
    asked = facts.asked
    is_known = bool(nouns.categories(quantity.thing)) or find_unit(quantity.thing) is not None
    return is_known or asked is None or not nouns.is_category(asked.head) or bool(asked.modifiers)


def _is_idle_rate(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    time, asked = facts.times[quantity.at], facts.asked
    if priced := [rate.per for rate in facts.rates if rate.kind == "cost" and rate.time == time]:
        if priced[0].head in FEES or priced[0].head in facts.mentioned:
            return asked is not None and not asked.is_money and not any(other.role == "rate" for other in used)
        names_goods = (
            "names goods" in facts.asks
            or bool(facts.given)
            or any(entry.kind in ("buy", "sell") for entry in facts.entries)
        )
        return names_goods or "than" in facts.asks or asked is None or not asked.is_money
    has_sibling = any(other.role == "rate" and other.per == quantity.per for other in used)
    if quantity.thing not in _in_play(facts, used):
        return (
            has_sibling
            or ("stock" not in facts.asks
            and len(facts.quantities) <= len(used) + 1)
            or quantity.per not in _in_play(facts, used)
        )
    if has_sibling and ("than" in facts.asks or (asked is not None and bool(asked.modifiers))):
        return True
    entries = _entries(facts, quantity)
    return bool(entries) and all(_is_someone_elses(facts, entry) for entry in entries)


def _is_excluded(facts: Facts, entry: Entry, others: list[Entry]) -> bool:
    """Whether the question clearly leaves out this entry, though it counts the same noun."""
    if entry.kind == "part" or "than" in facts.asks:
        return True
    if entry.kind == "goal":
        return False
    if (
        "start" in facts.asks
        and entry.kind != "hold"
        and all(other.kind == "hold" and not other.flags & {"now", "left"} for other in others)
    ):
        return True
    if any(ledger.is_sample(facts, stock) for stock in facts.stocks if stock.holder is entry.agent):
        return False
    kinds = [other.thing for other in others] + ([facts.asked] if facts.asked else [])
    if "deeds" in facts.asks or not any(kind.overlaps(entry.thing) for kind in kinds):
        return True
    if (
        facts.where
        and entry.kind == "hold"
        and facts.where not in (entry.place, entry.agent)
        and (entry.place or entry.agent)
    ):
        return True
    return _is_someone_elses(facts, entry)


def _is_someone_elses(facts: Facts, entry: Entry) -> bool:
    """Whether the question is about one owner, and the entry about another who keeps a stock apart."""
    whose, agent = facts.whose, entry.agent
    if whose is None or agent is None or whose.includes(agent) or whose.includes(entry.other):
        return False
    is_person = agent.is_name or bool(agent.pronoun) or entry.kind == "hold" or "deeds" in facts.asks
    if entry.rate and "deeds" in facts.asks:
        return True
    own = [move for stock in facts.stocks if stock.holder is agent for move in stock.moves]
    return is_person and (entry.kind in ("do", "travel") or any(move.sign >= 0 for move in own))
