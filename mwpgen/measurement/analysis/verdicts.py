"""What to tell the author about each item model: whether its instances are isomorphs, why not, and what to change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mwpgen.measurement.analysis.choices import ChoiceRate
from mwpgen.measurement.analysis.contrasts import discoveries
from mwpgen.measurement.analysis.isomorphs import SHARES, Comparison
from mwpgen.measurement.analysis.splitting import FIRM, TENTATIVE, Explanation, explain, find_classes
from mwpgen.measurement.phrases import some
from mwpgen.measurement.responses.data import Indices, Responses

# SDs of easiness in logits. Near a half, 0.1 is 2.5 points of the proportion right, and 0.4 is 10.
NEGLIGIBLE, TOLERABLE = 0.1, 0.4


@dataclass(frozen=True)
class InstanceClass:
    """`p` is the proportion right. `description` is "" unless a feature sets the class apart."""

    instances: tuple[str, ...]
    p: float
    description: str = ""


@dataclass(frozen=True)
class Cause:
    """The feature that divides the instances. It accounts for a `share` of their differences.

    `chance` is the probability that luck would give a feature as good, and `firm` says that it is at most 5%.
    `constraints` would each keep one side, the better first, and the remedy `leaves_out` the instances of the other.
    `rivals` divide the instances in the same way. A distractor `draws` that share of the answers where it is offered.
    """

    kind: str
    name: str
    share: float
    chance: float
    firm: bool
    complete: bool
    constraints: tuple[str, ...]
    rivals: tuple[str, ...]
    draws: float | None
    leaves_out: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verdict:
    """`verdict` is "alike", "differ" or "undecided". `p_value` is adjusted for the number of models tested.

    `spread` is the SD of the instances' easiness in logits, and `spread_at_most` its upper 95% bound.
    """

    name: str
    instances: tuple[str, ...]
    answers: int
    verdict: str
    p_value: float
    spread: float
    spread_at_most: float
    unequal_groups: bool
    differ_in: str = ""
    classes: tuple[InstanceClass, ...] = ()
    cause: Cause | None = None
    proposal: str = ""
    family: str = ""


def judge(
    responses: Responses, comparisons: Mapping[str, Comparison], rates: Mapping[str, Sequence[ChoiceRate]], alpha: float
) -> tuple[Verdict, ...]:
    """`rates` are those of each item model's distractors."""
    p_values = discoveries(np.array([found.p_value for found in comparisons.values()]))
    verdicts = []
    for (name, found), p_value in zip(comparisons.items(), p_values.tolist(), strict=True):
        sloped = min(SHARES, key=lambda test: found.p_values[test] / SHARES[test]) == "slope"
        slight = found.spread < NEGLIGIBLE and found.most < 2 * NEGLIGIBLE and not sloped
        word = "differ" if p_value <= alpha and not slight else "alike" if found.most <= TOLERABLE else "undecided"
        instances = tuple(responses.items[item] for item in found.items)
        verdict = Verdict(
            *(name, instances, len(found.rows), word, p_value, found.spread, found.most, found.unequal_groups),
            family=_cell(responses, "family", found.items),
        )
        if word == "differ" and sloped:
            advice = "Check the key and the options of the flattest."
            verdict = replace(verdict, differ_in="slope", proposal=advice)
        elif word == "differ":
            verdict = _diagnosed(verdict, responses, found, {rate.label: rate.share for rate in rates.get(name, ())})
        verdicts.append(verdict)
    return tuple(verdicts)


