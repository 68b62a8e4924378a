"""Adding up entries: what a stock holds at some time, and what the repeats of a verb come to."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from mwpgen.checker.facts import Entry, Facts, Move, Stock
from mwpgen.checker.things import CENTS, ONE, Entity, Thing, in_unit, times
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.vocabulary import OPPOSITE_VERBS, OPPOSITES
from mwpgen.equation import Call, Expr, Number
from mwpgen.language import nouns
from mwpgen.language.resources import load
from mwpgen.language.verbs import inflect

END = math.inf
START = -1.0
MAX_NESTING = 3
NOT_DEEDS = ("hold", "part", "goal", "span")
# A question with one of these verbs counts every verb of these classes.
GENERAL_VERBS = {
    "get": {"gather", "receive", "buy", "earn"},
    "receive": {"receive"},
    "collect": {"gather"},
    "gather": {"gather"},
    "make": {"make", "earn"},
    "earn": {"earn"},
    "fill": {"fill"},
    "give": {"give"},
    "give away": {"give"},
    "give out": {"give"},
    "hand out": {"give"},
    "spend": {"pay"},
    "pay": {"pay"},
    "buy": {"buy"},
    "purchase": {"buy"},
    "put": {"put", "share"},
    "add": {"put"},
    "take": {"take"},
    "use": {"consume", "put"},
    "get rid of": {"lose", "give", "sell"},
    "do": {"do"},
    "leave": {"leave"},
    "arrive": {"arrive"},
    "come": {"arrive"},
    "join": {"arrive"},
    "travel": {"travel"},
    "go": {"travel"},
    "move": {"travel"},
    "cover": {"travel"},
}


@dataclass(frozen=True)
class Term:
    """`count` times `size`. Terms with one size are added before multiplying, as a pupil would."""

    count: Expr
    size: Expr = ONE
    of: Thing | None = None


def sum_of(values: Iterable[Expr]) -> Expr:
    first, *rest = values
    for value in rest:
        first = first + value
    return first


def insides(facts: Facts, entry: Entry) -> list[Stock]:
    """The stocks that say what each of the entry's things holds."""
    shared = [stock for stock in facts.stocks if stock.each and stock.each.covers(entry.thing)]
    if stuff := entry.thing.stuff:
        shared = [
            stock
            for stock in shared
            if any(_may_be_made_of(move.entry.thing, stuff) for move in stock.moves) or not stock.moves
        ]
    free = [stock for stock in shared if not stock.bound]
    if entry.inside:
        return [entry.inside, *free]
    if free or len(shared) == 1:
        return free or shared
    if shared:
        raise Unreadable(f"I cannot tell how much these {entry.thing.words()} hold.", entry.sentence)
    # "A box holds 6 pens" speaks for every box, unless that one box gains or loses something.
    return [
        stock
        for stock in facts.stocks
        if stock.holder and not (stock.holder.is_name or stock.holder.plural or stock.each) and stock.moves
        if as_thing(facts, stock.holder).covers(entry.thing)
        if all(move.sign == 0 and move.entry is not entry for move in stock.moves)
    ]


def _may_be_made_of(contents: Thing, stuff: Thing) -> bool:
    """Whether "boxes of `stuff`" can be the boxes that hold these contents."""
    if contents.stuff:
        return contents.stuff.general().overlaps(stuff.general())
    plain = not contents.head or contents.head in nouns.listed("container") or nouns.is_category(contents.head)
    return plain or contents.head == stuff.head or contents.general().overlaps(stuff.general())


def as_thing(facts: Facts, entity: Entity) -> Thing:
    """What kind of thing an entity is. "One pencil" speaks for pencils, unless there is a second."""
    others = any(s.holder and s.holder is not entity and s.holder.head == entity.head for s in facts.stocks)
    modifiers = entity.modifiers if others else entity.modifiers - {"first"}
    return Thing(entity.head, modifiers, label=entity.label.removeprefix("the ").removeprefix("first "))


