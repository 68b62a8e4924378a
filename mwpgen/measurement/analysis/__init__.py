"""Item analysis: which item models behave alike, which do not, and what to change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mwpgen.measurement.analysis.classical import Limits
from mwpgen.measurement.analysis.findings import Analysis, analyze
from mwpgen.measurement.analysis.results import analysis_data, save_analysis
from mwpgen.measurement.analysis.verdicts import Verdict

if TYPE_CHECKING:
    from mwpgen.measurement.analysis.revising import Revision, join_family, revise_family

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


def __getattr__(name: str) -> Any:
    """Working on a family loads the checker, which an analysis without one should not wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.revising"), name)
