"""The files in which a calibration is stored."""

from os import PathLike
from pathlib import Path

from mwpgen.measurement.irt.bank import FORMAT
from mwpgen.measurement.irt.calibration import Calibration
from mwpgen.measurement.irt.columns import ability_columns, item_columns, model_columns, summary
from mwpgen.measurement.storing import FolderFormat, json_bytes, table_bytes

CALIBRATION = FolderFormat(FORMAT, "fit.json", ("items.csv", "abilities.csv", "models.csv", "fit.json", "report.html"))


def save_calibration(calibration: Calibration, folder: str | PathLike[str], scaling: float = 1.0) -> list[Path]:
    """Write the files, with slopes divided by `scaling`: 1 for the logistic metric, or 1.7."""
    from mwpgen.measurement.reports.calibration import calibration_report

    files = {
        "items.csv": table_bytes(item_columns(calibration, scaling)),
        "abilities.csv": table_bytes(ability_columns(calibration)),
        "report.html": calibration_report(calibration, scaling).encode(),
        "fit.json": json_bytes(summary(calibration, scaling)),
    }
    if calibration.families is not None:
        files["models.csv"] = table_bytes(model_columns(calibration, scaling))
    return CALIBRATION.write(Path(folder), files)
