"""Finding the role of a prepositional phrase: a price, contents, a number of groups, a rate or a circumstance."""

from mwpgen.checker.bookkeeping import group_sizes
from mwpgen.checker.facts.record import Entry
from mwpgen.checker.facts.things import ONE, Thing
from mwpgen.checker.facts.times import span_of
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.circumstances import take_circumstance
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.roles import Frame, is_money, is_people
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.vocabulary import word_list
from mwpgen.equation import Number
from mwpgen.language import nouns
from mwpgen.language.units import find_unit

BOUNDS = word_list("bounds")
GROUP_WORDS = word_list("group_prepositions")


def take_phrase(frame: Frame, word: str, phrase: Phrase, refs: References, role: str) -> None:
    """Put the phrase after the preposition `word` into the frame. `role` is that word, or "object"."""
    _require_exact(frame, word, phrase)
    if phrase.amount == "each":
        frame.add_each(phrase, role)
    elif _is_price(word, phrase) and not frame.price:
        frame.price = phrase
    elif word == "with" and _is_contents(frame, phrase):
        frame.contents.append(phrase)
    elif not (_take_from_question(frame, word, phrase, refs) or _take_single(frame, word, phrase, refs)):
        _take_group_or_circumstance(frame, word, phrase, refs)


def labelled(phrase: Phrase, refs: References) -> Phrase:
    """Read "one plant" as a name for the first of several."""
    if phrase.amount != "number" or not isinstance(phrase.value, Number):
        return phrase
    refs.facts.labels.add(phrase.position)
    noun = phrase if phrase.head else phrase.of
    if noun is None or not noun.head:
        latest = refs.latest()
        noun = Phrase(head=latest.head, label=latest.words(False))
    return Phrase("one", modifiers=("first", *noun.modifiers), head=noun.head, label=f"first {noun.label}")


def _require_exact(frame: Frame, word: str, phrase: Phrase) -> None:
    """Reject a relative clause that was not understood, and "about 5". "12 pages over 3 days" is exact."""
    if phrase.relative:
        raise Unreadable(f"I cannot tell which {phrase.label} is meant.")
    if _is_price(word, phrase) and phrase.direction in ("more", "fewer"):
        raise Unreadable("I cannot tell what this is compared with.")
    spread = word == "over" and phrase.plural and frame.has_number
    if phrase.amount == "number" and word in BOUNDS and not spread:
        raise Unreadable(f'"{word.capitalize()}" gives a bound, and not an amount.')


def _is_price(word: str, phrase: Phrase) -> bool:
    """As in "for $3" or "at 5 miles per hour"."""
    if phrase.unit is None or not phrase.is_counted:
        return False
    return word == "at" or (word == "for" and is_money(phrase))


def _is_contents(frame: Frame, phrase: Phrase) -> bool:
    """As in "with 4 pens", but not "shares with 4 friends"."""
    are_sharers = frame.kind == "share" and is_people(phrase)
    return phrase.is_counted and phrase.amount not in ("one", "all", "rest") and not are_sharers


def _take_from_question(frame: Frame, word: str, phrase: Phrase, refs: References) -> bool:
    """Take a question's "on the two days", "in one box", "in an hour" or "in feet", and say whether it was one."""
    asked = frame.clause.asked
    if asked is None:
        return False
    if phrase.amount == "number" and phrase.is_definite and _sums_up(phrase, refs):
        refs.facts.labels.add(phrase.position)
        frame.flags.add("total")
    elif word in ("in", "on") and _is_one_group(phrase, refs):
        refs.facts.labels.add(phrase.position)
        frame.add_each(phrase.noun("each"), word)
    elif word == "in" and phrase.amount == "one" and phrase.unit:
        frame.groups.append((word, Phrase("number", ONE, unit=phrase.unit)))
    elif word == "in" and phrase.plural and not phrase.amount and (unit := find_unit(phrase.head)):
        asked.unit, asked.head = unit, "" if is_money(asked) else asked.head
    else:
        return False
    return True


def _sums_up(phrase: Phrase, refs: References) -> bool:
    """Whether "the two days" or "the two hives" only names the ones that the story told of."""
    told = _told(refs)
    if refs.facts.rates or (phrase.head and any(entry.thing.head == phrase.head for entry in told)):
        return False
    return phrase.count == len(_named(phrase, told) or told) and _leaves_none_out(phrase, told)


def _names_all(phrase: Phrase, refs: References) -> bool:
    """Whether "both days" or "all stores" takes in everything that the story told of."""
    told = _told(refs)
    return _leaves_none_out(phrase, told) and (not phrase.is_both or len(_named(phrase, told) or told) == 2)


def _told(refs: References) -> list[Entry]:
    return [entry for entry in refs.facts.entries if not entry.flags & {"implied", "article"}]


