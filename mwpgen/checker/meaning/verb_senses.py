"""Choosing a clause's main amount, and which of its verb's classes is meant: "grows 3 inches", "grows 3 roses"."""

from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.roles import is_money, is_people
from mwpgen.checker.words.statement_words import VERBS
from mwpgen.checker.words.vocabulary import word_list
from mwpgen.language import nouns
from mwpgen.language.resources import load, words

WITH_OBJECT = words(load("grammar")["object_classes"])
WITHOUT_OBJECT = ("arrive", "leave", "stay", "share", "fill", "travel", "do")
WEATHER_VERBS = word_list("weather_verbs")
CONTESTS = word_list("contests")


def main_amount(clause: Clause) -> tuple[Phrase | None, bool]:
    """The phrase with the main amount, and whether the verb acts on it as an object."""
    item = clause.asked if clause.asked in clause.objects else clause.last_object
    if item and clause.verb == "exist":
        return item, False
    if item and "passive" not in clause.flags:
        counted = item.is_counted and item.amount != "one"
        if counted or not _counts_its_subject(clause):
            return item, True
    return _subject_as_amount(clause), False


def _counts_its_subject(clause: Clause) -> bool:
    """Whether the object may be only a place, as in "3 children leave the park"."""
    subject, classes = clause.subject, clause.classes
    if subject is None or not subject.is_counted:
        return False
    if classes & {"arrive", "leave", "stay"}:
        return subject.amount != "one" or classes.isdisjoint(WITH_OBJECT)
    several = subject.amount in ("number", "ask") and not subject.is_single
    return several and "do" in classes and "each" not in clause.flags


def _subject_as_amount(clause: Clause) -> Phrase | None:
    """The subject, unless it is only who does something, as in "Ana runs" or "Ana sits"."""
    subject = clause.subject
    if subject is None or "passive" in clause.flags:
        return subject
    if subject.is_counted and subject.amount != "one":
        return subject
    if clause.classes & {"travel", "do"}:
        return None
    one_stays = "stay" in clause.classes and not (subject.is_counted or subject.plural)
    return None if one_stays else subject


def sense(clause: Clause, item: Phrase | None, transitive: bool) -> str:
    """What happens to the main amount: a verb class, or "" if none fits."""
    if clause.verb in ("exist", "be"):
        return "hold"
    if clause.verb in WEATHER_VERBS:
        return "do"
    if not transitive and "passive" not in clause.flags:
        return _intransitive_sense(clause, item)
    if item is None:
        return ""
    dimension = item.dimension or ("length" if item.aspect == "far" else "")
    special = _change_of_level(clause, item, dimension) or _idiomatic_sense(clause, item, dimension)
    return special or _usual_sense(clause, item, dimension)


def _intransitive_sense(clause: Clause, item: Phrase | None) -> str:
    if item is None:
        if "travel" in clause.classes:
            return "travel"
        return "do" if clause.classes & {"do", "stay"} else ""
    if clause.verb == "grow" and item.direction:
        return "arrive"
    kind = next((kind for kind in WITHOUT_OBJECT if kind in clause.classes), "")
    return "hold" if kind == "stay" else kind


def _change_of_level(clause: Clause, item: Phrase, dimension: str) -> str:
    """Rise or fall, for "drops 5 degrees" but not for "drops 5 coins"."""
    nounless = item.amount in ("ask", "same", "some") and not item.head and item.aspect != "far"
    is_level = dimension in ("length", "temperature") or clause.verb == "grow" or clause.classes.isdisjoint(WITH_OBJECT)
    if (item.unit or nounless) and is_level:
        return next((kind for kind in ("rise", "fall") if kind in clause.classes), "")
    return ""


def _idiomatic_sense(clause: Clause, item: Phrase, dimension: str) -> str:
    """The sense that the object gives the verb: "runs 3 miles", "takes 2 hours", "wins 3 games", "takes 4 photos"."""
    is_distance = dimension == "length" or item.modifiers == ("far",) or item.head == "distance"
    if "travel" in clause.classes and is_distance:
        return "travel"
    if clause.verb in ("take", "last") and _is_requirement(clause, item):
        return "need"
    if clause.verb in VERBS["tending"] and _may_be_alive(clause, item):
        return "do"
    if clause.verb in ("win", "lose") and item.head in CONTESTS:
        return "do"
    if clause.verb == "take" and item.head == "photo" and not clause.find("from", "out of", "off"):
        return "make"
    asks_how_long = item.aspect == "long" and item.amount == "ask"
    return "do" if asks_how_long and clause.classes & {"travel", "do", "stay"} else ""


def _may_be_alive(clause: Clause, item: Phrase) -> bool:
    """Whether the object of "feeds" may be who eats, and not what is eaten."""
    noun = item if item.head or item.of is None else item.of
    if len(clause.objects) > 1 or clause.find("to"):
        return False
    return is_people(noun) or "animal" in nouns.categories(noun.head) or (clause.verb == "feed" and not noun.head)


def _is_requirement(clause: Clause, item: Phrase) -> bool:
    """Whether "takes" means "needs": "takes 2 hours", "it takes 3 eggs", "each cake takes 3 eggs"."""
    if item.dimension == "time" or item.aspect == "long":
        return True
    return clause.subject is not None and (clause.subject.pronoun == "it" or clause.subject.amount == "each")


def _usual_sense(clause: Clause, item: Phrase, dimension: str) -> str:
    kind = next((kind for kind in WITH_OBJECT if kind in clause.classes), "")
    if not kind and clause.classes & {"travel", "stay"} and (dimension == "time" or item.head == "lap"):
        kind = "do"
    if is_money(item) or (item.aspect == "much" and not item.head):
        return "earn" if clause.verb in ("earn", "make") else kind
    return "lose" if kind == "pay" and (item.head or item.unit) else kind
