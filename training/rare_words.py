"""Putting words from the dictionary into a scene, so that the model learns to copy words that no theme has."""

import random
from dataclasses import replace
from functools import cache
from typing import Any

from mwpgen.curriculum.referring import head, is_person
from mwpgen.curriculum.scenes import Noun, Scene
from mwpgen.language import dictionary
from mwpgen.language.fitness import find_unfit_subject
from mwpgen.language.nouns import plural

MODIFIER_SHARE = 0.4
FIELD_SHARE = 0.35
PLURAL_SHARE = 0.7


def with_rare_words(scene: Scene, rng: random.Random) -> Scene:
    """The scene with a rare word in its subject, and perhaps in other fields."""
    changes: dict[str, Any] = {}
    for field in ("thing", "product", "extra", "group"):
        noun = getattr(scene, field)
        if noun and rng.random() < {"thing": 1, "product": 1, "extra": FIELD_SHARE, "group": FIELD_SHARE / 3}[field]:
            changes[field] = _noun(noun, rng)
    if scene.stuff and (not scene.product or rng.random() < FIELD_SHARE):
        changes["stuff"] = _stuff(scene, rng)
    if scene.who and rng.random() < FIELD_SHARE:
        changes["who"] = _modified(scene.who, rng) if is_person(scene.who) else rng.choice(_common())
    if scene.place and (scene.kind == "temperature" or rng.random() < FIELD_SHARE):
        changes["place"] = _place(scene.place, rng)
    if scene.kind == "growth" and rng.random() < FIELD_SHARE:
        # With no time, the thing is measured and does not grow.
        changes["time"] = ""
    if scene.stops:
        changes["stops"] = (_place(scene.stops[0], rng), scene.stops[1])
    if scene.activities:
        changes["activities"] = tuple(f"{phrase.split()[0]} {_noun(None, rng).many}" for phrase in scene.activities)
    return replace(scene, **changes)


def _noun(old: Noun | None, rng: random.Random) -> Noun:
    if old and rng.random() < MODIFIER_SHARE:
        modifier = rng.choice(fit_nouns())
        return replace(old, one=f"{modifier} {head(old.one)}", many=f"{modifier} {head(old.many)}")
    one = rng.choice(["", "", "", "", "model ", "toy "]) + rng.choice(_common())
    return Noun(one, plural(one), old.preposition if old else "")


def _stuff(scene: Scene, rng: random.Random) -> str:
    if rng.random() < MODIFIER_SHARE / 2:
        return _modified(scene.stuff, rng)
    word = rng.choice(_common())
    return plural(word) if scene.kind == "amount" and rng.random() < PLURAL_SHARE else word


def _modified(old: str, rng: random.Random) -> str:
    return f"{rng.choice(fit_nouns())} {head(old)}"


def _place(old: str, rng: random.Random) -> str:
    word, preposition = rng.choice(fit_nouns()), old.split()[0]
    if rng.random() < MODIFIER_SHARE:
        return f"{preposition} the {word} {head(old)}"
    return f"{preposition} {word}" if word.istitle() else f"{preposition} the {word}"


@cache
def _common() -> list[str]:
    return [word for word in fit_nouns() if word.islower()]


@cache
def fit_nouns() -> list[str]:
    """The dictionary's nouns and names that a topic could be."""
    return [word for word in dictionary.nouns() if not find_unfit_subject(word)]
