"""Reading the question into an expression for its answer. Each kind of question has a module of its own."""

from mwpgen.checker.facts.record import Facts, Later
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.quantifiers import DOZEN
from mwpgen.checker.grammar.syntax import Clause
from mwpgen.checker.meaning.references import References
from mwpgen.checker.questions import bills, changes, deeds, how, narrowing, portions, shapes
from mwpgen.checker.questions.foresight import foresee
from mwpgen.checker.questions.paraphrase import as_how_question
from mwpgen.checker.questions.question import Answer, asked_in
from mwpgen.checker.statements import parts
from mwpgen.checker.verdicts import Unreadable
from mwpgen.equation import Expr

__all__ = ["foresee", "read_question"]

# Each gives None for a question that is not of its kind.
READERS = (changes.read, bills.read, shapes.read, portions.read_kind, portions.read_share)


def read_question(clause: Clause, refs: References) -> Answer:
    narrowing.require_no_relative(clause)
    narrowing.require_sole_owner(clause, refs)
    narrowing.require_every_kind(clause, refs)
    in_dozens = asked_in(clause).in_dozens
    answer, thing = _read(clause, refs)
    return _in_dozens(answer, thing, refs.facts) if in_dozens else (answer, thing)


def _in_dozens(count: Later, thing: Thing, facts: Facts) -> Answer:
    if any(rate.kind == "cost" for rate in facts.rates):
        raise Unreadable("I cannot tell whether the price is for one or for a dozen.")
    if any({"elided", "partitive"} <= entry.flags and "portion" not in entry.flags for entry in facts.entries):
        raise Unreadable('I cannot tell whether the number before "of them" counts dozens.')

    def dozens() -> Expr:
        return facts.note(facts.note(count(), thing) / DOZEN, Thing.named("dozen"), rule="whole")

    return dozens, Thing(label=f"dozen {thing.words()}")


def _read(clause: Clause, refs: References) -> Answer:
    if _denies_a_deed(clause, refs.facts):
        return deeds.read_not_done(clause, refs)
    for reader in READERS:
        if answer := reader(clause, refs):
            return answer
    return how.read(as_how_question(clause, refs.facts), refs)


def _denies_a_deed(clause: Clause, facts: Facts) -> bool:
    """True of "How many did he not wash?", but not of "How many are not red?"."""
    if "not" not in clause.flags:
        return False
    has_parts = any(entry.kind == "part" for entry in facts.entries)
    return not (parts.is_part(clause) and (clause.verb == "be" or has_parts))
