"""Reading one statement: deciding what sort of fact it is, or that it is harmless."""

from mwpgen.checker import comparisons, effects, ledger, money, parts, sizes
from mwpgen.checker.amounts import AmountReader
from mwpgen.checker.frames import BOUNDS, Frame, frame_of
from mwpgen.checker.references import References
from mwpgen.checker.syntax import Clause, Phrase
from mwpgen.checker.things import Thing
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.vocabulary import ADJUSTMENTS, DENIALS, MOODS, ORDINALS
from mwpgen.language import nouns

QUIET = frozenset({"idle", "stay", "do", "travel"})
NOT_COMING = ("come", "show up", "arrive", "attend")


def read_statement(clause: Clause, refs: References) -> None:
    if "not" in clause.flags:
        clause = _without_negation(clause)
    _require_exact(clause)
    if clause.intent == "want" and "supposes" in refs.facts.asks:
        clause = clause.copy(intent="plan")
    if clause.modal in ("can", "could", "would", "should") and not _may_be_hypothetical(clause):
        raise Unreadable(f'"{clause.modal.capitalize()}" does not say what really happens.')
    if _is_scene(clause, refs):
        _set_scene(clause, refs)
        return
    unreal = (
        (clause.modal in ("can", "could", "would", "should") and not clause.classes & {"hold"}) or clause.intent == "want"
    )
    repeats = any(phrase.amount == "each" for phrase in clause.within())
    if unreal and repeats and "factual" in refs.facts.asks and not clause.classes & {"put", "share", "sell"}:
        raise Unreadable("This says what is wished or possible, and the question asks what really happens.")
    for reader in (
        money.read_adjustment,
        comparisons.read_ratio,
        comparisons.read_comparison,
        sizes.read_size,
        money.read_money,
        parts.read_part,
    ):
        if reader(clause, refs):
            return
    frame = frame_of(clause, refs)
    if frame.item is None and frame.price and frame.price_per and frame.kind == "travel":
        frame.item, frame.per, frame.per_word = frame.price, frame.price_per, "per"
        frame.price = frame.price_per = None
    elif (
        frame.item is None
        and frame.kind == "travel"
        and clause.find("to")
        and not frame.groups
        and any(e.kind == "travel" for e in refs.facts.entries)
    ):
        frame.item = Phrase("some", head="distance")
    elif frame.item is None and len(frame.groups) == 1:
        frame.item, frame.kind = frame.groups.pop()[1], "do"
    if frame.item is None or not frame.kind or (frame.kind == "cost" and not (frame.per or frame.groups)):
        raise Unreadable(f'I cannot tell what "{clause.verb}" does to the amounts here.')
    if (
        frame.kind == "travel"
        and "earlier trip" in refs.facts.asks
        and not refs.facts.entries
        and (clause.link == "then" or "then" in clause.flags)
    ):
        raise Flawed("The story does not say how long the first part of the trip is.")
    _require_sense(frame, refs)
    is_plain = not frame.groups and not frame.contents
    AmountReader(frame, refs).read()
    if is_plain:
        _mark_opener(frame, refs)


def _require_exact(clause: Clause) -> None:
    """Reject hedges that the grammar would take for ordinary phrases: "about 5", "on some days", "it is false"."""
    for word, phrase in clause.phrases:
        is_bound = word in BOUNDS - {"over"} and phrase.amount == "number"
        if is_bound or (phrase.amount == "some" and (phrase.unit or phrase.head in nouns.listed("time"))):
            raise Unreadable(f'"{word.capitalize()} ..." makes this amount uncertain.')
    for phrase in clause.within():
        if phrase.head in DENIALS or (phrase.amount == "some" and phrase.of and phrase.of.amount == "number"):
            raise Unreadable("I cannot tell whether this amount is certain.")


def _without_negation(clause: Clause) -> Clause:
    """ "4 of them do not come" is the only negation that is read as an event."""
    subject = clause.subject
    if subject and subject.amount == "number" and clause.verb in NOT_COMING and not clause.objects:
        return clause.copy(verb="leave", modal="", flags=clause.flags - {"not"}, phrases=[])
    if parts.is_part(clause):
        return clause
    raise Unreadable('I do not read sentences with "not": what does not happen gives no amount.')


def _may_be_hypothetical(clause: Clause) -> bool:
    """A capacity or a rate may be said with "can": "each van can hold 8"."""
    repeats = ("each" in clause.flags and not clause.find("for", "at")) or any(
        phrase.amount == "each" for phrase in clause.within()
    )
    timed = any(word in ("in", "on") and phrase.amount in ("number", "one") for word, phrase in clause.phrases)
    return (
        repeats
        or timed
        or clause.verb in ("hold", "seat", "fit", "carry", "accommodate")
        or (clause.verb == "leave"
        and not clause.modal)
    )