def _named(phrase: Phrase, entries: list[Entry]) -> set[Thing]:
    """The entries' times, places or goods that the phrase may mean."""
    kind, rank = Thing(phrase.head), span_of(Thing(phrase.unit.name if phrase.unit else phrase.head))
    tags = {tag for entry in entries for tag in entry.tags}
    return {tag for tag in tags if (kind.head and kind.covers(tag)) or (rank is not None and span_of(tag) == rank)}


def _leaves_none_out(phrase: Phrase, told: list[Entry]) -> bool:
    """False of "both fruits" after apples, pears and soap, and of "both weekend days" after Friday and Sunday."""
    if phrase.modifiers or phrase.head in ("weekday", "weekend"):
        kind = Thing.named(phrase.head, phrase.modifiers)
        return all(any(map(kind.covers, entry.tags)) for entry in told)
    return not _named(phrase, told) or all(_named(phrase, [entry]) for entry in told if entry.tags)


def _is_one_group(phrase: Phrase, refs: References) -> bool:
    """Whether "one box" is one of the groups that the story told of."""
    is_grouped = phrase.is_single and any(per.overlaps(refs.thing(phrase)) for per, _ in group_sizes.links(refs.facts))
    return is_grouped and phrase.amount == "number"


def _take_single(frame: Frame, word: str, phrase: Phrase, refs: References) -> bool:
    """Take "for an hour", "in a box", "in one day" or "on one shelf", and say whether it was one of these."""
    is_time = phrase.dimension == "time"
    if word == "for" and phrase.amount == "one" and is_time:
        frame.groups.append((word, Phrase("number", ONE, unit=phrase.unit)))
    elif word in ("in", "on") and _stands_for_each(frame, phrase):
        frame.add_each(phrase.noun("each", unit=phrase.unit), word)
    elif word == "in" and is_time and phrase.count == 1 and "scales" not in refs.facts.asks:
        refs.facts.labels.add(phrase.position)
    elif word != "after" and phrase.amount == "number" and phrase.is_single:
        take_circumstance(frame, word, labelled(phrase, refs), refs)
    else:
        return False
    return True


def _stands_for_each(frame: Frame, phrase: Phrase) -> bool:
    """As in "can fit 6 eggs in *a box*" and "reads 20 pages in *an hour*"."""
    if phrase.amount != "one" or frame.per or frame.clause.asked:
        return False
    return frame.has_number and (frame.clause.modal in ("can", "could") or phrase.unit is not None)


def _take_group_or_circumstance(frame: Frame, word: str, phrase: Phrase, refs: References) -> None:
    if _is_group(frame, word, phrase):
        frame.groups.append((word, phrase))
    elif phrase.amount in ("", "one"):
        take_circumstance(frame, word, phrase, refs)
    elif phrase.amount in ("all", "rest") and frame.clause.asked:
        _take_all_or_rest(frame, word, phrase, refs)
    else:
        raise Unreadable(f'I cannot tell what "{word} ..." says about the amounts here.')


def _take_all_or_rest(frame: Frame, word: str, phrase: Phrase, refs: References) -> None:
    """Take a question's "on both days" or "with the rest"."""
    if phrase.amount == "rest":
        if phrase.of and span_of(Thing(phrase.of.head)) is not None and not refs.facts.rates:
            raise Unreadable(f"I cannot tell when the rest of the {phrase.of.label} begins.")
        frame.flags.add("rest")
    elif phrase.is_both and phrase.unit and not refs.facts.rates and not _names_all(phrase, refs):
        raise Unreadable(f"I cannot tell which two {nouns.plural(phrase.label)} the question is about.")
    elif phrase.head and not any(phrase.head == entry.thing.head for entry in refs.facts.entries):
        if not _names_all(phrase, refs):
            raise Unreadable(f"I cannot tell which {phrase.label} the question is about.")
        frame.flags.add("total")
        return
    if phrase.head or (phrase.of and not is_money(phrase.of)):
        take_circumstance(frame, word, phrase, refs)


def _is_group(frame: Frame, word: str, phrase: Phrase) -> bool:
    """Whether the phrase names groups: "into 4 boxes", "in packs of 6", "equally among her friends"."""
    if word not in GROUP_WORDS and not (word == "with" and frame.clause.asked):
        return False
    if phrase.amount == "number" or (phrase.is_of_number and phrase.plural):
        return True
    if phrase.pronoun or not (phrase.plural or phrase.amount in ("all", "rest")):
        return False
    if frame.kind == "hold" and word in ("in", "on") and not phrase.is_definite and _states_contents(frame):
        return True
    return _deals_out(frame, word) and word not in ("for", "after", "during") and not frame.clause.asked


def _deals_out(frame: Frame, word: str) -> bool:
    """Whether things are dealt into equal groups. "Puts 12 books on shelves" alone does not say so."""
    if "equal" in frame.flags:
        return True
    if frame.kind == "put" and word in ("in", "on") and frame.has_number:
        return _states_contents(frame) or "even" in frame.flags
    return frame.kind in ("share", "put", "fill") or frame.verb == "cut"


def _states_contents(frame: Frame) -> bool:
    return any(word == "with" and phrase.is_counted for word, phrase in frame.clause.phrases)
