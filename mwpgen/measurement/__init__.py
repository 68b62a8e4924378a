"""From pupils' responses to calibrated items, and to what should change in them.

>>> from mwpgen.measurement import calibrate, read_responses
>>> calibration = calibrate(read_responses("responses.csv"), "2pl")  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mwpgen.measurement.analysis import (
        Analysis,
        Limits,
        analysis_data,
        analyze,
        join_family,
        revise_family,
        save_analysis,
    )
    from mwpgen.measurement.irt import (
        Abilities,
        Calibration,
        Families,
        ItemBank,
        calibrate,
        estimate_abilities,
        estimate_ability,
        read_bank,
        read_model_bank,
        save_calibration,
    )
    from mwpgen.measurement.responses import Responses, read_responses

__all__ = [
    "Abilities",
    "Analysis",
    "Calibration",
    "Families",
    "ItemBank",
    "Limits",
    "Responses",
    "analysis_data",
    "analyze",
    "calibrate",
    "estimate_abilities",
    "estimate_ability",
    "join_family",
    "read_bank",
    "read_model_bank",
    "read_responses",
    "revise_family",
    "save_analysis",
    "save_calibration",
]

_HOMES = ("responses", "irt", "analysis")


def __getattr__(name: str) -> Any:
    """Import on first use, so that a subpackage never pays for the others' libraries."""
    for home in _HOMES if name in __all__ else ():
        if name in (module := import_module(f"{__name__}.{home}")).__all__:
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
