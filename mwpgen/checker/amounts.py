"""Reading a clause that gives an amount into entries, rates and the contents of groups."""

from dataclasses import replace

from mwpgen.checker import effects, groups, ledger, prices
from mwpgen.checker.each import each_of
from mwpgen.checker.facts import GAINS, LOSSES, Entry, Move, Rate, Stock, Value
from mwpgen.checker.frames import Frame, is_money
from mwpgen.checker.references import References
from mwpgen.checker.syntax import Phrase
from mwpgen.checker.things import ONE, Entity, Thing, in_unit, over, times
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.equation import Expr, Number
from mwpgen.language import nouns

EARLIER = frozenset({"yesterday", "last"})
SITUATIONS = dict.fromkeys(("gather", "make", "receive", "buy", "arrive", "rise", "put"), "add-to") | dict.fromkeys(
    (*LOSSES, "leave", "take", "fall"), "take-from"
)


class AmountReader:
    """Reads one frame. `item` is its main amount, and `thing` what that counts."""

    def __init__(self, frame: Frame, refs: References) -> None:
        assert frame.item
        self.frame, self.refs, self.facts, self.item = frame, refs, refs.facts, frame.item
        self.thing = self._thing(self.item)
        self.facts.time += 1
        self.time = self.facts.time

    def read(self) -> None:
        frame = self.frame
        if frame.kind == "fill" and frame.contents and not frame.contents_per and self.item.amount != "one":
            raise Unreadable("I cannot tell whether that is in each one or in all of them.")
        if (
            frame.contents
            and frame.contents_per
            and not (frame.groups or frame.per or self.item.amount)
            and self.item.plural
            and frame.kind in ("make", "fill")
        ):
            self.fill(self.thing, frame.contents, self.thing.stuff).bound = False
            self.facts.setting.append(Thing(f"{frame.verb}ing"))
        elif frame.per:
            self._read_rate()
        elif frame.groups:
            self._read_groups()
        else:
            self._finish(self.entry(self.thing, self.value(self.item, self.thing)))

    def _thing(self, phrase: Phrase) -> Thing:
        """What the phrase counts, as the story has named it before: "4 marbles" after "8 orange marbles"."""
        thing = self.refs.thing(phrase)
        known = list(
            dict.fromkeys(
                e.thing
                for e in self.facts.entries
                if not e.flags & {"article", "implied"} and e.kind not in ("part", "span")
            )
        )
        known += [move.entry.thing for stock in self.facts.stocks if stock.each for move in stock.moves]
        known += [entry.thing.stuff for entry in self.facts.entries if entry.thing.stuff and not thing.unit]
        if phrase.amount not in ("number", "one") or (phrase.is_fraction and phrase.of and not phrase.unit):
            measured = [
                other
                for other in known
                if other.unit
                and (
                    other.head == thing.head
                    or (thing.head == "time"
                    and other.dimension == "time")
                    or (thing.head == "distance"
                    and other.dimension == "length")
                )
            ]
            if (
                thing.head
                and not thing.unit
                and measured
                and not any(other.head == thing.head and not other.unit for other in known if not other.stuff)
            ):
                return measured[-1] if measured[-1].dimension != "time" else Thing(unit=measured[-1].unit)
            noun = phrase if phrase.head else phrase.of
            if (
                noun
                and not noun.plural
                and not thing.unit
                and (unit := self.facts.units.get(thing.head) or self.facts.units.get(""))
            ):
                if thing.head not in ("time", "distance"):
                    return replace(thing, unit=unit)
            if thing.head == "time":
                from mwpgen.language.units import find_unit

                return Thing(unit=find_unit("minute"))
        if thing.unit and not thing.head and thing.dimension not in ("money", "time") and self.frame.kind != "travel":
            alike = {replace(other, unit=thing.unit) for other in known if other.dimension == thing.dimension}
            alike = alike or {
                replace(other, unit=thing.unit)
                for other in known
                if not other.unit
                and not other.stuff
                and (other.head in nouns.listed("mass") or any(other == e.thing.stuff for e in self.facts.entries))
            }
            if len(alike) == 1:
                return alike.pop()
        narrower = {other for other in known if thing.covers(other) and other.head == thing.head}
        again = any(e.verb == self.frame.verb and e.kind == "do" and e.thing in narrower for e in self.facts.entries)
        refers = (
            again
            or phrase.direction
            or phrase.is_definite
            or (phrase.of
            and not phrase.head)
            or self.frame.kind in (*LOSSES, "leave", "take")
            or self.frame.flags & {"now", "left"}
        )
        refers = refers and not (
            self.frame.kind == "hold"
            and all(e.kind in LOSSES for e in self.facts.entries if e.thing in narrower)
            and self.facts.entries
        )
        if len(narrower) == 1 and refers and "total" not in self.frame.flags:
            return replace(narrower.pop(), unit=thing.unit)
        return thing

    def value(self, phrase: Phrase, thing: Thing, role: str = "amount", per: Thing | None = None) -> Value:
        """The phrase's amount: a number, an unknown, or some share of what there is at this time."""
        facts, time = self.facts, self.time
        whole = phrase.of if phrase.of and not phrase.head and not phrase.unit else None
        if phrase.amount in ("number", "one") and phrase.value:
            if whole and whole.amount == "number" and not phrase.is_fraction:
                raise Unreadable("I cannot follow one number that is a part of another here.")
            if phrase.is_fraction and whole and (base := self._base(whole, thing)):
                factor = facts.register(phrase.value, "factor", thing)
                facts.situation("percent" if getattr(factor, "form", "") == "percent" else "fraction-of")
                self.frame.flags.add("portion")
                return Value(lambda: factor * base())
            if getattr(phrase.value, "form", "") == "percent" and "fraction" not in facts.asks:
                raise Unreadable("I cannot tell what this is a percent of.")
            alike = [e for e in facts.entries if ledger.holds(facts, e, thing) or thing.overlaps(e.thing)]
            in_parts = (
                not phrase.is_fraction
                or phrase.head
                or phrase.unit
                or all(
                    e.flags & {"of one", "article"} or getattr(e.value(), "value", 1) % 1
                    for e in alike
                    if e.kind != "part" and not e.rate
                )
            )
            if (
                phrase.is_fraction
                and not phrase.head
                and not phrase.unit
                and (not in_parts or thing.is_money or (whole and groups.links(facts)))
            ):
                raise Unreadable("I cannot tell what this is a fraction of.")
            if phrase.is_fraction and whole:
                self.frame.flags.add("of one")
            return Value(facts.register(phrase.value, role, thing, per))
        if phrase.amount in ("rest", "all") or phrase.is_definite or (whole and phrase.amount == ""):
            self.frame.flags |= {"partitive", "everything"}
            return Value(lambda: self._supply(thing, time, phrase.amount == "rest"))
        if phrase.amount == "same" and per is None:
            raise Unreadable("I cannot tell what this is the same as.")
        return Value(
            facts.unknown(f"how many {thing.words()} " + (f"for each {per.words(False)}" if per else "that is"))
        )

    def _supply(self, thing: Thing, time: float, rest: bool = False) -> Expr:
        asks = self.facts.asks
        self.facts.asks = asks | {"rest"} if rest else asks
        who = self.frame.agent
        mine = who and any(
            who.includes(entry.agent)
            for entry in self.facts.entries
            if entry.time < time and ledger.holds(self.facts, entry, thing)
        )
        try:
            found = groups.supply(self.facts, thing, who if mine else None, time)
        finally:
            self.facts.asks = asks
        if found is None:
            raise Flawed(f"The story does not say how many {thing.words()} there are.")
        return found

    def _base(self, whole: Phrase, thing: Thing) -> Value | None:
        """What a fraction is taken of; None if it is simply a part of one whole."""
        facts, time = self.facts, self.time
        if whole.amount == "number" and whole.value:
            return Value(facts.register(whole.value, "amount", thing))
        earlier = [
            entry for entry in facts.entries if ledger.holds(facts, entry, thing) and "of one" not in entry.flags
        ]
        if not earlier:
            if not (whole.plural or thing.unit) or "fraction" in facts.asks:
                return None
            holder = self.refs.entity(whole.owner) if whole.owner else None
            start = Entry(
                "hold",
                "have",
                thing,
                Value(facts.unknown(f"how many {thing.words()} there are")),
                time - 0.5,
                facts.sentence,
                holder,
                place=None if holder else self.frame.place,
            )
            facts.entries.append(start)
            effects.apply(facts, start, None)
        elif (
            all(entry.value() == ONE for entry in earlier if entry.kind == "hold" or "article" in entry.flags)
            and not whole.plural
            and not thing.unit
            and any("article" in entry.flags for entry in earlier)
        ):
            return None
        losses = [entry for entry in earlier if entry.kind in (*LOSSES, "leave", "take", "put")]
        if losses and whole.amount != "rest":
            if not all("portion" in entry.flags for entry in losses) or whole.pronoun:
                raise Unreadable("I cannot tell whether this is a share of the rest, or of all there were.")
            time = losses[0].time
        return Value(lambda: self._supply(thing, time, whole.amount == "rest"))

    def entry(self, thing: Thing, value: Value, kind: str = "") -> Entry:
        frame, item, clause = self.frame, self.item, self.frame.clause
        flags = set(frame.flags)
        flags |= {"more"} if item.direction or item.modifiers[:1] == ("other",) else set()
        flags |= {"listed"} if clause.link == "list" else set()
        flags |= (
            {"capacity"}
            if frame.kind == "hold" and (clause.modal or clause.verb in ("seat", "fit", "accommodate"))
            else set()
        )
        flags |= {"vague"} if item.amount not in ("number", "one", "same") else set()
        flags |= {"article"} if item.amount == "one" else set()
        flags |= {"elided"} if not item.head and not item.unit else set()
        if item.of and (item.of.is_definite or item.of.amount == "rest") and (not item.head or item.unit):
            flags.add("partitive")
        dated = any(EARLIER & {tag.head, *tag.modifiers} for tag in frame.tags) or "past" in flags
        if (
            clause.tense == "past"
            and dated
            and any(e.kind == "hold" and e.tense == "present" for e in self.facts.entries)
        ):
            flags.add("earlier")
        if (
            frame.kind == "hold"
            and "past" in flags
            and clause.tense == "past"
            and self.facts.entries
            and all(e.kind in GAINS or e.kind == "pay" for e in self.facts.entries)
        ):
            flags = flags - {"earlier"} | {"start"}
        time = ledger.START + 0.5 if "start" in flags and frame.kind == "hold" else self.time
        tense = "future" if clause.intent == "plan" else clause.tense
        return Entry(
            kind or frame.kind,
            frame.verb,
            thing,
            value,
            time,
            self.facts.sentence,
            frame.agent,
            frame.other,
            frame.place,
            tuple(frame.tags),
            flags,
            tense,
            told=self.time,
        )

    def _finish(self, entry: Entry) -> None:
        """Add the entry, with what its things contain, what they cost and what they change."""
        frame, facts, item = self.frame, self.facts, self.item
        obliged = frame.clause.intent == "have" and entry.kind in (*LOSSES, "take") and frame.clause.tense != "present"
        if (
            frame.kind == "need"
            or (frame.clause.intent in ("need", "want", "have")
            and not obliged)
            or frame.clause.modal in ("must", "should")
        ):
            if entry.kind != "span" and not entry.rate and "regroup" not in entry.flags:
                if "more" in entry.flags and entry.verb != "need":
                    raise Unreadable("A wish for more is not an event, and I cannot tell what it adds up to.")
                entry.kind, entry.verb = "goal", "need" if frame.kind in ("need", "hold") else entry.verb
                if "more" in entry.flags:
                    raise Unreadable("I cannot tell how many are needed in all.")
        if item.direction == "fewer":
            raise Unreadable("I cannot tell what this is fewer than.")
        self._require_new(entry)
        self._focus(entry.thing)
        contents = frame.contents if not frame.groups or frame.per else []
        contents = [*contents, *([item.of] if item.of and item.of.amount == "number" and item.head else [])]
        if frame.contents and contents and not frame.contents_per and entry.value() != ONE:
            raise Unreadable("I cannot tell whether that is in each one or in all of them.")
        self._check_each(frame.contents_per, entry.thing if contents else None)
        if contents:
            entry.inside = self.fill(entry.thing, contents, entry.thing.stuff)
        if not self._fills_placeholder(entry):
            facts.entries.append(entry)
            self._mark_summary(entry)
            source = frame.source or self._owner()
            entry.flags |= frame.flags & {"own"} | ({"owned"} if source and not frame.source else set())
            effects.apply(facts, entry, source)
            if entry.kind in SITUATIONS and any(other.kind == "hold" for other in facts.entries):
                facts.situation(SITUATIONS[entry.kind])
        self._read_price(entry)

    def _require_new(self, entry: Entry) -> None:
        """Reject what may be the event before, told again or in part."""
        last = next(
            (e for e in reversed(self.facts.entries) if "implied" not in e.flags and e.thing.overlaps(entry.thing)),
            None,
        )
        if last is None or last.kind not in LOSSES or "more" in entry.flags:
            return
        of_them = self.item.of is not None and self.item.of.pronoun == "them" and "partitive" not in last.flags
        mirrored = (
            entry.kind in ("receive", "buy") and entry.agent is last.other and self.frame.source in (None, last.agent)
        )
        if (
            (of_them
            and entry.kind == last.kind
            and last.other is None)
            or (mirrored
            and last.kind in ("give", "sell")
            and self.frame.source)
        ):
            raise Unreadable("I cannot tell whether this is a new event, or the one before told again.")

    def _focus(self, thing: Thing) -> None:
        if self.item.amount != "one" or not self.refs.focus:
            adds = self.frame.clause.link == "list" or "also" in self.frame.flags
            self.refs.focus = [*(self.refs.focus if adds else []), thing]

    def _owner(self) -> Entity | None:
        """Whose things these are, in "3 of Mike's cards"."""
        if self.frame.kind == "hold":
            return None
        owner = self.item.owner or (self.item.of.owner if self.item.of else None)
        found = self.refs.entity(owner) if owner else None
        if found is self.frame.agent:
            self.frame.flags.add("own")
        return found if found is not self.frame.agent else None

    def _check_each(self, marker: Phrase | None, thing: Thing | None) -> None:
        if marker and marker.head and marker.head != "one" and thing and not self.refs.thing(marker).overlaps(thing):
            raise Unreadable(f'I cannot tell what "each {marker.label}" has to do with {thing.words()}.')

    def _fills_placeholder(self, entry: Entry) -> bool:
        """Whether the entry gives the amount of a deed that an earlier sentence mentioned without one."""
        if (
            "article" not in entry.flags
            and not (entry.kind in LOSSES and "partitive" in entry.flags)
            and "more" not in entry.flags
        ):
            for opener in [other for other in self.facts.entries if "opener" in other.flags]:
                if (entry.kind == "hold" and not entry.flags & {"now", "left"}) or entry.verb == opener.verb:
                    self._withdraw(opener)
        if entry.kind in ledger.NOT_DEEDS or entry.flags & {"more", "total"}:
            return False
        for earlier in self.facts.entries:
            if "placeholder" in earlier.flags and (earlier.verb, earlier.agent) == (entry.verb, entry.agent):
                if earlier.thing == entry.thing and all(
                    any(tag.covers(own) for own in entry.tags) for tag in earlier.tags
                ):
                    earlier.flags.discard("placeholder")
                    self.facts.claim(earlier.value, entry.value)
                    return True
        return False

    def _withdraw(self, entry: Entry) -> None:
        self.facts.entries = [other for other in self.facts.entries if other is not entry and other.time != entry.time]
        self.facts.setting += [*entry.tags, entry.thing]
        for stock in self.facts.stocks:
            stock.moves = [move for move in stock.moves if move.entry.time != entry.time]

    def _mark_summary(self, entry: Entry) -> None:
        """ "They pick 9. Ana picks 5 of them" makes the 9 a total, and so does paying for unpriced things."""
        for earlier in self.facts.entries[:-1]:
            if entry.kind not in ledger.NOT_DEEDS and earlier.verb == entry.verb and earlier.thing.covers(entry.thing):
                shared = earlier.agent and entry.agent in earlier.agent.members
                if (
                    shared
                    or ("partitive" in entry.flags
                    and entry.kind in ("do", "gather", "make")
                    and "partitive" not in earlier.flags
                    and "more" not in entry.flags
                    and earlier.agent is entry.agent
                    and not any(e.kind == "hold" for e in self.facts.entries))
                ):
                    earlier.flags.add("summary")
            if (
                entry.kind == "pay"
                and "everything" not in entry.flags
                and not entry.rate
                and "implied" in earlier.flags
                and earlier.agent is entry.agent
                and "more" not in entry.flags
                and "also" not in entry.flags
            ):
                bought = [tag for tag in entry.tags if any(tag.overlaps(own) for own in earlier.tags[-1:])]
                if (bought and "total" not in entry.flags) or (not entry.tags and self.frame.clause.link != "list"):
                    entry.flags.add("summary")

    def fill(self, container: Thing, contents: list[Phrase], stuff: Thing | None) -> Stock:
        """A stock that says what each container holds."""
        facts = self.facts
        stock = Stock(None, each=container, bound=True)
        self.refs.focus = []
        for phrase in contents:
            thing = self._contents_thing(phrase, stuff)
            entry = Entry(
                "hold",
                "have",
                thing,
                self.value(phrase, thing, "rate", container),
                self.time,
                facts.sentence,
                flags={"listed"},
            )
            stock.moves.append(Move(entry, 0))
            self.refs.focus.append(thing)
        facts.stocks.append(stock)
        facts.situation("array" if container.head in ("row", "column") else "equal-groups")
        return stock

    def _contents_thing(self, phrase: Phrase, stuff: Thing | None) -> Thing:
        if stuff and not phrase.head and not phrase.of:
            return replace(stuff, unit=phrase.unit or stuff.unit)
        if phrase.head == "length" and stuff:
            return stuff
        return self._thing(phrase)

    def _read_price(self, entry: Entry) -> None:
        frame, facts = self.frame, self.facts
        price, per = frame.price, frame.price_per
        if price is None:
            if entry.kind in ("buy", "sell") or entry.verb in ("order", "rent"):
                self._pay(entry, lambda money: prices.cost_of(facts, entry, money), None)
            return
        money = self.refs.thing(price)
        if per:
            unit = self.refs.thing(per) if per.head not in ("", "one") or per.unit else entry.thing
            size = self.value(price, money, "rate", unit)
            facts.rates.append(
                Rate(
                    "cost" if money.is_money else entry.kind,
                    frame.verb,
                    unit,
                    money,
                    size,
                    self.time,
                    facts.sentence,
                    None if money.is_money else frame.agent,
                )
            )
            if not money.is_money:
                return
            if not unit.overlaps(entry.thing):
                self._pay(entry, lambda wanted: prices.cost_of(facts, entry, wanted), money)
                return
            facts.situation("equal-groups")
            self._pay(entry, lambda _: times(in_unit(entry.value(), entry.thing, unit), size()), money)
        elif is_money(price):
            total = self.value(price, money)
            facts.rates.append(
                Rate(
                    "cost",
                    frame.verb,
                    entry.thing,
                    money,
                    Value(lambda: over(total(), entry.value())),
                    self.time,
                    facts.sentence,
                    count=entry.value,
                    total=total,
                )
            )
            self._pay(entry, lambda _: total(), money)
        else:
            raise Unreadable("I cannot tell what this measure says about the amounts.")
        facts.priced = entry.thing

    def _pay(self, entry: Entry, cost, money: Thing | None) -> None:  # type: ignore[no-untyped-def]
        """The money that changes hands when things are bought or sold."""
        if entry.kind == "goal":
            return
        if entry.kind not in ("buy", "sell", "receive"):
            raise Unreadable(f'I cannot tell who pays whom when someone would "{entry.verb}" things for money.')
        facts, refs = self.facts, self.refs
        kind = "earn" if entry.kind == "sell" else "pay"
        payment = Entry(
            kind,
            kind,
            money or refs.money(),
            Value(ONE),
            entry.time,
            facts.sentence,
            entry.agent,
            tags=(*entry.tags, entry.thing),
            flags={"implied"},
            tense=entry.tense,
        )

        def amount() -> Expr:
            return cost(payment.thing)  # type: ignore[no-any-return]

        payment.value = Value(amount)
        payment.flags |= set() if money else {"unpriced"}
        payment.flags |= entry.flags & {"earlier"}
        facts.entries.append(payment)
        effects.apply(facts, payment, None)

    def _read_rate(self) -> None:
        """ "Each box has 4 pens", "she reads 5 pages a day", "he gives 3 to each of 4 friends"."""
        frame, facts, item, marker = self.frame, self.facts, self.item, self.frame.per
        assert marker
        per, count = self._per(marker)
        if per.covers(self.thing) and not self.thing.unit and (item.head or not per.stuff):
            raise Flawed(f"The story gives a number of {per.words()} for each {per.words(False)}.")
        stuff = next(
            (e.thing.stuff for e in reversed(facts.entries) if per.overlaps(e.thing) and e.thing.stuff), per.stuff
        )
        thing = self._contents_thing(item, stuff) if per.covers(self.thing) or (item.unit and not item.of) else self.thing
        if item.amount == "same" and (
            (self._has_size(per, thing) and not count) or (is_money(item) and frame.kind == "cost")
        ):
            return
        if item.amount not in ("number", "one", "same") or item.direction == "fewer":
            raise Unreadable(f"I cannot tell how many there are for each {per.words(False)}.")
        size = self.value(item, thing, "rate", per)
        for word, phrase in frame.groups:
            counted = self.refs.thing(phrase)
            if phrase.amount == "number" and counted.overlaps(per) and count is None:
                value = self.value(phrase, counted)
                count = Value(lambda value=value, counted=counted: in_unit(value(), counted, per))  # type: ignore[misc]
            elif phrase.amount == "number" or not counted.overlaps(per):
                raise Unreadable(
                    f'I cannot tell what "{word} {counted.words()}" has to do with each {per.words(False)}.'
                )
        if frame.contents or (item.of and item.of.amount == "number" and item.head and frame.kind == "hold"):
            if frame.kind != "hold":
                raise Unreadable('I cannot follow more than one "each" in a sentence.')
        kind = "cost" if frame.kind == "cost" or (frame.kind == "sell" and thing.is_money) else frame.kind
        rate = Rate(
            kind,
            frame.verb,
            per,
            thing,
            size,
            self.time,
            facts.sentence,
            None if frame.kind == "cost" else frame.agent,
            count,
            flags=set(frame.flags),
            tags=tuple(frame.tags),
        )
        facts.situation("array" if per.head in ("row", "column") else "equal-groups")
        if kind == "cost":
            facts.priced = per
        if kind in ("hold", "weigh"):
            self._hold_in_each(rate)
        else:
            facts.rates.append(rate)
            self._repeat(rate)
        if count and (kind in ("hold", "weigh", "put", "share") or not per.unit):
            self._add_groups(
                per,
                count,
                regroup=kind in ("put", "share"),
                kind="hold" if kind in ("hold", "weigh", "put", "share") else "span",
            )
        elif count:
            self._add_groups(per, count, regroup=False, kind="span")
        self._focus(thing) if not thing.is_money else None

    def _per(self, marker: Phrase) -> tuple[Thing, Value | None]:
        """What "each" ranges over, and how many of those there are if the phrase says."""
        return each_of(replace(self.frame, per=marker), self.refs, self.thing)

    def _has_size(self, per: Thing, thing: Thing) -> bool:
        return any(known.overlaps(per) and of.overlaps(thing) for known, of in groups.links(self.facts))

    def _inside(self, per: Thing) -> Stock | None:
        found = [stock for stock in self.facts.stocks if stock.each and stock.each.overlaps(per)]
        exact = [stock for stock in found if stock.each == per] or [
            stock for stock in found if stock.each and per.covers(stock.each)
        ]
        if len(exact) > 1:
            raise Unreadable(f"I cannot tell which {per.words()} this is about.")
        return exact[0] if exact else None

    def _hold_in_each(self, rate: Rate) -> None:
        stock = self._inside(rate.per)
        if stock is None or (stock.each != rate.per and not any(m.entry.thing.overlaps(rate.thing) for m in stock.moves)):
            stock = Stock(None, each=rate.per)
            self.facts.stocks.append(stock)
        entry = self.entry(rate.thing, rate.size, "hold")
        entry.agent = entry.place = None
        self.facts.setting += entry.tags
        stock.moves.append(Move(entry, 0))
        contents = [
            *self.frame.contents,
            *([self.item.of] if self.item.of and self.item.of.amount == "number" and self.item.head else []),
        ]
        if contents:
            self._check_each(self.frame.contents_per, rate.thing)
            entry.inside = self.fill(rate.thing, contents, rate.thing.stuff)

    def _repeat(self, rate: Rate) -> None:
        """The deed that a rate adds up to, and its effect on each group."""
        frame, facts = self.frame, self.facts
        if (
            rate.kind in ("need", "cost")
            or frame.clause.modal in ("can", "could")
            or (frame.clause.intent in ("want", "need", "have")
            and rate.kind not in ("put", "share"))
        ):
            if rate.count and rate.kind == "need":
                self.facts.entries.append(
                    self.entry(rate.thing, Value(lambda: times(groups.count_of(facts, rate), rate.size())), "goal")
                )
            return
        into = frame.per_word in ("in", "on", "into", "onto", "to", "object") and rate.kind in ("put", "share", "give")
        by_each = frame.per_word == "subject" and not rate.per.unit
        out_of = frame.per_word in ("from", "out of", "off")
        stock = self._inside(rate.per)
        if (
            stock
            and any(move.entry.thing.overlaps(rate.thing) for move in stock.moves)
            and (into or out_of or (by_each and rate.kind != "do"))
        ):
            sign = -1 if out_of or (by_each and rate.kind in LOSSES) else 1
            if (
                sign > 0
                and stock.regroups
                and not self.item.direction
                and frame.verb != "add"
                and not frame.flags & {"then", "also"}
            ):
                sign = 0
            stock.moves.append(Move(self.entry(rate.thing, rate.size), sign))
            facts.rates.remove(rate)
            return
        if out_of and (rate.kind not in ("gather", "receive", "earn") or frame.per_word == "off"):
            raise Unreadable(f"I cannot tell how many {rate.thing.words()} each {rate.per.words(False)} had.")
        deals = into and rate.kind != "give"
        if self.item.amount == "same" and deals and rate.count:
            rate.total = Value(lambda: self._supply(rate.thing, self.time))
            rate.size = Value(lambda: self._share(rate))
        if deals:
            if self.item.direction:
                raise Unreadable(f"I cannot tell how many {rate.thing.words()} each {rate.per.words(False)} had.")
            self._deal(rate)
        entry = self.entry(
            rate.thing, Value(lambda: facts.note(times(groups.count_of(facts, rate), rate.size()), rate.thing))
        )
        entry.rate = rate
        entry.flags |= {"regroup"} if deals else set()
        if by_each:
            entry.agent = (
                self.refs.entity(Phrase(head=rate.per.head, label=rate.per.words(), plural=True))
                if frame.agent is None
                else frame.agent
            )
            entry.flags |= (
                {"partitive"}
                if rate.kind in ("receive", "take", "consume")
                and effects.stocks_with(facts, rate.thing)
                and not self.item.direction
                else set()
            )
        frame.groups, frame.per = [], None
        self._finish(entry)

    def _deal(self, rate: Rate) -> None:
        """Note that things already counted are now in equal groups, and how many groups that makes."""
        facts = self.facts
        stock = Stock(None, each=rate.per, regroups=True)
        stock.moves.append(
            Move(Entry("hold", "have", rate.thing, Value(lambda: rate.size()), self.time, facts.sentence), 0)
        )
        facts.stocks.append(stock)
        if rate.count is None and not any(
            ledger.holds(facts, entry, rate.per) and "regroup" not in entry.flags
            for entry in facts.entries
            if entry.time < self.time
        ):
            rate.flags.add("makes groups")
            self._add_groups(rate.per, Value(lambda: groups.made(facts, rate)), regroup=True, kind="fill")

    def _share(self, rate: Rate) -> Expr:
        if rate.total is None:
            raise Flawed(f"The story does not say how many {rate.thing.words()} there are in all.")
        count = groups.count_of(self.facts, rate)
        self.facts.situation("array" if rate.per.head in ("row", "column") else "equal-groups")
        if "over" in self.facts.asks or ("down" in self.facts.asks and "whole" in self.facts.asks):
            from mwpgen.equation import Call

            return Call("floor", over(rate.total(), count))
        return self.facts.note(
            over(rate.total(), count),
            rate.thing,
            f"{rate.thing.words()} for each {rate.per.words(False)}",
            "plain" if (rate.thing.unit and not rate.thing.is_money) or rate.per.unit else "amount",
        )

    def _add_groups(self, per: Thing, count: Value, regroup: bool, kind: str) -> None:
        facts, frame = self.facts, self.frame
        if (
            kind != "fill"
            and any(
                per.covers(entry.thing)
                and entry.kind != "span"
                and entry.time < self.time
                and "article" not in entry.flags
                for entry in facts.entries
            )
            and kind != "span"
        ):
            facts.claim(count, lambda: self._supply(per, self.time))
            return
        entry = Entry(
            kind,
            "fill" if kind == "fill" else "have",
            per,
            count,
            self.time,
            facts.sentence,
            frame.agent,
            place=frame.place,
            flags={"listed", "regroup"} if regroup else {"listed"},
        )
        facts.entries.append(entry)
        if kind != "span":
            stock = facts.stock_of(frame.agent or frame.place, is_place=frame.agent is None)
            stock.moves.append(Move(entry, 1, fresh=True) if kind == "fill" else Move(entry, 0))

    def _read_groups(self) -> None:
        """ "24 pens in 4 boxes", "puts the rest into bags of 6", "100 miles in 2 hours"."""
        frame, facts, item = self.frame, self.facts, self.item
        word, phrase = frame.groups[0]
        if len(frame.groups) > 1:
            raise Unreadable("I cannot tell which of these numbers belong together.")
        per = self.refs.thing(phrase)
        if per.general() == self.thing.general() and not per.unit:
            raise Unreadable(f"I cannot tell how these two numbers of {per.words()} are related.")
        count = self.value(phrase, per) if phrase.amount == "number" else None
        if count and isinstance(one := count(), Number) and one.value == 1 and one.at is not None:
            facts.labels.add(facts.quantities.pop(one.at).at)
            count = Value(ONE)
        sizes = [*frame.contents, *([phrase.of] if phrase.of and phrase.of.amount == "number" else [])]
        sizes = [size for size in sizes if size.amount != "same"]
        self._check_each(frame.contents_per, per)
        deals = (
            frame.kind in ("put", "share", "fill", "hold")
            or frame.verb == "cut"
            or "equal" in frame.flags
            or word in ("into", "among", "between")
        )
        whole = item.amount in ("rest", "all") or item.is_definite
        if word == "to" and frame.kind in ("give", "sell") and not (whole or "equal" in frame.flags):
            raise Unreadable("I cannot tell whether that many go to each of them or to all of them.")
        deals |= word == "to" and frame.kind in ("give", "sell")
        vague = (not item.is_counted and not whole) or item.amount == "some"
        total = None if vague else self.value(item, self.thing)
        if len(sizes) > 1 or (sizes and not deals) or not (count or deals):
            raise Unreadable("I cannot tell which of these numbers belong together.")
        rate = Rate(
            "share" if deals else frame.kind,
            frame.verb,
            per,
            self.thing,
            Value(ONE),
            self.time,
            facts.sentence,
            frame.agent,
            count,
            total,
            set(frame.flags),
        )
        if vague and count and not sizes:
            entry = Entry(
                "hold",
                "have",
                replace(per, stuff=self.thing),
                count,
                self.time,
                facts.sentence,
                frame.agent,
                place=frame.place,
            )
            if not deals:
                raise Unreadable(f"I cannot tell how many {self.thing.words()} this is.")
            facts.entries.append(entry)
            effects.apply(facts, entry, None)
            self._focus(self.thing)
            return None
        if sizes:
            thing = self._contents_thing(sizes[0], self.thing)
            if not thing.overlaps(self.thing):
                raise Unreadable(f"I cannot tell what {thing.words()} have to do with {self.thing.words()}.")
            size = self.value(sizes[0], thing, "rate", per)
            rate.size = Value(lambda: in_unit(size(), thing, self.thing))
            if count and total:
                facts.claim(total, lambda: count() * rate.size())
        elif count or any(ledger.holds(facts, entry, per) for entry in facts.entries):
            rate.size = Value(lambda: self._share(rate))
        else:
            self._focus(self.thing)
            rate.size = Value(lambda: self._later_size(rate))
            rate.flags.add("size to come")
        if vague and count:
            entry = Entry("hold", "have", per, count, self.time, facts.sentence, frame.agent, place=frame.place)
            entry.inside = Stock(
                None,
                each=per,
                bound=True,
                moves=[Move(Entry("hold", "have", self.thing, rate.size, self.time, facts.sentence), 0)],
            )
            facts.stocks.append(entry.inside)
            facts.entries.append(entry)
            effects.apply(facts, entry, None)
            return None
        if vague:
            return self._sizes_only(rate)
        facts.rates.append(rate)
        assert total
        if deals and "size to come" not in rate.flags:
            self._deal(rate)
        elif deals:
            rate.flags.add("makes groups")
            self._add_groups(per, Value(lambda: groups.made(facts, rate)), regroup=True, kind="fill")
        if count:
            self._add_groups(per, count, regroup=True, kind="hold" if deals else "span")
        elif not deals:
            facts.situation("unit-rate")
        if frame.kind == "cost":
            facts.priced = per
            return None
        if whole and frame.kind in ("hold", "fill"):
            return None
        entry = self.entry(
            self.thing,
            total,
            "share"
            if deals and frame.kind not in ("hold", "give", "sell", "put", "buy", "make", "gather")
            else frame.kind,
        )
        entry.flags |= {"regroup"} if entry.kind in ("put", "share") else set()
        frame.contents, frame.contents_per = [], None
        self._finish(entry)

    def _sizes_only(self, rate: Rate) -> None:
        """ "She puts pens in boxes of 6", with no number of pens or boxes."""
        if "size to come" not in rate.flags:
            self.facts.rates.append(rate)
            self._deal(rate)

    def _later_size(self, rate: Rate) -> Expr:
        size = groups.size_of(self.facts, rate.per, rate.thing, skip=rate)
        if size is None:
            raise Flawed(f"The story does not say how many {rate.thing.words()} go in each {rate.per.words(False)}.")
        return size
