"""Drawing the scene of a story: a theme's, a generic one, one with other or rare nouns swapped in, or part of one."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from mwpgen.curriculum.scenes import SYSTEMS, Noun, Scene, Theme
from mwpgen.curriculum.theme_files import READERS, shipped_themes
from mwpgen.curriculum.topic_classes import ANY_TOPIC, class_scenes, members, scenes_about
from mwpgen.curriculum.topics import as_modifier
from mwpgen.generation.prompt import scene_keywords
from mwpgen.language import dictionary, verbs
from mwpgen.language.nouns import plural
from training.grammar import data
from training.rare_words import fit_nouns, with_rare_words
from training.wording import with_article

SOURCES = {"theme": 54, "generic": 16, "swapped": 6, "rare": 15, "partial": 9}
DOING_SHARES = {"theme": 0.1, "swapped": 0.4, "rare": 0.55}
# These kinds have no actor of their own, so they more often need a reason to be told.
MEASURED, MEASURED_BONUS = ("plot", "box", "growth"), 0.25
SWAPPED_FIELDS = ("who", "thing", "stuff", "group", "place", "extra", "product", "period", "kinds", "stops")
VERB_FIELDS = ("gain", "lose", "stay", "arrive", "leave", "verb")
MOST_LOOSE_KEYWORDS = 4


@dataclass(frozen=True)
class Setting:
    """A scene and its system of units. For a partial scene, `given` names the fields that the user chose."""

    scene: Scene
    system: str
    given: tuple[str, ...] = ()

    def keywords(self, story: str, rng: random.Random) -> list[str]:
        """A whole scene's keywords, or those of the given fields that the story uses."""
        if not self.given:
            return scene_keywords(self.scene, self.system).split(", ")
        found = []
        for field in self.given:
            typed, written = self._spellings(field)
            if any(re.search(rf"\b{re.escape(phrase)}\b", story, re.IGNORECASE) for phrase in written):
                found.append(rng.choice(typed))
        return rng.sample(found, len(found))

    def _spellings(self, field: str) -> tuple[list[str], list[str]]:
        """How a user may type a field, and how a story may write it."""
        value = getattr(self.scene, field)
        if isinstance(value, Noun):
            return [value.many, value.many, value.one], [value.one, value.many]
        if field in VERB_FIELDS:
            return [value], [verbs.inflect(value, form) for form in ("base", "third", "past", "ing")]
        if field == "units":
            value = plural(self.scene.unit(self.system))
        phrase = value if isinstance(value, str) else value[0]
        bare = re.sub(r"^\w+ (the |an? )?", "", phrase) if field in ("place", "stops") else phrase
        return [bare, bare, phrase], [phrase]


def draw_setting(kind: str, rng: random.Random) -> Setting:
    (source,) = rng.choices(list(SOURCES), list(SOURCES.values()))
    system, pool = rng.choice(SYSTEMS), _themed()[kind]
    scene = rng.choice(pool)
    if source == "generic":
        return Setting(_unthemed(kind, rng), system)
    if source == "partial":
        return _partial(scene, system, rng)
    if source == "swapped":
        fields = [field for field in SWAPPED_FIELDS if getattr(scene, field)]
        swaps: dict[str, Any] = {field: getattr(rng.choice(pool), field) for field in fields if rng.random() < 0.5}
        scene = replace(scene, **swaps)
    if source == "rare":
        scene = with_rare_words(scene, rng)
    if not scene.doing and rng.random() < DOING_SHARES[source] + MEASURED_BONUS * (kind in MEASURED):
        scene = replace(scene, doing=_doing(scene, rng))
    return Setting(scene, system)


def _doing(scene: Scene, rng: random.Random) -> str:
    """Something to be doing. It need not suit the scene: the model only has to copy it."""
    if scene.thing and scene.kind in MEASURED and rng.random() < 0.7:
        phrase = rng.choice(_listed("doing_to")).replace("THING", with_article(scene.thing.one))
    elif rng.random() < 0.2:
        phrase = rng.choice(rng.choice(_themed()["time"]).activities)
    else:
        phrase = rng.choice(_listed("doing"))
    topic = rng.choice(rng.choice([_topic_words(), fit_nouns()]))
    phrase = phrase.replace("TOPICS", plural(topic) if topic.islower() else topic).replace("TOPIC", topic)
    return re.sub(r"\ban? (\S+)", lambda match: with_article(match[1]), phrase)


def _listed(name: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in data("defaults")[name].split(",")]


def _partial(scene: Scene, system: str, rng: random.Random) -> Setting:
    """Keep the scene's subject and up to three more fields. The rest take plain defaults."""
    table = data("defaults")[scene.kind]
    subject = rng.choice([field for field in table["subject"] if getattr(scene, field)])
    optional = [field for field in (*table, "units") if field != subject and getattr(scene, field, "")]
    given = (subject, *rng.sample(optional, min(len(optional), rng.randrange(MOST_LOOSE_KEYWORDS))))
    return Setting(with_defaults(scene, given), system, given)


def with_defaults(scene: Scene, given: Sequence[str]) -> Scene:
    plain: dict[str, Any] = {
        field: READERS[field](value, field, scene.kind) if value else ""
        for field, value in data("defaults")[scene.kind].items()
        if field not in (*given, "subject")
    }
    return replace(scene, doing="", **plain)


@cache
def training_themes() -> list[Theme]:
    return [theme for theme in shipped_themes() if theme.name not in data("held-out")["themes"]]


def _by_kind(scenes: Iterable[Scene]) -> dict[str, list[Scene]]:
    found = defaultdict(list)
    for scene in scenes:
        found[scene.kind].append(scene)
    return found


@cache
def _themed() -> dict[str, list[Scene]]:
    return _by_kind(scene for theme in training_themes() for scene in theme.scenes)


def _unthemed(kind: str, rng: random.Random) -> Scene:
    """A scene about a member of a class: one of its class, or one that suits any topic."""
    member = rng.choice(list(members().values()))
    scenes = (*class_scenes("", member) * 2, *scenes_about(ANY_TOPIC, "", member.modifier, member.subject))
    return rng.choice([scene for scene in scenes if scene.kind == kind])


@cache
def _topic_words() -> list[str]:
    """Topics as they read before a noun, from the themes' other names and from a list of proper names."""
    phrases = [phrase.split() for theme in training_themes() for phrase in (theme.name, *theme.synonyms)]
    known = [words for words in phrases if all(len(word) > 2 and dictionary.spelling(word) for word in words)]
    proper = _listed("proper_topics")
    return [as_modifier(words) for words in known if all(map(str.isalpha, words))] + proper * 3
