"""Questions about a bill: its total, the change from it, or the tax, tip, discount or interest on it."""

from functools import partial

from mwpgen.checker.bookkeeping import prices
from mwpgen.checker.facts.record import Facts, Later
from mwpgen.checker.facts.things import Thing, in_unit
from mwpgen.checker.grammar.rewriting import is_time
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.frames import is_money
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.roles import is_people
from mwpgen.checker.questions import narrowing
from mwpgen.checker.questions.question import Answer, asked_in
from mwpgen.checker.statements.money import AFTER, BEFORE, PRICE_NOUNS
from mwpgen.checker.statements.payments import take_tender
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.question_words import BALANCE_VERBS, CHANGE_VERBS, DISCOUNTED, EARNING_VERBS, PAYING_VERBS
from mwpgen.checker.words.statement_words import NOUNS
from mwpgen.checker.words.vocabulary import ADJUSTMENTS
from mwpgen.equation import Expr
from mwpgen.language.units import find_unit


def read(clause: Clause, refs: References) -> Answer | None:
    """A question about the price of some goods is left to `costs`, and reworded in place for it."""
    noun = _noun(clause)
    money = _money(clause, refs)
    _require_payer(clause, noun, refs)
    _note_total_asked(clause, noun, refs.facts)
    answer = _answer(clause, noun, money, refs)
    if answer is None:
        return None
    # "The customer" may be whoever pays, but "her friend" and "each person" are not.
    nouns = (p for p in clause.within() if not is_people(p) or p.owner or p.amount == "each")
    narrowing.require_told(nouns, refs.facts)
    narrowing.require_none_left_out(clause, refs.facts, _goods(clause, noun))
    return answer, money


def _note_total_asked(clause: Clause, noun: Phrase, facts: Facts) -> None:
    """Note a question about all that is paid or earned, which "on pens" or "than Bo" would narrow."""
    if clause.than or any(phrase.head and phrase.head in facts.told for _, phrase in clause.phrases):
        return
    if clause.verb in PAYING_VERBS or (noun.head in PRICE_NOUNS and not noun.of):
        facts.asks.add("paid")
    elif clause.verb in EARNING_VERBS:
        facts.asks.add("earned")


def _money(clause: Clause, refs: References) -> Thing:
    """The unit of "how many cents" or "in cents", or else the story's own."""
    named = (find_unit(phrase.head) for word, phrase in clause.phrases if word == "in")
    units = (unit for unit in (asked_in(clause).unit, *named) if unit and unit.dimension == "money")
    return next((Thing(unit=unit) for unit in units), refs.money())


def _noun(clause: Clause) -> Phrase:
    """The "tax" of "How much tax ...?" and of "How much is the tax?"."""
    asked = asked_in(clause)
    return clause.subject if clause.subject and clause.verb == "be" and not asked.head else asked


def _require_payer(clause: Clause, noun: Phrase, refs: References) -> None:
    """The person in "How much change does Bo get?" must be the one who paid."""
    facts, subject = refs.facts, clause.subject
    if subject is None or subject is noun:
        return
    is_person = subject.is_name or subject.pronoun in ("he", "she") or is_people(subject)
    if is_person and ("change" in facts.asks or facts.adjustments):
        person = refs.entity(subject)
        payers = [entry.agent for entry in facts.entries if entry.kind == "pay"] or refs.subjects
        if payers and person not in payers:
            raise Flawed(f"The story does not say what {subject.label} pays.")


