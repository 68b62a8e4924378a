"""A reading in words: the facts that were read, and the steps to the answer."""

from collections.abc import Callable
from fractions import Fraction

from mwpgen.checker.facts import Entry, Facts, Rate
from mwpgen.checker.things import Thing
from mwpgen.checker.verdicts import Rejection
from mwpgen.equation import Call, Expr, Number, Op, evaluate, format_value, names, show, walk
from mwpgen.equation.algebra import fingerprint
from mwpgen.equation.equivalence import symbolic
from mwpgen.language.verbs import inflect

SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


def number_form(facts: Facts, expression: Expr, unit: Thing) -> str:
    """Answers are written as fractions where the story works in fractions, and otherwise as decimals."""
    forms = {node.form for node in walk(expression) if isinstance(node, Number) and node.at is not None}
    in_fractions = (
        forms & {"fraction", "mixed"} or "as fraction" in facts.asks or (not unit.unit and "decimal" not in forms)
    )
    return (
        "fraction"
        if in_fractions and not unit.is_money and unit.head != "percent" and "decimal" not in forms
        else "decimal"
    )


def facts_in_words(facts: Facts) -> tuple[str, ...]:
    inner = [
        (m.entry.time, f"{s.label}: {_signed(m.sign)}{_amount(m.entry.value, m.entry.thing)}")
        for s in facts.stocks
        if s.each and not s.regroups
        for m in s.moves
    ]
    told = [
        (entry.time, _entry(entry))
        for entry in facts.entries
        if not entry.flags & {"unpriced", "opener"} and not (entry.rate and "regroup" not in entry.flags)
    ]
    rates = [(rate.time, _rate(rate)) for rate in facts.rates if rate.total is None or rate.count is None]
    sizes = [f"{size.entity.label}, {size.aspect}: {show(size.value)} {size.thing.words()}" for size in facts.sizes]
    lines = (
        [line for _, line in sorted(told + inner + rates, key=lambda pair: pair[0])]
        if not facts.sizes or len(facts.sizes) == 1
        else sizes
    )
    if facts.change:
        lines.append(f"from {show(facts.change[1])} to {show(facts.change[2])} {facts.change[3].words()}")
    given = [f"the question is about {show(value)} {thing.words()}" for thing, value in facts.given]
    return tuple(line[0].upper() + line[1:] for line in dict.fromkeys(lines + facts.lines + given))


def _signed(sign: int) -> str:
    return {1: "gains ", -1: "loses ", 0: ""}[sign]


def _amount(value: Callable[[], Expr], thing: Thing) -> str:
    what = f" of {thing.label}" if thing.unit and thing.label else f" of {thing.stuff.label}" if thing.stuff else ""
    try:
        expr = value()
    except Rejection:
        return f"some {thing.words()}{what}"
    if names(expr):
        return f"an unknown number of {thing.words()}{what}"
    return f"{show(expr)} {thing.words(not (isinstance(expr, Number) and 0 < expr.value <= 1))}{what}"


def _entry(entry: Entry) -> str:
    amount = _amount(entry.value, entry.thing)
    when = " now" if entry.flags & {"now", "left"} else " in all" if "total" in entry.flags else ""
    tags = ", ".join(tag.label for tag in entry.tags if tag.label and entry.kind not in ("part",))
    end = f"{when}{f' ({tags})' if tags else ''}"
    if entry.kind == "part":
        return f"{amount} among the {entry.tags[0].words()}"
    if entry.kind == "span" or entry.agent is None:
        return f"{amount}{'' if entry.kind in ('hold', 'span', 'fill') else f' {entry.verb}'}{end}"
    verb = "need" if entry.kind == "goal" else "measure" if entry.verb == "be" else entry.verb
    return f"{entry.agent.label} {verb if entry.agent.plural else inflect(verb, 'third')} {amount}{end}"


def _rate(rate: Rate) -> str:
    who = f"{rate.agent.label}: " if rate.agent else ""
    count = f", for {_amount(rate.count, rate.per)}" if rate.count else ""
    return f"{who}{_amount(rate.size, rate.thing)} for each {rate.per.words(False)}{count}"


def steps(facts: Facts, expression: Expr, solve: Callable[[Expr], Expr], unit: Thing, form: str) -> tuple[str, ...]:
    """One line for each operation, labelled with what its result counts."""
    labels: dict[int, Thing] = {}
    for note in facts.notes:
        if not isinstance(note.value, Number):
            value = solve(note.value)
            if not names(value):
                labels.setdefault(fingerprint(symbolic(value)), note.thing)
    lines: list[str] = []
    for node in dict.fromkeys(walk(expression)):
        if isinstance(node, Op | Call) and not _is_rounded(node, expression):
            thing = unit if node == expression else labels.get(fingerprint(symbolic(node)))
            lines.append(_step(node, thing, form))
    return tuple(line for line in lines if line)


def _is_rounded(node: Expr, expression: Expr) -> bool:
    return (
        any(isinstance(n, Call) and n.function != "neg" and n.argument == node for n in walk(expression))
        and isinstance(node, Op)
        and node.op == "/"
    )


def _step(node: Op | Call, thing: Thing | None, form: str) -> str:
    value = evaluate(node)
    result = with_unit(value, thing, form)
    division = node.argument if isinstance(node, Call) else node
    if isinstance(division, Op) and (
        division.op == "mod" or (division is not node and division.op == "/" and node.function != "neg")
    ):  # type: ignore[union-attr]
        count, rest = divmod(evaluate(division.left), evaluate(division.right))
        worked = f"{_operand(division.left, form)} ÷ {_operand(division.right, form)} = {count} remainder {format_value(rest, form)}"
        how = (
            "so the leftover is"
            if isinstance(node, Op)
            else "so round up to"
            if node.function == "ceil"
            else "so round down to"
        )
        return f"{worked}, {how} {result}"
    if isinstance(node, Call):
        return "" if node.function == "neg" else f"Round {'up' if node.function == 'ceil' else 'down'} to {result}"
    return f"{_operand(node.left, form)} {SIGNS[node.op]} {_operand(node.right, form)} = {result}"


def _operand(expr: Expr, form: str) -> str:
    text = (
        show(expr)
        if isinstance(expr, Number) and expr.form != "factor"
        else format_value(evaluate(expr), "mixed" if form == "fraction" else form)
    )
    return f"({text})" if text.startswith("-") else text


def with_unit(value: Fraction, thing: Thing | None, form: str) -> str:
    text = format_value(value, "mixed" if form == "fraction" else form)
    if thing is None:
        return text
    if thing.is_money and "." in text and len(text.partition(".")[2]) == 1:
        text += "0"
    return f"{text} {unit_words(thing, value)}".strip()


def unit_words(thing: Thing, value: Fraction) -> str:
    if (not thing.head and not thing.unit) or thing.head == "percent":
        return thing.label
    return thing.words(not (value == 1 or (0 < value < 1 and bool(thing.unit) and not thing.is_money)))
