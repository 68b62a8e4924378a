"""Comparisons and ratios: more than, fewer than, times as many, for every."""

from dataclasses import replace

from mwpgen.checker import ledger, measures, sizes
from mwpgen.checker.facts import Rate, Value
from mwpgen.checker.frames import Frame, frame_of, is_when
from mwpgen.checker.measures import Description
from mwpgen.checker.references import References
from mwpgen.checker.rewriting import is_time
from mwpgen.checker.syntax import Clause, Phrase
from mwpgen.checker.things import Thing, in_unit
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.equation import Expr


def describe(frame: Frame, thing: Thing, refs: References) -> Description:
    clause = frame.clause
    priced = priced_thing(clause.subject, refs) if frame.kind == "cost" and clause.subject else None
    kind = "hold" if sizes.is_size(clause) else frame.kind
    tags = frame.tags
    if kind == "hold" or frame.other:
        tags = [
            tag
            for tag in tags
            if not any(e and e.head == tag.head for e in (frame.place if kind == "hold" else None, frame.other))
        ]
    return Description(
        kind, frame.verb, thing, frame.agent, frame.other, frame.place, tuple(tags), frozenset(frame.flags), priced
    )


def priced_thing(phrase: Phrase, refs: References) -> Thing:
    if phrase.amount == "number" and phrase.value is not None:
        if getattr(phrase.value, "value", 0) != 1:
            raise Unreadable("I do not compare the prices of several things at once.")
        refs.facts.labels.add(getattr(phrase.value, "at", 0))
    if phrase.pronoun or (phrase.head in ("", "one") and not phrase.unit):
        if refs.facts.priced is None:
            raise Unreadable("I cannot tell what has this price.")
        return refs.facts.priced
    return refs.thing(phrase)


def compared_thing(frame: Frame, refs: References) -> Thing:
    """What a comparison counts. With no noun, as in "how much farther", it is what the story measured last."""
    from mwpgen.checker.asking import counted_thing

    assert frame.item
    return counted_thing(frame, refs)


def other_side(first: Description, than: Clause | None, frame: Frame, refs: References) -> Description:
    """The second thing compared: the first, with the parts that follow "than" put in."""
    if than is None:
        earlier = [
            e
            for e in refs.facts.entries
            if e.verb == first.verb and first.thing.covers(e.thing) and "placeholder" not in e.flags
        ]
        earlier = (
            [
                e
                for e in earlier
                if e.agent is not first.agent
                or e.place is not first.place
                or (first.tags
                and not all(measures.has_tag(e, tag) for tag in first.tags))
            ]
            if frame.clause.asked or first.agent is None or first.kind == "hold"
            else earlier
        )
        if len(earlier) != 1:
            raise Unreadable("I cannot tell what this is compared with.")
        return replace(first, agent=earlier[0].agent, place=earlier[0].place, tags=earlier[0].tags)
    if ("start" in than.flags and not frame.clause.asked) or "not" in than.flags:
        raise Unreadable("I do not compare amounts at different times.")
    second = first
    who = than.subject
    if than.objects:
        named = than.objects[0]
        item = frame.item
        is_thing = not (named.is_name or named.pronoun or named.is_definite or named.amount)
        if first.priced:
            return replace(first, priced=priced_thing(named, refs))
        if named.amount not in ("", "one") or named.unit:
            raise Unreadable("I cannot tell what this is compared with.")
        if (
            (is_thing
            and item is not None
            and item is frame.clause.subject)
            or (is_thing
            and (item and (item.head or item.of)))
            or (is_thing
            and who)
        ):
            thing = refs.thing(named)
            if first.thing.unit:
                thing = replace(thing, unit=first.thing.unit)
            elif first.thing.stuff and thing.head != first.thing.head:
                thing = replace(first.thing, stuff=thing)
            second = replace(second, thing=thing)
        else:
            who = named
    if who and who.owner and not who.head and (own := frame.clause.subject):
        who.head, who.modifiers, who.label = own.head, own.modifiers, own.label
    if who:
        entity = refs.entity(who, first.agent if not than.verb else None)
        if first.priced:
            return replace(first, priced=priced_thing(who, refs))
        second = replace(second, agent=entity) if first.agent else replace(second, place=entity)
        if first.agent is None and first.kind != "hold":
            tags = [tag for tag in first.tags if first.place is None or tag.head != first.place.head]
            second = replace(second, tags=(*tags, refs.tag(who)))
        if entity is not first.agent and any(is_time(p) for _, p in than.phrases) and not any(map(is_when, first.tags)):
            raise Unreadable("I cannot tell whether this time goes with both sides of the comparison.")
    if than.verb and than.verb != "do":
        is_subject = frame.item is frame.clause.subject
        swapped = Clause(
            than.verb, frame.item if is_subject else None, [] if is_subject else [frame.item], flags=than.flags
        )
        kind = frame_of(swapped, refs).kind or frame_of(swapped.copy(flags={"passive"}), refs).kind
        if not kind:
            raise Unreadable(f'I cannot tell what "{than.verb}" asks for.')
        flags = frozenset(than.flags | ({"left"} if than.verb in ("stay", "remain") else set()))
        second = replace(second, verb=than.verb, kind=kind, flags=flags)
        if (
            (than.verb != first.verb
            and (kind == "hold") != (first.kind == "hold"))
            or (than.verb != first.verb
            and first.kind != "hold")
        ):
            second = replace(second, tags=(), other=None, place=first.place if kind == "hold" else None)
    if "start" in than.flags:
        second = replace(second, flags=second.flags - {"now", "left"} | {"start"})
    elif "now" in than.flags:
        second = replace(second, flags=second.flags - {"start"} | {"now"})
    if than.phrases or than.adjuncts:
        rest = frame_of(
            Clause(frame.verb, None, [frame.item] if frame.item else [], than.phrases, adjuncts=than.adjuncts), refs
        )
        if rest.per or rest.groups:
            raise Unreadable("I cannot tell what this is compared with.")
        kept = [
            tag
            for tag in first.tags
            if all(is_when(tag) != is_when(new) for new in rest.tags) and measures.is_setting(refs.facts, tag)
        ]
        tags = () if first.kind == "hold" and rest.place else (*kept, *rest.tags)
        second = replace(second, tags=tags, place=rest.place, other=rest.other)
        second = replace(second, agent=None) if first.kind == "hold" and rest.place and first.agent is None else second
    if second == first:
        raise Unreadable("This compares something with itself.")
    return second


