"""Adding an entry to the facts, and squaring it with the entries before."""

from mwpgen.checker.bookkeeping import effects, ledger
from mwpgen.checker.facts.record import GAINS, LOSSES, Entry, Facts
from mwpgen.checker.facts.things import ONE, Entity, Thing
from mwpgen.checker.facts.times import span_of
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.frames import Frame
from mwpgen.checker.meaning.values import REMOVALS
from mwpgen.checker.statements.amounts import EACH_OR_ALL, AmountReader
from mwpgen.checker.statements.purchases import read_price
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import MODALS, PREPOSITIONS, VERBS

ADDITIONS = ("gather", "make", "receive", "buy", "arrive", "rise", "put")
SITUATIONS = dict.fromkeys(ADDITIONS, "add-to") | dict.fromkeys((*REMOVALS, "fall"), "take-from")


def record(reader: AmountReader, entry: Entry) -> None:
    """Add the entry, with what its things contain, what they cost and what they change."""
    if _is_goal(reader.frame, entry):
        _make_goal(reader.frame, entry)
    if reader.item.direction == "fewer":
        raise Unreadable("I cannot tell what this is fewer than.")
    last = _last_alike(reader.facts, entry)
    if (last and _may_be_retold(reader, entry, last)) or _may_settle_last_deal(reader.frame, entry, reader.facts):
        raise Unreadable("I cannot tell whether this is a new event, or the one before told again.")
    if last and _may_recur(reader.item, entry, last):
        raise Unreadable("I cannot tell whether this happens once or every time.")
    if _follows_plan(reader.facts, entry):
        raise Unreadable("I cannot tell whether what was planned before this has happened.")
    reader.focus(entry.thing)
    _read_contents(reader, entry)
    _withdraw_openers(reader.facts, entry)
    if placeholder := _placeholder_for(reader.facts, entry):
        placeholder.flags.discard("placeholder")
        reader.facts.claim(placeholder.value, entry.value)
    else:
        _add(reader, entry)
    read_price(reader, entry)


def _is_goal(frame: Frame, entry: Entry) -> bool:
    """Whether the amount is only needed or wanted. "She had to pay $5" did happen."""
    clause = frame.clause
    if entry.kind == "span" or entry.rate or "regroup" in entry.flags:
        return False
    if frame.kind == "need" or clause.modal in MODALS["obliged"]:
        return True
    happened = entry.kind in (*LOSSES, "take") and clause.tense != "present"
    return clause.intent in ("need", "want") or (clause.intent == "have" and not happened)


def _make_goal(frame: Frame, entry: Entry) -> None:
    if "more" in entry.flags and entry.verb != "need":
        raise Unreadable("A wish for more is not an event, and I cannot tell what it adds up to.")
    if "more" in entry.flags:
        raise Unreadable("I cannot tell how many are needed in all.")
    entry.kind = "goal"
    if frame.kind in ("need", "hold"):
        entry.verb = "need"


def _last_alike(facts: Facts, entry: Entry) -> Entry | None:
    stated = (other for other in reversed(facts.entries) if "implied" not in other.flags)
    return next((other for other in stated if other.thing.overlaps(entry.thing)), None)


def _may_be_retold(reader: AmountReader, entry: Entry, last: Entry) -> bool:
    """Whether this may be the loss before, in part or from the other side: "Ana gives Bo 3. Bo gets 3 from Ana"."""
    if _moves_the_same_again(reader.item, entry, last):
        return True
    if last.kind not in LOSSES or "more" in entry.flags:
        return False
    if last.kind == "sell" and "everything" in last.flags and entry.kind in ("buy", "sell"):
        return True
    is_unmarked = entry.sentence != last.sentence and not entry.flags & {"then", "also", "later"}
    if is_unmarked and _may_be_detail(entry, last):
        return True
    whole, source = reader.item.of, reader.frame.source
    of_them = whole is not None and whole.pronoun == "them" and "partitive" not in last.flags
    if of_them and entry.kind == last.kind and last.other is None:
        return True
    same_people = entry.agent is last.other and source is not None and source is last.agent
    return same_people and entry.kind in ("receive", "buy") and last.kind in ("give", "sell")


