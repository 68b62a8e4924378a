"""Gathering the story's equations and solving them."""

from dataclasses import dataclass

from mwpgen.checker.bookkeeping import effects, ledger
from mwpgen.checker.bookkeeping.repeats import repackages, restates, summed_by
from mwpgen.checker.facts.record import Entry, Facts, Move, Stock, require_small
from mwpgen.checker.meaning import holdings
from mwpgen.checker.meaning.description import Description
from mwpgen.checker.proving.sense import note_everything, require_sense, value_of
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.equation import Expr, format_value, names, substitute
from mwpgen.equation.algebra import fingerprint, identical
from mwpgen.equation.equivalence import symbolic
from mwpgen.equation.solving import isolate

__all__ = ["Solution", "gather_equations", "note_everything", "require_sense", "solve", "value_of"]


@dataclass
class Solution:
    """Each unknown as an expression over the story's numbers and any unknowns that stay open."""

    values: dict[str, Expr]

    def __call__(self, expr: Expr) -> Expr:
        return require_small(substitute(expr, self.values)) if self.values else expr

    def add(self, unknown: str, found: Expr) -> None:
        self.values = {name: require_small(substitute(value, {unknown: found})) for name, value in self.values.items()}
        self.values[unknown] = found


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
        if parts := summed_by(facts, entry):
            facts.sentence = entry.sentence
            _sum_up(facts, entry, parts)


def _equate(facts: Facts, value: Expr, entry: Entry) -> None:
    facts.equations.append((value, entry.value(), entry.sentence))


def _restate(facts: Facts, stock: Stock, move: Move) -> None:
    """Tie a statement such as "Now Bo has 5" to what was told before."""
    entry, group = move.entry, stock.holder
    if group and any(effects.stock_at(facts, member, entry.thing) for member in group.members):
        together = Description("hold", "have", entry.thing, group)
        _equate(facts, holdings.held(facts, together, _next_change(facts, entry)), entry)
        facts.situation("put-together")
    elif restates(facts, stock, move):
        left = bool(entry.flags & {"left", "still"})
        _equate(facts, ledger.balance(facts, stock, entry.thing, entry.time, left), entry)
    elif part := ledger.part_value(facts, entry.thing, [e for e in facts.entries if e.time < entry.time]):
        if entry.agent and any(e.agent not in (None, entry.agent) for e in facts.entries if e.time < entry.time):
            raise Unreadable(f"I cannot tell whether these are the same {entry.thing.words()} as before.")
        _equate(facts, part[0], entry)
    else:
        _repackage(facts, stock, move)


def _next_change(facts: Facts, entry: Entry) -> float:
    changes = (other for other in facts.entries if other.kind != "hold" and other.thing.overlaps(entry.thing))
    return min((other.time for other in changes if other.time > entry.time), default=ledger.END)


def _repackage(facts: Facts, stock: Stock, move: Move) -> None:
    """Boxes of things that were counted before hold all of them, and one kind of them cannot be more than all."""
    entry = move.entry
    for wider in (m.entry.thing for m in stock.moves if m.entry.time < entry.time):
        if wider != entry.thing and ledger.holds(facts, entry, wider) and repackages(facts, stock, move, wider):
            whole = ledger.balance(facts, stock, wider, entry.time, left=True)
            term = ledger.worth(facts, entry, wider)
            if wider.covers(entry.thing):
                facts.note(whole - term.count, wider)
            else:
                facts.equations.append((term.count * term.size, whole, entry.sentence))
            return


def _sum_up(facts: Facts, total: Entry, parts: list[Entry]) -> None:
    """A total equals its parts if they are all told, and is otherwise no less than they are."""
    value = ledger.added(facts, parts, total.thing)
    if _are_all_told(total, parts):
        _equate(facts, value, total)
        facts.situation("put-together")
    else:
        facts.note(total.value() - value, total.thing)


def _are_all_told(total: Entry, parts: list[Entry]) -> bool:
    if any(part.time < total.time or part.flags & {"everything", "placeholder"} for part in parts):
        return True
    if any(part.rate and part.rate.count is None and part.time > total.time for part in parts):
        return True
    members = set(total.agent.members) if total.agent else set()
    return bool(members) and members <= {part.agent for part in parts}


def solve(facts: Facts) -> Solution:
    """Eliminate the unknowns one at a time. Each step is proved; what is left over must hold as it stands."""
    solution = Solution({})
    pending = list(facts.equations)
    while pending:
        current = [(solution(left), solution(right), sentence) for left, right, sentence in pending]
        unknowns = [list(dict.fromkeys(names(left) + names(right))) for left, right, _ in current]
        index = unknowns.index(min(unknowns, key=len))
        left, right, sentence = current[index]
        pending.pop(index)
        if not unknowns[index]:
            _require_equal(left, right, sentence)
        elif not _always_equal(left, right):
            solution.add(*_solved_for_one(left, right, unknowns[index], sentence))
    return solution


def _require_equal(left: Expr, right: Expr, sentence: int) -> None:
    found, said = value_of(left, sentence), value_of(right, sentence)
    if found != said:
        amounts = f"this sentence makes an amount {format_value(said)}, and the others make it {format_value(found)}"
        raise Flawed(f"The facts disagree: {amounts}.", sentence)


def _always_equal(left: Expr, right: Expr) -> bool:
    """Sides that differ at a sample point need no proof."""
    left, right = symbolic(left), symbolic(right)
    return left == right or (fingerprint(left) == fingerprint(right) and identical(left, right))


def _solved_for_one(left: Expr, right: Expr, unknowns: list[str], sentence: int) -> tuple[str, Expr]:
    for unknown in reversed(unknowns):
        found = isolate(left, right, unknown)
        if found is not None and _always_equal(substitute(left, {unknown: found}), substitute(right, {unknown: found})):
            return unknown, found
    raise Flawed("The facts do not fix this amount.", sentence)