def read_comparison(clause: Clause, refs: References) -> bool:
    item = clause.objects[-1] if clause.objects else clause.subject
    if item is None:
        return False
    that = clause.verb == "be" and clause.subject is not None and clause.subject.pronoun in ("that", "this")
    if that and item.is_fraction and item.of:
        return _read_share(item, refs)
    if clause.subject and clause.subject.amount == "times":
        item = clause.subject
    if not (
        item.amount == "times"
        or clause.than
        or item.direction == "fewer"
        or (item.direction
        and item.aspect not in ("", "far")
        and clause.verb == "be")
    ):
        return False
    facts = refs.facts
    if any(phrase.amount == "times" for phrase in clause.within() if phrase is not item):
        raise Unreadable("I cannot follow two comparisons in one sentence.")
    if (
        (item.amount != "times"
        and not (item.amount == "number" and item.direction in ("more", "fewer")))
        or item.value is None
    ):
        raise Unreadable("This compares two amounts, and does not say by how much.")
    if that:
        first, frame = _last_deed(clause, refs)
    else:
        frame = frame_of(clause, refs)
        if frame.per or frame.groups or frame.contents or frame.price or not frame.kind or clause.intent:
            raise Unreadable("I cannot follow this comparison.")
        first = describe(frame, compared_thing(frame, refs), refs)
    if not (clause.than and any(not is_time(phrase) for _, phrase in clause.than.phrases)):
        first = replace(first, flags=first.flags | {"scene"})
    second = other_side(first, clause.than, frame, refs)
    is_factor = item.amount == "times" or getattr(item.value, "form", "") == "percent"
    number = facts.register(item.value, "factor" if is_factor else "difference", first.thing)
    if item.unit and not is_factor:
        if item.unit.dimension != first.thing.dimension:
            raise Flawed(f"The story compares {first.thing.words()} by {Thing(unit=item.unit).words()}.")
        number = in_unit(number, Thing(unit=item.unit), first.thing)
    elif (
        (that and item.head and not refs.thing(item).overlaps(first.thing)) or (that and first.thing.unit and not is_factor)
    ):
        raise Unreadable('I cannot tell what "that" means.')
    for side in (second, first):
        measures.suppose(facts, side)
    time = facts.time + 0.5
    facts.time += 1

    def other() -> Expr:
        base = measures.measure(facts, second, time)
        if item.amount == "times":
            return number * base
        gap = number * base if is_factor else number
        return base + facts.note(gap, first.thing) if item.direction == "more" else base - facts.note(gap, first.thing)

    facts.claim(lambda: measures.measure(facts, _so_far(first), time), other)
    facts.situation("times-compare" if item.amount == "times" else "percent-change" if is_factor else "compare")
    facts.lines.append(f"{_name(first)}: {item_words(item, number)} {_name(second)}")
    facts.priced = first.priced or facts.priced
    refs.focus = [first.thing]
    facts.compared.append((first, second, time))
    return True


def _so_far(description: Description) -> Description:
    return description


