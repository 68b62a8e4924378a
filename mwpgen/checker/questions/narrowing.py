"""Guards against words that narrow a question, where its reader would pass over them: "of Bo's pens", "on a coat"."""

from collections.abc import Iterable

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.facts.record import GAINS, Entry, Facts
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.occasions import has_tag
from mwpgen.checker.meaning.references import References
from mwpgen.checker.questions.question import asked_in
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.question_words import TERMS
from mwpgen.checker.words.vocabulary import EMPTY_MODIFIERS
from mwpgen.language import nouns
from mwpgen.language.units import find_unit


def cannot_place(word: str) -> Unreadable:
    return Unreadable(f'I cannot tell how "{word}" bears on the question.')


def require_told(phrases: Iterable[Phrase], facts: Facts) -> None:
    """For a reader that takes the story as a whole: the phrases must bring in no "each" and no new word."""
    kinds = {kind for word in facts.told for kind in nouns.categories(word)}
    known = facts.told | kinds | TERMS | EMPTY_MODIFIERS | {""}
    for phrase in phrases:
        if phrase.amount == "each" and phrase.head not in ("side", "edge"):
            raise cannot_place("each")
        is_unit = find_unit(" ".join((*phrase.modifiers, phrase.head)))
        if not is_unit and not known.issuperset((phrase.head, *phrase.modifiers)):
            raise cannot_place(phrase.label)


def require_no_relative(clause: Clause) -> None:
    """No reader looks at the "that shine" of "How many pens that shine ...?"."""
    for phrase in asked_in(clause).within():
        if phrase.relative:
            raise cannot_place(phrase.relative.verb)


def require_sole_owner(clause: Clause, refs: References) -> None:
    """A question such as "How many of Bo's pens ...?" counts all the pens, so they must all be his."""
    whole = asked_in(clause).of
    if whole is None or whole.owner is None or not whole.head:
        return
    owner, thing, facts = refs.entity(whole.owner), Thing(whole.head), refs.facts
    entries = [e for e in facts.entries if ledger.holds(facts, e, thing) or e.thing.head == whole.head]
    entries = [entry for entry in entries if entry.kind != "part"]
    has_own = any(owner.includes(entry.agent) for entry in entries)
    if not all(_may_be_owners(entry, owner, has_own) for entry in entries):
        raise Unreadable(f"I cannot tell which {whole.label} are meant.")


def require_every_kind(clause: Clause, refs: References) -> None:
    """The "red and blue" of "red and blue pens" is passed over, so the story must have just those kinds."""
    for phrase in (phrase for phrase in clause.within() if phrase.alternatives):
        listed = {word for kind in phrase.alternatives for word in kind}
        nouns_told = [n for e in refs.facts.entries for n in (e.thing, e.agent, *e.tags) if n]
        kinds = [n.modifiers - set(phrase.modifiers) for n in nouns_told if n.head == phrase.head]
        if any(kind and listed.isdisjoint(kind) for kind in kinds):
            raise cannot_place(" and ".join(sorted(listed)))


def _may_be_owners(entry: Entry, owner: Entity, has_own: bool) -> bool:
    if "owned" in entry.flags:
        return not owner.includes(entry.agent)
    if entry.agent is None or owner.includes(entry.agent) or entry.agent.owner is owner:
        return True
    return has_own and entry.kind not in ("hold", *GAINS)


def require_none_left_out(clause: Clause, facts: Facts, goods: Phrase | None = None) -> None:
    """A rate or a bill takes in all that there is, so "for the red pens" or "on Monday" must not pick some of it.

    `goods` is a subject that the reader does not pick by.
    """
    entries = [entry for entry in facts.entries if not (entry.rate or "regroup" in entry.flags)]
    subject = clause.subject
    phrases = [goods, asked_in(clause).of, subject and subject.owner, *(phrase for _, phrase in clause.phrases)]
    phrases += [phrase for part in (clause, *clause.adjuncts) for phrase in part.objects]
    phrases += [phrase.owner for phrase in phrases if phrase]
    for phrase in filter(None, phrases):
        if phrase.amount in ("number", "each", "ask"):
            continue
        named = [entry for entry in entries if any(_names(one, entry) for one in phrase.members or (phrase,))]
        others = [entry for entry in entries if entry not in named]
        is_new_kind = phrase.head in facts.counted and "new" in set(phrase.modifiers) - facts.told
        if is_new_kind or any(_are_rivals(one, other) for one in named for other in others):
            raise cannot_place(phrase.label)


def _names(phrase: Phrase, entry: Entry) -> bool:
    if not phrase.head:
        return False
    tag, is_agent = Thing.named(phrase.head, phrase.modifiers), entry.agent and entry.agent.head == phrase.head
    return bool(is_agent) or has_tag(entry, tag) or tag.covers(entry.thing)


def _are_rivals(one: Entry, other: Entry) -> bool:
    """Whether the two would be added up. What is paid for other goods is, though the goods are unlike."""
    return one.kind == other.kind and one.thing.is_like(other.thing)
