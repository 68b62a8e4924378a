"""Questions about a part of a whole: "How many are blue?", "What fraction of the marbles are red?"."""

from mwpgen.checker.bookkeeping import effects, ledger, supplies
from mwpgen.checker.facts.record import GAINS, Entry, Facts, Move, Value
from mwpgen.checker.facts.things import ONE, Thing, over
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning import holdings
from mwpgen.checker.meaning.description import Description
from mwpgen.checker.meaning.references import References
from mwpgen.checker.questions import how, narrowing
from mwpgen.checker.questions.question import PERCENT, Answer, asked_in
from mwpgen.checker.statements import parts
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.equation import Expr, constant

# The kinds of entry that surely leave less of a pie.
LESSENING = ("consume", "lose", "give", "sell", "take")


def read_kind(clause: Clause, refs: References) -> Answer | None:
    """Answer "How many are blue?" and "How many are not red?"."""
    facts, asked = refs.facts, asked_in(clause)
    wholes = [entry.tags[0] for entry in facts.entries if entry.kind == "part"]
    if not parts.is_part(clause) or asked.aspect in ("fraction", "percent"):
        return None
    if clause.verb != "be" and not wholes:
        return None
    whole = refs.thing(asked) if asked.head or not wholes else wholes[-1]
    if not any(ledger.holds(facts, entry, whole.general()) for entry in facts.entries):
        raise Flawed(f"The story says nothing about {whole.words()}.")
    if asked.direction in ("more", "fewer") or clause.than:
        raise Unreadable('I cannot follow this comparison. Write "How many more blue pens than red pens are there?".')
    if "start" in clause.flags:
        raise narrowing.cannot_place("at first")
    if "now" in clause.flags and _ends_in_past_state(facts):
        raise narrowing.cannot_place("now")
    narrowing.require_told(asked.within(), facts)
    if clause.verb == "be":
        _require_one_whole(clause, whole, facts)
    kind = parts.kind_of(clause, whole)
    if "not" in clause.flags and not wholes:
        excluded = parts.kind_of(clause.copy(flags=set()), whole)
        return lambda: _held(facts, whole.general()) - _held(facts, excluded), whole
    return lambda: _held(facts, kind), kind


def _ends_in_past_state(facts: Facts) -> bool:
    """As in "25 seats were empty", with nothing to say what has happened since."""
    return bool(facts.entries) and "was" in facts.entries[-1].flags


def _require_one_whole(clause: Clause, whole: Thing, facts: Facts) -> None:
    """The whole is all that the story counts, so a question about one of several places or owners is not read."""
    is_narrowed = clause.phrases or clause.subject is not clause.asked
    if is_narrowed and len(effects.stocks_with(facts, whole)) > 1:
        raise Unreadable(f"I cannot tell which {whole.words()} the question is about.")
    if clause.verb == "be":
        narrowing.require_told((phrase for _, phrase in clause.phrases), facts)


def _held(facts: Facts, thing: Thing) -> Expr:
    return holdings.held(facts, Description("hold", "exist", thing), ledger.END)


def read_share(clause: Clause, refs: References) -> Answer | None:
    """Answer "What fraction of the marbles are red?" and "What percent of the pears does she eat?"."""
    facts, asked = refs.facts, asked_in(clause)
    is_percent = asked.aspect == "percent"
    if not is_percent and asked.aspect != "fraction" and "fraction" not in facts.asks:
        return None
    whole = refs.thing(asked.of) if asked.of else refs.latest()
    pieces = [entry for entry in facts.entries if "of one" in entry.flags and whole.covers(entry.thing)]
    if len({entry.agent for entry in pieces if "own" in entry.flags}) > 1:
        raise Unreadable(f"I cannot tell which {whole.words(False)} the question is about.")
    if pieces and not _is_stated(facts, whole):
        _suppose_one(facts, whole, pieces)
    _require_one_whole(clause, whole, facts)
    counting = _as_count(clause, whole)
    part, _ = read_kind(counting, refs) or how.read(counting, refs)
    if pieces and not is_percent:
        return part, Thing(label=f"of the {whole.words(False)}")

    def share() -> Expr:
        total = _size_of_whole(clause, whole, facts)
        facts.situation("percent" if is_percent else "fraction-of")
        fraction = over(part(), total)
        return fraction * constant(100) if is_percent else fraction

    facts.asks.add("as fraction")
    return share, PERCENT if is_percent else Thing(label=f"of the {whole.words()}")


def _as_count(clause: Clause, whole: Thing) -> Clause:
    """Turn "What fraction of the marbles are red?" into "How many marbles are red?"."""
    asked = asked_in(clause)
    how_many = Phrase(
        "ask",
        head=whole.head,
        label=whole.label,
        modifiers=tuple(whole.modifiers),
        unit=whole.unit,
        plural=True,
        direction=asked.direction,
    )
    return clause.copy(
        asked=how_many,
        subject=how_many if clause.subject is asked else clause.subject,
        objects=[how_many if phrase is asked else phrase for phrase in clause.objects],
    )


def _is_stated(facts: Facts, whole: Thing) -> bool:
    return any(entry.kind == "hold" or "article" in entry.flags for entry in facts.entries if whole.covers(entry.thing))


def _suppose_one(facts: Facts, whole: Thing, pieces: list[Entry]) -> None:
    """Start from the one pie that "She eats 1/4 of the pie" takes for granted."""
    start = Entry("hold", "have", whole, Value(ONE), 0, 0)
    facts.entries.insert(0, start)
    stock = facts.stock_of(None)
    stock.moves += [Move(start, 0), *(Move(entry, -1) for entry in pieces if entry.kind in LESSENING)]
    stock.doubts += [entry for entry in pieces if entry.kind not in LESSENING]


def _size_of_whole(clause: Clause, whole: Thing, facts: Facts) -> Expr:
    """How many there were before any were used."""
    uses = [e for e in facts.entries if ledger.holds(facts, e, whole) and e.kind not in ("hold", "part", *GAINS)]
    total = supplies.supply(facts, whole, None, min((entry.time for entry in uses), default=ledger.END))
    has_changed = any(entry.kind not in ("hold", "part") for entry in facts.entries[1:] if whole.covers(entry.thing))
    if total is None or asked_in(clause).aspect == "much" or (clause.verb == "be" and has_changed):
        raise Unreadable("I cannot tell what the whole is.")
    return total