def is_sample(facts: Facts, stock: Stock) -> bool:
    """Whether the stock only shows what one of some counted things holds: "A car has 4 wheels. There are 5 cars"."""
    if stock.holder is None or stock.holder.is_name or stock.holder.plural or any(move.sign for move in stock.moves):
        return False
    kind = as_thing(facts, stock.holder)
    counted = [e for e in facts.entries if kind.covers(e.thing) and not any(move.entry is e for move in stock.moves)]
    if any("more" in entry.flags for entry in counted):
        raise Unreadable(f"I cannot tell whether {stock.holder.label} is one of these.", counted[-1].sentence)
    return bool(counted)


def holds(facts: Facts, entry: Entry, thing: Thing, depth: int = 0) -> bool:
    """Whether the entry counts towards `thing`, itself or through what it contains."""
    if thing.covers(entry.thing) or _coin_value(entry.thing, thing):
        return True
    if depth > MAX_NESTING or "regroup" in entry.flags:
        return False
    stocks = insides(facts, entry)
    if any(stock.regroups for stock in stocks) and entry.kind == "hold" and not entry.inside:
        return False
    if any(holds(facts, move.entry, thing, depth + 1) for stock in stocks for move in stock.moves):
        return True
    stuff = entry.thing.stuff
    return stuff is not None and not thing.unit and thing.covers(stuff) and not any(s.moves for s in stocks)


def _coin_value(coin: Thing, thing: Thing) -> Expr | None:
    cents = load("nouns")["coins"].get(coin.head) if thing.unit and thing.unit.system == "dollar" else None
    if cents is None or thing.unit is None:
        return None
    return Number(Fraction(cents) * CENTS.unit.size / thing.unit.size, "factor") if CENTS.unit else None


def worth(facts: Facts, entry: Entry, thing: Thing, time: float = END) -> Term:
    """How much of `thing` an entry that `holds` it stands for."""
    if thing.covers(entry.thing):
        return Term(in_unit(entry.value(), entry.thing, thing))
    if coin := _coin_value(entry.thing, thing):
        facts.situation("coins")
        return Term(times(entry.value(), coin))
    stocks = [stock for stock in insides(facts, entry) if any(holds(facts, m.entry, thing) for m in stock.moves)]
    if not stocks and entry.thing.head == "pair" and thing.head not in nouns.listed("invariant"):
        return Term(entry.value() * Number(Fraction(2), "factor"))
    if not stocks:
        stocks = [Stock(None, each=entry.thing)]
        facts.stocks += stocks
    merged = stocks[0] if len(stocks) == 1 else _merged(stocks)
    when = time if entry.kind == "hold" or entry.time < min((m.entry.time for m in merged.moves), default=END) else END
    if not merged.moves:
        from mwpgen.checker.facts import Value

        size = Value(facts.unknown(f"how many {thing.words()} are in each {entry.thing.words(False)}"))
        merged.moves.append(Move(Entry("hold", "have", entry.thing.stuff or thing, size, START, entry.sentence), 0))
    return Term(entry.value(), balance(facts, merged, thing, when), entry.thing)


def _merged(stocks: list[Stock]) -> Stock:
    return Stock(None, each=stocks[0].each, moves=[move for stock in stocks for move in stock.moves])


