"""The report of an analysis, and its charts."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from mwpgen.measurement.analysis.choices import BANDS, ChoiceRate
from mwpgen.measurement.analysis.findings import Analysis
from mwpgen.measurement.analysis.headlines import by_urgency, diagnosis, headlines, is_rough, nothing_found
from mwpgen.measurement.analysis.verdicts import Verdict
from mwpgen.measurement.irt import ItemBank
from mwpgen.measurement.reports.charts import COLOURS, INK, Chart, Series, chart
from mwpgen.measurement.reports.pages import render

MOST_SECTIONS = 200
MOST_CURVES = 60
_FIFTHS = list(enumerate(("weakest", "2", "3", "4", "ablest")))


def analysis_report(analysis: Analysis, data: dict[str, Any]) -> str:
    """`data` is the result of `analysis_data`."""
    rows, items = {row["name"]: row for row in data["models"]}, {row["item"]: row for row in data["items"]}
    models = [
        rows[verdict.name]
        | {
            "diagnosis": diagnosis(verdict),
            "example": items[verdict.instances[0]]["text"],
            "charts": _model_charts(analysis, verdict) if at < MOST_SECTIONS else [],
        }
        for at, verdict in enumerate(by_urgency(analysis.models))
    ]
    suspects = [
        choice_chart(f"{one.item}: who gives each answer", rates)
        for one in analysis.suspect_keys[:MOST_SECTIONS]
        if (rates := (analysis.distractors if one.whole_model else analysis.choices).get(one.item))
    ]
    overview = []
    if (calibration := analysis.calibration) and not models:
        curves = _curves(calibration.bank, calibration.bank.items, COLOURS[0])
        overview = [chart("The items' curves", curves, "Ability", "Right answers", share=True)]
    return render(
        "analysis.html",
        data=data,
        items=items,
        headlines=list(headlines(analysis)),
        nothing_found=nothing_found(analysis),
        rough=calibration is None or is_rough(analysis, calibration.model),
        models=models,
        places={row["name"]: at for at, row in enumerate(models[:MOST_SECTIONS])},
        families=[(verdict, diagnosis(verdict, "model")) for verdict in analysis.families],
        suspects=suspects,
        overview=overview,
        most_sections=MOST_SECTIONS,
    )


def choice_chart(title: str, rates: Sequence[ChoiceRate]) -> Chart:
    colours = cycle(COLOURS)
    series = [
        Series(range(BANDS), rate.by_ability, INK, "bold", rate.label + " (key)" * (rate.label != "key"))
        if rate.is_key
        else Series(range(BANDS), rate.by_ability, next(colours), "marked", rate.label)
        for rate in rates
    ]
    return chart(title, series, "Fifth of the pupils", "Share of answers", _FIFTHS, share=True)


def _model_charts(analysis: Analysis, verdict: Verdict) -> list[Chart]:
    charts = []
    if calibration := analysis.calibration:
        series = [] if verdict.classes else _curves(calibration.bank, verdict.instances, COLOURS[0], "instances")
        for at, one in enumerate(verdict.classes):
            label = one.description or (f"class {at + 1}" if one.instances[1:] else one.instances[0])
            series += _curves(calibration.bank, one.instances, COLOURS[(1, 0, 2)[at]], label, len(verdict.classes))
        if calibration.families:
            series += _curves(calibration.families.models, [verdict.name], INK, "the item model", style="bold")
        if series:
            charts.append(chart("Characteristic curves", series, "Ability", "Right answers", share=True))
    if rates := analysis.distractors.get(verdict.name):
        charts.append(choice_chart("Distractor models by ability", rates))
    return charts


def _curves(
    bank: ItemBank, names: Sequence[str], colour: str, label: str = "", parts: int = 1, style: str = "faint"
) -> list[Series]:
    """Evenly many of the named curves, from the easiest to the hardest."""
    places = bank.places(names)
    places = places[places >= 0][np.argsort(bank.b[places[places >= 0]])]
    if len(places) > MOST_CURVES // parts:
        places = places[np.linspace(0, len(places) - 1, MOST_CURVES // parts).astype(int)]
    reach = np.ceil(2.95 * bank.sd)
    theta, shown = round(bank.mean) + np.linspace(-reach, reach, 31), bank.select(places)
    pairs = zip(shown.items, shown.probability(theta).T, strict=True)
    return [Series(theta, chances, colour, style, label, [name]) for name, chances in pairs]