def _is_scene(clause: Clause, refs: References) -> bool:
    """Whether the clause fits a pattern that cannot bear on any amount."""
    facts = refs.facts
    phrases = list(clause.within())
    if clause.intent == "want" and any("enough" in phrase.modifiers for phrase in clause.objects):
        return not any(phrase.is_counted for phrase in phrases)
    if (
        "equal" in clause.flags
        and clause.classes & {"share"}
        and not clause.phrases
        and not any(p.is_counted and p.amount != "all" for p in phrases)
    ):
        return clause.subject is not None and not (clause.subject.plural and clause.objects)
    if (
        clause.than
        or any(p.amount in ("number", "times", "same") or p.size for p in phrases)
        or ("equal" in clause.flags
        and facts.entries)
    ):
        return False
    counted = [entry.thing for entry in facts.entries if not entry.flags & {"article", "opener", "implied"}]
    counted += [move.entry.thing for stock in facts.stocks if stock.each for move in stock.moves]
    counted += [rate.thing for rate in facts.rates] + [rate.per for rate in facts.rates]
    item = clause.objects[-1] if clause.objects else clause.subject
    if not counted and not facts.sizes:
        if (
            item
            and item.amount == "some"
            and not clause.intent
            and "ongoing" not in clause.flags
            and clause.verb != "be"
        ):
            return False
        if (clause.verb == "be" and clause.objects) or (clause.intent and item and item.amount != "one"):
            return (item is not None and item.amount not in ("rest", "all")) or clause.verb == "be"
        acts = (
            clause.classes - QUIET - {"need"}
            or clause.verb in ("exist",)
            or (item
            and item.amount == "some"
            and item is clause.subject)
        )
        if ("ongoing" in clause.flags and not (item is clause.subject and item and item.amount == "some")) or not acts:
            return True
        if item is None or (item is clause.subject and item.amount != "some") or item.members:
            return True
        plural = item.plural or item.head in nouns.listed("mass") or item.amount == "some"
        keeps = (
            clause.classes & {"hold", "gather", "make", "buy", "receive"}
            or clause.verb == "exist"
            or item is clause.subject
        )
        return (
            not ((plural and (keeps or item.amount == "some")) or item.amount == "one")
            or item.is_definite
            or any(p.amount == "each" for p in phrases)
        )
    mentions = [Thing.named(p.head) for p in phrases if p.head]
    pronouns = any(
        p.pronoun in ("it", "them", "they")
        and not (p is clause.subject and p.pronoun == "they" and clause.classes & {"idle"})
        for p in phrases
    )
    if clause.classes == {"idle"} and clause.verb.startswith("save"):
        return True
    if clause.verb == "be" and clause.objects and all(p.head in MOODS for p in clause.objects):
        return not clause.phrases
    if pronouns or any(
        p.amount in ("some", "rest", "all", "each") or p.head in ADJUSTMENTS or p.head == "sale" for p in phrases
    ):
        return False
    if any(
        mention.overlaps(thing.general()) or mention.head == thing.head for mention in mentions for thing in counted
    ):
        return False
    if any(thing.is_money for thing in counted) and any(
        verb.verb in ("go shopping", "go out", "shop") for verb in (clause, *clause.adjuncts)
    ):
        return "ongoing" in clause.flags
    people = any("person" in nouns.categories(thing.head) or thing.head == "person" for thing in counted)
    moves = clause.classes & {"travel", "arrive", "leave"} or clause.verb == "go"
    if moves and (people or any(thing.dimension in ("length", "time") for thing in counted)):
        return False
    if clause.verb == "finish" and not clause.objects and not (clause.subject and clause.subject.is_counted):
        return True
    meal = item is not None and item.head in nouns.listed("time") and clause.verb in ("eat", "have")
    verbs = [clause, *(adjunct for adjunct in clause.adjuncts if adjunct.link != "to")]
    holders = {stock.holder.head for stock in facts.stocks if stock.holder and not stock.holder.is_name} | {
        e.place.head for e in facts.entries if e.place
    }
    handles = any(p.head in holders or p.head in nouns.listed("container") for p in clause.objects)
    return (
        meal
        or (not handles
        and all(
            verb.classes
            and (
                verb.classes <= QUIET
                or (not verb.objects
                and verb.classes & {"stay", "idle"}
                and not verb.classes & {"arrive", "leave"})
            )
            for verb in verbs
        )
        and not (
            item
            and item.amount == "one"
            and clause.classes & {"do"}
            and any(e.verb == clause.verb for e in facts.entries)
        ))
    )


def _set_scene(clause: Clause, refs: References) -> None:
    subject = clause.subject
    if clause.classes & {"travel"} and clause.find("to") and "ongoing" not in clause.flags:
        refs.facts.asks.add("earlier trip")
    if (
        subject
        and (subject.head or subject.members or subject.pronoun not in ("", "it"))
        and subject.amount in ("", "one")
    ):
        entity = refs.subject(subject)
        if clause.verb in ("be", "shape"):
            refs.facts.shapes.setdefault(entity, set()).update(
                word for p in clause.within() for word in (p.head, *p.modifiers)
            )
    for phrase in clause.within():
        if phrase is not subject and phrase.head and not (subject and phrase in subject.members):
            if phrase.is_name or phrase.amount == "one" or phrase.owner:
                refs.entity(phrase)
            refs.facts.setting.append(Thing.named(phrase.head, phrase.modifiers, phrase.label))
            if phrase.plural and phrase in clause.objects and not refs.focus:
                refs.focus = [refs.facts.setting[-1]]
    for verb in (clause, *clause.adjuncts):
        refs.facts.setting.append(Thing(f"{verb.verb}ing"))