def _require_clear(facts: Facts, entries: Iterable[Entry], thing: Thing) -> None:
    """Reject when an entry that does not count towards `thing` might be meant to."""
    for entry in entries:
        other = entry.thing
        if entry.flags & {"implied", "regroup"} or entry.kind in ("part", "span") or holds(facts, entry, thing):
            continue
        if other.head and other.head == thing.head and other.dimension != thing.dimension:
            raise Flawed(f"The story mixes {other.words()} with {thing.words()}.", entry.sentence)
        alike = [
            s
            for s in facts.stocks
            if s.each and s.each.head == other.head and any(holds(facts, m.entry, thing) for m in s.moves)
        ]
        if (
            alike
            and other.head
            and not (entry.inside or other.stuff or insides(facts, entry))
            and "article" not in entry.flags
        ):
            raise Flawed(f"The story does not say how many {thing.words()} these {other.words()} hold.", entry.sentence)
        if other.covers(thing):
            raise Unreadable(f"I cannot tell whether these are {_describe(thing)}.", entry.sentence)
        known = other.unit or nouns.categories(other.head) or other.head in nouns.listed("container")
        vague = not load("nouns")["categories"].get(thing.head, True)
        if nouns.is_category(thing.head) and (not known or vague) and not thing.modifiers:
            named = any(each.thing.head == thing.head for each in facts.entries if each.agent or each.kind == "hold")
            if (
                "article" not in entry.flags
                and not (named and vague)
                and not other.is_money
                and not insides(facts, entry)
            ):
                raise Unreadable(f"I do not know whether {other.words()} count as {thing.words()}.", entry.sentence)


def _describe(thing: Thing) -> str:
    return f"{thing.words()} of {thing.label}" if thing.unit and thing.label else thing.words()


def restates(facts: Facts, stock: Stock, move: Move) -> bool:
    """Whether a statement of what is there sums up earlier entries, rather than adding to them."""
    entry = move.entry
    earlier = [m.entry for m in stock.moves if m.entry.time < entry.time and holds(facts, m.entry, entry.thing)]
    if not earlier or entry.flags & {"now", "total", "left", "still"}:
        return bool(earlier)
    apart = entry.place and all(other.place and other.place is not entry.place for other in earlier)
    different = all(
        other.thing != entry.thing or (other.tags and entry.tags and other.tags != entry.tags) for other in earlier
    )
    different |= entry.inside is not None or all(other.sentence == entry.sentence for other in earlier)
    return not ("more" in entry.flags or apart or (entry.flags & {"listed", "also"} and different))


def repackages(facts: Facts, stock: Stock, move: Move, thing: Thing) -> bool:
    """Whether these containers, or things of one kind, are only things that were counted before."""
    entry = move.entry
    if entry.flags & {"more", "listed", "also"} or entry.thing == thing:
        return False
    return any(
        (other.sign == 0 or entry.flags & {"now", "left"}) and other.entry.time < entry.time and other.entry.thing != entry.thing
        and holds(facts, entry, other.entry.thing) and thing.covers(other.entry.thing)
        and not (entry.place and other.entry.place and entry.place is not other.entry.place)
        for other in stock.moves
    )  # fmt: skip


def balance(facts: Facts, stock: Stock, thing: Thing, time: float = END, left: bool = False) -> Expr:
    """How much of `thing` the stock holds just before `time`; at `START`, before anything happens."""
    moves = sorted(stock.moves, key=lambda move: move.entry.time)
    relevant = [
        move
        for move in moves
        if holds(facts, move.entry, thing) and not is_summary(facts, move.entry)
        if move.sign or not (restates(facts, stock, move) or repackages(facts, stock, move, thing))
    ]
    if part := _part(facts, stock, moves, thing, time):
        return part
    before = [move for move in relevant if move.entry.time < time or (move.sign == 0 and stock.each)]
    if time == START:
        first_change = min((move.entry.time for move in relevant if move.sign), default=END)
        before = [move for move in relevant if move.entry.time < first_change]
    _require_clear(facts, (m.entry for m in moves if m.sign and m.entry.time < time), thing)
    _require_clear(facts, (m.entry for m in moves if not m.sign and not m.entry.thing.covers(thing)), thing)
    _require_certain(facts, stock, before, thing, time, left)
    terms = [
        (_sign(move, before, thing, left), worth(facts, move.entry, thing, time), move.entry.sentence)
        for move in before
    ]
    first = relevant[0] if relevant else None
    if first is None or (
        first.sign and not (first.fresh and "start" not in facts.asks and thing.head not in facts.unread)
    ):
        terms.insert(0, (1, Term(_unknown_start(facts, stock, thing)), facts.sentence))
    elif not terms:
        raise Unreadable(f"I cannot tell how many {thing.words()} there are at this point.")
    return running_total(facts, terms, thing, f"{thing.words()}")


