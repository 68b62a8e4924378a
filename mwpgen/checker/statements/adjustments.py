"""Statements of a discount, tax, tip, markup or interest."""

from dataclasses import dataclass

from mwpgen.checker.facts.record import Adjustment, Facts
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.rewriting import is_time
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.frames import is_money
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.values import is_percent
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import NOUNS, PREPOSITIONS, PRONOUNS, VERBS
from mwpgen.checker.words.vocabulary import ADJUSTMENTS
from mwpgen.equation import Expr, show
from mwpgen.language import nouns


@dataclass(frozen=True)
class Mention:
    """An adjustment in a clause. In "a tax of 5%", `name` is the whole phrase and `number` is "5%"."""

    kind: str
    number: Phrase
    name: Phrase

    def unclear(self) -> Unreadable:
        return Unreadable(f"I cannot tell what this {self.kind} applies to.")


def read_adjustment(clause: Clause, refs: References) -> bool:
    """Returns False if the rest of the clause is still to be read, as in "she pays $8 after a 20% discount"."""
    mention = _named(clause) or _implied(clause)
    if mention is None:
        return False
    number = mention.number
    is_bound = clause.than is not None or any(phrase.direction for phrase in clause.within())
    if number.value is None or is_bound or _is_for_each(clause, mention):
        raise mention.unclear()
    if mention.kind == "interest" and not _is_simple_and_yearly(clause, mention.name):
        raise Unreadable("I read only simple interest by the year.")
    if _may_not_apply(clause, mention, refs):
        raise mention.unclear()
    _add(mention, number.value, refs)
    paid = any(is_money(phrase) and phrase.amount == "number" for phrase in clause.objects if phrase is not number)
    if _comes_after(clause, mention) and (paid or _has_price(clause)):
        clause.phrases = [(word, phrase) for word, phrase in clause.phrases if phrase is not mention.name]
        clause.flags.add("adjusted")
        return False
    if paid or any(phrase.amount == "number" for phrase in clause.within() if phrase not in (number, number.of)):
        raise Unreadable(f"I cannot tell whether this amount is before or after the {mention.kind}.")
    if clause.subject:
        _read_subject(clause, clause.subject, mention, refs)
    return True


def _numbers(clause: Clause) -> list[Phrase]:
    return [phrase for phrase in clause.within() if phrase.amount == "number"]


def _named(clause: Clause) -> Mention | None:
    """As in "the tax is 5%", "a 5% tax" and "a tip of $3"."""
    numbers = _numbers(clause)
    is_one_number = clause.verb == "be" and len(numbers) == 1 and numbers[0] in clause.objects
    for phrase in clause.within():
        kind = ADJUSTMENTS.get(phrase.head)
        if kind and phrase is clause.subject and is_one_number:
            return Mention(kind, numbers[0], phrase)
        if kind and (number := _size_of(phrase)) and (is_percent(number.value) or is_money(number)):
            return Mention(kind, number, phrase)
    return None


def _size_of(name: Phrase) -> Phrase | None:
    if name.size:
        return name.size
    if is_percent(name.value):
        return name
    return name.of if name.of and name.of.amount == "number" else None


def _implied(clause: Clause) -> Mention | None:
    """As in "it is 20% off" and "the price rises by 10%"."""
    if "off" in clause.flags and (numbers := _numbers(clause)):
        return Mention("discount", numbers[-1], numbers[-1])
    by = clause.find("by") or (clause.objects[-1] if clause.objects else None)
    if by is None or by.amount != "number" or not _changes_price(clause):
        return None
    return Mention("markup" if "rise" in clause.classes else "discount", by, by)


def _changes_price(clause: Clause) -> bool:
    if clause.subject is None or not clause.classes & {"rise", "fall"}:
        return False
    return clause.subject.head in NOUNS["price"] or clause.verb in VERBS["discounting"]


def _is_for_each(clause: Clause, mention: Mention) -> bool:
    """As in "$2 off each pen". Interest may be for each year."""
    if "each" in clause.flags:
        return True
    return mention.kind != "interest" and clause.has_each_phrase


def _may_not_apply(clause: Clause, mention: Mention, refs: References) -> bool:
    """Whether it is for other goods or people, or the price told before has it already: "costs $40 with tax"."""
    facts = refs.facts
    if any(tag.head == ("sale" if mention.kind == "discount" else mention.kind) for tag in _price_tags(facts)):
        return True
    subject, goods = clause.subject, clause.find("on", "for")
    if subject and clause.verb != "be" and "passive" not in clause.flags and _is_some_people(subject, refs):
        return True
    if mention.kind == "tip" or goods is None or facts.priced is None or is_money(goods) or is_time(goods):
        return False
    return goods.head not in ("", "sale", "purchase", "order", *NOUNS["price"], facts.priced.head)


def _is_some_people(subject: Phrase, refs: References) -> bool:
    """As in "Students get 10% off". "They" is one person only if that is the shopper, and nobody else is named."""
    if not (subject.plural and subject.is_undetermined) or subject.members:
        return False
    meant = refs.entity(subject) if subject.pronoun else None
    if meant is None or meant.plural or not meant.is_name:
        return True
    is_shopper = any(entry.agent is meant for entry in refs.facts.entries)
    return not is_shopper or any("person" in nouns.categories(noun) for noun in refs.facts.told)


def _price_tags(facts: Facts) -> list[Thing]:
    return [tag for rate in facts.rates if rate.kind == "cost" for tag in rate.tags]


def _is_simple_and_yearly(clause: Clause, name: Phrase) -> bool:
    yearly = any(phrase.head == "year" or (phrase.unit and phrase.unit.name == "year") for phrase in clause.within())
    return "simple" in name.modifiers and (yearly or "annual" in name.modifiers)


def _add(mention: Mention, value: Expr, refs: References) -> None:
    facts, kind = refs.facts, mention.kind
    money = None if is_percent(value) else refs.thing(mention.number)
    if money and not money.is_money:
        raise Unreadable(f"I cannot tell how big this {kind} is.")
    facts.time += 1
    facts.register(value, "amount" if money else "factor", money)
    facts.adjustments.append(Adjustment(kind, value, money, facts.time))
    facts.lines.append(f"{kind}: {show(value)}" + (f" {money.words()}" if money else ""))


def _comes_after(clause: Clause, mention: Mention) -> bool:
    """Whether the clause speaks of the time after the adjustment: "with a $2 tip"."""
    return next((word for word, phrase in clause.phrases if phrase is mention.name), "") in PREPOSITIONS["adjusted"]


def _has_price(clause: Clause) -> bool:
    price = clause.find(*PREPOSITIONS["price"])
    return price is not None and is_money(price)


def _read_subject(clause: Clause, subject: Phrase, mention: Mention, refs: References) -> None:
    """Note the hat of "the hat is 20% off", or the person of "Ana leaves a 10% tip"."""
    facts = refs.facts
    is_goods = subject.head and subject is not mention.name and subject.head not in NOUNS["price"]
    if is_goods and clause.verb == "be":
        goods = refs.thing(subject)
        if facts.priced and not facts.priced.overlaps(goods):
            raise mention.unclear()
        facts.priced = goods
    elif subject.is_name or subject.members or subject.pronoun in PRONOUNS["person"]:
        refs.subject(subject)
