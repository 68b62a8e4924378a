"""Item response models: calibrating items and item models, and estimating abilities."""

from mwpgen.measurement.irt.abilities import Abilities, estimate_abilities, estimate_ability
from mwpgen.measurement.irt.bank import ItemBank, read_bank, read_model_bank
from mwpgen.measurement.irt.calibration import Calibration, calibrate
from mwpgen.measurement.irt.families import Families
from mwpgen.measurement.irt.folder import save_calibration

__all__ = [
    "Abilities",
    "Calibration",
    "Families",
    "ItemBank",
    "calibrate",
    "estimate_abilities",
    "estimate_ability",
    "read_bank",
    "read_model_bank",
    "save_calibration",
]
