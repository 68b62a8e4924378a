"""Statements about prices, payments, discounts, taxes, tips and interest."""

from mwpgen.checker import ledger, prices
from mwpgen.checker.amounts import AmountReader
from mwpgen.checker.comparisons import priced_thing
from mwpgen.checker.facts import Adjustment, Facts, Rate, Value
from mwpgen.checker.frames import frame_of, is_money
from mwpgen.checker.references import References
from mwpgen.checker.syntax import Clause, Phrase
from mwpgen.checker.things import ONE, Thing
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.vocabulary import ADJUSTMENTS
from mwpgen.equation import Expr, Number

PRICE_NOUNS = ("price", "cost", "bill", "fee", "fare", "total")
BEFORE = frozenset({"regular", "original", "usual", "normal", "list"})
AFTER = frozenset({"sale", "new", "final", "discounted", "reduced"})
CASHIERS = ("cashier", "clerk")


def _is_percent(phrase: Phrase | None) -> bool:
    return phrase is not None and isinstance(phrase.value, Number) and phrase.value.form == "percent"


def read_adjustment(clause: Clause, refs: References) -> bool:
    """Read a discount, tax, tip or interest. Returns False if the rest of the clause is still to be read."""
    found = _find_adjustment(clause)
    if found is None:
        return False
    facts, (kind, number, carrier) = refs.facts, found
    if (
        number.value is None
        or "each" in clause.flags
        or any(phrase.amount == "each" and kind != "interest" for phrase in clause.within())
    ):
        raise Unreadable(f"I cannot tell what this {kind} applies to.")
    if kind == "interest":
        yearly = any(phrase.head == "year" or (phrase.unit and phrase.unit.name == "year") for phrase in clause.within())
        if not (yearly or "annual" in carrier.modifiers) or "simple" not in carrier.modifiers:
            raise Unreadable("I read only simple interest by the year.")
    thing = None if _is_percent(number) else refs.thing(number)
    if thing and not thing.is_money:
        raise Unreadable(f"I cannot tell how big this {kind} is.")
    facts.time += 1
    facts.adjustments.append(
        Adjustment(kind, facts.register(number.value, "amount" if thing else "factor", thing), thing, facts.time)
    )
    facts.lines.append(f"{kind}: {_show(number.value)}{f' {thing.words()}' if thing else ''}")
    paid = [
        phrase for phrase in clause.objects if is_money(phrase) and phrase.amount == "number" and phrase is not number
    ]
    word = next((word for word, phrase in clause.phrases if phrase is carrier), "")
    if word in ("after", "with") and (
        paid or (clause.find("for", "at") and is_money(clause.find("for", "at") or carrier))
    ):
        clause.phrases = [(w, phrase) for w, phrase in clause.phrases if phrase is not carrier]
        clause.flags.add("adjusted")
        return False
    if paid or any(p.amount == "number" and p is not number and p is not number.of for p in clause.within()):
        raise Unreadable(f"I cannot tell whether this amount is before or after the {kind}.")
    subject = clause.subject
    if subject and subject.head and clause.verb == "be" and subject is not carrier and subject.head not in PRICE_NOUNS:
        if facts.priced and not facts.priced.overlaps(refs.thing(subject)):
            raise Unreadable(f"I cannot tell what this {kind} applies to.")
        facts.priced = refs.thing(subject)
    elif subject and (subject.is_name or subject.pronoun in ("he", "she")):
        refs.subject(subject)
    return True


def _show(value: Expr) -> str:
    from mwpgen.equation import show

    return show(value)


def _find_adjustment(clause: Clause) -> tuple[str, Phrase, Phrase] | None:
    """The kind, the phrase with its number, and the phrase that names it."""
    subject = clause.subject
    phrases = list(clause.within())
    numbers = [phrase for phrase in phrases if phrase.amount == "number"]
    for phrase in phrases:
        kind = ADJUSTMENTS.get(phrase.head)
        if kind and phrase is subject and clause.verb == "be" and len(numbers) == 1 and numbers[0] in clause.objects:
            return kind, numbers[0], phrase
        number = phrase.size or (
            phrase if _is_percent(phrase) else phrase.of if phrase.of and phrase.of.amount == "number" else None
        )
        if kind and number and (_is_percent(number) or is_money(number)):
            return kind, number, phrase
    if "off" in clause.flags and numbers:
        return "discount", numbers[-1], numbers[-1]
    by = clause.find("by") or (clause.objects[-1] if clause.objects else None)
    if (
        subject
        and (subject.head in PRICE_NOUNS or clause.verb in ("discount", "mark down"))
        and clause.classes & {"rise", "fall"}
        and by
        and by.amount == "number"
    ):
        return "markup" if "rise" in clause.classes else "discount", by, by
    return None