def _sign(move: Move, moves: list[Move], thing: Thing, left: bool) -> int:
    """Filling boxes, or making bracelets, takes from the loose things that are then asked about as "left"."""
    entry = move.entry
    loose = any(other.entry.time < entry.time and thing.covers(other.entry.thing) for other in moves)
    if entry.kind not in ("fill", "make") or thing.covers(entry.thing) or not loose:
        return move.sign or 1
    if left and not any(other.sign < 0 for other in moves):
        return -1
    if (
        entry.kind == "fill"
        or entry.thing.head not in nouns.listed("container")
        or (left
        and entry.verb in ("make", "build"))
    ):
        raise Unreadable(
            f"I cannot tell whether these are new {thing.words()} or the ones from before.", entry.sentence
        )
    return 1


def _require_certain(facts: Facts, stock: Stock, moves: list[Move], thing: Thing, time: float, left: bool) -> None:
    doubts = [entry for entry in stock.doubts if entry.time < time]
    doubts += [move.entry for move in moves if move.only_if_left and not left]
    if ("stock" in facts.asks and "capacity" not in facts.asks) or any(move.sign for move in moves):
        for move in moves:
            if "capacity" in move.entry.flags:
                raise Unreadable(
                    f"This says how many {thing.words()} would fit, and not how many there are.", move.entry.sentence
                )
    for entry in doubts:
        if "spoiled" in entry.flags and not left:
            continue
        if holds(facts, entry, thing) or entry.thing.covers(thing):
            raise Unreadable(
                f"I cannot tell whether this changes the {thing.words()} of {stock.label}.", entry.sentence
            )
    for index, move in enumerate(moves):
        lost = move.entry.thing
        had = [other.entry for other in moves[:index] if other.sign >= 0]
        if move.sign < 0 and had and thing.covers(lost):
            if not any(
                holds(facts, entry, lost) or (holds(facts, entry, lost.general()) and _may_be(facts, entry, lost))
                for entry in had
            ):
                raise Flawed(f"Nothing says that {stock.label} has any {_describe(lost)}.", move.entry.sentence)


def _may_be(facts: Facts, entry: Entry, kind: Thing) -> bool:
    inner = [move.entry.thing for stock in insides(facts, entry) for move in stock.moves]
    return any(thing.covers(kind) for thing in (entry.thing, entry.thing.stuff, *inner) if thing)


def _unknown_start(facts: Facts, stock: Stock, thing: Thing) -> Expr:
    for known, name in stock.unknown_starts.items():
        if (known.head, known.modifiers, known.dimension) == (thing.head, thing.modifiers, thing.dimension):
            return in_unit(name, known, thing)
    where = f"are in {stock.label}" if stock.each else "there are" if stock.is_place else f"{stock.label} has"
    stock.unknown_starts[thing] = facts.unknown(f"how many {thing.words()} {where} at first")
    return facts.note(stock.unknown_starts[thing], thing)


def running_total(facts: Facts, terms: list[tuple[int, Term, int]], thing: Thing, label: str) -> Expr:
    """Add signed terms in order, noting each total on the way so that none can be impossible."""
    merged: list[tuple[int, Term, int]] = []
    for sign, term, sentence in terms:
        if len(merged) == 1 and term.of and merged[0][1].size == term.size and merged[0][0] > 0:
            count = merged[0][1].count + term.count if sign > 0 else merged[0][1].count - term.count
            merged[0] = 1, Term(facts.note(count, term.of.general(), sentence=sentence), term.size, term.of), sentence
        else:
            merged.append((sign, term, sentence))
    total: Expr | None = None
    for sign, term, sentence in merged:
        value = times(term.count, term.size)
        if term.of:
            facts.note(value, thing, sentence=sentence)
        total = (
            (value if sign > 0 else Call("neg", value))
            if total is None
            else total + value
            if sign > 0
            else total - value
        )
        facts.note(total, thing, label, sentence=sentence)
    assert total is not None
    return total


