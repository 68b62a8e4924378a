"""Solving the story's equations, and checking that every value makes sense for its thing."""

from dataclasses import dataclass
from fractions import Fraction

from mwpgen.checker import ledger, measures
from mwpgen.checker.facts import Entry, Facts, Note, Stock
from mwpgen.checker.things import Thing, in_unit
from mwpgen.checker.verdicts import Flawed, Rejection
from mwpgen.equation import Expr, Number, evaluate, format_value, names, substitute, walk
from mwpgen.equation.algebra import identical
from mwpgen.equation.equivalence import symbolic
from mwpgen.equation.solving import isolate
from mwpgen.language import nouns

# Substitution copies expressions. No school problem comes near this size, and a hostile one must not explode.
MAX_NODES = 400


@dataclass
class Solution:
    """Each unknown as an expression over the story's numbers and any unknowns that stay open."""

    values: dict[str, Expr]

    def __call__(self, expr: Expr) -> Expr:
        return substitute(expr, self.values) if self.values else expr


def gather_equations(facts: Facts) -> None:
    """Work out everything that the story says is equal."""
    for left, right, sentence in facts.claims:
        facts.sentence = sentence
        facts.equations.append((left(), right(), sentence))
    for stock in list(facts.stocks):
        for move in list(stock.moves):
            if move.sign == 0:
                facts.sentence = move.entry.sentence
                _restate(facts, stock, move)
    for entry in list(facts.entries):
        if parts := ledger.summed_by(facts, entry):
            facts.sentence = entry.sentence
            _sum_up(facts, entry, parts)


def _restate(facts: Facts, stock: Stock, move: ledger.Move) -> None:
    entry, group = move.entry, stock.holder
    if group and group.members and any(measures.effects.stock_at(facts, m, entry.thing) for m in group.members):
        whole = measures.held(
            facts,
            measures.Description("hold", "have", entry.thing, group),
            max(entry.time, _first_change(facts, entry)),
        )
        facts.equations.append((whole, entry.value(), entry.sentence))
        facts.situation("put-together")
    elif ledger.restates(facts, stock, move):
        left = bool(entry.flags & {"left", "still"})
        facts.equations.append(
            (ledger.balance(facts, stock, entry.thing, entry.time, left), entry.value(), entry.sentence)
        )
    elif part := ledger.part_value(facts, entry.thing, [e for e in facts.entries if e.time < entry.time]):
        facts.equations.append((part[0], entry.value(), entry.sentence))
    else:
        for other in stock.moves:
            wider = other.entry.thing
            if (
                other.entry.time < entry.time
                and wider != entry.thing
                and ledger.holds(facts, entry, wider)
                and ledger.repackages(facts, stock, move, wider)
            ):
                whole, term = (
                    ledger.balance(facts, stock, wider, entry.time, left=True),
                    ledger.worth(facts, entry, wider),
                )
                if wider.covers(entry.thing):
                    facts.note(whole - term.count, wider)
                else:
                    facts.equations.append((term.count * term.size, whole, entry.sentence))
                break


def _first_change(facts: Facts, entry: Entry) -> float:
    later = (
        e.time for e in facts.entries if e.time > entry.time and e.kind != "hold" and e.thing.overlaps(entry.thing)
    )
    return min(later, default=ledger.END)


def _sum_up(facts: Facts, total: Entry, parts: list[Entry]) -> None:
    rates = [part for part in parts if part.rate and part.rate.count is None and part.time > total.time]
    value = ledger.running_total(
        facts, [(1, ledger.worth(facts, p, total.thing), p.sentence) for p in parts], total.thing, ""
    )
    members = total.agent.members if total.agent else ()
    complete = any(part.time < total.time or part.flags & {"everything", "placeholder"} for part in parts) or rates
    if complete or (members and all(any(part.agent is member for part in parts) for member in members)):
        facts.equations.append((value, total.value(), total.sentence))
        facts.situation("put-together")
    else:
        facts.note(total.value() - value, total.thing)


def note_everything(facts: Facts) -> None:
    """Note the values that the question does not need, too: a story with 2.5 children in it is still flawed."""
    jobs = [*facts.checks]
    for stock in list(facts.stocks):
        for move in stock.moves:
            entry = move.entry
            jobs.append(lambda e=entry: facts.note(e.value(), e.thing, sentence=e.sentence))  # type: ignore[misc]
            if (
                (move.sign < 0
                and "implied" not in entry.flags)
                or (move.sign < 0
                and any(m.sign == 0 for m in stock.moves))
            ):
                jobs.append(lambda s=stock, e=entry: ledger.balance(facts, s, e.thing, e.time + 0.1, left=True))  # type: ignore[misc]
    jobs += [
        lambda e=entry: facts.note(e.value(), e.thing, sentence=e.sentence)
        for entry in facts.entries
        if "implied" not in entry.flags
    ]  # type: ignore[misc]
    jobs += [
        lambda r=rate: facts.note(
            r.size(), r.thing, sentence=r.sentence, rule="plain" if r.per.unit or r.kind == "ratio" else "amount"
        )
        for rate in facts.rates
        if rate.total is None
    ]  # type: ignore[misc]
    for job in jobs:
        try:
            job()
        except Rejection:
            continue


