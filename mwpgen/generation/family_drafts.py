"""Drafts of item models, from stories that the language model writes or that a user brings."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from mwpgen.checker import check
from mwpgen.curriculum.scenes import Scene
from mwpgen.equation import NUMERAL, show
from mwpgen.errors import InputError
from mwpgen.generation.api import generate
from mwpgen.generation.planning import make_plans
from mwpgen.generation.prompt import scene_keywords
from mwpgen.generation.request import Options, read_equation, read_request, read_topics
from mwpgen.generation.runtime import Writer, load_writer
from mwpgen.generation.training_record import load_record
from mwpgen.items.families import Family, ItemModel, model_from_story, sample
from mwpgen.items.families.checking import Checked, checked
from mwpgen.items.families.conditions import generalize
from mwpgen.items.families.model import FEATURES, PRONOUNS
from mwpgen.items.families.space import example_of
from mwpgen.items.families.templates import SYMBOLS

# Instances of one model: those in a quiz, so few that other numbers are tried, and so many that no more are needed.
QUIZ, CRAMPED, ROOMY = 20, 50, 400
# How far a scene's highest prices may rise, for a model that has too few.
DEARER = 2


@dataclass(frozen=True)
class Draft:
    """A model, with the equation of the story that it came from."""

    model: ItemModel
    equation: str
    scene: Scene | None = None

    @property
    def story(self) -> str:
        return dict(self.model.provenance)["story"]

    @property
    def _checked(self) -> Checked:
        """The check that the model passed while it was made, which is cached. Nothing added since bears on it."""
        return checked(replace(self.model, distractors=(), provenance=(("story", self.story),)), "")

    @cached_property
    def room(self) -> int:
        return min(ROOMY, self._checked.pilot.size)

    @property
    def lack(self) -> int:
        """For how many of a quiz and its retake there are too few instances."""
        return (self.room < QUIZ) + (self.room < 2 * QUIZ)

    @property
    def wording(self) -> str:
        things = (word.text for variable in self.model.variables if variable.type == "word" for word in variable.values)
        return " ".join((self.model.stem, *things))

    @property
    def maths(self) -> tuple[str, str | None]:
        return re.sub(r"\b[a-j]\b", "n", self.model.equation or self.model.key), self.model.situation

    @cached_property
    def difficulty(self) -> tuple[object, ...]:
        """What siblings share: the situation, the unknown's place in it, the kind of division, and the features."""
        told = " = ".join(map(show, generalize(self.story, ()).equation or ())) if not self.model.own else ""
        held = sorted((feature.kind, level) for feature, level in self._checked.held.items())
        # Both "8 in each box" and "into 8 boxes" divide by 8, but only the first gives a rate.
        reading = check(self.story).reading if re.search("/|mod", self.model.key) else None
        rates = sum(quantity.role == "rate" and quantity.used for quantity in reading.quantities) if reading else 0
        return self.model.situation, re.sub(NUMERAL, "n", told), rates, *held

    def related(self, relation: str, source: "Draft") -> "Draft":
        provenance = (*self.model.provenance, ("relation", relation), ("of", source.model.id))
        return replace(self, model=replace(self.model, provenance=provenance))


@dataclass
class LazyWriter:
    """Loads the model once, and not before `generate` has found a request good."""

    folder: Path | None

    @cached_property
    def _writer(self) -> Writer:
        return load_writer(self.folder)

    @property
    def name(self) -> str:
        return self._writer.name

    def write(self, prompts: Sequence[str], **options: Any) -> list[str]:
        return self._writer.write(prompts, **options)