def read_money(clause: Clause, refs: References) -> bool:
    facts, subject = refs.facts, clause.subject
    item = clause.objects[-1] if clause.objects else None
    tender = clause.find("with") if clause.verb == "pay" and not item else None
    if item and (note := clause.find("with")) and is_money(note) and note.value and clause.classes & {"pay", "buy"}:
        clause.phrases = [(word, phrase) for word, phrase in clause.phrases if phrase is not note]
        if all(value is not note.value for value, _ in facts.tendered):
            facts.tendered.append((facts.register(note.value, "amount", refs.thing(note)), refs.thing(note)))
    if (item and clause.verb in ("give", "hand", "pay") and any(phrase.head in CASHIERS for phrase in clause.within())) or (item and clause.verb == "pay" and "change" in facts.asks and is_money(item) and not clause.phrases):
        tender = item
    if tender and is_money(tender) and tender.value and subject:
        money = refs.thing(tender)
        payer = refs.subject(subject)
        if any(entry.kind == "pay" and entry.agent is not payer for entry in facts.entries):
            raise Unreadable("I cannot tell what this money is for.")
        facts.tendered.append((facts.register(tender.value, "amount", money), money))
        facts.lines.append(f"{payer.label} pays with {_show(tender.value)} {money.words()}")
        return True
    if (
        item is None
        and clause.verb == "be"
        and subject
        and (price := clause.find("for"))
        and is_money(price)
        and price.value
    ):
        others = [(word, phrase) for word, phrase in clause.phrases if phrase is not price and phrase.head != "sale"]
        return _read_price(clause.copy(verb="cost", phrases=others, objects=[price]), subject, price, refs)
    if item is None or subject is None or not (is_money(item) or clause.verb == "cost" or item.head == "price"):
        return False
    if clause.verb == "pay" or clause.verb == "spend":
        return _read_purchase(clause, item, refs)
    if (
        clause.verb == "cost"
        and len(clause.objects) == 2
        and (clause.objects[0].pronoun or clause.objects[0].is_name)
        and subject.amount in ("one", "")
        and not subject.plural
        and item.value
    ):
        bought = Phrase("one", ONE, modifiers=subject.modifiers, head=subject.head, label=subject.label)
        purchase = Clause("buy", clause.objects[0], [bought], [("for", item)], tense=clause.tense)
        AmountReader(frame_of(purchase, refs), refs).read()
        return True
    if clause.verb in ("cost", "be") and subject.head != "balance":
        return _read_price(clause, subject, item, refs)
    return False


def _read_purchase(clause: Clause, item: Phrase, refs: References) -> bool:
    """ "She pays $6 for 3 pens" is "she buys 3 pens for $6"."""
    bought = [
        (word, phrase)
        for word, phrase in clause.phrases
        if word in ("for", "on")
        and (
            phrase.amount == "one"
            or (phrase.amount == "number"
            and not (phrase.unit and phrase.unit.dimension == "time"))
        )
    ]
    if (
        "adjusted" in clause.flags
        or (refs.facts.adjustments
        and item.value
        and (not clause.phrases or (len(bought) == 1 and bought[0][1].amount == "one")))
    ):
        assert item.value and clause.subject
        refs.subject(clause.subject)
        if bought and bought[0][1].amount == "one":
            refs.facts.priced = refs.thing(bought[0][1])
        _claim_total(refs.facts, item, refs)
        return True
    if len(bought) != 1 or item.amount not in ("number", "rest") or any(word == "per" for word, _ in clause.phrases):
        return False
    others = [(word, phrase) for word, phrase in clause.phrases if phrase is not bought[0][1]]
    purchase = clause.copy(
        verb="buy", objects=[bought[0][1]], phrases=[("for", item), *others], flags=clause.flags - {"total"}
    )
    if item.amount == "rest":
        return False
    AmountReader(frame_of(purchase, refs), refs).read()
    return True


def _claim_total(facts: Facts, item: Phrase, refs: References) -> None:
    assert item.value
    money = refs.thing(item)
    total = facts.register(item.value, "amount", money)
    facts.time += 1
    time = facts.time
    facts.claim(lambda: prices.adjusted(facts, prices.bill(facts, money), money, time), lambda: total)
    facts.lines.append(f"to pay: {_show(total)} {money.words()}")


