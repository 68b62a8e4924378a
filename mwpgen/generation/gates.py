"""The gates beyond the maths: what a verified story must also be before a teacher hands it out."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from mwpgen.curriculum.catalog import topic_words
from mwpgen.curriculum.referring import head
from mwpgen.curriculum.scenes import Scene, field_names
from mwpgen.generation.clumsiness import find_clumsiness
from mwpgen.generation.planning import Plan
from mwpgen.generation.prompt import LOOSE, scene_words
from mwpgen.generation.request import Request
from mwpgen.language.fitness import find_unfit
from mwpgen.language.nouns import plural
from mwpgen.language.proofreading import find_slip, sentences, unknown_word, word_forms
from mwpgen.language.rendering import PLACEHOLDER, SLOT
from mwpgen.language.resources import load
from mwpgen.language.verbs import forms, forms_by_verb

# The most words in a sentence, by grade.
SENTENCE_WORDS = {1: 15, 2: 18, 3: 22, 4: 25}
LONGEST_SENTENCE = 30
# "Painting a mural" may be told as "painting a square mural".
ARTICLE_AND_SHAPE = re.compile(r"\ban? (?:(?:rectangular|square|triangular) )?")
NO_ACTOR = re.compile(r"^[^.]*\b(?:holds?|held|[Tt]here (?:is|are|was|were)|pieces?)\b")
AMERICAN_MONEY = re.compile(r"\b(?:penny|pennies|nickels?|dimes?|quarters)\b|[$¢]")


def wording_fault(story: str, plan: Plan, request: Request, vocabulary: frozenset[str]) -> str:
    """Why a story, still with its slots, cannot be used; or ""."""
    if find_unfit(story):
        return "unfit for children"
    if vocabulary:
        own = _own_words(plan.scene, request.units, request.keywords)
        bare = PLACEHOLDER.sub("", SLOT.sub("", story))
        if unknown_word(" ".join(word for word in re.findall(r"\w+", bare.lower()) if word not in own), vocabulary):
            return "an invented word"
    if _has_invented_actor(story, plan.scene):
        return "an invented actor"
    if request.keywords:
        used = keywords_used(story, request.keywords)
        return "" if 2 * used >= len(request.keywords) else "off the keywords"
    return "" if _is_on_topic(story, plan) else "off topic"


def text_fault(text: str, plan: Plan, request: Request) -> str:
    """Why a story, with its names and numbers, cannot be used; or ""."""
    scene = plan.scene
    if find_unfit(text):
        return "unfit for children"
    if slip := find_slip(text, [(noun.one, noun.many) for noun in scene.nouns]) or _preposition_slip(text, scene):
        return f"grammar: {slip}"
    if fault := find_clumsiness(text, scene):
        return f"clumsy: {fault}"
    most = SENTENCE_WORDS.get(request.standard.grade if request.standard else 0, LONGEST_SENTENCE)
    # A scene's name for something, such as "soccer ball", is read as one word.
    short = text
    for phrase in sorted(set(scene.phrases) - {scene.place, *scene.stops}, key=len, reverse=True):
        short = short.replace(phrase, phrase.replace(" ", ""))
    if any(len(sentence.split()) > most for sentence in sentences(short)):
        return "a sentence too long for the grade"
    if request.currency.code != "USD" and AMERICAN_MONEY.search(text):
        return "the wrong currency"
    return "the wrong units" if not request.keywords and _has_other_units(text, request.units) else ""


def keywords_used(story: str, keywords: Iterable[str]) -> int:
    return sum(_holds(story, keyword) for keyword in keywords)


def pattern(story: str, plan: Plan) -> str:
    """The story's sentence pattern: its words without the scene's, names or pronouns."""
    own = _own_words(plan.scene, "us", ()) | _own_words(plan.scene, "metric", ())
    bare = re.sub(r"(?i)\b(?:she|he|it|her|him|his|its|the|an?|is|was)\b", "", PLACEHOLDER.sub("", story))
    return " ".join(word for word in re.findall(r"\w+", bare.lower()) if _stem(word) not in own and word not in own)


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return next(iter(forms().get(word, ())), word)


@lru_cache(maxsize=1024)
def _own_words(scene: Scene, units: str, keywords: tuple[str, ...]) -> frozenset[str]:
    """Every form of the words that the prompt gave."""
    given = keywords if scene.kind == LOOSE else [*scene.phrases, *scene_words(scene, units)]
    words = word_forms(given)
    words |= {plural(word) for word in words}
    return frozenset(words.union(*(forms_by_verb().get(word, ()) for word in words)))


@lru_cache(maxsize=4096)
def _stems(text: str) -> str:
    return f" {' '.join(_stem(word) for word in topic_words(text))} "


def _holds(story: str, phrase: str) -> bool:
    return _stems(phrase) in _stems(story) or (not phrase.isascii() and phrase in story)


def _has_invented_actor(story: str, scene: Scene) -> bool:
    """Where a named child should act, the model sometimes casts a keyword: "A lemonade sells 6 cups"."""
    if scene.kind == LOOSE or (scene.who and head(scene.who).lower() in story.lower()):
        return False
    if scene.doing:
        return not PLACEHOLDER.match(story)
    return "who" in field_names(scene.kind) and not (PLACEHOLDER.search(story) or NO_ACTOR.search(story))


def _is_on_topic(story: str, plan: Plan) -> bool:
    """The story holds the scene's main thing, and either a word for the topic or a second thing of the scene."""
    scene, topic = plan.scene, plan.topic
    assert topic
    main = [noun.one for noun in (scene.thing, scene.extra, scene.product) if noun]
    main += [scene.stuff, *scene.activities, *scene.stops]
    main += [scene.who or scene.verb] if scene.kind == "trip" else [scene.place] if scene.kind == "temperature" else []
    if not any(_holds(story, phrase) for phrase in main if phrase):
        return False
    if ARTICLE_AND_SHAPE.sub("", scene.doing) not in ARTICLE_AND_SHAPE.sub("", story):
        return False
    if any(_holds(story, marker) for marker in (topic.modifier, *topic.markers)):
        return True
    if plan.is_generic or not topic.is_themed:
        return False
    others = [noun.one for noun in (scene.group, scene.period) if noun and scene.thing] + [scene.who, scene.place]
    named = [phrase for phrase in dict.fromkeys(main + others) if phrase]
    # "Ribbon" and "water" could be anywhere, but a theme's own things speak for themselves.
    is_specific = bool(scene.doing or scene.activities or (scene.thing and " " in scene.thing.one))
    return is_specific or sum(_holds(story, p) for p in named) >= min(2, len(named))