@dataclass
class Drafter:
    """`options` are passed to `generate`. The numbers in `keep` do not vary."""

    options: dict[str, Any]
    seed: int
    standard: str | None
    vary: tuple[str, ...]
    keep: tuple[Fraction, ...]
    notes: list[str] = field(default_factory=list)
    calls: int = 0

    def adopt(self, text: str, equation: str | None, situation: str | None, own: bool) -> Draft:
        model = model_from_story(text, equation, standard=self.standard, situation=situation, vary=self.vary, own=own)
        filled = checked(model, "").parsed.equation.render(example_of(model))[0]
        return Draft(replace(model, provenance=(("source", "the author's problem"), *model.provenance)), filled)

    def write(
        self, n: int, is_variant: bool = False, stays_near: bool = False, cramped: int = CRAMPED, **request: Any
    ) -> Iterator[Draft]:
        """With `stays_near`, ranges lie near the story's numbers, as those of a user's own problem do."""
        self.calls += 1
        written = generate(n=n, seed=self.seed * 1000 + self.calls, max_samples=20 + 4 * n, **request, **self.options)
        self.notes += written.notes
        origin = (("source", "generated"), ("writer", written.model), ("seed", str(self.seed)))
        has_own_numbers = "equation" in request and not read_equation(request["equation"]).letters
        for story in written.samples:
            problem = story.problem
            if problem is None or story.rejection:
                continue
            scene = None if "keywords" in request else self._scene(problem.topic, story.prompt)
            make = partial(
                model_from_story,
                topic=problem.topic,
                standard=None if is_variant else self.standard,
                situation=problem.situation,
                keep=self.keep,
                scene=None if stays_near else scene,
            )
            with suppress(InputError):
                draft = Draft(make(problem.text, problem.equation, vary=self.vary), problem.equation, scene)
                for remake in (make, partial(make, scene=_dearer(scene))) if scene and scene.price else (make,):
                    if draft.room < cramped and not has_own_numbers:
                        draft = max(draft, self._roomier(draft, remake), key=lambda draft: draft.room)
                yield replace(draft, model=replace(draft.model, provenance=(*origin, *draft.model.provenance)))

    def scenes_for(self, equation: str, topics: Sequence[str | None]) -> Counter[str | None]:
        """For each situation, how many of the topics' scenes can hold the equation."""
        record, found = load_record(self.options["model"]), set[tuple[str, Scene]]()
        for topic in topics:
            asked = Options(equation, topic=topic, currency=self.options["currency"], units=self.options["units"])
            plans = make_plans(read_request(asked, self.options["themes"], random.Random(0)), record)
            found.update((plan.situation, plan.scene) for plan in plans if not plan.spare)
        return Counter(situation for situation, _ in found)

    def _roomier(self, draft: Draft, make: Callable[..., ItemModel]) -> Draft:
        """The same story with numbers that have more isomorphs: few products are like 2 × 4, or like 10 × 5."""
        with suppress(InputError):
            wide = make(draft.story, draft.equation, vary=FEATURES)
            # With no example, the commonest features are held. A story is lifted from "she" or "he", not "they".
            people = (
                replace(v, pronouns=tuple(p for p in v.pronouns or PRONOUNS if p != "they")) if not v.is_drawn else v
                for v in wide.variables
            )
            wide = replace(wide, vary=(), example=(), variables=tuple(people))
            if "%" in wide.stem and any(symbol in wide.stem for symbol in SYMBOLS):
                # Few percents of a price come to whole dollars.
                wide = replace(wide, constraints=tuple(c for c in wide.constraints if not c.startswith("whole(")))
            example = sample(Family("wide", (wide,)), 1, seed=0).instances[0]
            return Draft(make(example.text, example.equation, vary=self.vary), example.equation, draft.scene)
        return draft

    def _scene(self, topic: str | None, prompt: str) -> Scene | None:
        found = read_topics(topic, self.options["themes"], random.Random(0))
        scenes = (scene for topic in found for scene in (*topic.scenes, *topic.generic))
        return next((s for s in scenes if any(scene_keywords(s, units) in prompt for units in ("us", "metric"))), None)


def _dearer(scene: Scene) -> Scene:
    price, extra = (span and (span[0], span[1] * DEARER) for span in (scene.price, scene.extra_price))
    return replace(scene, price=price, extra_price=extra)
