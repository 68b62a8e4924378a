"""From pupils' responses to calibrated items, and to what should change in them.

>>> from mwpgen.measurement import calibrate, read_responses
>>> calibration = calibrate(read_responses("responses.csv"), "2pl")  # doctest: +SKIP
"""

from typing import TYPE_CHECKING

from mwpgen.lazy import lazy_names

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

__getattr__ = lazy_names(
    __name__,
    {
        "analysis": "Analysis Limits analysis_data analyze join_family revise_family save_analysis",
        "irt": """Abilities Calibration Families ItemBank calibrate estimate_abilities estimate_ability
            read_bank read_model_bank save_calibration""",
        "responses": "Responses read_responses",
    },
)