def _preposition_slip(text: str, scene: Scene) -> str:
    """Finds "in each shelf" where the scene says "on"."""
    for noun in (scene.group, scene.period):
        other = "|".join({"in", "on"} - {noun.preposition}) if noun else ""
        each = rf"(?:each|every) {re.escape(noun.one)}|each of \d+ {re.escape(noun.many)}" if noun else ""
        if noun and re.search(rf"(?i)\b(?:{other}) (?:{each})\b", text):
            return "the wrong preposition"
    word, _, place = scene.place.partition(" ")
    wrong = {"on": "at|in", "in": "at"}.get(word)
    if wrong and re.search(rf"(?i)\b(?:{wrong}) {re.escape(place)}\b", text):
        return "the wrong preposition"
    return ""


def _has_other_units(text: str, system: str) -> bool:
    measures = re.findall(r"\d (?:more |square |cubic )?([a-z]+)", text)
    return any(word in _units_outside(system) for word in measures)


@cache
def _units_outside(system: str) -> frozenset[str]:
    other = "us" if system == "metric" else "metric"
    units = (spellings.split()[0] for systems in load("units").values() for spellings in systems.get(other, ()))
    # A cup is also a thing to count.
    return frozenset(form for unit in units if unit != "cup" for form in (unit, plural(unit)))
