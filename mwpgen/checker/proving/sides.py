"""Refusing what turns on words about a place that the facts do not keep: "under" the bed, each row "of the hall"."""

from mwpgen.checker.facts.record import Facts
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.facts.times import is_time_noun
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import SIDE_OF
from mwpgen.language import nouns


def require_one_side(statements: list[Clause], question: Clause) -> None:
    counting = [clause for clause in statements if any(phrase.is_counted for phrase in clause.within())]
    for word, place in question.phrases:
        told = [
            (clause, other)
            for clause in counting
            for other, phrase in clause.phrases
            if place.head and phrase.head == place.head
        ]
        for clause, other in told:
            sides = {SIDE_OF.get(word), SIDE_OF.get(other)}
            # Things that are taken "from" a box were "in" it. Only one deed going both ways is unclear.
            is_plain_source = sides == {None, "source"} and not _goes_both_ways(clause.verb, told)
            if len(sides) > 1 and not is_plain_source:
                raise Unreadable(f'I cannot keep "{word}" and "{other}" apart for the same {place.label}.')


def _goes_both_ways(verb: str, told: list[tuple[Clause, str]]) -> bool:
    return len({SIDE_OF.get(word) for clause, word in told if clause.verb == verb}) > 1


def require_same_whole(statements: list[Clause], facts: Facts) -> None:
    """What "each floor of the hotel" has says nothing of the school's floors."""
    for clause in statements:
        opening = clause.phrases[len(clause.closing_phrases) :]
        for each in (phrase for phrase in clause.within() if phrase.amount == "each" and phrase.head):
            places = (place for word, place in opening if word in ("in", "on", "at") and each is clause.subject)
            whole = each.of or next(places, None)
            if whole is None or not whole.is_definite or whole.plural or not whole.head or is_time_noun(whole.head):
                continue
            counted = (entry for entry in facts.entries if entry.kind == "hold" and entry.thing.head == each.head)
            if any(_is_another(entry.place or entry.agent, whole) for entry in counted):
                raise Unreadable(f'I cannot tell whether "each {each.label}" holds beyond the {whole.label}.')


def require_one_source(clauses: list[Clause]) -> None:
    """What follows "of a" does not tell things apart, so "pictures of a dog" would be added to those of a cat."""
    sources = [(p.head, p.of) for clause in clauses for p in clause.within() if p.head and p.of and p.of.head]
    singles = {(head, whole.head) for head, whole in sources if whole.amount == "one"}
    for head, whole in sources:
        if any(head == noun and whole.head != other for noun, other in singles):
            raise Unreadable(f'I cannot tell which {nouns.plural(head)} are meant. Name each kind: "dog pictures".')


def require_own_vehicle(statements: list[Clause], question: Clause, facts: Facts) -> None:
    """How far Bo's car goes on a gallon says nothing of "Ana's car"."""
    drivers = {rate.agent.head for rate in facts.rates if rate.kind == "travel" and rate.agent and rate.agent.is_name}
    for phrase in (phrase for clause in (*statements, question) for phrase in clause.within()):
        is_anothers = drivers and phrase.owner and phrase.owner.is_name and phrase.owner.head not in drivers
        if is_anothers and "vehicle" in nouns.categories(phrase.head):
            raise Unreadable(f"I cannot tell which {phrase.label} the rate is for.")


def _is_another(holder: Entity | None, whole: Phrase) -> bool:
    if holder is None:
        return False
    is_someone = holder.is_person or bool(holder.pronoun)
    owner = holder if is_someone else holder.owner
    if owner and owner.is_name and whole.owner and whole.owner.is_name and owner.head != whole.owner.head:
        return True
    named = Thing.named(whole.head, whole.modifiers)
    return not is_someone and not named.overlaps(Thing(holder.head, holder.modifiers))
