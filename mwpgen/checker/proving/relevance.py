"""A last guard against misreading: every number must play its part, or be plainly about something else."""

from mwpgen.checker.bookkeeping.certainty import only_capacity
from mwpgen.checker.facts.record import GAINS, LOSSES, Entry, Facts, Rate
from mwpgen.checker.facts.things import ONE, Thing
from mwpgen.checker.grammar.syntax import Clause
from mwpgen.checker.proving.spares import entries_with, is_spare
from mwpgen.checker.proving.two_readings import require_one_reading
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import MODIFIERS, NOUNS, VERBS
from mwpgen.checker.words.tokens import Sentence
from mwpgen.checker.words.vocabulary import DESCRIPTIVE
from mwpgen.equation import Call, Expr, Name, Number, Op, format_value, walk
from mwpgen.equation.algebra import fingerprint
from mwpgen.equation.solving import ZERO
from mwpgen.equation.tree import rewrite
from mwpgen.language import nouns
from mwpgen.language.units import find_unit

# Hours in a day and in a week, and minutes in a day. Nobody works or walks around the clock.
AROUND_THE_CLOCK = (24, 168, 1440, 10080, 86400)
WEEK = 7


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
    if any(map(_is_for_working_days, facts.rates)) and any(n.form == "factor" and n.value == WEEK for n in numbers):
        raise Unreadable("I cannot tell on how many days of the week this happens.")
    if facts.given and facts.asks & {"stock", "deeds", "than"} and "given used" not in facts.asks:
        raise Unreadable("I cannot follow the amounts inside the question.")
    if "stock" in facts.asks and facts.asks & {"left", "over", "stayers"} and _takes_nothing_away(facts, expression):
        raise Unreadable('I cannot tell what "left" means, since nothing is taken away.')
    parts = [quantity for quantity in facts.quantities.values() if quantity.at in used]
    for part in parts:
        for entry in entries_with(facts, part):
            require_one_reading(facts, entry)
    for quantity in facts.quantities.values():
        if quantity.at not in used and not is_spare(facts, quantity, parts):
            raise Unreadable(f"I cannot tell how {format_value(quantity.value)} bears on the question.")


def _takes_nothing_away(facts: Facts, expression: Expr) -> bool:
    if any("left" in entry.flags for entry in facts.entries):
        return False
    return not any(isinstance(node, Op) and _lessens(node) for node in walk(expression))


def _lessens(step: Op) -> bool:
    """Turning grams into kilograms divides, and takes nothing away."""
    converts = step.op == "/" and isinstance(step.right, Number) and step.right.form == "factor"
    return step.op in ("-", "/", "mod") and not converts


def _is_for_working_days(rate: Rate) -> bool:
    """As in "earns $80 a day" and "walks 2 miles to school each day"."""
    return rate.verb in VERBS["working"] or any(tag.head in NOUNS["workplaces"] for tag in rate.tags)


def _has_unknown_on_both_sides(expression: Expr) -> bool:
    """An amount that was taken for a part of itself leaves a 1 to be subtracted or negated that is in no sentence."""
    return any(
        (isinstance(node, Call) and node.function == "neg" and node.argument == ONE)
        or (isinstance(node, Op) and node.op == "-" and node.right == ONE and ONE in walk(node.left))
        for node in walk(expression)
    )


def require_events_used(facts: Facts, asked: Thing) -> None:
    """An event with no number, once the counting has begun, must have been taken into account."""
    start = min(facts.times.values(), default=0)
    for entry in facts.entries:
        if entry.time >= start and not _is_accounted_for(facts, entry) and _may_count(facts, entry, asked):
            raise Unreadable("This may change an amount, and it does not say by how much.", entry.sentence)
    for rate in facts.rates:
        if "article" in rate.flags and not rate.size.is_used and asked.overlaps(rate.thing):
            raise Unreadable(f"I cannot tell how many {rate.per.words()} there are.", rate.sentence)
        if "unadjusted" in rate.flags and not (facts.adjustments or facts.change):
            raise Unreadable("This price is from before a change, and the story does not say how much.", rate.sentence)


def require_no_capacity(facts: Facts, question: Clause) -> None:
    """How many fit on a bus does not say how many are on 3 buses."""
    is_filled = any(entry.kind in ("fill", "put", "share") for entry in facts.entries)
    if is_filled or facts.asks & {"capacity", "up", "down"} or question.classes & {"need", "fill", "consume"}:
        return
    for entry in (move.entry for stock in facts.stocks for move in stock.moves):
        if "capacity" in entry.flags and entry.verb in VERBS["holding"] and entry.value.is_used:
            raise only_capacity(entry, entry.thing)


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
    """True of "uses a box", "works an extra hour", and "buys a hat" with no price if money is asked about."""
    if entry.kind == "make":
        return bool(entry.thing.modifiers & MODIFIERS["of_packs"]) and _is_measure_or_pack(facts, entry.thing, asked)
    payments = [other for other in facts.entries if other.time == entry.time and "implied" in other.flags]
    has_price = any("unpriced" not in payment.flags for payment in payments)
    if entry.thing.stuff or (not has_price and _is_measure_or_pack(facts, entry.thing, asked)):
        return True
    return asked.is_money and entry.kind in (*GAINS, *LOSSES) and not payments


def _is_measure_or_pack(facts: Facts, thing: Thing, asked: Thing) -> bool:
    """Whether one of these may be, or hold, some of what is counted."""
    if unit := find_unit(thing.head):
        return any(entry.thing.dimension == unit.dimension for entry in facts.entries)
    is_plain = thing.modifiers <= DESCRIPTIVE | MODIFIERS["of_packs"]
    return thing.head in NOUNS["packs"] and is_plain and not asked.is_money


def _require_no_cancelling(expression: Expr, numbers: list[Number]) -> None:
    """A number that is added and taken away again has been read twice."""

    def marked(changed: Number | None) -> int:
        def rename(leaf: Number | Name) -> Expr:
            return Name(f"{leaf.at}{leaf == changed}") if isinstance(leaf, Number) and leaf.at is not None else leaf

        return fingerprint(rewrite(expression, rename))

    for number in numbers:
        if numbers.count(number) > 1 and marked(number) == marked(None):
            raise Unreadable(f"I cannot tell how {format_value(number.value)} bears on the question.")