def _diagnosed(verdict: Verdict, responses: Responses, found: Comparison, draws: Mapping[str, float]) -> Verdict:
    def group(places: Indices, description: str = "") -> InstanceClass:
        answers = responses.correct[found.rows][np.isin(responses.item[found.rows], found.items[places])]
        return InstanceClass(tuple(verdict.instances[at] for at in places), float(answers.mean()), description)

    explanation = explain(found.effects, found.candidates, draws)
    if explanation is None or explanation.chance > TENTATIVE:
        classes = tuple(map(group, find_classes(found.effects)))
        return replace(
            verdict, differ_in="difficulty", classes=classes, proposal=_unexplained(verdict, found, explanation)
        )
    candidate = explanation.candidate
    sides = [
        group(np.flatnonzero(candidate.inside == inside), text)
        for inside, text in zip((True, False), candidate.sides, strict=True)
    ]
    order = [1, 0] if candidate.kind == "distractor" else _better_first(sides, _siblings_p(responses, found.items))
    is_radical = candidate.name in _cell(responses, "radicals", found.items).split() and candidate.kind != "feature"
    cause = Cause(
        kind=candidate.kind,
        name=candidate.name,
        share=explanation.share,
        chance=explanation.chance,
        firm=explanation.chance <= FIRM,
        complete=explanation.complete,
        constraints=tuple(candidate.constraints[side] for side in order) if candidate.constraints else (),
        rivals=tuple(rival.name for rival in explanation.rivals),
        draws=draws.get(candidate.name) if candidate.kind == "distractor" else None,
        leaves_out=() if is_radical else sides[order[1]].instances,
    )
    intended = f"{cause.name} is a radical, so this is meant: give parallel forms the same values of it."
    proposal = intended if is_radical else _mend(cause, sides[order[0]])
    if not cause.firm and not is_radical:
        proposal = f"If more instances bear this out, {proposal[0].lower()}{proposal[1:]}"
    return replace(
        verdict,
        differ_in="difficulty",
        classes=tuple(sorted(sides, key=lambda side: side.p)),
        cause=cause,
        proposal=proposal,
    )


def _cell(responses: Responses, column: str, items: Indices) -> str:
    return responses.item_info[column][items[0]] if column in responses.item_info else ""


def _siblings_p(responses: Responses, items: Indices) -> float | None:
    """The median proportion right of the family's other item models, if it has any."""
    if not (family := _cell(responses, "family", items)):
        return None
    model_of = responses.model_units()[1]
    others = (np.array(responses.item_info["family"]) == family) & (model_of != model_of[items[0]])
    right, total = (np.bincount(model_of, others * responses.per_item(by)) for by in (responses.correct, None))
    return float(np.median(right[total > 0] / total[total > 0])) if total.any() else None


def _better_first(sides: Sequence[InstanceClass], siblings: float | None) -> list[int]:
    """The larger class, unless the other is far more like the model's siblings and is no small part."""
    larger, smaller = sorted((0, 1), key=lambda side: -len(sides[side].instances))
    if siblings is None or len(sides[smaller].instances) < len(sides[larger].instances) / 4:
        return [larger, smaller]
    is_closer = abs(sides[smaller].p - siblings) < abs(sides[larger].p - siblings) / 2
    return [smaller, larger] if is_closer else [larger, smaller]


def _mend(cause: Cause, kept: InstanceClass) -> str:
    if cause.kind == "distractor":
        return f"Drop the distractor {cause.name}, or offer it in every instance."
    if cause.constraints:
        return f"Add the constraint {cause.constraints[0]}, and give the other instances a model of their own."
    if cause.kind == "feature":
        return f"Hold {cause.name} fixed, and give each level a model of its own."
    return f"Keep the instances in which {kept.description}, and give the others a model of their own."


def _unexplained(verdict: Verdict, found: Comparison, lead: Explanation | None) -> str:
    easiness = found.effects.centred() / np.sqrt(found.effects.weight)
    hardest, easiest = verdict.instances[easiness.argmin()], verdict.instances[easiness.argmax()]
    reason = "No recorded feature accounts for it." if found.candidates else "No features of theirs are recorded."
    if len(verdict.instances) == 2:
        return "Two instances cannot show which feature does it, so compare their wording and numbers."
    if lead is not None:
        names = some([one.name for one in (lead.candidate, *lead.rivals)], 3)
        reason = f"That goes with {names}, but too few instances were tried to tell a cause from luck."
    return f"{reason} Compare the hardest, {hardest}, with the easiest, {easiest}."
