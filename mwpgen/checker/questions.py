"""Reading the question into an expression for its answer."""

from collections.abc import Callable
from dataclasses import replace

from mwpgen.checker import asking, comparisons, effects, geometry, groups, ledger, measures, parts, prices, sizes
from mwpgen.checker.asking import counted_thing
from mwpgen.checker.facts import GAINS, LOSSES, Entry, Facts, Rate, Value
from mwpgen.checker.frames import frame_of, is_money, is_when
from mwpgen.checker.measures import Description
from mwpgen.checker.money import AFTER, BEFORE, PRICE_NOUNS
from mwpgen.checker.references import References
from mwpgen.checker.syntax import Clause, Phrase
from mwpgen.checker.things import ONE, Thing, in_unit, over, times
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.vocabulary import ADJUSTMENTS, OPPOSITE_VERBS
from mwpgen.equation import Expr, Name, Number, Op, constant, names
from mwpgen.language import nouns
from mwpgen.language.units import find_unit

# An answer is worked out after the story's own equations, so a reader returns a function and the unit.
Answer = tuple[Callable[[], Expr], Thing]

PERCENT = Thing.named("percent")
NUMBER = Thing()
GROUP_VERBS = frozenset(
    {"need", "use", "make", "fill", "form", "get", "have", "exist", "be", "take", "last", "hold", "go"}
)
SHARE_VERBS = frozenset(
    {"get", "receive", "have", "hold", "contain", "be", "exist", "go", "put", "give", "use", "take", "need"}
)


def foresee(question: Clause, facts: Facts) -> None:
    """Note what the question asks, where that decides how the statements before it are read."""
    asked = question.asked
    assert asked
    facts.asks |= question.flags & {"start", "left", "still", "over", "rate"}
    words = {word for phrase in question.within() for word in (phrase.head, *phrase.modifiers)}
    facts.asks |= {"more"} if asked.direction == "more" and not question.than else set()
    facts.asks |= {"than"} if question.than else set()
    facts.asks |= {"change"} & words
    facts.mentioned = {phrase.head for phrase in question.within() if phrase.head}
    verbs = {question.verb, question.than.verb if question.than else ""}
    facts.asks |= {"stayers"} if verbs & {"stay", "remain"} or question.flags & {"left", "still"} else set()
    is_open = (
        question.modal
        or question.intent
        or question.classes & {"need", "hold"}
        or question.verb in ("be", "exist", "cost", "take")
    )
    facts.asks |= set() if is_open or "not" in question.flags else {"factual"}
    fits = question.modal in ("can", "could") or question.verb in ("hold", "seat", "fit", "accommodate")
    facts.asks |= {"capacity"} if fits else set()
    scales = (
        any(phrase.amount in ("number", "each") for phrase in question.within())
        or asked.aspect in ("long", "fast")
        or "speed" in words
    )
    facts.asks |= {"scales"} if scales or (asked.unit and asked.unit.dimension == "time") else set()
    facts.asks |= {"supposes"} if question.modal == "would" and "then" in question.flags else set()
    facts.asks |= {"rest"} if any(phrase.amount == "rest" for phrase in question.within()) else set()
    if asked.aspect == "fraction" or (asked.aspect == "much" and asked.of and not asked.head and not asked.of.plural):
        facts.asks.add("fraction")
    links = [word for word, _ in question.phrases] + [adjunct.link for adjunct in question.adjuncts]
    if "before" in links and question.tense == "past":
        facts.asks.add("start")
    whole = words & {"full", "whole", "complete"} or question.flags & {"completely", "least", "greatest"}
    facts.asks |= {"whole"} if whole else set()
    if (
        "least" in question.flags
        or ((question.verb in ("need", "require") or question.intent in ("need", "have"))
        and "greatest" not in question.flags)
    ):
        facts.asks.add("up")
    elif whole or question.modal in ("can", "could") or "over" in question.flags:
        facts.asks.add("down")


def read_question(clause: Clause, refs: References) -> Answer:
    if "not" in clause.flags and not (
        parts.is_part(clause) and (clause.verb == "be" or any(e.kind == "part" for e in refs.facts.entries))
    ):
        return _not_done(clause, refs)
    for reader in (_change, _money_noun, _geometry, _kind, _share_of):
        if found := reader(clause, refs):
            return found
    return Question(_plain(clause, refs), refs).read()


def _plain(clause: Clause, refs: References) -> Clause:
    """Turn "What is her speed?" and the like into questions that begin with "how"."""
    asked, subject = clause.asked, clause.subject
    assert asked
    if asked.aspect == "fast" or (subject and subject.head == "speed"):
        unit = next((p for word, p in clause.phrases if word == "in" and not p.amount and find_unit(p.head)), None)
        speeds = [
            rate for rate in refs.facts.rates if rate.thing.dimension == "length" and rate.per.dimension == "time"
        ]
        if len(speeds) != 1:
            raise Unreadable("I cannot tell which speed is meant.")
        per = clause.find("per") or Phrase("each", unit=speeds[0].per.unit)
        item = Phrase("ask", unit=find_unit(unit.head) if unit else speeds[0].thing.unit)
        who = (subject.owner or subject.of) if subject and subject.head == "speed" else subject
        return Clause(speeds[0].verb, who, [item], [("per", per)], asked=item)
    if asked.aspect == "what" and subject:
        item = Phrase("ask", aspect="much")
        if subject.head == "temperature":
            item.aspect = "warm"
            return clause.copy(subject=replace(subject, modifiers=()), objects=[item], asked=item)
        if subject.head in ("balance", "score") and subject.owner:
            item.head = "money" if subject.head == "balance" else "point"
            item.label, item.plural = item.head, True
            verb = "score" if any(entry.verb == "score" for entry in refs.facts.entries) else "have"
            return clause.copy(verb=verb, subject=subject.owner, objects=[item], asked=item)
        raise Unreadable(f'I do not know how to work out "{subject.label}".')
    if clause.verb == "be" and subject and subject.pronoun == "that":
        last = [entry for entry in refs.facts.entries if "implied" not in entry.flags][-1:]
        if not last or len({entry.verb for entry in refs.facts.entries if "implied" not in entry.flags}) > 1:
            raise Unreadable('I cannot tell what "that" means.')
        return clause.copy(verb=last[0].verb if last[0].kind != "hold" else "exist", subject=None)
    return clause


def _change(clause: Clause, refs: References) -> Answer | None:
    """ "What is the percent increase?" and "By how many degrees does it rise?", after "from ... to ..."."""
    facts, subject = refs.facts, clause.subject
    percent = (
        (subject is not None
        and "percent" in subject.modifiers)
        or (clause.asked is not None
        and clause.asked.aspect == "percent"
        and bool(clause.classes & {"rise", "fall"}))
    )
    if facts.change is None:
        if percent:
            raise Unreadable("I cannot tell what has changed.")
        return None
    said, before, after, thing = facts.change
    word = subject.head if subject and "percent" in subject.modifiers else clause.verb
    kind = next((kind for kind in ("rise", "fall") if kind in Clause(word).classes), "")
    if not kind or (said and said != kind) or facts.entries:
        raise Flawed("The question is not about the change that the story gives.")
    gap = facts.note(after - before if kind == "rise" else before - after, thing, rule="gap")
    if percent:
        facts.situation("percent-change")
        return lambda: gap / before * constant(100), PERCENT
    asked = clause.asked
    unit = replace(thing, unit=asked.unit) if asked and asked.unit else thing
    if unit.dimension != thing.dimension or (asked and asked.head and asked.head != thing.head):
        raise Flawed("The question is not about the change that the story gives.")
    facts.situation("add-to" if kind == "rise" else "take-from")
    return lambda: in_unit(gap, thing, unit), unit