def _moves_the_same_again(item: Phrase, entry: Entry, last: Entry) -> bool:
    """As in "6 pens break. She throws away the 6 broken pens" and "6 more arrive. The 6 children join in"."""
    if "everything" in entry.flags:
        return entry.kind in (*GAINS, "take") and entry.agent is not None and entry.agent is last.other
    if item.amount != "number" or not item.is_definite:
        return False
    adds = entry.kind in (*GAINS, "arrive") or entry.verb in VERBS["adding"]
    return (adds and last.kind in (*ADDITIONS, "give")) or (entry.kind in REMOVALS and last.kind in REMOVALS)


def _may_recur(item: Phrase, entry: Entry, last: Entry) -> bool:
    """As in "She earns $6 a week. She spends $2 of it"."""
    is_open_ended = last.rate is not None and last.rate.count is None and last.rate.per.dimension == "time"
    return is_open_ended and not entry.rate and item.of is not None and bool(item.of.pronoun)


def _may_settle_last_deal(frame: Frame, entry: Entry, facts: Facts) -> bool:
    """As in "She buys a book for $6. She pays $6 in cash" and "She sells a book for $6. Bo pays her $6"."""
    deal = facts.entries[-1] if facts.entries else None
    if deal is None or "implied" not in deal.flags or not entry.thing.is_money or entry.rate:
        return False
    has_own_purpose = frame.clause.adjuncts or frame.clause.find(*PREPOSITIONS["purchase"])
    if has_own_purpose or entry.flags & {"also", "later", "more", "listed"}:
        return False
    if deal.kind == "pay":
        return entry.verb == "pay" and entry.agent is deal.agent and bool(entry.tags)
    is_paid = entry.kind in ("pay", "give") and entry.other is deal.agent
    takes_in = entry.kind in ("receive", "earn") and entry.agent is deal.agent
    return "unpriced" not in deal.flags and (is_paid or takes_in)


def _may_be_detail(entry: Entry, loss: Entry) -> bool:
    """As in "She gives away 30. She gives 5 to Bo" and "She drops 10 eggs. 5 break"."""
    if loss.tags or loss.rate or entry.rate:
        return False
    if entry.agent is None:
        return loss.kind == "lose" and entry.kind in ("leave", "consume")
    return (
        entry.agent is loss.agent and entry.kind == loss.kind == "give" and entry.other is not None and not loss.other
    )


def _follows_plan(facts: Facts, entry: Entry) -> bool:
    """As in "She planned to buy 9 pens and used 2 of them"."""
    if entry.tense == "future" or "partitive" not in entry.flags:
        return False
    alike = (other for other in facts.entries if other.thing.overlaps(entry.thing))
    return any(other.tense == "future" and other.kind in (*GAINS, *LOSSES) for other in alike)


def _read_contents(reader: AmountReader, entry: Entry) -> None:
    """Read "with 4 pens in each" and "of 4 pens"."""
    frame = reader.frame
    contents = [*(frame.contents if not frame.groups or frame.per else []), *reader.item_contents]
    if not contents:
        return
    if frame.contents and not frame.contents_per and entry.value() != ONE:
        raise Unreadable(EACH_OR_ALL)
    reader.require_each_is(entry.thing)
    entry.inside = reader.fill(entry.thing, contents)


def _withdraw_openers(facts: Facts, entry: Entry) -> None:
    """Turn "Ana bakes cookies" into scenery, once a sentence counts what it introduced."""
    if entry.flags & {"article", "more"} or (entry.kind in LOSSES and "partitive" in entry.flags):
        return
    is_start = entry.kind == "hold" and not entry.flags & {"now", "left"}
    for opener in [other for other in facts.entries if "opener" in other.flags]:
        if is_start or entry.verb == opener.verb:
            _withdraw(facts, opener)


