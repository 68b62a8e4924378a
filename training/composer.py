"""Composing one story, freely or for a given shape, and having the checker prove it."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from mwpgen.curriculum.standards import standards
from mwpgen.items.filling import Brief, Filled, fill
from mwpgen.items.shapes import FORMS, parse_shape
from training import slots
from training.grammar import Pattern, data
from training.recipes import Recipe, recipes
from training.scenery import Setting, draw_setting
from training.telling import tell
from training.wording import word_scene

PAST_SHARE = 0.35
STANDARDS_SHARE = 0.2
SCENE_TRIES = 30


@dataclass(frozen=True)
class Draft:
    """A story with slots, not yet checked."""

    story: str
    shape: str
    recipe: Recipe
    setting: Setting
    patterns: tuple[Pattern, ...]


def compose(rng: random.Random) -> Draft:
    """A story for the corpus. Some are written for the standards' shapes, so that none of those is scarce."""
    while True:
        recipe, forms = _for_a_standard(rng) if rng.random() < STANDARDS_SHARE else _at_random(rng)
        letters = slots.letter(forms)
        if letters and (draft := draft_story(recipe, letters, lambda kind: draw_setting(kind, rng), rng)):
            return draft


def draft_story(
    recipe: Recipe, letters: Sequence[str], find_setting: Callable[[str], Setting], rng: random.Random
) -> Draft | None:
    """Tell a recipe in the first setting that suits it. None if a bounded search finds none."""
    lettering = dict(zip(recipe.slots, letters, strict=True))
    for _ in range(SCENE_TRIES):
        setting, past = find_setting(recipe.kind), rng.random() < PAST_SHARE
        wording = word_scene(setting.scene, setting.system, recipe.factor, past, rng)
        if wording and (telling := tell(recipe, lettering, wording, past, rng)):
            return Draft(telling.story, slots.spell(recipe.tokens, lettering), recipe, setting, telling.patterns)
    return None


def prove(draft: Draft, rng: random.Random) -> Filled | None:
    """Fill and check a story as the generator would. None if its shape gets no numbers."""
    brief = Brief(parse_shape(draft.shape), draft.setting.scene, signed=draft.recipe.situation == "signed")
    return fill(draft.story, brief, rng)


def is_proved(filled: Filled | None) -> bool:
    """The corpus keeps no numbers, so a story need only be verified, with every number used."""
    reading = filled.check.reading if filled and filled.check.verdict == "verified" else None
    return reading is not None and all(quantity.used for quantity in reading.quantities)


def recipes_for(shape: str, kinds: Sequence[str] = (), situations: Sequence[str] = ()) -> list[Recipe]:
    """The recipes whose equation is this shape. No `kinds` or no `situations` means any."""
    letters = slots.letters_of(shape)
    return [
        recipe
        for recipe in _by_skeleton().get(slots.skeleton(shape.split(), letters), ())
        if slots.can_hold(recipe.slots, letters)
        and (not kinds or recipe.kind in kinds)
        and (not situations or recipe.situation in situations)
    ]


def pick(options: Sequence[Recipe], rng: random.Random) -> Recipe:
    return rng.choices(options, [recipe.weight for recipe in options])[0]


@cache
def training_recipes() -> list[Recipe]:
    """Every recipe but those that solve to a held-out shape, in any order of its terms."""
    shapes = (parse_shape(shape).equation.solution for shape in data("held-out")["shapes"])
    held_out = set().union(*map(slots.signatures, shapes))
    return [recipe for recipe in recipes() if slots.signature(recipe.solution) not in held_out]


@cache
def _cumulative_weights() -> list[float]:
    return list(accumulate(recipe.weight for recipe in training_recipes()))


def _at_random(rng: random.Random) -> tuple[Recipe, list[str]]:
    (recipe,) = rng.choices(training_recipes(), cum_weights=_cumulative_weights())
    return recipe, slots.draw_forms(recipe.slots, rng)


def _for_a_standard(rng: random.Random) -> tuple[Recipe, list[str]]:
    shape, options = rng.choice(rng.choice(_standard_requests()))
    return pick(options, rng), [FORMS[letter] for letter in slots.letters_of(shape)]


@cache
def _standard_requests() -> list[list[tuple[str, list[Recipe]]]]:
    """For each standard, each of its shapes and situations that has recipes."""
    requests = (
        [
            (shape, options)
            for shape, situations in standard.shapes
            for wanted in [[situation] for situation in situations] or [[]]
            if (options := recipes_for(shape, standard.scenes, wanted))
        ]
        for standard in standards()
    )
    return [shapes for shapes in requests if shapes]


@cache
def _by_skeleton() -> dict[str, list[Recipe]]:
    found = defaultdict(list)
    for recipe in recipes():
        found[recipe.skeleton].append(recipe)
    return found
