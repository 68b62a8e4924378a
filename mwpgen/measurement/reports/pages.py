"""Filling the templates. Everything that came from a user's file is escaped."""

import math
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from mwpgen.measurement.irt.folder import item_columns, model_columns, rows_of, summary
from mwpgen.measurement.reports.charts import Chart, Series, chart

if TYPE_CHECKING:
    from mwpgen.measurement.irt import Calibration

# Past this many rows a browser is slow and a reader lost. The CSV and JSON files hold them all.
MOST_ROWS = 2000


def calibration_report(calibration: "Calibration", scaling: float = 1.0) -> str:
    return render(
        "calibration.html",
        fit=summary(calibration, scaling),
        items=rows_of(item_columns(calibration, scaling) | {"text": calibration.responses.quotable_texts()}),
        models=rows_of(model_columns(calibration, scaling)),
        charts=_calibration_charts(calibration, scaling),
    )


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(most_rows=MOST_ROWS, **values)


def _calibration_charts(calibration: "Calibration", scaling: float) -> list[Chart]:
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


@cache
def _environment() -> Environment:
    loader = PackageLoader("mwpgen.measurement.reports")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "number": _number,
        "percent": lambda value: _written(value, ".0%"),
    }
    return environment


def _number(value: float | None, places: int = 2) -> str:
    return _written(value, f",.{places}f")


def _written(value: float | None, form: str) -> str:
    return "" if value is None or not math.isfinite(value) else format(value, f"z{form}").replace("-", "−")