def solve(facts: Facts) -> Solution:
    """Eliminate the unknowns one at a time. SymPy proves each step; what is left over must hold as it stands."""
    solution = Solution({})
    pending = list(facts.equations)
    while pending:
        current = [(solution(left), solution(right), sentence) for left, right, sentence in pending]
        index = min(range(len(current)), key=lambda i: len({*names(current[i][0]), *names(current[i][1])}))
        left, right, sentence = current[index]
        pending.pop(index)
        unknowns = list(dict.fromkeys(names(left) + names(right)))
        if sum(1 for side in (left, right) for _ in walk(side)) > MAX_NODES:
            raise Flawed("The story has too many amounts that depend on each other.", sentence)
        if not unknowns:
            if value_of(left, sentence) != value_of(right, sentence):
                said, found = (format_value(value_of(side, sentence)) for side in (right, left))
                raise Flawed(
                    f"The facts disagree: this sentence makes an amount {said}, and the others make it {found}.",
                    sentence,
                )
            continue
        if identical(symbolic(left), symbolic(right)):
            continue
        for unknown in reversed(unknowns):
            found = isolate(left, right, unknown)
            if found is not None and identical(
                *(symbolic(substitute(side, {unknown: found})) for side in (left, right))
            ):
                solution.values = {name: substitute(value, {unknown: found}) for name, value in solution.values.items()}
                solution.values[unknown] = found
                break
        else:
            raise Flawed("The facts do not fix this amount.", sentence)
    return solution


def value_of(expr: Expr, sentence: int | None = None) -> Fraction:
    try:
        return evaluate(expr)
    except ZeroDivisionError:
        raise Flawed("The story divides by zero.", sentence) from None


def require_sense(facts: Facts, solution: Solution) -> None:
    signed = any(q.value < 0 for q in facts.quantities.values()) or any("signed" in e.flags for e in facts.entries)
    fractional = {
        q.thing for q in facts.quantities.values() if q.value.denominator > 1 and q.role in ("amount", "rate")
    }
    seen = set()
    for note in facts.notes:
        if (key := (id(note.value), note.thing, note.rule)) in seen:
            continue
        seen.add(key)
        expr = solution(note.value)
        if not names(expr):
            _require(note, value_of(expr, note.sentence), signed, fractional, facts)


def _require(note: Note, value: Fraction, signed: bool, fractional: set[str], facts: Facts) -> None:
    thing = note.thing
    amount = f"{format_value(value)} {thing.words()}".strip()
    if note.rule == "gap" and value <= 0:
        raise Flawed(
            f"The difference comes to {amount}, so the comparison is the wrong way round or empty.", note.sentence
        )
    may_be_negative = thing.dimension == "temperature" or (signed and (thing.unit is not None or thing.head == "point"))
    if value < 0 and not may_be_negative:
        raise Flawed(f"This would make {amount}.", note.sentence)
    if value.denominator == 1 or note.rule == "plain" or not (thing.head or thing.unit):
        return
    if thing.is_money:
        if (
            in_unit(Number(value), thing, Thing(unit=thing.unit))
            and thing.unit
            and (value * thing.unit.size).denominator > 1
        ):
            raise Flawed(f"This would make {amount}, which is not a whole number of cents.", note.sentence)
    elif not thing.unit and not _divides(thing, note.rule, fractional, facts):
        raise Flawed(f"This would make {amount}, and {thing.words()} are counted whole.", note.sentence)


def _divides(thing: Thing, rule: str, fractional: set[str], facts: Facts) -> bool:
    if thing.head == "percent" or any(
        "of one" in entry.flags and entry.thing.overlaps(thing) for entry in facts.entries
    ):
        return not nouns.categories(thing.head) & {"person", "animal"}
    if rule != "count" and thing.head in nouns.listed("divisible"):
        return True
    portion = (
        thing.head in nouns.listed("container")
        or nouns.categories(thing.head) & {"fruit", "pastry"}
        or (thing.stuff
        and thing.stuff.head in nouns.listed("mass"))
    )
    return bool(portion) and thing.noun in fractional