def _part(facts: Facts, stock: Stock, moves: list[Move], thing: Thing, time: float) -> Expr | None:
    """The amount of a kind that the story gives as a part of a whole: "5 of them are red"."""
    if not any(holds(facts, move.entry, thing.general()) or move.entry.thing.covers(thing) for move in moves):
        return None
    found = part_value(facts, thing, [entry for entry in facts.entries if entry.agent in (stock.holder, None)])
    if found is None:
        return None
    value, since = found
    changes = [m for m in moves if m.sign and since < m.entry.time < time and m.entry.thing.overlaps(thing)]
    _require_clear(facts, (move.entry for move in changes), thing)
    terms = [(move.sign, worth(facts, move.entry, thing), move.entry.sentence) for move in changes]
    return running_total(facts, [(1, Term(value), facts.sentence), *terms], thing, thing.words())


def part_value(facts: Facts, thing: Thing, entries: list[Entry]) -> tuple[Expr, float] | None:
    """The size of the part that `thing` names, or of the opposite of a part, and when that was so."""
    parts = [entry for entry in entries if entry.kind == "part" and entry.whole]
    wholes = [entry for entry in entries if entry.kind != "part" and thing.covers(entry.thing)]
    if not parts or any(entry.time < parts[0].time for entry in wholes):
        return None
    for part in parts:
        assert part.whole
        if thing.covers(part.thing):
            if sum(thing.covers(other.thing) for other in parts) > 1:
                return None
            return part.value(), part.time
        differ = (thing.modifiers ^ part.thing.modifiers) | ({thing.head} ^ {part.thing.head})
        negated = {prefix + word for word in differ for prefix in ("not ", "un", "non-")} & differ
        negated |= {word for word in differ if word.startswith("not ") and inflect(word[4:], "ing") in differ}
        if len(parts) == 1 and (
            differ in OPPOSITES or (len(differ) == 2 and differ == facts.listed_kinds) or (negated and len(differ) == 2)
        ):
            facts.situation("put-together")
            return facts.note(part.whole() - part.value(), thing), part.time
    return None


def same_deed(entry: Entry, other: Entry) -> bool:
    return does(other, entry.verb) and (entry.agent is None or entry.agent.includes(other.agent))


def does(entry: Entry, verb: str) -> bool:
    if entry.kind in NOT_DEEDS:
        return False
    return entry.verb == verb or entry.kind in GENERAL_VERBS.get(verb, ()) or entry.verb.split()[0] == verb == "cut"


def summed_by(facts: Facts, entry: Entry) -> list[Entry]:
    """The deeds that an entry such as "she scores 9 in all" sums up."""
    if entry.kind in NOT_DEEDS or not entry.flags & {"total", "summary"} or entry.rate:
        return []
    return [
        other
        for other in facts.entries
        if other is not entry and same_deed(entry, other) and holds(facts, other, entry.thing)
        if not (
            other.flags & {"total", "summary"}
            and other.thing == entry.thing
            and other.agent is entry.agent
            and not other.rate
        )
        if other.time < entry.time or "more" not in other.flags
        if not entry.tags
        or "summary" in entry.flags
        or other.tags != entry.tags
        or other.time < entry.time
        or other.thing != entry.thing
        or other.agent is not entry.agent
        or other.rate
    ]


def is_summary(facts: Facts, entry: Entry) -> bool:
    """Whether the entry's deeds are counted elsewhere: a total after its parts, or a part after its total."""
    if entry.kind in NOT_DEEDS:
        return False
    if any(part.time < entry.time for part in summed_by(facts, entry)):
        return True
    for total in facts.entries:
        if total.time < entry.time and total.flags & {"total", "summary"}:
            parts = summed_by(facts, total)
            if entry in parts and all(part.time > total.time for part in parts):
                return True
    return False


