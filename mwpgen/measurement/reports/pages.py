"""Filling the templates. Everything that came from a user's file is escaped."""

import math
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

# Past this many rows a browser is slow and a reader lost. The CSV and JSON files hold them all.
MOST_ROWS = 2000


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(most_rows=MOST_ROWS, **values)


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
