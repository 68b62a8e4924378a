"""A last guard against misreading: every number must play its part, or be plainly about something else."""

from fractions import Fraction

from mwpgen.checker.facts import Entry, Facts
from mwpgen.checker.verdicts import Quantity, Unreadable
from mwpgen.equation import Expr, Name, Number, format_value, walk
from mwpgen.equation.algebra import fingerprint
from mwpgen.equation.tree import rewrite


def require_understood(facts: Facts, expression: Expr, used: set[int | None]) -> None:
    _require_no_cancelling(expression)
    checked = {n.at for left, right, _ in facts.equations for side in (left, right) for n in walk(side) if isinstance(n, Number)}
    parts = [quantity for quantity in facts.quantities.values() if quantity.at in used]
    for quantity in facts.quantities.values():
        if quantity.at not in used and not _is_aside(facts, quantity, parts, quantity.at in checked):
            raise Unreadable(f"I cannot tell how {format_value(quantity.value)} bears on the question.")


def _require_no_cancelling(expression: Expr) -> None:
    """A number that is added and taken away again has been read twice."""
    numbers = [node for node in walk(expression) if isinstance(node, Number) and node.at is not None]

    def mark(changed: Number | None) -> int:
        return fingerprint(
            rewrite(expression, lambda n: Name(f"{n.at}{n == changed}") if isinstance(n, Number) and n.at is not None else n)
        )

    for number in {number for number in numbers if numbers.count(number) > 1}:
        if mark(number) == mark(None):
            raise Unreadable(f"I cannot tell how {format_value(Fraction(number.value))} bears on the question.")


def _entries(facts: Facts, quantity: Quantity) -> list[Entry]:
    return [entry for entry in facts.entries if entry.time == facts.times[quantity.at] and "implied" not in entry.flags]


def _is_aside(facts: Facts, quantity: Quantity, used: list[Quantity], is_checked: bool) -> bool:
    """Whether a number that the answer does not need is clearly not meant to be needed."""
    if quantity.role in ("difference", "size") or is_checked:
        return True
    if quantity.role == "factor":
        return any(entry.kind == "part" for entry in _entries(facts, quantity)) or "deeds" in facts.asks
    nouns = {noun for other in used for noun in (other.thing, other.per)} | {facts.asked.noun if facts.asked else ""}
    if quantity.role == "rate":
        priced = any(rate.kind == "cost" and rate.time == facts.times[quantity.at] for rate in facts.rates)
        chosen = "than" in facts.asks or facts.asked is not None and bool(facts.asked.modifiers)
        sibling = chosen and any(other.role == "rate" and other.per == quantity.per for other in used)
        return quantity.thing not in nouns or priced or sibling or _is_anothers(facts, quantity, used)
    entries = _entries(facts, quantity)
    if quantity.thing not in nouns:
        return quantity.at not in facts.conditions or "than" in facts.asks
    if any(entry.kind == "goal" for entry in entries):
        return "than" in facts.asks
    if facts.asks & {"deeds", "than", "start"} or any(entry.kind == "part" for entry in entries):
        return True
    return _is_anothers(facts, quantity, used)


def _is_anothers(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """Whether the number is of another kind, or belongs to someone who has no part in the answer."""
    entries = _entries(facts, quantity)
    others = [entry for other in used for entry in _entries(facts, other)]
    return bool(entries) and all(
        not any(other.thing.overlaps(entry.thing) for other in others)
        or (entry.agent or entry.place) is not None
        and not any({entry.agent or entry.place, entry.other} & {other.agent, other.place, other.other} - {None} for other in others)
        for entry in entries
    )
