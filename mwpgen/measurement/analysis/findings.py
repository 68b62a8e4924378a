"""Analysing responses: every finding about the items, their item models and their families."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.analysis.baseline import fit_baseline
from mwpgen.measurement.analysis.choices import ChoiceRate, choices_of
from mwpgen.measurement.analysis.classical import Limits, cronbach_alpha, rest_correlations
from mwpgen.measurement.analysis.dif import FEWEST_PUPILS, Dif, find_dif
from mwpgen.measurement.analysis.isomorphs import compare_instances
from mwpgen.measurement.analysis.keys import FEWEST_ANSWERS, SuspectKey, suspect_keys, without_wrong_keys
from mwpgen.measurement.analysis.siblings import compare_siblings
from mwpgen.measurement.analysis.trends import Trend, find_trends
from mwpgen.measurement.analysis.verdicts import Verdict, judge
from mwpgen.measurement.irt import Calibration, ItemBank, calibrate
from mwpgen.measurement.irt.calibration import refit_families
from mwpgen.measurement.irt.separate import TooLittleData
from mwpgen.measurement.responses.columns import plain_name
from mwpgen.measurement.responses.data import Floats, Responses, members

MOST_OPTIONS = 6


@dataclass(frozen=True, eq=False)
class Analysis:
    """`calibration` is None where the answers are too few for one; the other findings do not need it.

    `models` says whether each item model's instances are alike, and `families` the same of each family's models.
    `correlations` has an entry for each item, and `choices` and `distractors` are keyed by item and by item model.
    """

    responses: Responses
    calibration: Calibration | None
    alpha: float
    limits: Limits
    cronbach_alpha: float
    correlations: Floats
    choices: Mapping[str, Sequence[ChoiceRate]]
    distractors: Mapping[str, Sequence[ChoiceRate]]
    suspect_keys: tuple[SuspectKey, ...]
    models: tuple[Verdict, ...]
    trends: tuple[Trend, ...]
    families: tuple[Verdict, ...]
    dif: tuple[Dif, ...]
    warnings: tuple[str, ...]


def analyze(
    responses: Responses,
    model: str | None = None,
    *,
    groups: Sequence[str] | None = None,
    anchors: ItemBank | None = None,
    limits: Limits | None = None,
    alpha: float = 0.05,
) -> Analysis:
    """By default the model is the 3PL for multiple choice and otherwise the 2PL, and `groups` is a column named group.

    `alpha` is the rate of false alarms, for the item models together and for each column of groups.
    """
    if not 0 < alpha <= 0.5:
        raise InputError(f"The rate of false alarms must be above 0 and at most 0.5, and not {alpha}.")
    if not len(responses):
        raise InputError("There are no responses to analyse.")
    model = (model or ("3pl" if _is_multiple_choice(responses) else "2pl")).lower()
    try:
        calibration = calibrate(responses, model, anchors=anchors)
        warnings = list(calibration.warnings)
    except TooLittleData as error:
        calibration, warnings = None, [f"{error} So this report has no item parameters."]
    names, model_of = responses.model_units()
    by_model = fit_baseline(responses, model_of, model)
    named = {name: unit for name, unit in zip(responses.models(), model_of.tolist(), strict=True) if name}
    thin = calibration is None or calibration.pooled or len(names) == len(responses.items)
    finest = by_model if thin else fit_baseline(responses, np.arange(len(responses.items)), model)
    rows = members(responses.item, len(responses.items))
    choices, distractors = {}, {}
    if chosen := choices_of(responses, finest.rest_ability):
        enough = (item for item, found in enumerate(rows) if len(found) >= FEWEST_ANSWERS // 2)
        choices = {responses.items[item]: chosen.of_item(item, rows[item]) for item in enough}
        distractors = {name: rates for name, unit in named.items() if (rates := chosen.of_model(by_model.rows[unit]))}
    suspects = suspect_keys(responses, finest.rest_ability, rows, choices, distractors)
    if len(sound := without_wrong_keys(responses, suspects)) < len(responses):
        if calibration is not None:
            calibration = refit_families(calibration, sound, anchors)
            warnings = list(calibration.warnings)
        by_model = fit_baseline(sound, model_of, model)
        finest = by_model if thin else fit_baseline(sound, np.arange(len(responses.items)), model)
    columns = (
        [plain_name(name) for name in groups] if groups is not None else sorted({"group"} & set(responses.person_info))
    )
    dif = tuple(find_dif(sound, finest, names if thin else responses.items, column, alpha) for column in columns)
    warnings += [
        f"The column {one.column} has no two groups of {FEWEST_PUPILS} pupils to compare."
        for one in dif
        if not one.groups
    ]
    comparisons = compare_instances(sound, by_model)
    verdicts = judge(sound, comparisons, distractors, alpha)
    # Looking for trends only once some model differs keeps the rate of false alarms.
    trends = find_trends(comparisons.values(), alpha) if any(one.verdict == "differ" for one in verdicts) else []
    return Analysis(
        responses=responses,
        calibration=calibration,
        alpha=alpha,
        limits=limits or Limits(),
        cronbach_alpha=cronbach_alpha(responses),
        correlations=rest_correlations(responses),
        choices=choices,
        distractors=distractors,
        suspect_keys=suspects,
        models=verdicts,
        trends=tuple(trends),
        families=compare_siblings(sound, verdicts, suspects, model, alpha),
        dif=dif,
        warnings=tuple(warnings),
    )


def _is_multiple_choice(responses: Responses) -> bool:
    if responses.options or responses.choice is None:
        return bool(responses.options)
    return len(set(responses.choice.tolist()) - {""}) <= MOST_OPTIONS
