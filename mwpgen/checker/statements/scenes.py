"""Statements that only set the scene: "Ana goes to the park"."""

from mwpgen.checker.facts.record import Facts
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.naming import things_in_each
from mwpgen.checker.meaning.references import References
from mwpgen.checker.words.statement_words import PRONOUNS, VERBS
from mwpgen.checker.words.vocabulary import ADJUSTMENTS, MOODS
from mwpgen.language import nouns
from mwpgen.language.units import find_unit

# Classes of verbs that change no amount, and of those that leave the agent with the things.
QUIET = frozenset({"idle", "stay", "do", "travel"})
KEEPING = frozenset({"hold", "gather", "make", "buy", "receive"})


def is_scene(clause: Clause, facts: Facts) -> bool:
    """Whether the clause fits a pattern that cannot bear on any amount."""
    if clause.intent == "want" and any("enough" in phrase.modifiers for phrase in clause.objects):
        return not any(phrase.is_counted for phrase in clause.within())
    if _announces_sharing(clause):
        return clause.subject is not None and not (clause.subject.plural and clause.objects)
    if _gives_amount(clause) or ("equal" in clause.flags and facts.entries):
        return False
    counted = _counted_things(facts)
    return _is_aside(clause, facts, counted) if counted or facts.sizes else _is_introduction(clause)


def main_phrase(clause: Clause) -> Phrase | None:
    """The last object, or else the subject."""
    return clause.objects[-1] if clause.objects else clause.subject


def _announces_sharing(clause: Clause) -> bool:
    """As in "she shares them equally", with nobody to share among yet."""
    if "equal" not in clause.flags or "share" not in clause.classes or clause.phrases:
        return False
    return not any(phrase.is_counted and phrase.amount != "all" for phrase in clause.within())


def _gives_amount(clause: Clause) -> bool:
    return bool(clause.than) or any(p.amount in ("number", "times", "same") or p.size for p in clause.within())


def _counted_things(facts: Facts) -> list[Thing]:
    stated = [entry.thing for entry in facts.entries if not entry.flags & {"article", "opener", "implied"}]
    return stated + things_in_each(facts) + [thing for rate in facts.rates for thing in (rate.thing, rate.per)]


def _is_introduction(clause: Clause) -> bool:
    """Whether a clause that comes before any amount starts none: "Ana is baking", but not "Ana has some pens"."""
    item = main_phrase(clause)
    if item is None:
        return True
    is_some, is_subject, is_ongoing = item.amount == "some", item is clause.subject, "ongoing" in clause.flags
    if is_some and not (clause.intent or is_ongoing or clause.verb == "be"):
        return False
    if clause.verb == "be" and clause.objects:
        return True
    if item.amount == "one" and clause.has_each_phrase:
        return False
    if clause.intent and item.amount != "one":
        return item.amount not in ("rest", "all") or clause.verb == "be"
    acts = clause.classes - QUIET - {"need"} or clause.verb == "exist"
    if not (is_some and is_subject) and (is_ongoing or is_subject or not acts):
        return True
    return not _starts_amount(clause, item)


def _starts_amount(clause: Clause, item: Phrase) -> bool:
    """As in "Ana buys pens" and "Ana eats a pear"."""
    if item.members or item.is_definite or clause.has_each_phrase:
        return False
    is_many = item.plural or item.head in nouns.listed("mass")
    keeps = bool(clause.classes & KEEPING) or clause.verb == "exist"
    return item.amount in ("some", "one") or (is_many and keeps)


def _is_aside(clause: Clause, facts: Facts, counted: list[Thing]) -> bool:
    """Whether a clause that comes among the amounts leaves them alone: "Ana is happy"."""
    if clause.classes == {"idle"} and clause.verb.startswith("save"):
        return True
    if clause.verb == "be" and clause.objects and all(phrase.head in MOODS for phrase in clause.objects):
        return not clause.phrases
    if any(_may_mean_counted(phrase, clause, counted) for phrase in clause.within()):
        return False
    if any(clause.verb == thing.head for thing in counted):
        return False  # "the keeper sells fish" can be parsed with "fish" as its verb
    if _may_spend(clause, counted):
        return "ongoing" in clause.flags
    if _may_move_counted(clause, counted) or _may_take_time(clause, counted):
        return False
    if _is_finishing(clause) or _is_meal(clause):
        return True
    return _is_quiet(clause) and not _handles_holder(clause, facts) and not _does_one_more(clause, facts)


