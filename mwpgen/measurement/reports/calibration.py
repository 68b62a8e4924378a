"""The report of a calibration, and its charts."""

import numpy as np

from mwpgen.measurement.irt.calibration import Calibration
from mwpgen.measurement.irt.columns import item_columns, model_columns, rows_of, summary
from mwpgen.measurement.reports.charts import Chart, Series, chart
from mwpgen.measurement.reports.pages import MOST_ROWS, render


def calibration_report(calibration: Calibration, scaling: float = 1.0) -> str:
    return render(
        "calibration.html",
        fit=summary(calibration, scaling),
        items=rows_of(item_columns(calibration, scaling) | {"text": calibration.responses.quotable_texts()}),
        models=rows_of(model_columns(calibration, scaling)),
        charts=_charts(calibration, scaling),
    )


def _charts(calibration: Calibration, scaling: float) -> list[Chart]:
    bank, abilities = calibration.bank, calibration.abilities
    shown = bank.select(np.flatnonzero(np.abs(bank.b - bank.mean) < 6 * max(1, bank.sd))[:MOST_ROWS])
    pupils = np.flatnonzero(calibration.responses.per_person())
    pupils = pupils[np.argsort(abilities.theta[pupils])]
    pupils = pupils[np.unique(np.linspace(0, len(pupils) - 1, 400).astype(int))]
    items = Series(shown.b, shown.a / scaling, style="dots", titles=shown.items)
    precision = Series(abilities.theta[pupils], abilities.se[pupils], style="dots")
    return [
        chart("The items", [items], "Difficulty b", "Slope a"),
        chart("How precisely pupils are measured", [precision], "Ability", "Standard error"),
    ]