def _answer(clause: Clause, noun: Phrase, money: Thing, refs: References) -> Later | None:
    facts = refs.facts
    if noun.head == "change" or any(word == "in" and phrase.head == "change" for word, phrase in clause.phrases):
        if noun.plural and not noun.unit:
            raise Unreadable(f"I cannot tell how many {noun.label} the change is given in.")
        if clause.verb not in CHANGE_VERBS:
            raise narrowing.cannot_place(clause.verb)
        take_tender(clause.find("from"), refs)
        return _change(facts, money)
    if any(each.kind == "interest" for each in facts.adjustments):
        return _interest(clause, noun, money, facts)
    if facts.adjustments and any(is_time(phrase) for _, phrase in clause.phrases):
        raise Unreadable("I cannot tell whether the change in price holds at that time.")
    if (before := clause.find("before")) and before.head in ADJUSTMENTS and not facts.adjustments:
        raise Flawed(f"The story gives no {before.label}.")
    if kind := _adjustment_named(clause, noun, facts):
        return _adjustment(facts, kind, money)
    if clause.than or _has_amounts(clause):
        _reword_as_cost(clause, noun)
        if facts.adjustments:
            _reword_as_list_price(clause, noun)
        return None
    if not _asks_for_price(clause, noun, facts):
        if facts.adjustments:
            raise Unreadable("I cannot tell how the change in price bears on this question.")
        return None
    if _means_whole_bill(_goods(clause, noun), refs):
        return _total(clause, noun, money, facts)
    if facts.compared and _goods(clause, noun) is None:
        raise Unreadable("I cannot tell what is being paid for.")
    _reword_as_cost(clause, noun)
    return None


def _amount_due(facts: Facts, money: Thing) -> Expr:
    return prices.adjusted(facts, prices.bill(facts, money), money)


def _change(facts: Facts, money: Thing) -> Later:
    if len(facts.tendered) != 1:
        raise Flawed("The story does not say how much money is handed over.")
    value, unit = facts.tendered[0]
    facts.situation("take-from")
    return lambda: in_unit(value, unit, money) - _amount_due(facts, money)


def _interest(clause: Clause, noun: Phrase, money: Thing, facts: Facts) -> Later:
    """Answer "How much interest does she earn in 3 years?" or "How much is in the account after 3 years?"."""
    terms = [(p.value, p.unit) for _, p in clause.phrases if p.value and p.unit and p.unit.name == "year"]
    sums = [entry for entry in facts.entries if entry.thing.is_money and "everything" not in entry.flags]
    has_one_percent = len(facts.adjustments) == 1 and not facts.adjustments[0].thing
    if len(terms) != 1 or len(sums) != 1 or not has_one_percent:
        raise Unreadable("I cannot tell how much earns interest, or for how long.")
    years, year = terms[0]
    principal = in_unit(sums[0].value(), sums[0].thing, money)
    yearly = facts.note(principal * facts.adjustments[0].value, money, f"{money.words()} a year", "plain")
    interest = facts.note(yearly * facts.register(years, "amount", Thing(unit=year)), money)
    facts.situation("interest")
    if noun.head == "interest":
        return lambda: interest
    if clause.verb in BALANCE_VERBS and is_money(noun) and sums[0].kind == "put":
        return lambda: principal + interest
    raise Unreadable("I cannot tell whether the question is about the interest.")


def _adjustment_named(clause: Clause, noun: Phrase, facts: Facts) -> str:
    """The kind of adjustment in "How much is the tip?" or "How much does she save?", if any."""
    if not noun.plural and noun.head in ADJUSTMENTS:
        return ADJUSTMENTS[noun.head]
    return "discount" if clause.verb == "save" and facts.adjustments else ""


def _adjustment(facts: Facts, kind: str, money: Thing) -> Later:
    if not any(each.kind == kind for each in facts.adjustments):
        raise Flawed(f"The story gives no {kind}.")

    def first_amount() -> Expr:
        changes = prices.changes(facts, prices.bill(facts, money), money)
        return next(amount for each, amount, _ in changes if each.kind == kind)

    return first_amount


def _has_amounts(clause: Clause) -> bool:
    return any(phrase.amount in ("number", "each") for phrase in clause.within() if phrase is not clause.asked)


def _is_before_adjustments(clause: Clause, noun: Phrase) -> bool:
    """True of "the regular price" and "before tax"."""
    return bool(BEFORE.intersection(noun.modifiers) or clause.find("before"))


