"""What `family check` reports: each model's item space, what rejects its draws, and how its options fall."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from mwpgen.items.families.checking import Checked
from mwpgen.items.families.instance import Instance
from mwpgen.items.families.model import FEATURES, FILLER, Family
from mwpgen.items.families.options import Options, options_for
from mwpgen.items.families.parsed import naming
from mwpgen.items.families.sampling import stream
from mwpgen.items.families.sorting import check_family
from mwpgen.items.families.space import PATIENCE

# A space is counted exactly up to this many combinations, and this many readings by the checker.
MOST_COUNTED = 3_000_000
MOST_READINGS = 1500
ESTIMATE_FROM = 500_000
POSITION_SAMPLE = 1000
STORY = "the story must make sense (from the checker)"


@dataclass(frozen=True)
class DistractorReport:
    """The shares of instances in which the distractor equals the key, equals another one, or is implausible."""

    misconception: str
    equals_key: float
    equals_other: float
    implausible: float
    left_out: str


@dataclass(frozen=True)
class ModelReport:
    """`size` counts instances, and `size_with_choices` those with no collision. Both are estimates unless `exact`.

    `rejections` gives the share of all combinations that each constraint rejects by itself, the largest first.
    `held_out` is the share of the rest that lack the features which are `held`. `key_ranks` runs from the smallest
    option to the largest.
    """

    id: str
    verdict: str
    combinations: int
    size: int
    size_with_choices: int
    exact: bool
    rejections: dict[str, float]
    held: dict[str, str]
    held_out: float
    distractors: tuple[DistractorReport, ...]
    key_positions: tuple[float, ...]
    samples: tuple[Instance, ...]
    notes: tuple[str, ...]
    key_ranks: tuple[float, ...]


@dataclass(frozen=True)
class FamilyReport:
    id: str
    choices: int
    models: tuple[ModelReport, ...]

    @property
    def size(self) -> int:
        return sum(model.size for model in self.models)

    @property
    def exact(self) -> bool:
        return all(model.exact for model in self.models)

    def as_dict(self) -> dict[str, Any]:
        models = [asdict(model) | {"samples": [sample.as_dict() for sample in model.samples]} for model in self.models]
        return {"id": self.id, "size": self.size, "exact": self.exact, "choices": self.choices, "models": models}


def inspect_family(family: Family, *, choices: int = 4, samples: int = 2, seed: int = 0) -> FamilyReport:
    """Raises `InputError` if a model fails its check."""
    reports = []
    for model in check_family(family):
        options = options_for(model, choices)
        drawn = list(stream(replace(family, models=(model.model,)), seed=seed, choices=choices).take(POSITION_SAMPLE))
        positions = Counter(index for one in drawn for index, option in enumerate(one.options) if option.correct)
        ranks = Counter(one.key_rank for one in drawn)
        with naming(f"Model {model.model.id}"):
            size, with_choices, exact, rejections, held_out = _count(model, options)
        reports.append(
            ModelReport(
                id=model.model.id,
                verdict="unchecked" if model.model.own else "verified",
                combinations=model.space.size,
                size=size,
                size_with_choices=with_choices,
                exact=exact,
                rejections=rejections,
                held=_held(model),
                held_out=held_out,
                distractors=tuple(
                    _distractor(name, options)
                    for name in dict.fromkeys(lure.name for lure in options.lures if lure.name != FILLER)
                ),
                key_positions=tuple(positions[index] / len(drawn) for index in range(choices)),
                samples=tuple(drawn[:samples]),
                notes=tuple(model.notes),
                key_ranks=tuple(ranks[index] / len(drawn) for index in range(choices)),
            )
        )
    return FamilyReport(family.id, choices, tuple(reports))


def _count(model: Checked, options: Options) -> tuple[int, int, bool, dict[str, float], float]:
    total = model.space.size
    most_readings = MOST_READINGS + (model.prover.readings if model.prover else 0)
    tried = allowed = isomorphs = size = with_choices = 0
    rejected: Counter[str] = Counter()
    features = {rule.label for rule in model.rules[len(model.rules) - len(model.held) :]}
    for draws in model.space.batches("count"):
        masks = [rule.passes(draws) for rule in model.rules] if draws.size else []
        rejected.update({rule.label: int((~mask).sum()) for rule, mask in zip(model.rules, masks, strict=False)})
        allowed += int(np.all(masks[: len(masks) - len(model.held)], axis=0).sum()) if masks else 0
        fitting = draws[np.all(masks, axis=0)] if masks else draws
        sound = model.admitted(model.named(fitting))[0] if fitting.size else fitting
        rejected[STORY] += fitting.size - sound.size
        tried, isomorphs, size = tried + draws.size, isomorphs + fitting.size, size + sound.size
        with_choices += int(options.usable(sound).sum()) if sound.size else 0
        is_spent = (total > MOST_COUNTED and tried >= ESTIMATE_FROM) or (
            model.prover and model.prover.readings > most_readings
        )
        if is_spent and (size or tried > 2 * PATIENCE):
            break
    shares = {label: count / tried for label, count in rejected.most_common() if count and label not in features}
    return size * total // tried, with_choices * total // tried, tried == total, shares, 1 - isomorphs / max(allowed, 1)


def _held(model: Checked) -> dict[str, str]:
    said = {
        kind: [f"{feature.of}: {feature.say(level)}" for feature, level in model.held.items() if feature.kind == kind]
        for kind in FEATURES
    }
    return {kind: ", ".join(parts) for kind, parts in said.items() if parts}


def _distractor(name: str, options: Options) -> DistractorReport:
    """A misconception with several values collides if one equals the key, or if all that are plausible are taken."""
    pilot, answers = options.model.pilot, options.answers
    values = [lure.value for lure in options.lures if lure.name == name]
    others = [lure.value for lure in options.lures if lure.name != name and lure.name in options.shown]
    plausible = np.array([answers.is_plausible(value, pilot) for value in values])
    taken = np.zeros_like(plausible)
    for other in others:
        taken |= [pilot.compare("==", value, other) for value in values]
    masks = (
        np.any([pilot.compare("==", value, answers.key) for value in values], axis=0),
        plausible.any(axis=0) & (taken | ~plausible).all(axis=0),
        ~plausible.any(axis=0),
    )
    equals_key, equals_other, implausible = (float(np.mean(mask)) for mask in masks)
    return DistractorReport(name, equals_key, equals_other, implausible, options.left_out.get(name, ""))
