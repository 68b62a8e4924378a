"""Item analysis: which item models behave alike, which do not, and what to change."""

from typing import TYPE_CHECKING

from mwpgen.lazy import lazy_names
from mwpgen.measurement.analysis.classical import Limits
from mwpgen.measurement.analysis.findings import Analysis, analyze
from mwpgen.measurement.analysis.results import analysis_data, save_analysis
from mwpgen.measurement.analysis.verdicts import Verdict

if TYPE_CHECKING:
    from mwpgen.measurement.analysis.joining import join_family
    from mwpgen.measurement.analysis.revising import Revision, revise_family

__all__ = [
    "Analysis",
    "Limits",
    "Revision",
    "Verdict",
    "analysis_data",
    "analyze",
    "join_family",
    "revise_family",
    "save_analysis",
]

__getattr__ = lazy_names(__name__, {"joining": "join_family", "revising": "Revision revise_family"})