def _money_noun(clause: Clause, refs: References) -> Answer | None:
    """Questions about change, tax, a tip, interest or a price."""
    facts, asked, subject = refs.facts, clause.asked, clause.subject
    assert asked
    noun = subject if subject and clause.verb == "be" and not asked.head and subject is not asked else asked
    money = Thing(unit=asked.unit) if is_money(asked) and asked.unit else refs.money()
    if subject and subject is not noun and (subject.is_name or subject.pronoun in ("he", "she")):
        payers = {entry.agent for entry in facts.entries if entry.kind == "pay"}
        if ("change" in facts.asks or facts.adjustments) and refs.entity(subject) not in (
            payers or refs.subjects or [refs.entity(subject)]
        ):
            raise Flawed(f"The story does not say what {subject.label} pays.")
    if noun.head == "change" or any(word == "in" and phrase.head == "change" for word, phrase in clause.phrases):
        if len(facts.tendered) != 1:
            raise Flawed("The story does not say how much money is handed over.")
        value, unit = facts.tendered[0]
        facts.situation("take-from")
        return lambda: in_unit(value, unit, money) - prices.adjusted(facts, prices.bill(facts, money), money), money
    if any(each.kind == "interest" for each in facts.adjustments):
        return _interest(clause, noun, money, refs)
    kind = ADJUSTMENTS.get(
        "" if noun.plural else noun.head, "discount" if clause.verb == "save" and facts.adjustments else ""
    )
    if kind:
        if not any(each.kind == kind for each in facts.adjustments):
            raise Flawed(f"The story gives no {kind}.")
        return lambda: next(
            a for each, a, _ in prices.changes(facts, prices.bill(facts, money), money) if each.kind == kind
        ), money
    if clause.than or any(phrase.amount in ("number", "each") for phrase in clause.within() if phrase is not asked):
        if noun.head in PRICE_NOUNS:
            _as_cost(clause, noun)
        if not facts.adjustments:
            return None
        if not (set(noun.modifiers) & BEFORE or clause.find("before")) or clause.than:
            raise Unreadable("I cannot tell whether this is before or after the price changes.")
        clause.phrases = [(word, phrase) for word, phrase in clause.phrases if word != "before"]
        facts.asks.add("list price")
        return None
    costs = noun.head in PRICE_NOUNS or clause.verb == "cost" or (facts.adjustments and clause.verb in ("pay", "spend"))
    if not costs:
        if facts.adjustments:
            raise Unreadable("I cannot tell how the change in price bears on this question.")
        return None
    named = noun.of if noun.head in PRICE_NOUNS else subject if clause.verb == "cost" else None
    named = None if named and named.head == "purchase" else named
    if (
        named
        and ((named.head and not named.plural and named.head not in PRICE_NOUNS) or named.members)
        and not facts.adjustments
    ):
        if noun.head in PRICE_NOUNS:
            _as_cost(clause, noun)
        return None
    if named and named.head and facts.priced and not named.plural and not facts.priced.overlaps(refs.thing(named)):
        raise Flawed(f"The story gives no price for the {named.label}.")
    if (
        (named
        and named.plural
        and named.head
        and not facts.adjustments)
        or (not facts.adjustments
        and not any(e.kind in ("pay", "goal") for e in facts.entries))
    ):
        if noun.head in PRICE_NOUNS:
            _as_cost(clause, noun)
        return None
    if set(noun.modifiers) & BEFORE or clause.find("before"):
        return lambda: prices.bill(facts, money), money
    if set(noun.modifiers) - AFTER or clause.flags & {"start", "left"}:
        raise Unreadable(f'I do not know how to work out "{noun.label}".')
    return lambda: prices.adjusted(facts, prices.bill(facts, money), money), money


def _as_cost(clause: Clause, noun: Phrase) -> None:
    assert clause.asked
    clause.verb, clause.subject, clause.asked.aspect = "cost", noun.of or Phrase(pronoun="it"), "much"


def _interest(clause: Clause, noun: Phrase, money: Thing, refs: References) -> Answer:
    facts = refs.facts
    years = [phrase for _, phrase in clause.phrases if phrase.unit and phrase.unit.name == "year" and phrase.value]
    sums = [entry for entry in facts.entries if entry.thing.is_money and "everything" not in entry.flags]
    if len(years) != 1 or len(sums) != 1 or len(facts.adjustments) != 1 or facts.adjustments[0].thing:
        raise Unreadable("I cannot tell how much earns interest, or for how long.")
    assert years[0].value
    principal = in_unit(sums[0].value(), sums[0].thing, money)
    yearly = facts.note(principal * facts.adjustments[0].value, money, f"{money.words()} a year", "plain")
    interest = facts.note(yearly * facts.register(years[0].value, "amount", Thing(unit=years[0].unit)), money)
    facts.situation("interest")
    if noun.head == "interest":
        return lambda: interest, money
    if clause.verb in ("be", "have", "exist") and is_money(noun) and sums[0].kind == "put":
        return lambda: principal + interest, money
    raise Unreadable("I cannot tell whether the question is about the interest.")


def _geometry(clause: Clause, refs: References) -> Answer | None:
    facts, asked, subject = refs.facts, clause.asked, clause.subject
    assert asked
    by_unit = {"area": "area", "space": "volume"}.get(asked.unit.dimension if asked.unit else "")
    aspect = by_unit or sizes.SAME_ASPECT.get(asked.aspect, asked.aspect)
    shaped = any(size.aspect in (*geometry.FORMULAS, "wide", "side", "base") for size in facts.sizes)
    if not ((aspect in geometry.FORMULAS and facts.sizes) or (shaped and aspect in ("long", "wide", "tall"))):
        if aspect in geometry.FORMULAS and not by_unit:
            raise Flawed("The story gives no lengths.")
        return None
    if (
        clause.than
        or "not" in clause.flags
        or asked.direction
        or (by_unit
        and clause.verb not in ("be", "cover", "hold", "have", "exist"))
    ):
        raise Unreadable("I cannot follow this question about a shape.")
    stated = next(
        (p for word, p in clause.phrases if word == "in" and find_unit(" ".join((*p.modifiers, p.head)))), None
    )
    unit = (
        Thing(unit=asked.unit or find_unit(" ".join((*stated.modifiers, stated.head))))
        if asked.unit or stated
        else geometry.unit_for(facts, aspect)
    )
    if unit.dimension != geometry.DIMENSIONS.get(aspect, "length"):
        raise Flawed(f"{unit.words().capitalize()} do not measure that.")
    shapes = list(dict.fromkeys(size.entity for size in facts.sizes))
    if subject and subject.head in sizes.SIDES and len(shapes) == 1:
        aspect = "side"
    elif subject and not (subject.plural and "total" in clause.flags):
        shapes = [refs.entity(subject)]
    if (
        any(
            (entry.thing.head and "article" not in entry.flags) or entry.thing.dimension == "area"
            for entry in facts.entries
        )
        or (len(shapes) > 1
        and aspect not in ("area", "volume"))
    ):
        raise Unreadable("I cannot follow this question about a shape.")
    return lambda: ledger.sum_of(
        facts.note(geometry.measure(facts, shape, aspect, unit), unit) for shape in shapes
    ), unit