def item_words(item: Phrase, number: Expr) -> str:
    from mwpgen.equation import show

    return (
        f"{show(number)} times"
        if item.amount == "times"
        else f"{show(number)} {'more' if item.direction == 'more' else 'less'} than"
    )


def _name(side: Description) -> str:
    if side.priced:
        return f"the price of one {side.priced.words(False)}"
    who = side.agent or side.place
    tags = ", ".join(tag.label for tag in side.tags)
    return f"{side.thing.words()}{f' of {who.label}' if who else ''}{f' ({tags})' if tags else ''}"


def _last_deed(clause: Clause, refs: References) -> tuple[Description, Frame]:
    """What "that" means in "That is 3 more than Bo has"."""
    entries = [entry for entry in refs.facts.entries if "implied" not in entry.flags]
    if (
        not entries
        or entries[-1].sentence < refs.facts.sentence - 1
        or sum(e.sentence == entries[-1].sentence for e in entries) > 1
    ):
        raise Unreadable('I cannot tell what "that" means.')
    last = entries[-1]
    tags = () if last.kind == "hold" else last.tags
    frame = Frame(clause.copy(verb=last.verb), last.kind, last.verb, clause.objects[-1])
    return Description(last.kind, last.verb, last.thing, last.agent, last.other, last.place, tags), frame


def _read_share(item: Phrase, refs: References) -> bool:
    """ "That is 20% of all her marbles": the last amount is a part of an unknown whole."""
    facts, whole = refs.facts, item.of
    assert whole and item.value
    noun = whole.of if whole.amount == "all" and whole.of else whole
    relative, noun.relative = noun.relative, None
    part, _ = _last_deed(Clause(objects=[item]), refs)
    entry = [entry for entry in facts.entries if "implied" not in entry.flags][-1]
    thing = refs.thing(noun)
    owner = relative.subject if relative else noun.owner
    if len(facts.entries) > 1 or not thing.covers(part.thing) or (owner and refs.entity(owner) is not entry.agent):
        raise Unreadable("I cannot tell what this is a share of.")
    if (relative and relative.verb != "have") or (entry.kind == "hold" and thing == part.thing):
        raise Unreadable("I cannot tell what this is a share of.")
    total = facts.unknown(f"how many {thing.words()} there are")
    factor = facts.register(item.value, "factor", thing)
    stock = (
        next(stock for stock in facts.stocks if any(move.entry is entry and move.sign <= 0 for move in stock.moves))
        if entry.kind == "hold" or entry.kind in ("consume", "lose", "give", "sell", "pay")
        else None
    )
    if stock is None:
        raise Unreadable("I cannot tell what this is a share of.")
    start = replace(
        entry, kind="hold", verb="have", thing=thing, value=Value(total), time=entry.time - 0.5, flags=set(), tags=()
    )
    facts.entries.insert(0, start)
    stock.moves.insert(0, ledger.Move(start, 0))
    facts.claim(lambda: factor * total, entry.value)
    facts.situation("percent" if getattr(factor, "form", "") == "percent" else "fraction-of")
    return True


def read_ratio(clause: Clause, refs: References) -> bool:
    """ "3 red for every 2 blue", and "the ratio of red to blue is 3 to 2"."""
    facts, subject = refs.facts, clause.subject
    every = clause.find("for every")
    if subject and subject.head == "ratio" and subject.of and clause.verb == "be" and len(clause.objects) == 1:
        ends = [phrase for word, phrase in clause.phrases if word == "to"]
        names = [phrase for phrase in ends if not phrase.is_counted]
        numbers = [clause.objects[0], *(phrase for phrase in ends if phrase.amount == "number")]
        if len(names) != 1 or len(numbers) != 2 or any(phrase.head for phrase in numbers):
            raise Unreadable("I cannot follow this ratio.")
        pairs = [(refs.thing(subject.of), numbers[0].value), (refs.thing(names[0]), numbers[1].value)]
    elif every and clause.objects and clause.objects[-1].amount == "number":
        item = clause.objects[-1]
        agent = refs.subject(subject) if subject and clause.verb != "exist" else None
        if every.relative and (every.relative.subject is None or refs.entity(every.relative.subject) is not agent):
            raise Unreadable("I cannot follow this ratio.")
        pairs = [(refs.thing(item), item.value), (refs.thing(every), every.value)]
    else:
        return False
    (thing, top), (per, bottom) = pairs
    if top is None or bottom is None or thing.overlaps(per):
        raise Unreadable("I cannot follow this ratio.")
    size = facts.register(top, "rate", thing, per) / facts.register(bottom, "amount", per)
    facts.time += 1
    facts.rates.append(Rate("ratio", clause.verb, per, thing, Value(size), facts.time, facts.sentence))
    facts.situation("ratio")
    return True