def _reword_as_cost(clause: Clause, noun: Phrase) -> None:
    """Turn "What is the price of 3 pens?" into "How much do 3 pens cost?"."""
    if noun.head in PRICE_NOUNS:
        clause.verb, clause.subject = "cost", noun.of or Phrase(pronoun="it")
        asked_in(clause).aspect = "much"


def _reword_as_list_price(clause: Clause, noun: Phrase) -> None:
    """Drop the "before tax" of "How much does each pen cost before tax?"."""
    if clause.than or not _is_before_adjustments(clause, noun):
        raise Unreadable("I cannot tell whether this is before or after the price changes.")
    clause.phrases = [(word, phrase) for word, phrase in clause.phrases if word != "before"]


def _asks_for_price(clause: Clause, noun: Phrase, facts: Facts) -> bool:
    if noun.head in PRICE_NOUNS or clause.verb == "cost":
        return True
    return bool(facts.adjustments) and clause.verb in PAYING_VERBS


def _goods(clause: Clause, noun: Phrase) -> Phrase | None:
    """The "hat" of "What is the price of the hat?" and of "How much does the hat cost?"."""
    subject = clause.subject if clause.verb == "cost" else None
    goods = noun.of if noun.head in PRICE_NOUNS else subject
    return None if goods and goods.head == "purchase" else goods


def _means_whole_bill(goods: Phrase | None, refs: References) -> bool:
    """Whether the price asked for is that of everything bought, and not that of the goods named."""
    facts = refs.facts
    if goods and goods.members and not facts.adjustments:
        return False
    if goods and goods.head and not goods.plural:
        if goods.head not in PRICE_NOUNS and not facts.adjustments:
            return False
        if facts.priced and not facts.priced.overlaps(refs.thing(goods)):
            raise Flawed(f"The story gives no price for the {goods.label}.")
    if facts.adjustments:
        if goods and goods.plural and goods.head not in ("", *NOUNS["pairs"]) and not facts.entries:
            raise Unreadable(f"I cannot tell how many {goods.label} are paid for.")
        return True
    if goods and goods.head and goods.plural:
        return False
    return any(entry.kind in ("pay", "goal") for entry in facts.entries)


def _may_ask_for_part(clause: Clause, facts: Facts) -> bool:
    """True of "How much less does she pay?", "... pay in tax?" and, where there is a tip, "... pay the waiter?"."""
    asked = asked_in(clause)
    spent_on = (phrase.head for word, phrase in clause.phrases if word in ("in", "on", "for", "as"))
    if asked.direction or any(noun in ADJUSTMENTS for noun in spent_on):
        return True
    payees = (phrase for phrase in (*clause.objects, clause.find("to")) if phrase and phrase is not asked)
    return any(payees) and any(each.kind == "tip" for each in facts.adjustments)


def _total(clause: Clause, noun: Phrase, money: Thing, facts: Facts) -> Later:
    if facts.adjustments and _may_ask_for_part(clause, facts):
        raise Unreadable("I cannot tell whether the question is about the whole price or a part of it.")
    if _is_before_adjustments(clause, noun):
        return partial(prices.bill, facts, money)
    if set(noun.modifiers) - AFTER or clause.flags & {"start", "left"}:
        raise Unreadable(f'I do not know how to work out "{noun.label}".')
    after = clause.find("after", "with")
    names_discount = DISCOUNTED.intersection(noun.modifiers) or (after and ADJUSTMENTS.get(after.head) == "discount")
    if names_discount and any(each.kind in ("tax", "tip") for each in facts.adjustments):
        raise Unreadable("I cannot tell whether the question takes in the tax or tip.")
    says_total = "total" in clause.flags or noun.is_total or noun.head == "total" or clause.find("with", "after")
    if any(each.kind == "tip" for each in facts.adjustments) and clause.verb not in PAYING_VERBS and not says_total:
        raise Unreadable("I cannot tell whether the question takes in the tip.")
    return partial(_amount_due, facts, money)
