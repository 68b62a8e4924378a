"""The composer in a language model's place, so that benchmarks can judge both on the same requests."""

import random
import re
from collections.abc import Sequence
from functools import cache

from mwpgen.curriculum.scenes import SYSTEMS, Noun, Scene
from mwpgen.curriculum.theme_files import shipped_themes
from mwpgen.generation.prompt import LOOSE, scene_keywords
from mwpgen.language.nouns import plural, singular
from training.composer import draft_story, pick, recipes_for
from training.scenery import Setting, generic_scenes, with_defaults
from training.slots import letters_of

RECIPE_TRIES = 5


class ComposerWriter:
    """A `Writer` for the shipped themes and the generic scenes. It takes the first loose keyword as the thing."""

    name = "composer"

    def write(self, prompts: Sequence[str], *, seed: int, temperature: float, max_tokens: int = 120) -> list[str]:
        """One unchecked story per prompt; "" for a scene or a shape that the composer lacks."""
        rng = random.Random(seed)
        return [_answer(prompt, rng) for prompt in prompts]


def _answer(prompt: str, rng: random.Random) -> str:
    keywords, situation, shape = prompt.removesuffix(" |").split(" | ")
    setting = _find_setting(keywords)
    if setting is None:
        return ""
    options = recipes_for(shape, [setting.scene.kind], [] if situation == LOOSE else [situation])
    for _ in range(RECIPE_TRIES if options else 0):
        if draft := draft_story(pick(options, rng), letters_of(shape), lambda _: setting, rng):
            return draft.story
    return ""


def _find_setting(keywords: str) -> Setting | None:
    if keywords.startswith(f"{LOOSE}: "):
        lead, space, word = keywords.removeprefix(f"{LOOSE}: ").split(", ")[0].rpartition(" ")
        thing = lead + space + singular(word)
        return Setting(with_defaults(Scene("stock", thing, thing=Noun(thing, plural(thing))), ["thing"]), "us")
    for template, setting in _settings(generic_scenes()).items():
        pattern = re.escape(template).replace("TOPIC", "([^,]+)", 1).replace("TOPIC", r"\1")
        if keywords not in _themed() and (match := re.fullmatch(pattern, keywords)):
            return Setting(setting.scene.with_word("TOPIC", match[1]), setting.system)
    return _themed().get(keywords)


def _settings(scenes: Sequence[Scene]) -> dict[str, Setting]:
    return {scene_keywords(scene, system): Setting(scene, system) for scene in scenes for system in SYSTEMS}


@cache
def _themed() -> dict[str, Setting]:
    return _settings([scene for theme in shipped_themes() for scene in theme.scenes])