def _read_price(clause: Clause, subject: Phrase, item: Phrase, refs: References) -> bool:
    facts = refs.facts
    if len(clause.objects) > 1:
        raise Unreadable("I cannot tell what has this price.")
    if item.amount == "same":
        return subject.amount == "each" or "each" in clause.flags
    if (
        item.amount != "number"
        or item.value is None
        or item.direction
        or (clause.verb == "be"
        and subject.amount == "number"
        and not subject.head)
    ):
        raise Unreadable("I cannot tell what this costs.")
    named = subject.head in PRICE_NOUNS
    if (
        (named
        and not subject.of
        and not (set(subject.modifiers) & (BEFORE | AFTER))
        and any(e.kind == "pay" for e in facts.entries))
        or (facts.adjustments and (set(subject.modifiers) & AFTER or clause.flags & {"now", "adjusted"}))
    ):
        if (subject.head and not named) or subject.of:
            facts.priced = refs.thing(subject.of or subject)
        _claim_total(facts, item, refs)
        return True
    if set(subject.modifiers) & AFTER and named:
        raise Unreadable("I cannot tell what the price was before.")
    what = subject.of if named and subject.of else subject
    if named and not subject.of and not clause.find("per") and subject.head != "bill" and facts.priced:
        what = Phrase(pronoun="it")
    money = refs.thing(item)
    if not money.is_money and (what.members or "total" in clause.flags or (what.plural and "each" not in clause.flags)):
        raise Unreadable("I cannot tell what this price is paid in.")
    if what.members:
        things = [priced_thing(member, refs) for member in what.members]
        if not clause.flags & {"total", "each"} or any(member.amount == "number" for member in what.members):
            raise Unreadable("I cannot tell whether this price is for one or for all.")
        total = facts.register(item.value, "amount", money)
        for thing in things if "each" in clause.flags else ():
            facts.rates.append(Rate("cost", "cost", thing, money, Value(total), facts.time, facts.sentence))
        if "each" not in clause.flags:
            facts.claim(lambda: ledger.sum_of(prices.price_of(facts, thing, money) for thing in things), lambda: total)
        return True
    repeated = "each" in clause.flags or any(phrase.amount == "each" for phrase in clause.within())
    if what.amount == "number" and getattr(what.value, "value", 1) != 1 and not repeated:
        AmountReader(frame_of(clause.copy(verb="cost", subject=what), refs), refs).read()
        return True
    bought = [e for e in facts.entries if e.kind == "pay" and "unpriced" in e.flags and what.head == e.tags[-1].head]
    if (
        (what.plural
        and not repeated
        and what.head not in ("shorts", "pants", "jeans")
        and (what.is_definite or bought))
        or "total" in clause.flags
    ):
        if not bought:
            raise Unreadable("I cannot tell whether this price is for one or for all.")
        total = facts.register(item.value, "amount", money)
        facts.claim(lambda: ledger.deeds(facts, bought, money), lambda: total)
        return True
    marker = next(
        (phrase for _, phrase in clause.phrases if phrase.amount == "each" and (phrase.head or phrase.unit)), None
    )
    thing = (
        priced_thing(marker or what, refs)
        if marker or what.amount != "each" or what.head
        else AmountReader(frame_of(clause, refs), refs)._per(what)[0]
    )
    if (what.amount == "each" and what.of and what.of.amount == "number") or (clause.adjuncts and what.pronoun == "it"):
        AmountReader(frame_of(clause.copy(verb="cost"), refs), refs).read()
        return True
    if marker and thing.unit and what.head and what is not marker and not named and thing.dimension != "time":
        thing = Thing(what.head, frozenset(what.modifiers), thing.unit, label=what.label)
    facts.time += 1
    value = facts.register(item.value, "rate", money, thing)
    earlier = [rate for rate in facts.rates if rate.kind == "cost" and rate.per == thing and rate.thing == money]
    if earlier and "now" in clause.flags and not facts.change:
        facts.change = "", earlier[0].size(), value, money
    facts.rates.append(
        Rate(
            "cost",
            "cost",
            thing,
            money,
            Value(value),
            facts.time,
            facts.sentence,
            tags=tuple(refs.tag(p) for _, p in clause.phrases if p.amount != "each" and p.head),
        )
    )
    facts.setting += [
        Thing.named(phrase.head, phrase.modifiers) for _, phrase in clause.phrases if not phrase.amount == "each"
    ]
    facts.priced = thing
    if not refs.focus:
        refs.focus = [thing]
    return True
