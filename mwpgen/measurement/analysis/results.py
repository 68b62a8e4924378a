"""An analysis as plain data, which is what its JSON file holds and its report shows."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mwpgen.measurement.analysis.findings import Analysis
from mwpgen.measurement.irt.columns import item_columns, mean_seconds, model_columns, rows_of, summary
from mwpgen.measurement.responses.data import ratio
from mwpgen.measurement.storing import FolderFormat, plain

if TYPE_CHECKING:
    from mwpgen.measurement.analysis.revising import Revision

FORMAT, VERSION = "mwpgen-analysis", 1
PARAMETERS = ("a", "b", "c", "se_a", "se_b", "se_c", "status")

Data = dict[str, Any]


def analysis_data(analysis: Analysis, scaling: float = 1.0, revision: "Revision | None" = None) -> Data:
    """Slopes are divided by `scaling`. A number that is not known is None."""
    responses, calibration = analysis.responses, analysis.calibration
    items = _items(analysis, scaling)
    by_name = {row["item"]: row for row in items}
    inherited = {row["model"]: row for row in rows_of(model_columns(calibration, scaling))} if calibration else {}
    models = [
        asdict(verdict)
        | {
            "yield": _yield(by_name[name] for name in verdict.instances),
            "parameters": inherited.get(verdict.name),
            "distractors": [asdict(rate) for rate in analysis.distractors.get(verdict.name, ())],
        }
        for verdict in analysis.models
    ]
    data = {
        "format": FORMAT,
        "version": VERSION,
        "persons": np.count_nonzero(responses.per_person()),
        "responses": len(responses),
        "mean_p": responses.correct.mean(),
        "cronbach_alpha": analysis.cronbach_alpha,
        "false_alarm_rate": analysis.alpha,
        "limits": asdict(analysis.limits) | {"min_a": analysis.limits.min_a / scaling},
        "yield": _yield(items),
        "warnings": analysis.warnings,
        "fit": calibration and summary(calibration, scaling),
        "suspect_keys": [asdict(suspect) for suspect in analysis.suspect_keys],
        "models": models,
        "trends": [asdict(trend) for trend in analysis.trends],
        "families": [asdict(verdict) for verdict in analysis.families],
        "dif": [asdict(found) for found in analysis.dif],
        "revision": revision and {"changes": revision.changes, "left": revision.left},
        "items": items,
    }
    return plain(data)


def save_analysis(
    analysis: Analysis, path: str | PathLike[str], scaling: float = 1.0, revision: "Revision | None" = None
) -> list[Path]:
    """Write NAME.html and NAME.json for a path that ends in either, or else analysis.* in the folder `path`."""
    from mwpgen.measurement.reports.analysis import analysis_report

    data, (folder, files) = analysis_data(analysis, scaling, revision), destination(Path(path))
    page = analysis_report(analysis, data)
    return files.write(folder, dict(zip(files.files, (page.encode(), _json(data)), strict=True)))


def destination(path: Path) -> tuple[Path, FolderFormat]:
    page = path if path.suffix.lower() in (".html", ".htm") else path / "analysis.html"
    page = path.with_suffix(".html") if path.suffix.lower() == ".json" else page
    marker = page.with_suffix(".json").name
    return page.parent, FolderFormat(FORMAT, marker, (page.name, marker))


def _json(data: Data) -> bytes:
    """An item to a line: readable, and far quicker to write than an entry to a line."""
    head = json.dumps(data | {"items": None}, indent=1, allow_nan=False).removesuffix("null\n}")
    items = ",\n  ".join(json.dumps(row, allow_nan=False) for row in data["items"])
    return f"{head}[\n  {items}\n ]\n}}\n".encode()


def _items(analysis: Analysis, scaling: float) -> list[Data]:
    responses, calibration = analysis.responses, analysis.calibration
    total, blank = responses.per_item(), [None] * len(responses.items)
    fitted = item_columns(calibration, scaling) if calibration else dict.fromkeys(PARAMETERS, blank)
    rows = rows_of(
        {
            "item": list(responses.items),
            "model": list(responses.models()),
            "key": list(responses.item_info.get("key", blank)),
            "text": [text or None for text in responses.quotable_texts()],
            "n": total.astype(int).tolist(),
            "p": ratio(responses.per_item(responses.correct), total).tolist(),
            "correlation": analysis.correlations.tolist(),
            "seconds": mean_seconds(responses).tolist(),
            **{name: fitted[name] for name in PARAMETERS},
        }
    )
    for row in rows:
        extreme = {"all right": ["too easy"], "all wrong": ["too hard"]}.get(row["status"])
        known = row["b"] is not None and row["n"]
        row["faults"] = analysis.limits.faults(row["a"] * scaling, row["b"], row["c"]) if known else extreme
        row["choices"] = [asdict(rate) for rate in analysis.choices.get(row["item"], ())]
    return rows


def _yield(items: Iterable[Data]) -> Data:
    """The share of the items with parameters that are within the limits."""
    usable = [not row["faults"] for row in items if row["faults"] is not None]
    return {"usable": sum(usable), "of": len(usable), "share": sum(usable) / len(usable) if usable else math.nan}
