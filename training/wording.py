"""The words and flags that a scene gives to the patterns."""

import random
from dataclasses import dataclass
from functools import cache

from mwpgen.curriculum.referring import can_shorten, echoes, head, is_person, listed, short_activity
from mwpgen.curriculum.scenes import Noun, Scene
from mwpgen.language import verbs
from mwpgen.language.agreement import article_for
from mwpgen.language.nouns import plural, singular
from mwpgen.language.units import find_unit
from training.grammar import data

# A scene's verb field, and the names that patterns use for the verb's forms.
VERB_FIELDS = {
    "gain": {"base": "gain", "third": "gains", "ing": "gaining"},
    "lose": {"base": "lose", "third": "loses", "ing": "losing"},
    "verb": {"base": "act", "third": "acts", "ing": "acting", "participle": "act_done"},
    "stay": {"ing": "staying"},
    "arrive": {"base": "arrive", "past": "arrived"},
    "leave": {"base": "leave", "past": "left"},
}
NOUN_FIELDS = ("thing", "extra", "product", "group", "period")
VERB_FLAGS = {"gain": {"gather", "make", "receive", "buy"}, "lose": {"consume", "lose", "give", "sell"}}


@dataclass(frozen=True)
class Wording:
    """`short` has fields as they read once known. A story must hold one of `anchors`, to be about its scene."""

    words: dict[str, str]
    short: dict[str, str]
    flags: frozenset[str]
    anchors: tuple[str, ...]


def word_scene(scene: Scene, system: str, factor: int, past: bool, rng: random.Random) -> Wording | None:
    """None if the scene's unit has no conversion by `factor`."""
    units = _units(scene.unit(system), factor)
    if units is None:
        return None
    words = {"who": scene.who, "place": scene.place, "stuff": scene.stuff, "size": scene.size} | units
    words["doing"] = scene.doing
    words |= _nouns(scene, rng) | _verbs(scene, past) | data("words")["sizes"].get(scene.size, {})
    if scene.time:
        words |= {"time": scene.time, "times": plural(scene.time), "a_time": with_article(scene.time)}
    words |= dict(zip(("stop1", "stop2"), scene.stops, strict=False))
    words |= dict(zip(("activity1", "activity2"), rng.sample(scene.activities, len(scene.activities)), strict=False))
    days = data("words")["days"]
    first = rng.randrange(len(days) - 2)
    words |= {f"day{number}": day for number, day in enumerate(days[first : first + 3], 1)}
    flags = _scene_flags(scene) | _group_flags(scene.group)
    for field, classes in VERB_FLAGS.items():
        flags |= verbs.classes().get(getattr(scene, field), frozenset()) & classes
    return Wording(words, _short_forms(scene, words), frozenset(flags), _anchors(scene))


def _scene_flags(scene: Scene) -> set[str]:
    is_shown = scene.thing and with_article(scene.thing.one) in scene.doing
    flags = {
        "role": scene.who,
        "named": not scene.who,
        "trade": scene.who and is_person(scene.who) and head(scene.who) not in listed("passing_roles"),
        "placed": scene.place and not echoes(scene.place, scene.who),
        "adjectives": scene.kinds and set(scene.kinds) <= listed("adjectives"),
        "shown": is_shown and scene.kind in ("plot", "box", "growth"),
        "plural": singular(head(scene.stuff)) != head(scene.stuff),
        "shortens": scene.thing and can_shorten(scene.thing.one, scene),
        "timed": scene.time,
        "compound": scene.group and " " in scene.group.one,
    }
    return {flag for flag, holds in flags.items() if holds}


def _short_forms(scene: Scene, words: dict[str, str]) -> dict[str, str]:
    short = {"stuff": head(scene.stuff)} if can_shorten(scene.stuff, scene) else {}
    for field in NOUN_FIELDS:
        if (noun := getattr(scene, field)) and can_shorten(noun.one, scene):
            short |= {field: head(noun.one), f"{field}s": head(noun.many)}
    if "things" in short and scene.kinds:
        short |= {f"{kind}s": f"{words[kind]} {short['things']}" for kind in ("red", "blue")}
    if scene.activities:
        first, second = words["activity1"], words["activity2"]
        short |= {"activity1": short_activity(first, second), "activity2": short_activity(second, first)}
    return short


def with_article(phrase: str) -> str:
    return f"{article_for(phrase.split()[0])} {phrase}"


@cache
def past_of(word: str) -> str:
    """The past tense of a verb's first word, given in the present."""
    if word in data("words")["past"]:
        return str(data("words")["past"][word])
    bases = [verb for verb, forms in verbs.forms().get(word, {}).items() if forms & {"base", "third"}]
    return verbs.inflect(bases[0], "past")


def _nouns(scene: Scene, rng: random.Random) -> dict[str, str]:
    words: dict[str, str] = {}
    for field in NOUN_FIELDS:
        if noun := getattr(scene, field):
            words |= {field: noun.one, f"{field}s": noun.many, f"a_{field}": with_article(noun.one)}
            if noun.preposition:
                words |= {"in": noun.preposition, "into": "into" if noun.preposition == "in" else noun.preposition}
    if scene.thing and scene.kinds:
        words["full_things"] = scene.thing.many
        kinds = rng.sample(scene.kinds, 2)
        words |= {"red": kinds[0], "blue": kinds[1]}
        words |= {"reds": f"{kinds[0]} {scene.thing.many}", "blues": f"{kinds[1]} {scene.thing.many}"}
    other = "set" if words.get("group") == "group" else "group"
    return words | {"other": other, "others": plural(other)}


def _verbs(scene: Scene, past: bool) -> dict[str, str]:
    filling = {"base": "fill", "third": "fills"}
    fields = [(getattr(scene, field), forms) for field, forms in VERB_FIELDS.items()]
    fields.append(("make" if "heap" in _group_flags(scene.group) else "fill", filling))
    return {
        name: verbs.inflect(verb, "past" if past and form == "third" else form)
        for verb, forms in fields
        if verb
        for form, name in forms.items()
    }


def _units(unit: str, factor: int) -> dict[str, str] | None:
    words = {"unit": unit, "units": plural(unit)} if unit else {}
    if not factor:
        return words
    for big, small in data("words")["conversions"].get(unit, ()):
        larger, smaller = find_unit(big), find_unit(small)
        if larger and smaller and larger.size == smaller.size * factor:
            return words | {"bigs": plural(big), "smalls": plural(small)}
    return None


@cache
def _group_flags(group: Noun | None) -> frozenset[str]:
    last = head(group.one) if group else ""
    return frozenset(flag for flag in ("heap", "pack") if last in listed(f"{flag}s"))


def _anchors(scene: Scene) -> tuple[str, ...]:
    if noun := scene.thing or scene.product:
        return noun.one, noun.many, *([scene.extra.one] if scene.extra else [])
    if scene.stops:
        return tuple(phrase for phrase in (scene.who, *scene.stops) if phrase)
    return scene.activities or (scene.stuff or scene.place,)