def _may_mean_counted(phrase: Phrase, clause: Clause, counted: list[Thing]) -> bool:
    """Whether the phrase may stand for counted things, or for a change to their price."""
    they_idle = phrase is clause.subject and phrase.pronoun == "they" and "idle" in clause.classes
    if phrase.pronoun in PRONOUNS["things"] and not they_idle:
        return True
    if phrase.amount in ("some", "rest", "all", "each") or phrase.head in (*ADJUSTMENTS, "sale"):
        return True
    named = Thing.named(phrase.head)
    return bool(phrase.head) and any(named.overlaps(thing.general()) or named.head == thing.head for thing in counted)


def _may_spend(clause: Clause, counted: list[Thing]) -> bool:
    """As "Ana goes shopping" may, in a story about money."""
    shops = any(part.verb in VERBS["shopping"] for part in (clause, *clause.adjuncts))
    return shops and any(thing.is_money for thing in counted)


def _may_move_counted(clause: Clause, counted: list[Thing]) -> bool:
    """As "Ana goes home" may, in a story that counts people, distance or time."""
    if not (clause.classes & {"travel", "arrive", "leave"} or clause.verb == "go"):
        return False
    people = any("person" in (thing.head, *nouns.categories(thing.head)) for thing in counted)
    return people or any(thing.dimension in ("length", "time") for thing in counted)


def _may_take_time(clause: Clause, counted: list[Thing]) -> bool:
    """As "she stops for lunch" and "she reads for an hour" do, in a story that counts time."""
    singles = [phrase for phrase in clause.within() if phrase.amount == "one"]
    units = [phrase.unit for phrase in singles] + [find_unit(word) for p in singles for word in (p.head, *p.modifiers)]
    lasts = clause.verb in VERBS["pausing"] or any(unit and unit.dimension == "time" for unit in units)
    return lasts and any(thing.dimension == "time" for thing in counted)


def _is_finishing(clause: Clause) -> bool:
    """As in "when she finishes"."""
    return clause.verb == "finish" and not clause.objects and not (clause.subject and clause.subject.is_counted)


def _is_meal(clause: Clause) -> bool:
    """As in "she eats lunch"."""
    item = main_phrase(clause)
    return item is not None and item.head in nouns.listed("time") and clause.verb in VERBS["dining"]


def _is_quiet(clause: Clause) -> bool:
    """Whether no verb changes an amount, leaving aside purposes such as "to buy a hat"."""
    return all(map(_has_quiet_verb, (clause, *(adjunct for adjunct in clause.adjuncts if adjunct.link != "to"))))


def _has_quiet_verb(clause: Clause) -> bool:
    classes = clause.classes
    if classes <= QUIET:
        return bool(classes)
    return not clause.objects and bool(classes & {"stay", "idle"}) and not classes & {"arrive", "leave"}


def _handles_holder(clause: Clause, facts: Facts) -> bool:
    """As in "she washes the jar", which may empty it."""
    holders = {stock.holder.head for stock in facts.stocks if stock.holder and not stock.holder.is_name}
    holders |= {entry.place.head for entry in facts.entries if entry.place}
    return any(phrase.head in holders or phrase.head in nouns.listed("container") for phrase in clause.objects)


def _does_one_more(clause: Clause, facts: Facts) -> bool:
    """As in "Ana reads 3 books. She reads a comic"."""
    item = main_phrase(clause)
    if item is None or item.amount != "one" or "do" not in clause.classes:
        return False
    return any(entry.verb == clause.verb for entry in facts.entries)


def set_scene(clause: Clause, refs: References) -> None:
    """Remember the people, places and doings that later sentences may refer to."""
    facts, subject = refs.facts, clause.subject
    if "travel" in clause.classes and clause.find("to") and "ongoing" not in clause.flags:
        facts.asks.add("earlier trip")
    if subject and _is_entity(subject):
        entity = refs.subject(subject)
        if clause.verb in VERBS["describing"]:
            said = (word for phrase in clause.within() for word in (phrase.head, *phrase.modifiers))
            facts.shapes.setdefault(entity, set()).update(said)
    subjects = (subject, *subject.members) if subject else ()
    for phrase in clause.within():
        if phrase.head and phrase not in subjects:
            _add_to_setting(phrase, clause, refs)
    facts.setting += [Thing(f"{part.verb}ing") for part in (clause, *clause.adjuncts)]


def _is_entity(subject: Phrase) -> bool:
    """Not so for the "it" of "it rains"."""
    is_named = bool(subject.head or subject.members) or subject.pronoun not in ("", "it")
    return is_named and subject.amount in ("", "one")


def _add_to_setting(phrase: Phrase, clause: Clause, refs: References) -> None:
    if phrase.is_name or phrase.amount == "one" or phrase.owner:
        refs.entity(phrase)
    thing = Thing.named(phrase.head, phrase.modifiers, phrase.label)
    refs.facts.setting.append(thing)
    if phrase.plural and phrase in clause.objects and not refs.focus:
        refs.focus = [thing]