def _kind(clause: Clause, refs: References) -> Answer | None:
    """ "How many are blue?" and "How many are not red?"."""
    asked = clause.asked
    assert asked
    facts = refs.facts
    wholes = [entry.tags[0] for entry in facts.entries if entry.kind == "part"]
    if not parts.is_part(clause) or asked.aspect in ("fraction", "percent") or (clause.verb != "be" and not wholes):
        return None
    whole = refs.thing(asked) if asked.head or not wholes else wholes[-1]
    if not any(ledger.holds(facts, entry, whole.general()) for entry in facts.entries):
        raise Flawed(f"The story says nothing about {whole.words()}.")
    thing = parts.kind_of(clause, whole)
    if "not" in clause.flags and not wholes:
        plain = parts.kind_of(clause.copy(flags=set()), whole)
        return lambda: _held(facts, whole.general()) - _held(facts, plain), whole
    return lambda: _held(facts, thing), thing


def _held(facts: Facts, thing: Thing) -> Expr:
    return measures.held(facts, Description("hold", "exist", thing), ledger.END)


def _share_of(clause: Clause, refs: References) -> Answer | None:
    """ "What fraction of the marbles are red?" and "What percent of the pears does she eat?"."""
    facts, asked = refs.facts, clause.asked
    assert asked
    if asked.aspect not in ("fraction", "percent") and "fraction" not in facts.asks:
        return None
    whole = refs.thing(asked.of) if asked.of else refs.latest()
    inner = Phrase(
        "ask",
        head=whole.head,
        label=whole.label,
        modifiers=tuple(whole.modifiers),
        unit=whole.unit,
        plural=True,
        direction=asked.direction,
    )
    counting = clause.copy(asked=inner, subject=inner if clause.subject is asked else clause.subject)
    counting.objects = [inner if phrase is asked else phrase for phrase in clause.objects]
    of_one = [entry for entry in facts.entries if "of one" in entry.flags and whole.covers(entry.thing)]
    if of_one and not any(
        entry.kind == "hold" or "article" in entry.flags for entry in facts.entries if whole.covers(entry.thing)
    ):
        facts.entries.insert(0, Entry("hold", "have", whole, Value(ONE), 0, 0))
        stock = facts.stock_of(None)
        stock.moves.append(ledger.Move(facts.entries[0], 0))
        stock.moves += [
            ledger.Move(entry, -1) for entry in of_one if entry.kind in ("consume", "lose", "give", "sell", "take")
        ]
        stock.doubts += [entry for entry in of_one if entry.kind not in ("consume", "lose", "give", "sell", "take")]
    part, _ = _kind(counting, refs) or Question(counting, refs).read()
    if of_one and asked.aspect != "percent":
        return part, Thing(label=f"of the {whole.words(False)}")

    def share() -> Expr:
        first = min(
            (e.time for e in facts.entries if ledger.holds(facts, e, whole) and e.kind not in ("hold", "part", *GAINS)),
            default=ledger.END,
        )
        total = groups.supply(facts, whole, None, first)
        changed = clause.verb == "be" and any(
            e.kind not in ("hold", "part") for e in facts.entries[1:] if whole.covers(e.thing)
        )
        if total is None or asked.aspect == "much" or changed:
            raise Unreadable("I cannot tell what the whole is.")
        facts.situation("percent" if asked.aspect == "percent" else "fraction-of")
        return over(part(), total) * constant(100) if asked.aspect == "percent" else over(part(), total)

    facts.asks.add("as fraction")
    return share, PERCENT if asked.aspect == "percent" else Thing(label=f"of the {whole.words()}")


def _not_done(clause: Clause, refs: References) -> Answer:
    """ "How many did he not wash?"."""
    frame = frame_of(clause, refs)
    if frame.kind in ("hold", "") or frame.per or frame.groups or clause.intent or clause.modal:
        raise Unreadable('I cannot tell what "not" does to the numbers here.')
    thing = counted_thing(frame, refs)
    losses = {entry.verb for entry in refs.facts.entries if entry.kind in LOSSES and entry.thing.overlaps(thing)}
    if losses == {frame.verb}:
        wanted = Description("hold", "have", thing, frame.agent, flags=frozenset({"left"}))
        return lambda: measures.held(refs.facts, wanted, ledger.END), thing
    return lambda: groups.shortfall(refs.facts, thing, frame.agent, frame.verb), thing


