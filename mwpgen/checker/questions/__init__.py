"""Reading the question into an expression for its answer. Each kind of question has a module of its own."""

from mwpgen.checker.facts.record import Facts
from mwpgen.checker.grammar.syntax import Clause
from mwpgen.checker.meaning.references import References
from mwpgen.checker.questions import bills, changes, deeds, how, portions, shapes
from mwpgen.checker.questions.foresight import foresee
from mwpgen.checker.questions.paraphrase import as_how_question
from mwpgen.checker.questions.question import Answer
from mwpgen.checker.statements import parts

__all__ = ["foresee", "read_question"]

# Each gives None for a question that is not of its kind.
READERS = (changes.read, bills.read, shapes.read, portions.read_kind, portions.read_share)


def read_question(clause: Clause, refs: References) -> Answer:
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