def _withdraw(facts: Facts, entry: Entry) -> None:
    facts.entries = [other for other in facts.entries if other.time != entry.time]
    facts.setting += [*entry.tags, entry.thing]
    for stock in facts.stocks:
        stock.moves = [move for move in stock.moves if move.entry.time != entry.time]


def _placeholder_for(facts: Facts, entry: Entry) -> Entry | None:
    """The deed that an earlier sentence mentioned without the amount that this entry gives."""
    if entry.kind in ledger.NOT_DEEDS or entry.flags & {"more", "total"}:
        return None
    return next((e for e in facts.entries if "placeholder" in e.flags and _is_same_deed(e, entry)), None)


def _is_same_deed(earlier: Entry, entry: Entry) -> bool:
    if (earlier.verb, earlier.agent, earlier.thing) != (entry.verb, entry.agent, entry.thing):
        return False
    return all(any(tag.covers(own) for own in entry.tags) for tag in earlier.tags)


def _add(reader: AmountReader, entry: Entry) -> None:
    frame, facts = reader.frame, reader.facts
    facts.entries.append(entry)
    for earlier in facts.entries[:-1]:
        if _is_part_of_deed(facts, entry, earlier):
            earlier.flags.add("summary")
        if _is_payment_for(frame, entry, earlier):
            entry.flags.add("summary")
    effects.apply(facts, entry, frame.source or _other_owner(reader, entry))
    if entry.kind in SITUATIONS and any(other.kind == "hold" for other in facts.entries):
        facts.situation(SITUATIONS[entry.kind])


def _is_part_of_deed(facts: Facts, entry: Entry, earlier: Entry) -> bool:
    """As in "They pick 9. Ana picks 5 of them", which makes the 9 a total."""
    if entry.kind in ledger.NOT_DEEDS or earlier.verb != entry.verb or not earlier.thing.covers(entry.thing):
        return False
    if earlier.agent and entry.agent in earlier.agent.members:
        return True
    if earlier.agent is not entry.agent or any(other.kind == "hold" for other in facts.entries):
        return False
    of_those = "partitive" in entry.flags and "partitive" not in earlier.flags and "more" not in entry.flags
    if not (of_those and entry.kind in ("do", "gather", "make")):
        return False
    if any(_are_other_occasions(one, other) for one in entry.tags for other in earlier.tags):
        raise Unreadable("I cannot tell how this can be a part of what was done at another time.")
    return True


def _are_other_occasions(one: Thing, other: Thing) -> bool:
    """As "the first shift" and "the second shift" are, and Monday and Tuesday."""
    span = span_of(one)
    return one != other and (one.head == other.head or (span is not None and span == span_of(other)))


def _is_payment_for(frame: Frame, entry: Entry, earlier: Entry) -> bool:
    """As in "Ana buys 3 pens. She pays $6", which is not a second payment."""
    if entry.kind != "pay" or entry.rate or entry.flags & {"everything", "more", "also"}:
        return False
    if "implied" not in earlier.flags or earlier.agent is not entry.agent:
        return False
    if not entry.tags:
        return frame.clause.link != "list"
    return "total" not in entry.flags and any(tag.overlaps(own) for tag in entry.tags for own in earlier.tags[-1:])


def _other_owner(reader: AmountReader, entry: Entry) -> Entity | None:
    """Mike, in "Ana takes 3 of Mike's cards". Flags the entry as the agent's `own`, or as `owned` by another."""
    frame, item = reader.frame, reader.item
    if frame.kind == "hold":
        return None
    phrase = item.owner or (item.of.owner if item.of else None)
    owner = reader.refs.entity(phrase) if phrase else None
    if owner is frame.agent:
        entry.flags.add("own")
        return None
    if owner:
        entry.flags.add("owned")
    return owner
