"""The composer in a language model's place, so that benchmarks can judge both on the same requests."""

import random
from collections.abc import Sequence
from typing import Any

from mwpgen.curriculum.scenes import FIELDS, Noun, Scene
from mwpgen.generation.prompt import DOING, LOOSE, is_plural_field
from mwpgen.language.nouns import plural, singular
from training.composer import draft_story, pick, recipes_for
from training.scenery import Setting, with_defaults
from training.slots import letters_of

RECIPE_TRIES = 5
RANGES = ("count", "per_group", "per_period", "price", "extra_price", "speed", "side")
PAIRS = ("kinds", "activities", "stops")


class ComposerWriter:
    """A `Writer` that reads its scene back from the prompt. It takes the first loose keyword as the thing."""

    name = "composer"

    def write(self, prompts: Sequence[str], *, seed: int, temperature: float, max_tokens: int = 120) -> list[str]:
        """One unchecked story per prompt; "" for a shape that the composer lacks."""
        rng = random.Random(seed)
        return [_answer(prompt, rng) for prompt in prompts]


def _answer(prompt: str, rng: random.Random) -> str:
    keywords, situation, shape = prompt.removesuffix(" |").split(" | ")
    setting = Setting(_read_scene(keywords), "us")
    options = recipes_for(shape, [setting.scene.kind], [] if situation == LOOSE else [situation])
    for _ in range(RECIPE_TRIES if options else 0):
        if draft := draft_story(pick(options, rng), letters_of(shape), lambda _: setting, rng):
            return draft.story
    return ""


def _read_scene(keywords: str) -> Scene:
    """The scene that `scene_keywords` wrote, without its ranges."""
    kind, _, listing = keywords.partition(": ")
    words = listing.split(", ")
    if kind == LOOSE:
        thing = _singular(words[0])
        return with_defaults(Scene("stock", thing, thing=Noun(thing, plural(thing))), ["thing"])
    values: dict[str, Any] = {"doing": words.pop(0).removeprefix(DOING)} if words[0].startswith(DOING) else {}
    fields = [field for field in FIELDS[kind].split() if field.rstrip("?") not in RANGES]
    is_full = len(words) == len(fields) + sum(field in PAIRS for field in fields)
    for name in (field.rstrip("?") for field in fields if is_full or not field.endswith("?")):
        word = words.pop(0)
        values[name] = (word, words.pop(0)) if name in PAIRS else _read_field(kind, name, word)
    return Scene(kind, "", **values)


def _read_field(kind: str, name: str, word: str) -> Any:
    if name == "units":
        return (singular(word),) * 2
    if name in ("group", "period"):
        preposition, _, one = word.partition(" ")
        return Noun(one, plural(one), preposition)
    if name in ("thing", "extra", "product"):
        return Noun(_singular(word), word) if is_plural_field(kind, name) else Noun(word, plural(word))
    return word


def _singular(phrase: str) -> str:
    lead, space, last = phrase.rpartition(" ")
    return lead + space + singular(last)