def deeds(facts: Facts, entries: list[Entry], thing: Thing) -> Expr:
    """The sum of some deeds, of which a total stands for its own parts."""
    totals = [entry for entry in entries if summed_by(facts, entry)]
    parts = {part for total in totals for part in summed_by(facts, total)}
    counted = [entry for entry in entries if entry not in parts]
    if len(counted) > 1 and any(entry.rate and not entry.rate.count for entry in counted):
        plain = [entry for entry in counted if not entry.rate]
        periods = {e.rate.per.unit.name if e.rate.per.unit else e.rate.per.head for e in counted if e.rate}
        one_of_them = any(tag.head in periods for entry in plain for tag in entry.tags)
        if plain and (one_of_them or not any("more" in entry.flags or entry.tags for entry in counted)):
            raise Unreadable("I cannot tell whether this amount is part of the one before.", counted[-1].sentence)
    for first, second in combinations(counted, 2):
        if "more" not in second.flags and _may_overlap(first, second):
            raise Unreadable("I cannot tell whether this amount is part of the one before.", second.sentence)
    terms = [(1, worth(facts, entry, thing), entry.sentence) for entry in counted]
    if len(terms) > 1:
        facts.situation("put-together")
    return running_total(facts, terms, thing, thing.words())


def span_of(tag: Thing) -> int | None:
    """How long a time is, as a rank: a morning is 0, a day 1, and so on. None if it is no time."""
    return next((rank for rank, words in enumerate(load("nouns")["spans"]) if tag.head in words.split()), None)


def _may_overlap(first: Entry, second: Entry) -> bool:
    """Whether two deeds may be one deed told twice: a team's and a player's, or a week's and a Monday's."""
    if first.agent is not second.agent:
        heads = {entry.agent.head for entry in (first, second) if entry.agent and not entry.agent.is_name}
        return (
            len(heads & nouns.listed("collective")) == 1
            and first.agent is not None
            and second.agent is not None
            and first.agent.head != second.agent.head
        )
    if first.sentence == second.sentence or "implied" in first.flags | second.flags or "then" in second.flags:
        return False
    spans = [{span_of(tag) for tag in entry.tags} - {None} for entry in (first, second)]
    if all(spans):
        return max(spans[0]) != max(spans[1]) and max(spans[0] | spans[1]) > 1  # type: ignore[type-var,operator]
    narrower = first.thing != second.thing and first.thing.covers(second.thing)
    return narrower and "also" not in second.flags and first.tags == second.tags


def matching_deeds(facts: Facts, verb: str, agent: Entity | None, other: Entity | None, thing: Thing) -> list[Entry]:
    """The entries that a question about `agent` doing `verb` to `thing` counts."""
    found: list[Entry] = []
    theirs: list[Entry] = []
    for entry in facts.entries:
        own = agent is None or agent.includes(entry.agent) or _is_one_of(entry.agent, agent)
        received = verb in ("get", "receive") and entry.kind == "give" and agent and agent.includes(entry.other)
        if (own and does(entry, verb) and (other is None or other in (entry.other, entry.place))) or received:
            theirs.append(entry)
        elif own and entry.kind not in NOT_DEEDS and "implied" not in entry.flags:
            found.append(entry)
    _require_clear(facts, (entry for entry in theirs if not entry.flags & {"total", "summary"}), thing)
    counted = [entry for entry in theirs if holds(facts, entry, thing)]
    kinds = {entry.kind for entry in counted}
    for entry in found:
        if entry.kind in kinds and entry.verb != verb and holds(facts, entry, thing) and "than" not in facts.asks:
            if (
                not (other and entry.other and entry.other is not other)
                and frozenset({verb, entry.verb}) not in OPPOSITE_VERBS
            ):
                raise Unreadable(f'I cannot tell whether "{entry.verb}" counts as "{verb}".', entry.sentence)
    return counted


def _is_one_of(entity: Entity | None, group: Entity) -> bool:
    """Whether "the children" takes in "the girls", or "each child"."""
    if entity is None or not group.plural or entity.is_name:
        return False
    return Thing(group.head, group.modifiers).covers(Thing(entity.head, entity.modifiers)) and bool(group.head)
