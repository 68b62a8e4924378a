"""Statements of what someone pays, and of the money handed over for it."""

from mwpgen.checker.bookkeeping import prices
from mwpgen.checker.facts.record import Facts
from mwpgen.checker.facts.things import ONE, Thing
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.frames import frame_of, is_money
from mwpgen.checker.meaning.references import References
from mwpgen.checker.statements.counts import read_amount
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import NOUNS, PREPOSITIONS, VERBS
from mwpgen.equation import Expr, show


def read_tender(clause: Clause, refs: References) -> bool:
    """Read "she pays with $20". Returns False if the rest of the clause is still to be read."""
    facts = refs.facts
    _take_out_tender(clause, refs)
    tender = _tender(clause, facts)
    if tender is None or not is_money(tender) or tender.value is None or clause.subject is None:
        return False
    money, payer = refs.thing(tender), refs.subject(clause.subject)
    if any(entry.kind == "pay" and entry.agent is not payer for entry in facts.entries):
        raise Unreadable("I cannot tell what this money is for.")
    facts.tendered.append((facts.register(tender.value, "amount", money), money))
    facts.lines.append(f"{payer.label} pays with {show(tender.value)} {money.words()}")
    return True


def _take_out_tender(clause: Clause, refs: References) -> None:
    """Read and remove the "with $20" of "she buys a pen with $20"."""
    tender = clause.find("with")
    if clause.objects and clause.classes & {"pay", "buy"} and take_tender(tender, refs):
        clause.phrases = [(word, phrase) for word, phrase in clause.phrases if phrase is not tender]


def take_tender(tender: Phrase | None, refs: References) -> bool:
    """Record the phrase as money that is handed over, if it is an amount of money."""
    if tender is None or not is_money(tender) or tender.value is None:
        return False
    if all(value is not tender.value for value, _ in refs.facts.tendered):
        money = refs.thing(tender)
        refs.facts.tendered.append((refs.facts.register(tender.value, "amount", money), money))
    return True


def _tender(clause: Clause, facts: Facts) -> Phrase | None:
    """What is handed over: "pays with $20", "gives the clerk $20", or "pays $20" if the question asks for change."""
    if not clause.objects:
        return clause.find("with") if clause.verb == "pay" else None
    to_cashier = clause.verb in VERBS["handing"] and any(phrase.head in NOUNS["cashiers"] for phrase in clause.within())
    for_change = clause.verb == "pay" and "change" in facts.asks and not clause.phrases
    return clause.objects[-1] if to_cashier or for_change else None


def read_spending(clause: Clause, subject: Phrase, item: Phrase, refs: References) -> bool:
    """Read "she pays $6 for 3 pens" as "she buys 3 pens for $6"."""
    bought = [phrase for word, phrase in clause.phrases if word in PREPOSITIONS["purchase"] and _is_goods(phrase)]
    if _pays_adjusted_total(clause, item, bought, refs.facts):
        refs.subject(subject)
        if bought and bought[0].amount == "one":
            refs.facts.priced = refs.thing(bought[0])
        claim_total(item, refs)
        return True
    if len(bought) != 1 or item.amount != "number" or clause.find("per"):
        return False
    phrases = [("for", item), *((word, phrase) for word, phrase in clause.phrases if phrase is not bought[0])]
    purchase = clause.copy(verb="buy", objects=bought, phrases=phrases, flags=clause.flags - {"total"})
    read_amount(frame_of(purchase, refs), refs)
    return True


def _is_goods(phrase: Phrase) -> bool:
    """As "a pen" and "3 pens" are, but not "3 hours"."""
    is_time = phrase.dimension == "time" or phrase.head == "time"
    return phrase.amount == "one" or (phrase.amount == "number" and not is_time)


def _pays_adjusted_total(clause: Clause, item: Phrase, bought: list[Phrase], facts: Facts) -> bool:
    """As in "The hat is 20% off. She pays $8"."""
    if "adjusted" in clause.flags:
        return True
    if not facts.adjustments or item.value is None:
        return False
    return not clause.phrases or (len(bought) == 1 and bought[0].amount == "one")


def read_cost_to_buyer(clause: Clause, subject: Phrase, item: Phrase, refs: References) -> bool:
    """Read "a pen costs her $2" as "she buys a pen for $2"."""
    if clause.verb != "cost" or len(clause.objects) != 2 or item.value is None:
        return False
    buyer = clause.objects[0]
    if not (buyer.pronoun or buyer.is_name) or subject.plural or subject.amount not in ("one", ""):
        return False
    bought = Phrase("one", ONE, modifiers=subject.modifiers, head=subject.head, label=subject.label)
    read_amount(frame_of(Clause("buy", buyer, [bought], [("for", item)], tense=clause.tense), refs), refs)
    return True


def claim_total(item: Phrase, refs: References) -> None:
    """Say that the bill, with the adjustments so far, comes to the item's amount."""
    facts, money = refs.facts, refs.thing(item)
    total = register_price(facts, item, money)
    facts.time += 1
    time = facts.time
    facts.claim(lambda: prices.adjusted(facts, prices.bill(facts, money), money, time), lambda: total)
    facts.lines.append(f"to pay: {show(total)} {money.words()}")


def register_price(facts: Facts, item: Phrase, money: Thing, per: Thing | None = None) -> Expr:
    """The item's number, recorded as a sum of money, or as the price of one `per`."""
    if item.value is None:
        raise Unreadable("I cannot tell what this costs.")
    return facts.register(item.value, "rate" if per else "amount", money, per)