def _require_sense(frame: Frame, refs: References) -> None:
    item, clause = frame.item, frame.clause
    assert item
    if item.of and (item.of.amount == "each" or item.head[:1].isdigit() or item.head in ORDINALS):
        raise Unreadable("I cannot tell how many this is in all.")
    if frame.other and frame.other.members and not frame.per and "equal" not in frame.flags:
        raise Unreadable("I cannot tell whether that many go to each of them or to all of them.")
    subject = clause.subject
    if (
        subject
        and subject is not item
        and subject.plural
        and not subject.amount
        and not subject.is_definite
        and subject.head in refs.facts.counted
        and frame.kind == "hold"
        and not frame.per
    ):
        raise Unreadable("I cannot tell whether each of them has that many, or all of them together.")
    if clause.link == "list" and item.direction == "more" and item.modifiers and frame.kind == "hold":
        raise Unreadable("I cannot tell whether this adds to the amount before, or compares with it.")
    if any(word == "at" and phrase is frame.price for word, phrase in clause.phrases) and not frame.price_per:
        raise Unreadable("I cannot tell whether this price is for one or for all.")
    if any(phrase.relative or (phrase.members and phrase is item) for phrase in (item, item.of) if phrase):
        raise Unreadable("I cannot tell which things are meant here.")
    if frame.kind == "fill" and item is not clause.subject and item.head and clause.verb != "form":
        holds = (
            item.head in nouns.listed("container") or item.head in nouns.listed("place") or item.of or frame.contents
        )
        known = any(rate.per.head == item.head for rate in refs.facts.rates) or any(
            s.each and s.each.head == item.head for s in refs.facts.stocks
        )
        if not (holds or known or clause.find("with")):
            raise Flawed(f'"Fill" needs something to put things in, and {item.label} are not that.')
    goes = (
        item is clause.subject
        and clause.find("to", "into")
        and clause.classes & {"travel"}
        and frame.kind in ("hold", "travel", "do")
    )
    if (
        goes
        and item.amount == "number"
        and not item.direction
        and refs.facts.asks & {"left", "still"}
        and not effects.stock_at(refs.facts, refs.entity(clause.find("to", "into") or item), refs.thing(item))
    ):
        frame.kind, frame.place = "leave", None
    elif goes and refs.facts.entries:
        raise Unreadable(f'I cannot tell whether those that "{clause.verb}" come, go or stay.')
    if (
        (frame.kind == "hold"
        and "elsewhere" in frame.flags)
        or (frame.kind == "hold"
        and clause.classes & {"stay"}
        and item is clause.subject
        and (
            item.direction
            or (item.of
            and item.of.is_definite
            and not frame.flags & {"left", "still"}
            and clause.verb not in ("remain", "stay"))
        ))
    ):
        raise Unreadable(f'I cannot tell whether those that "{clause.verb}" come, go or stay.')
    if clause.verb in ("remain", "stay") and item is clause.subject:
        frame.flags.add("left")
    if clause.verb in ("return", "give back") and (
        "passive" in clause.flags or any(entry.kind == "pay" for entry in refs.facts.entries)
    ):
        raise Unreadable("I cannot tell who gets what back.")
    if (
        clause.verb == "keep"
        and item.amount == "number"
        and effects.stock_at(refs.facts, frame.agent, refs.thing(item))
    ):
        frame.kind = "put"
    elif clause.verb in ("keep", "store") and refs.facts.entries:
        raise Unreadable(f'I cannot tell what "{clause.verb}" does to the amounts here.')
    if not item.is_counted and item is clause.subject and not frame.groups and refs.facts.entries:
        raise Unreadable("This may change an amount, and it does not say by how much.")
    if (
        item.is_definite
        and not item.plural
        and not item.is_counted
        and not frame.groups
        and item.pronoun != "it"
        and not any(
            ledger.holds(refs.facts, e, Thing.named(item.head)) or e.thing.head == item.head for e in refs.facts.entries
        )
    ):
        raise Unreadable("This may change an amount, and it does not say by how much.")


def _mark_opener(frame: Frame, refs: References) -> None:
    """ "Ana bakes cookies" may only introduce the baking that later sentences count."""
    facts, item = refs.facts, frame.item
    assert item
    first = all(entry.time >= facts.time - 0.5 or entry.flags & {"opener", "article"} for entry in facts.entries)
    if first and item.amount in ("", "some") and frame.kind != "hold" and not item.direction:
        for entry in facts.entries:
            if (
                entry.time == facts.time
                and (
                    item.amount == ""
                    or (frame.kind == "buy"
                    and not frame.price
                    and not frame.tags
                    and frame.clause.link == "")
                )
                and not (frame.price and not frame.price_per)
            ):
                entry.flags |= {"opener", "placeholder"}
