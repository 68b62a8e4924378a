"""Sorting the parts of a clause by the job that each does: who, what, where, when, for each what."""

from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.circumstances import take_adjunct
from mwpgen.checker.meaning.phrase_roles import BOUNDS, labelled, take_phrase
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.roles import Frame, is_money
from mwpgen.checker.meaning.verb_senses import WEATHER_VERBS, main_amount, sense
from mwpgen.checker.verdicts import Unreadable
from mwpgen.language import nouns

__all__ = ["BOUNDS", "Frame", "frame_of", "is_money", "labelled"]


def frame_of(clause: Clause, refs: References) -> Frame:
    """The clause, sorted out. Raises `Unreadable` if a part has no role that the checker knows."""
    item, transitive = main_amount(clause)
    if reworded := _time_as_object(clause, item):
        return frame_of(reworded, refs)
    frame = Frame(clause, sense(clause, item, transitive), clause.verb, item, flags=set(clause.flags))
    if item and item.is_total:
        frame.flags.add("total")
    if clause.subject and clause.subject is not item:
        _take_subject(frame, clause.subject, refs)
    for phrase in clause.objects:
        if phrase is not item:
            _take_other_object(frame, phrase, transitive, refs)
    for word, phrase in clause.phrases:
        take_phrase(frame, word, phrase, refs, word)
    for adjunct in clause.adjuncts:
        take_adjunct(frame, adjunct, refs)
    if "each" in frame.flags and frame.per is None:
        _place_each(frame)
    return frame


def _time_as_object(clause: Clause, item: Phrase | None) -> Clause | None:
    """Make "plays 2 hours on the piano" of "plays the piano for 2 hours", since the time is the amount."""
    if item is None or item is clause.subject or item.amount not in ("", "one"):
        return None
    if "do" not in clause.classes or any(p.amount == "each" and p.dimension != "time" for _, p in clause.phrases):
        return None
    for word, time in clause.phrases:
        if word == "for" and time.amount == "number" and "time" in (time.head, time.dimension):
            others = [pair for pair in clause.phrases if pair[1] is not time]
            return clause.copy(objects=[time], phrases=[("on", item), *others])
    return None


def _take_subject(frame: Frame, subject: Phrase, refs: References) -> None:
    if _is_sample(frame, subject):
        refs.facts.labels.add(subject.position)
        frame.per, frame.per_word, frame.kind = subject.noun("each"), "subject", "need"
    elif subject.head == "recipe" and frame.verb in ("use", "take", "call for") and frame.clause.has_each_phrase:
        frame.kind = "need"
    elif subject.amount == "number" and frame.verb == "last" and frame.clause.asked:
        frame.groups.append(("subject", subject))
    elif subject.amount == "each":
        frame.per, frame.per_word = subject, "subject"
        if frame.verb == "use" and "person" not in nouns.categories(subject.head):
            frame.kind = "need"
    elif subject.amount == "number" and not subject.is_single:
        frame.groups.append(("subject", subject))
        noun = subject if subject.head or not subject.of else subject.of
        frame.agent = refs.subject(noun.noun(plural=True, pronoun=noun.pronoun))
    elif frame.kind == "cost" or _is_task(frame, subject, refs):
        frame.flags |= {"rest"} if subject.amount == "rest" else set()
    elif subject.amount in ("some", "rest", "all", "same", "times") or subject.is_fraction:
        raise Unreadable("I cannot tell how many are doing this.")
    elif not (subject.pronoun == "it" and frame.verb in WEATHER_VERBS):
        frame.agent = refs.subject(labelled(subject, refs))


def _is_sample(frame: Frame, subject: Phrase) -> bool:
    """Whether one thing stands for each: "One cake uses 3 eggs."."""
    clause = frame.clause
    is_rule = clause.tense == "present" and not (clause.asked or clause.phrases)
    return is_rule and frame.verb in ("use", "take", "require") and subject.amount == "number" and subject.is_single


def _is_task(frame: Frame, subject: Phrase, refs: References) -> bool:
    """Whether the subject is what takes time, and not who acts: "How long does *the trip* take?"."""
    if not _takes_time(frame) or not (frame.clause.asked or subject.pronoun == "it"):
        return False
    return not any(rate.agent and rate.agent.head == subject.head for rate in refs.facts.rates)


def _takes_time(frame: Frame) -> bool:
    return frame.kind == "need" and frame.verb in ("take", "last")


def _take_other_object(frame: Frame, phrase: Phrase, transitive: bool, refs: References) -> None:
    """Take an object that is not the main amount: "it takes *Ana* 2 hours", "gives *Bo* 3", "3 enter *the room*"."""
    if _takes_time(frame) and (phrase.is_name or phrase.pronoun or phrase.determiner):
        frame.agent = refs.subject(phrase)
    else:
        take_phrase(frame, "to" if transitive else "in", phrase, refs, "object")


def _place_each(frame: Frame) -> None:
    """Tie a lone "each" to what it follows: a price, contents, the subject or groups."""
    if frame.price and "floating" in frame.flags:
        raise Unreadable('I cannot follow a price for what "each" one does. Say how many there are in all.')
    if frame.price and not frame.price_per:
        frame.price_per = Phrase("each")
    elif frame.item and frame.item.is_of_number:
        return  # "3 packs of 6 each" says no more than "3 packs of 6".
    elif frame.contents and not frame.contents_per:
        frame.contents_per = Phrase("each")
    elif not any(phrase.is_of_number for _, phrase in frame.groups):
        frame.per, frame.per_word = _each_of(frame)


def _each_of(frame: Frame) -> tuple[Phrase, str]:
    """Make "each of the girls" of "the girls have 3 each". The phrase leaves the frame's groups."""
    subject = frame.clause.subject
    if subject and subject is not frame.item and (subject.plural or frame.kind == "cost"):
        if subject.amount == "number":
            frame.groups = [(word, phrase) for word, phrase in frame.groups if word != "subject"]
        return Phrase("each", of=subject), "subject"
    if frame.groups and frame.item:
        return Phrase("each", of=frame.groups.pop()[1]), "to"
    raise Unreadable('I cannot tell what "each" refers to.')