class Question:
    """A question that begins with "how", about a stock, deeds, a goal, a comparison, a rate or groups."""

    def __init__(self, clause: Clause, refs: References) -> None:
        assert clause.asked
        self.clause, self.refs, self.facts, self.asked = clause, refs, refs.facts, clause.asked
        self.known = list(refs.entities)
        self.target = self._target()
        if "when" in clause.flags:
            clause.flags -= {"left"}
        self.frame = frame_of(clause, refs)
        if "when" in clause.flags:
            self.frame.kind, self.frame.verb = "need", "take"
        if self.frame.item is not self.asked and self.asked is clause.subject and clause.objects:
            raise Unreadable("I cannot tell what the question asks for.")
        self.frame.item = self.asked
        self._take_given()
        self.thing = counted_thing(self.frame, refs) if not self.asked.members else Thing()
        self.facts.asked = self.thing
        self.facts.asks |= self.frame.flags & {"rest"}
        self.wanted = (
            comparisons.describe(self.frame, self.thing, refs)
            if self.frame.kind != "cost" or clause.than
            else Description("cost", "cost", self.thing)
        )

    def _target(self) -> tuple[Thing, Expr] | None:
        """The amount to arrive at, in "to have 20 pears" or "After how many days will she have 5 left?"."""
        clause = self.clause
        to_have = clause.intent == "need" and clause.verb in ("have", "reach") and len(clause.objects) == 2
        holder = clause if "when" in clause.flags or to_have else None
        reaching = [
            adjunct for adjunct in _adjuncts(clause) if adjunct.verb in ("have", "reach", "be") and adjunct.link == "to"
        ]
        holder = holder or (reaching[0] if reaching else None)
        amounts = [phrase for phrase in holder.objects if phrase.amount == "number"] if holder else []
        if holder is None or not amounts or amounts[0].value is None:
            return None
        holder.objects.remove(amounts[0])
        if holder is not clause:
            clause.adjuncts = [adjunct for adjunct in clause.adjuncts if holder not in (adjunct, *_adjuncts(adjunct))]
        thing = self.refs.thing(amounts[0])
        return thing, self.facts.register(amounts[0].value, "amount", thing)

    def _take_given(self) -> None:
        frame, subject = self.frame, self.clause.subject
        amounts = [phrase for _, phrase in frame.groups if phrase.amount == "number"] + frame.contents
        if frame.price and not frame.price_per:
            amounts.append(frame.price)
        elif frame.price:
            raise Unreadable("I cannot follow a rate inside the question.")
        if (
            frame.kind == "cost"
            and subject
            and subject.amount == "number"
            and not any(p is subject for p in amounts)
            and getattr(subject.value, "value", 0) != 1
        ):
            amounts.append(subject)
        if frame.kind == "cost" and subject and any(member.amount == "number" for member in subject.members):
            amounts += subject.members
        for phrase in amounts:
            if phrase.value is None or frame.contents_per:
                raise Unreadable("I cannot follow the amounts inside the question.")
            thing = self.refs.thing(phrase)
            value = self.facts.register(phrase.value, "amount", thing)
            if isinstance(value, Number) and value.value == 1 and value.at is not None:
                self.facts.labels.add(self.facts.quantities.pop(value.at).at)
                value = ONE
            if phrase.is_definite:
                self.facts.asks.add("given used")
                self.facts.claim(lambda value=value: value, lambda thing=thing: self._supply(thing))  # type: ignore[misc]
            self.facts.given.append((thing, value))

    def _supply(self, thing: Thing, skip: Rate | None = None) -> Expr:
        found = groups.supply(self.facts, thing, self.frame.agent, skip=skip)
        if found is None:
            raise Flawed(f"The story does not say how many {thing.words()} there are.")
        return found

    def read(self) -> Answer:
        clause, frame = self.clause, self.frame
        if not frame.kind:
            raise Unreadable(f'I cannot tell what "{clause.verb}" asks for.')
        self._require_known_agent()
        self.facts.whose, self.facts.where = frame.agent, frame.place
        if frame.kind == "make" and self.thing.is_money:
            self.wanted = replace(self.wanted, kind="earn")
        if self.asked.members:
            kinds = [self.refs.thing(member) for member in self.asked.members]
            label = " and ".join(thing.words() for thing in kinds)
            return lambda: ledger.sum_of(
                measures.measure(self.facts, replace(self.wanted, thing=t)) for t in kinds
            ), Thing(label=label)
        if (
            clause.than
            or self.asked.aspect == "times"
            or (self.asked.direction
            and clause.verb == "be"
            and self.asked is not clause.subject)
        ):
            return self._comparison()
        if self.asked.direction == "fewer":
            raise Unreadable("I cannot tell what this is compared with.")
        if self.asked.direction and self.asked.aspect not in ("", "much") and not self._asks_for_more():
            return self._comparison()
        by_rate = frame.per or self._counts_groups() or "over" in clause.flags or self._by_rate()
        if by_rate or frame.kind == "need" or clause.intent or clause.modal in ("can", "could"):
            self._require_same_scene()
        if frame.per:
            return self._each, self.thing
        if frame.kind in ("cost", "buy"):
            self.facts.asks.add("names goods")
        if frame.kind == "cost":
            return self._cost, self.thing
        if "over" in clause.flags and (rate := self._dealing()):
            return lambda: self._left_over(rate), self.thing
        if self._counts_groups():
            return self._groups(), self.thing
        aims = any(
            entry.kind == "hold" and entry.tense == "future" and entry.sentence == self.facts.sentence
            for entry in self.facts.entries
        )
        if aims and clause.intent and self.wanted.kind in (*GAINS, *LOSSES):
            self.facts.asks.add("deeds")
            return self._deeds(), self.thing
        if self._asks_for_more():
            return self._more, self.thing
        if (
            frame.kind == "need"
            or clause.intent in ("need", "have")
            or clause.modal in ("should", "must")
            or self._by_rate()
        ):
            return self._demand, self.thing
        fits = self.wanted.kind == "hold" or self.frame.verb == "ride"
        if (
            fits
            and clause.modal in ("can", "could")
            and len(groups.links(self.facts)) == 1
            and not self.asked.direction
        ):
            return self._demand, self.thing
        if (clause.modal in ("can", "could") and not self.facts.given) or clause.intent == "want":
            raise Unreadable(f'I cannot tell what limits how many one "{clause.modal or clause.intent}" {clause.verb}.')
        self.facts.asks.add("stock" if self.wanted.kind == "hold" else "deeds")
        return self._stock() if self.wanted.kind == "hold" else self._deeds(), self.thing

    def _require_known_agent(self) -> None:
        agent, facts = self.frame.agent, self.facts
        if agent is None or not (agent.is_name or agent.owner):
            return
        known = {who for entry in facts.entries for who in (entry.agent, entry.other, entry.place)}
        known |= {rate.agent for rate in facts.rates} | {stock.holder for stock in facts.stocks}
        if any(who and (who.is_name or who.owner) for who in known) and not any(
            who and who.includes(agent) for who in known
        ):
            raise Flawed(f"The story gives no amount for {agent.label}.")

    def _require_same_scene(self) -> None:
        """A question that is answered by a rate must not bring in a new person, place or time."""
        facts, agent = self.facts, self.frame.agent
        things = [
            *facts.setting,
            *asking.story_things(facts),
            *(thing.stuff for thing in asking.story_things(facts) if thing.stuff),
        ]
        things += [tag for fact in (*facts.entries, *facts.rates) for tag in fact.tags]
        things += [entry.thing for entry in facts.entries] + [ledger.as_thing(facts, entity) for entity in self.known]
        heads = {thing.head or thing.noun for thing in things} | {"", "they", "you", "we", "money"}
        heads |= {category for head in heads for category in nouns.categories(head)}
        strangers = [who.label for who in (agent.members or (agent,) if agent else ()) if who.head not in heads]
        strangers += [tag.label for tag in self.frame.tags if tag.head not in heads and not tag.head.endswith("ing")]
        strangers += [
            tag.label
            for tag in self.frame.tags
            if is_when(tag) and tag.modifiers and not any(tag.covers(t) for t in things)
        ]
        if strangers:
            raise Flawed(f'The story says nothing about "{strangers[0]}".')

    def _comparison(self) -> Answer:
        facts, first = self.facts, self.wanted
        if self.clause.intent or self.frame.kind == "need":
            raise Unreadable("I cannot follow this comparison.")
        if self.clause.verb in ("stay", "remain"):
            first = replace(first, flags=first.flags | {"left"})
        second = comparisons.other_side(first, self.clause.than, self.frame, self.refs)
        for side in (first, second):
            self._require_clear_time(side)
        if self.asked.aspect == "times":
            facts.situation("times-compare")
            return lambda: self._side(first) / self._side(second), Thing(label="times as many")
        if not self.asked.direction or self.asked.direction == "other":
            raise Unreadable("I cannot follow this comparison.")
        big, small = (first, second) if self.asked.direction == "more" else (second, first)
        facts.situation("compare")
        return lambda: facts.note(self._side(big) - self._side(small), self.thing, rule="gap"), self.thing

    def _require_clear_time(self, side: Description) -> None:
        """ "How many more did she have?" could be about the start or the end, if the stock has changed."""
        if side.kind != "hold" or side.flags & {"start", "now", "left", "still", "total", "then"}:
            return
        stocks = measures.stocks_for(self.facts, side)
        moves = [move for stock in stocks for move in stock.moves if ledger.holds(self.facts, move.entry, side.thing)]
        stated = any(move.sign == 0 for move in moves)
        if (
            stated
            and any(move.sign for move in moves)
            and (
                self.clause.tense == "past"
                or (any(m.entry.tense == "future" for m in moves)
                and self.clause.tense != "future")
            )
        ):
            raise Unreadable("I cannot tell whether the question is about the start or the end.")

    def _side(self, side: Description) -> Expr:
        if self.frame.per is None:
            return measures.measure(self.facts, side)
        per = self.refs.thing(self.frame.per)
        size = groups.size_of(self.facts, per, side.thing, side.agent, verb=side.verb)
        if size is None or side.priced:
            raise Flawed(f"The story does not say how many {side.thing.words()} there are for each {per.words(False)}.")
        return size

    def _each(self) -> Expr:
        """ "How many are in each box?" and "How much does each pen cost?"."""
        from mwpgen.checker.amounts import AmountReader

        facts, frame = self.facts, self.frame
        assert frame.per
        reader = AmountReader.__new__(AmountReader)
        reader.frame, reader.refs, reader.facts, reader.thing, reader.time = (
            frame,
            self.refs,
            facts,
            self.thing,
            ledger.END,
        )
        per, count = reader._per(frame.per)
        if count is not None:
            facts.given.append((per, count()))
        if (
            frame.kind == "cost"
            or (self.thing.is_money
            and frame.kind == "pay"
            and frame.per_word in ("for", "per")
            and per.dimension != "time")
        ):
            if prices.listed_prices(facts, per) or any(
                "unpriced" in e.flags and per.overlaps(e.tags[-1]) for e in facts.entries
            ):
                return prices.price_of(facts, per, self.thing)
        rates = [rate for rate in facts.rates if rate.per.overlaps(per) and rate.thing.overlaps(self.thing)]
        verbs = {entry.verb for entry in facts.entries if ledger.holds(facts, entry, self.thing)} | {
            rate.verb for rate in rates
        }
        shared = not rates or any(rate.kind in ("share", "put", "give") for rate in rates)
        if (
            frame.verb not in verbs
            and "take" not in verbs
            and not ((frame.verb in SHARE_VERBS or frame.kind == "hold") and shared)
            and not (frame.verb == "buy" and "sell" in verbs)
            and not (self.thing.is_money and frame.kind in ("pay", "cost"))
        ):
            raise Flawed(f'The story does not say how many {self.thing.words()} each would "{frame.verb}".')
        if (
            self.asked.direction
            or (frame.kind == "hold"
            and any(
                rate.total is None and rate.kind not in ("share", "put", "give", "hold", "receive") for rate in rates
            ))
        ):
            raise Unreadable("I cannot tell what the question asks for.")
        time = ledger.START if "start" in facts.asks else ledger.END
        size = groups.size_of(facts, per, self.thing, frame.agent if frame.per_word != "subject" else None, time=time)
        if size is not None and not (isinstance(size, Name) and not facts.equations):
            return size
        if size is not None:
            direct = [e for e in facts.entries if self.thing.covers(e.thing) and not e.rate and e.kind != "span"]
            if len(direct) != 1 or not (count or (many := groups.supply(facts, per, None))):
                return size
            facts.situation("equal-groups")
            return over(direct[0].value(), count() if count else many)
        loose = [
            entry
            for entry in facts.entries
            if per.covers(entry.thing) and entry.thing.stuff and self.thing.covers(entry.thing.stuff)
        ]
        if loose and facts.equations:
            return ledger.worth(facts, loose[0], self.thing).size
        linked = any(measures.has_tag(entry, per) for entry in facts.entries if ledger.holds(facts, entry, self.thing))
        if "even" not in facts.asks and "equal" not in frame.flags and "rate" not in frame.flags and not linked:
            raise Flawed(
                f"The story does not say that each {per.words(False)} has the same number of {self.thing.words()}."
            )
        count_value = count() if count else groups.supply(facts, per, None)
        if count_value is None:
            raise Flawed(f"The story does not say how many {per.words()} there are.")
        facts.situation("equal-groups")
        return over(self._supply(self.thing), count_value)

    def _cost(self) -> Expr:
        facts, subject = self.facts, self.clause.subject
        assert subject
        if facts.given:
            return ledger.sum_of(
                facts.note(times(value, prices.price_of(facts, thing, self.thing)), self.thing)
                for thing, value in facts.given
            )
        if subject.pronoun == "they" and not facts.entries:
            return ledger.sum_of(
                prices.price_of(facts, rate.per, self.thing) for rate in facts.rates if rate.kind == "cost"
            )
        if subject.members:
            return ledger.sum_of(self._cost_of(member) for member in subject.members)
        return self._cost_of(subject)

    def _cost_of(self, phrase: Phrase) -> Expr:
        facts = self.facts
        if phrase.pronoun == "it" and self.clause.adjuncts:
            return self._demand()
        thing = comparisons.priced_thing(phrase.of if phrase.amount == "all" and phrase.of else phrase, self.refs)
        if not phrase.plural and (
            phrase.head or not any(thing.overlaps(e.thing) and "article" not in e.flags for e in facts.entries)
        ):
            return prices.price_of(facts, thing, self.thing)
        paid = [entry for entry in facts.entries if entry.kind == "pay" and measures.has_tag(entry, thing)]
        if paid:
            return ledger.deeds(facts, paid, self.thing)
        return times(self._supply(thing), prices.price_of(facts, thing, self.thing))

    def _dealing(self) -> Rate | None:
        """The sharing-out that leaves a remainder."""
        rates = [rate for rate in self.facts.rates if rate.kind in ("share", "put") and self.thing.overlaps(rate.thing)]
        if not rates:
            sized = [(per, of) for per, of in groups.links(self.facts) if self.thing.overlaps(of)]
            if len(sized) == 1 and not any(ledger.holds(self.facts, e, sized[0][0]) for e in self.facts.entries):
                per = sized[0][0]
                size = Value(lambda: groups.size_of(self.facts, per, self.thing) or ONE)
                return Rate("share", "put", per, self.thing, size, ledger.END, 0, flags={"makes groups"})
        if len(rates) == 1 and (
            (rates[0].total and not (rates[0].count and "size" in rates[0].flags)) or "makes groups" in rates[0].flags
        ):
            return rates[0]
        return None

    def _left_over(self, rate: Rate) -> Expr:
        facts = self.facts
        if any(entry.time > rate.time and entry.thing.overlaps(rate.thing) for entry in facts.entries) and rate.total:
            raise Unreadable("I cannot tell what is left over after this.")
        total = rate.total() if rate.total else self._supply(rate.thing, rate)
        facts.situation("remainder")
        facts.asks.add("remainder")
        return in_unit(
            Op("mod", total, rate.size() if "makes groups" in rate.flags else groups.count_of(facts, rate)),
            rate.thing,
            self.thing,
        )

    def _counts_groups(self) -> bool:
        """Whether the question asks how many of something that the story only gives a rate for."""
        facts, thing = self.facts, self.thing
        if not any(per.overlaps(thing) and not (of.unit and of.unit == thing.unit) for per, of in groups.links(facts)):
            return False
        stated = [
            e
            for e in facts.entries
            if ledger.holds(facts, e, thing)
            and not e.flags & {"article", "opener"}
            and not (e.kind == "span" and (facts.given or self.target))
        ]
        stated = [entry for entry in stated if "goal" not in (entry.kind,) or not entry.rate]
        if stated and all("regroup" in entry.flags and entry.kind == "fill" for entry in stated):
            return (not facts.given and not self._asks_for_more()) or bool(facts.given)
        return (
            not stated
            or (bool(facts.given)
            and not any(given.overlaps(thing) for given, _ in facts.given)
            and any(rate.count for rate in facts.rates))
        )

    def _groups(self) -> Callable[[], Expr]:
        facts, thing, frame = self.facts, self.thing, self.frame
        rates = [rate for rate in facts.rates if rate.per.overlaps(thing)]
        verbs = (
            GROUP_VERBS
            | {entry.verb for entry in facts.entries}
            | {rate.verb for rate in rates}
            | {"finish", "complete"}
        )
        verbs |= {tag.label for rate in rates for tag in rate.tags if tag.head.endswith("ing")}
        priced = any(rate.kind == "cost" for rate in rates)
        sensible = frame.verb in verbs and (
            frame.kind not in ("lose", "consume", "give", "sell")
            or frame.verb == "use"
            or priced
            or any(rate.verb == frame.verb for rate in rates)
            or (frame.kind != "sell"
            and self._contents_verb())
        )
        able = (
            self.clause.modal in ("can", "could")
            and frame.kind in ("do", "give", "take")
            and frame.verb not in ("give", "give away")
        )
        if (
            not (
                sensible
                or able
                or (frame.kind == "make"
                and (frame.verb in effects.MAKING or self.clause.modal or self.clause.intent))
                or (frame.kind in ("buy", "sell")
                and (priced or ("up" in facts.asks and frame.kind == "buy")))
                or thing.dimension == "time"
            )
            or (self.clause.flags & {"start", "left"}
            and not self.target)
        ):
            raise Flawed(f'The story does not say how many {thing.words()} one would "{frame.verb}".')
        if not any(
            thing.covers(per) or (per.unit and per.overlaps(thing)) or per == replace(thing, stuff=None)
            for per, _ in groups.links(facts)
        ):
            raise Flawed(f"The story says nothing about {thing.words()}.")
        if self.target:
            self._claim_target()
        return self._count_groups

    def _contents_verb(self) -> bool:
        return any(entry.verb == self.frame.verb for entry in self.facts.entries)

    def _claim_target(self) -> None:
        facts = self.facts
        assert self.target
        thing, value = self.target
        repeated = [
            entry for entry in facts.entries if entry.rate and entry.rate.count is None and entry.thing.overlaps(thing)
        ]
        if len(repeated) != 1:
            raise Unreadable("I cannot tell what repeats until then.")
        facts.claim(lambda: self._progress(repeated[0], thing), lambda: value)

    def _progress(self, entry: Entry, thing: Thing) -> Expr:
        stocks = [
            stock
            for stock in effects.stocks_with(self.facts, thing)
            if any(move.entry is entry for move in stock.moves)
        ]
        if stocks:
            return ledger.balance(self.facts, stocks[0], thing, left=True)
        return measures.measure(self.facts, Description(entry.kind, entry.verb, thing, entry.agent))

    def _count_groups(self) -> Expr:
        facts, thing, agent = self.facts, self.thing, self.frame.agent
        rates = [rate for rate in facts.rates if rate.per.overlaps(thing)]
        pinned = {name for left, right, _ in facts.equations for name in names(left) + names(right)}
        for rate in rates:
            if rate.unknown_count and rate.unknown_count.name in pinned:
                facts.asks.add("round answer")
                return in_unit(rate.unknown_count, rate.per, thing)
        if self.target:
            raise Unreadable("I cannot tell what repeats until then.")
        if facts.given:
            if len(facts.given) > 1:
                raise Unreadable("I cannot follow the amounts inside the question.")
            source, value = facts.given[0]
            self._require_fresh(source, rates)
            return self._convert(value, source)
        made = [
            entry
            for entry in facts.entries
            if entry.kind == "fill" and "regroup" in entry.flags and thing.covers(entry.thing)
        ]
        if made:
            return ledger.sum_of(entry.value() for entry in made)
        sources = list(dict.fromkeys(of.general() for per, of in groups.links(facts) if per.overlaps(thing)))
        if len(sources) > 1:
            raise Unreadable(f"I cannot tell what limits the number of {thing.words()}.")
        source = next(of for per, of in groups.links(facts) if per.overlaps(thing))
        skip = rates[0] if rates else None
        return self._convert(self._to_divide(source, skip), source, agent)

    def _require_fresh(self, source: Thing, rates: list[Rate]) -> None:
        """ "How many days to read 90 pages?" is unclear if some pages have been read already."""
        for entry in self.facts.entries:
            if (
                ledger.holds(self.facts, entry, source)
                and not entry.rate
                and not any(r.time == entry.time for r in self.facts.rates)
            ):
                if "implied" not in entry.flags and entry.kind not in ("hold", "goal"):
                    raise Unreadable(
                        f"I cannot tell whether these {source.words()} count towards the question.", entry.sentence
                    )

    def _to_divide(self, source: Thing, skip: Rate | None) -> Expr:
        facts = self.facts
        last = [entry for entry in facts.entries if ledger.holds(facts, entry, source) and not entry.rate][-1:]
        if last and "everything" in last[0].flags and last[0].kind in ("consume", "pay", "lose"):
            if not any(self.thing.head in (tag.head, *tag.modifiers) for tag in last[0].tags):
                raise Unreadable(f"I cannot tell which {source.words()} the question is about.")
            return last[0].value()
        if source.is_money:
            spent = [
                e
                for e in facts.entries
                if e.kind == "pay" and "implied" not in e.flags and not e.rate and measures.has_tag(e, self.thing)
            ]
            if spent and self.clause.modal not in ("can", "could"):
                return ledger.deeds(facts, spent, source)
        goals = [entry for entry in facts.entries if entry.kind == "goal" and ledger.holds(facts, entry, source)]
        others = [
            e
            for e in facts.entries
            if e.kind != "goal" and ledger.holds(facts, e, source) and not e.rate and e.kind != "span"
        ]
        if goals and others:
            if not (
                facts.asks & {"more", "rest", "still", "up"} or any(p.head == "enough" for p in self.clause.within())
            ):
                raise Unreadable(f"I cannot tell whether the question is about all the {source.words()} or the rest.")
            return groups.shortfall(facts, source, self.frame.agent, "", skip=skip)
        if (
            self.clause.modal not in ("can", "could")
            and self.frame.kind == "buy"
            and not goals
            and not any(e.kind == "pay" or e.verb == "spend" for e in others)
        ):
            raise Flawed("The story does not say how much money is spent.")
        return self._supply(source, skip)

    def _convert(self, value: Expr, source: Thing, agent: object = None) -> Expr:
        found = groups.convert(self.facts, value, source, self.thing, self.frame.agent)
        if found is None:
            raise Flawed(f"The story does not say how {source.words()} and {self.thing.words()} are related.")
        return found

    def _asks_for_more(self) -> bool:
        clause = self.clause
        needs = self.frame.kind == "need" or clause.intent in ("need", "have") or clause.modal in ("must", "should")
        to_do = (
            self.frame.kind == "hold"
            and any(adjunct.link == "to" for adjunct in clause.adjuncts)
            and clause.flags & {"left", "still"}
        )
        if (
            self.facts.asked
            and not any(ledger.holds(self.facts, e, self.thing) for e in self.facts.entries if e.kind != "span")
            and not self.thing.is_money
        ):
            return False
        has_done = clause.intent == "have" and any(
            e.kind == "do" and e.thing.overlaps(self.thing) for e in self.facts.entries
        )
        return (
            bool(to_do)
            or has_done
            or (needs
            and (self.asked.direction == "more" or bool(clause.flags & {"left", "still"}) or self.target is not None))
        )

    def _more(self) -> Expr:
        facts, frame, clause = self.facts, self.frame, self.clause
        verb = frame.verb if frame.kind not in ("need", "hold") else ""
        if frame.kind == "hold":
            verb = next((adjunct.verb for adjunct in clause.adjuncts if adjunct.verb != "go"), "")
            if not any(ledger.does(e, verb) or e.kind == "goal" for e in facts.entries) and verb:
                return measures.held(facts, replace(self.wanted, tags=()), ledger.END)
        target = None
        if self.target:
            if not self.target[0].overlaps(self.thing):
                raise Flawed(f"The question mixes {self.target[0].words()} with {self.thing.words()}.")
            target = in_unit(self.target[1], self.target[0], self.thing)
        elif self.thing.is_money and not any(e.kind == "goal" and e.thing.is_money for e in facts.entries):
            if facts.given:
                target = ledger.sum_of(
                    times(value, prices.price_of(facts, thing, self.thing)) for thing, value in facts.given
                )
            else:
                target = prices.bill(facts, self.thing)
            if any(entry.kind == "pay" for entry in facts.entries):
                raise Unreadable("I cannot tell whether this money is already spent.")
        elif facts.given:
            raise Unreadable("I cannot follow the amounts inside the question.")
        return groups.shortfall(facts, self.thing, frame.agent, verb, target)

    def _by_rate(self) -> bool:
        """Whether the answer is some other thing's amount times a rate, and not a sum of entries."""
        facts = self.facts
        rates = [rate for rate in facts.rates if self.thing.overlaps(rate.thing)]
        if facts.given:
            return not any(
                entry.rate and entry.rate.count is None and entry.thing.overlaps(self.thing) for entry in facts.entries
            )
        return (
            any(rate.kind == "ratio" for rate in facts.rates)
            or (bool(rates)
            and not any(ledger.holds(facts, e, self.thing) for e in facts.entries))
        )

    def _demand(self) -> Expr:
        """ "How much flour does she need for 3 cakes?": a number of things, times the rate for one."""
        facts, frame = self.facts, self.frame
        needs = (
            frame.kind in ("need", "cost")
            or self.clause.intent in ("need", "have")
            or self.clause.modal in ("should", "must")
        )
        rates = [rate for rate in facts.rates if self.thing.overlaps(rate.thing) or rate.kind == "ratio"]
        fits = any(
            rate.verb == frame.verb
            or rate.verb == "take"
            or rate.kind in (frame.kind, "ratio")
            or (rate.kind == "cost"
            and frame.kind in ("pay", "earn"))
            or (frame.verb in ledger.GENERAL_VERBS
            and rate.kind in ledger.GENERAL_VERBS[frame.verb])
            or {rate.kind, frame.kind} <= {"need", "consume"}
            for rate in rates
        )
        holds = (frame.kind in ("hold", "weigh") or frame.verb == "ride") and (
            not rates or any(rate.kind in ("share", "hold", "weigh") for rate in rates)
        )
        if not (needs or fits or holds) or self.clause.flags & {"left", "start"} or self.asked.direction:
            raise Flawed(f'The story does not say how many {self.thing.words()} one would "{frame.verb}".')
        if facts.given:
            return ledger.sum_of(facts.note(self._convert(value, source), self.thing) for source, value in facts.given)
        direct = [e for e in facts.entries if ledger.holds(facts, e, self.thing) and e.kind != "span"]
        goals = [entry for entry in direct if entry.kind == "goal"]
        if direct and len(goals) == len(direct):
            return ledger.running_total(
                facts, [(1, ledger.worth(facts, g, self.thing), g.sentence) for g in goals], self.thing, ""
            )
        if goals and needs and frame.kind in GAINS:
            return groups.shortfall(facts, self.thing, frame.agent, frame.verb)
        if self.thing.is_money and any(entry.kind == "goal" for entry in facts.entries) and not direct:
            return prices.bill(facts, self.thing)
        pairs = [(per, of) for per, of in groups.links(facts) if self.thing.overlaps(of)]
        sources = [per for per, _ in pairs] + [
            rate.thing for rate in facts.rates if rate.kind == "ratio" and self.thing.overlaps(rate.per)
        ]
        loose = [
            entry
            for entry in direct
            if self.thing.covers(entry.thing)
            and not entry.rate
            and not any(rate.time == entry.time for rate in facts.rates)
        ]
        if len(dict.fromkeys(sources)) != 1 or loose:
            nested = any(a is not b and a.covers(b) for a in sources for b in sources) or any(
                e.inside for e in facts.entries
            )
            if len(sources) > 1 and not loose and not nested:
                return ledger.sum_of(
                    facts.note(self._convert(self._supply(source), source), self.thing) for source in sources
                )
            raise Flawed(f"The story does not say how many {self.thing.words()} are needed.")
        if any(rate.count and rate.total for rate in rates) and not any(
            e.kind != "span" and "regroup" not in e.flags and ledger.holds(facts, e, sources[0]) for e in facts.entries
        ):
            raise Flawed(f"The story does not say how many {sources[0].words()} the question is about.")
        return self._convert(self._supply(sources[0]), sources[0])

    def _stock(self) -> Callable[[], Expr]:
        facts, clause, wanted = self.facts, self.clause, self.wanted
        changes = [
            entry
            for entry in facts.entries
            if entry.kind not in ("hold", "part", "span", "goal")
            and "implied" not in entry.flags
            and ledger.holds(facts, entry, self.thing)
        ]
        start = "start" in facts.asks
        if self.asked.direction or "elsewhere" in wanted.flags:
            raise Unreadable("I cannot tell what this is compared with.")
        for tag in wanted.tags:
            self._require_harmless(tag, changes)
        if (
            clause.classes & {"stay"}
            and clause.verb not in ("remain", "stay")
            and not any(e.verb in (clause.verb, "exist", "have") for e in facts.entries if e.kind == "hold")
        ):
            raise Flawed(f'The story does not say how many {self.thing.words()} "{clause.verb}".')
        if clause.verb in ("remain", "stay"):
            wanted = replace(wanted, flags=wanted.flags | {"left"})
        later = [
            entry
            for entry in changes
            if any(
                e.kind == "hold" and e.time < entry.time and ledger.holds(facts, e, self.thing) for e in facts.entries
            )
        ]
        timed = clause.flags & {"now", "left", "still", "total", "then", "over"} or any(
            "after" in tag.modifiers or is_when(tag) for tag in wanted.tags
        )
        if clause.tense == "past" and not start and not timed and later and clause.verb not in ("remain", "stay"):
            raise Unreadable("I cannot tell whether the question is about the start or the end.")
        if (
            clause.tense != "future"
            and not start
            and any(
                entry.tense == "future"
                for entry in facts.entries
                if entry.kind not in ("hold", "goal") and ledger.holds(facts, entry, self.thing)
            )
        ):
            raise Unreadable("I cannot tell whether the question is about now or about later.")
        aspect = sizes.SAME_ASPECT.get(self.asked.aspect, self.asked.aspect)
        stated = facts.aspects.get(wanted.agent, set()) if wanted.agent else set()
        if aspect in ("long", "wide", "tall") and stated - {""} and aspect not in stated:
            raise Flawed(f"The story does not say how {aspect} it is.")
        return lambda: measures.held(facts, wanted, ledger.START if start else ledger.END)

    def _require_harmless(self, tag: Thing, changes: list[Entry]) -> None:
        """A time in a question about a stock must be the end, or (with "before") the start."""
        facts = self.facts
        bare = Thing(tag.head, tag.modifiers - {"after", "before"})
        having = [entry for entry in facts.entries if measures.has_tag(entry, bare) or measures.has_tag(entry, tag)]
        if "before" in tag.modifiers:
            fine = "start" in facts.asks and (len(changes) <= 1 or having[:1] == changes[:1])
        elif "after" in tag.modifiers:
            fine = not having or having[-1].time >= max((entry.time for entry in changes), default=0)
            fine &= (
                bool(having)
                or len(changes) <= 1
                or not is_when(bare)
                or tag.head not in ("breakfast", "lunch", "dinner")
            )
        elif is_when(tag) and not all(measures.has_tag(e, tag) for e in facts.entries if e.kind == "hold" and e.tags):
            fine = (
                bool(having)
                and having[-1].time >= facts.entries[-1].time
                and not any(e.kind == "hold" for e in having[:-1])
            )
        else:
            relevant = [entry for entry in facts.entries if ledger.holds(facts, entry, self.thing)]
            fine = (
                measures.is_setting(facts, tag)
                or (bool(having)
                and all(e in having or not e.tags or e.kind != "hold" for e in relevant))
                or (tag.head.endswith("ing")
                and not having)
            )
        if not fine:
            raise Unreadable(f'I cannot tell how "{tag.label}" bears on the question.')

    def _deeds(self) -> Callable[[], Expr]:
        facts, wanted = self.facts, self.wanted
        if self.clause.flags & {"left", "still", "start"} and not (
            self.clause.flags & {"start"} and wanted.kind in GAINS
        ):
            raise Unreadable("I cannot tell what the question asks for.")
        found = measures.deeds_for(facts, wanted)
        if not found and (opposite := self._opposite()):
            return opposite
        if not found and not ledger.part_value(facts, self.thing, facts.entries):
            self._suppose_deed()
        elif self.asked.direction:
            if len(found) != 1 or not (found[0].flags & {"more"} or names(found[0].value())):
                raise Unreadable("I cannot tell what this is compared with.")
        if (
            found
            and self.clause.tense != "future"
            and len(found) > 1
            and any(entry.tense == "future" for entry in found)
        ):
            raise Unreadable("I cannot tell whether the question is about what will happen, too.")
        return lambda: measures.measure(facts, wanted)

    def _opposite(self) -> Callable[[], Expr] | None:
        """ "There are 9 games. She misses 2. How many does she attend?"."""
        entries = [entry for entry in self.facts.entries if self.thing.overlaps(entry.thing) and entry.kind != "part"]
        if len(entries) != 2 or frozenset({entries[1].verb, self.wanted.verb}) not in OPPOSITE_VERBS:
            return None
        whole, part = entries
        if (
            part.agent is not self.wanted.agent
            or whole.agent is part.agent
            or whole.verb not in ("exist", "play", "have")
        ):
            return None
        self.facts.situation("put-together")
        return lambda: whole.value() - part.value()

    def _suppose_deed(self) -> None:
        """ "There were 7. Now there are 9. How many did he add?" asks about an event that was never told."""
        facts, wanted = self.facts, self.wanted
        totals = [
            e
            for e in facts.entries
            if e.flags & {"total", "summary"} and ledger.does(e, wanted.verb) and e.thing.covers(self.thing)
        ]
        if totals:
            total = totals[-1]
            in_group = total.agent is not None and wanted.agent in total.agent.members
            if (
                in_group
                or (wanted.tags
                and "spans" in total.flags
                and all(measures.has_tag(total, tag) for tag in wanted.tags))
                or (self.thing.modifiers
                and self.thing.modifiers <= facts.listed_kinds)
            ):
                measures.suppose(facts, wanted)
            return
        states = [
            e
            for e in facts.entries
            if e.kind == "hold" and ledger.holds(facts, e, self.thing) and "placeholder" not in e.flags
        ]
        if len(states) < 2 or any(
            is_when(tag) and not measures.has_tag(states[-1], tag) and tag.head != "today" for tag in wanted.tags
        ):
            return
        last = states[-1]
        if not (last.flags & {"now", "left", "still"} or last.tense != states[0].tense) or wanted.kind in (
            "do",
            "travel",
            "share",
        ):
            return
        value = Value(facts.unknown(f"how many {self.thing.words()} that is"))
        entry = Entry(
            wanted.kind,
            wanted.verb,
            self.thing,
            value,
            last.time - 0.25,
            facts.sentence,
            wanted.agent,
            wanted.other,
            wanted.place,
            wanted.tags,
            {"more"},
        )
        facts.entries.append(entry)
        holder = next(stock for stock in facts.stocks if any(move.entry is last for move in stock.moves))
        gains = wanted.kind in (*GAINS, "put", "arrive", "rise")
        if holder.is_place and wanted.agent is not holder.holder:
            if wanted.kind in ("gather", "buy", "receive", "share") or wanted.kind == "give":
                raise Unreadable(f'I cannot tell whether to "{wanted.verb}" them adds to those or takes from them.')
            holder.moves.append(ledger.Move(entry, 1 if gains else -1))
        else:
            effects.apply(facts, entry, self.frame.source)
        facts.situation("add-to" if gains else "take-from")


def _adjuncts(clause: Clause) -> list[Clause]:
    return [inner for adjunct in clause.adjuncts for inner in (adjunct, *_adjuncts(adjunct))]
