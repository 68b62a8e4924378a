"""From a request to plans: the shapes, scenes and situations that its stories may be written for."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mwpgen.curriculum.catalog import topic_words
from mwpgen.curriculum.scenes import KINDS, Scene
from mwpgen.curriculum.standards import Limits
from mwpgen.curriculum.topics import Topic
from mwpgen.errors import InputError
from mwpgen.generation.matching import Match, matches, unlearned
from mwpgen.generation.prompt import LOOSE, loose_keywords, prompt_text, scene_keywords
from mwpgen.generation.request import Request
from mwpgen.generation.slotting import Slotted, slottings
from mwpgen.generation.suiting import COUNTED, goes_negative, is_right_size, makes_sense, needs_parts, reach
from mwpgen.generation.training_record import Setting, TrainingRecord
from mwpgen.items.drawing import provisional_numbers
from mwpgen.items.filling import GIVEN_STRETCH, Brief
from mwpgen.items.rules import Rules
from mwpgen.items.scales import capacity, in_larger_units
from mwpgen.items.shapes import parse_shape

SIGNED: Setting = ("temperature", "signed")


@dataclass(frozen=True, eq=False)
class Plan:
    """One prompt, and the `briefs` by which to fill its stories, the most natural first.

    `goal` is the requested shape that it serves. A `spare` plan is used only if the others fall short.
    """

    goal: str
    prompt: str
    briefs: tuple[Brief, ...]
    situation: str
    topic: Topic | None
    spare: bool = False
    is_generic: bool = False

    @property
    def scene(self) -> Scene:
        return self.briefs[0].scene

    @property
    def distance(self) -> int:
        """How loosely the scene is about the topic, from 0 to 3."""
        return self.scene.spare + 2 * self.is_generic

    @property
    def is_favored(self) -> bool:
        """Whether the scene names the very thing that the user asked for."""
        focus = set(topic_words(self.topic.focus)) if self.topic else set()
        return bool(focus) and focus <= set(topic_words(" ".join(self.scene.phrases)))


def make_plans(request: Request, record: TrainingRecord) -> list[Plan]:
    """Raises `InputError` if no story could satisfy the request."""
    planner = _Planner(request, record)
    plans = planner.for_equation() if request.equation else planner.for_standard()
    if plans:
        return plans
    subject = request.standard.id if request.standard else request.equation
    if request.situation:
        others = make_plans(replace(request, situation=None), record)
        known = ", ".join(dict.fromkeys(plan.situation for plan in others))
        raise InputError(f"No {request.situation} story fits {subject}. These situations do: {known}.")
    raise InputError(
        f"No scene can hold {subject}{' with these keywords' if request.keywords else ''}. "
        "Try letters in place of its numbers, other units, or a simpler equation."
    )


class _Planner:
    def __init__(self, request: Request, record: TrainingRecord) -> None:
        self.request, self.record = request, record
        self.limits = request.standard.limits if request.standard else Limits()

    def for_equation(self) -> list[Plan]:
        assert self.request.equation
        options = list(slottings(self.request.equation))
        if not options:
            raise InputError("The equation has more fractions, decimals or negative numbers than a story can hold.")
        if not any(self._has_numbers(option) for option in options):
            raise InputError(
                f"No numbers for the letters give {self.request.equation} a positive answer with even "
                "divisions and no trivial step. Change one of its numbers, or write them all."
            )
        options = [option for option in options if self._has_numbers(option)]
        if plans := self._learned(options, ()):
            return plans
        if self.request.situation and any(any(group) for group in matches(options, self.record)):
            # The model knows the shape, and never saw it in this situation.
            return []
        return self._plans([unlearned(options[0], self.record)], "", ())

    def for_standard(self) -> list[Plan]:
        assert self.request.standard
        goals = [
            (Slotted(shape := parse_shape(text), shape.equation, {}), situations)
            for text, situations in self.request.standard.shapes
        ]
        learned = [plan for goal, situations in goals for plan in self._learned([goal], situations)]
        return _own_first(learned) or [
            plan
            for goal, situations in goals
            for plan in self._plans([self._guess(goal, situations)], goal.shape.text, situations)
            if not (self.request.situation and self.record.shapes)
        ]

    def _guess(self, goal: Slotted, situations: Sequence[str]) -> Match:
        match = unlearned(goal, self.record)
        kinds = (self.request.standard and self.request.standard.scenes) or [kind for kind, _ in match.settings]
        named = tuple(dict.fromkeys((kind, situation) for kind in kinds for situation in situations))
        return replace(match, settings=named) if named and self.record.shapes else match

    def _has_numbers(self, slotted: Slotted) -> bool:
        brief = self._brief(slotted, Scene(LOOSE, ""), "")
        rules = Rules(brief.shape, brief.limits, brief.given, brief.signed)
        return provisional_numbers(rules, random.Random(0)) is not None

    def _learned(self, options: Sequence[Slotted], situations: Sequence[str]) -> list[Plan]:
        groups = (self._plans(group, options[0].shape.text, situations) for group in matches(options, self.record))
        return next(filter(None, groups), [])

    def _plans(self, found: Sequence[Match], goal: str, situations: Sequence[str]) -> list[Plan]:
        if self.request.keywords:
            loose = [Scene(LOOSE, "")]
            return [_stretched(plan) for plan in self._each(found, goal, situations, None, loose)]
        return [plan for topic in self.request.topics for plan in self._on_topic(found, goal, situations, topic)]

    def _on_topic(self, found: Sequence[Match], goal: str, situations: Sequence[str], topic: Topic) -> list[Plan]:
        """The theme's own scenes where they suit; else generic ones; else the largest, whatever its ranges."""
        own, generic = (list(self._each(found, goal, situations, topic, s)) for s in (topic.scenes, topic.generic))
        fitting = [plan for plan in own + generic if is_right_size(plan.briefs[0], plan.situation, self.request.units)]
        if fitting:
            best = min(plan.distance for plan in fitting)
            return [replace(plan, spare=plan.distance > best) for plan in fitting]
        if self.request.standard:
            return [replace(plan, spare=True) for plan in generic]
        largest = sorted(own + generic, key=lambda plan: -capacity(plan.scene))
        scenes = list(dict.fromkeys(plan.scene for plan in largest))[:3]
        return [_stretched(plan) for plan in largest if plan.scene in scenes]

    def _each(
        self, found: Sequence[Match], goal: str, situations: Sequence[str], topic: Topic | None, scenes: Sequence[Scene]
    ) -> Iterator[Plan]:
        for match in found:
            settings = self._settings(match, situations)
            if topic is None:
                # Loose keywords name things to count more often than things to measure.
                kinds = {kind for kind, _ in settings}
                wanted = {LOOSE} & kinds or set(COUNTED) & kinds or kinds
                settings = list(dict.fromkeys((LOOSE, name) for kind, name in settings if kind in wanted))
            is_generic = bool(topic and topic.scenes and scenes is not topic.scenes)
            is_whole = "decimal" not in map(match.shape.form, match.shape.slots)
            small = [scene for scene in scenes if (scene.side and is_whole) or needs_parts(match.shape)]
            retold = [larger for scene in small for larger in in_larger_units(scene, self.request.units)]
            for scene in (*scenes, *retold):
                for situation in (name for kind, name in settings if kind == scene.kind):
                    if scene.who and (match.shape.text, (scene.kind, situation)) in self.record.named:
                        continue
                    briefs = tuple(self._brief(slotted, scene, situation) for slotted in match.bindings)
                    if makes_sense(briefs[0], situation, self.request.units):
                        prompt = prompt_text(self._keywords(scene), match.shape.text, situation)
                        yield Plan(goal, prompt, briefs, situation, topic, is_generic=is_generic)

    def _settings(self, match: Match, situations: Sequence[str]) -> list[Setting]:
        request, settings = self.request, match.settings
        if not self.record.shapes:
            return [(kind, "") for kind in (*COUNTED, LOOSE)]
        if goes_negative(self._brief(match.bindings[0], Scene(LOOSE, ""), "")) or situations == ("signed",):
            settings = tuple(setting for setting in settings if setting[1] == "signed") or (SIGNED,)
        elif request.situation != "signed" and "negative" not in map(match.shape.form, match.shape.slots):
            settings = tuple(setting for setting in settings if setting[1] != "signed")
        kinds = (request.standard and request.standard.scenes) or KINDS
        return [
            (kind, situation)
            for kind, situation in settings
            if kind in (*kinds, LOOSE) and situation in (situations or [situation])
            if request.situation in (None, situation)
        ]

    def _brief(self, slotted: Slotted, scene: Scene, situation: str) -> Brief:
        limits = replace(self.limits, denominator="like") if slotted.like_fractions else self.limits
        brief = Brief(slotted.shape, scene, limits, slotted.given, currency=self.request.currency)
        return replace(brief, equation=slotted.equation, signed=situation == "signed" or goes_negative(brief))

    def _keywords(self, scene: Scene) -> str:
        if self.request.keywords:
            return loose_keywords(self.request.keywords)
        if self.record.shapes:
            return scene_keywords(scene, self.request.units)
        return loose_keywords(noun.many for noun in scene.nouns[:1])


def _own_first(plans: list[Plan]) -> list[Plan]:
    """A standard's shape that only a loose scene can hold waits, if the topic has a closer scene for another."""
    ready = [plan for plan in plans if not plan.spare] or plans
    best = {plan.scene.topic: plan.distance for plan in sorted(ready, key=lambda plan: -plan.distance)}
    chosen = {plan for plan in ready if plan.distance == best[plan.scene.topic]}
    return [replace(plan, spare=plan not in chosen) for plan in plans]


def _stretched(plan: Plan) -> Plan:
    """The plan with its scene's ranges stretched to take in the user's numbers."""
    stretch = max(GIVEN_STRETCH, reach(plan.briefs[0]) / 2)
    return replace(plan, briefs=tuple(replace(brief, stretch=stretch) for brief in plan.briefs))
