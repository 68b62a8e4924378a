"""Noise stability: how far scores depend on which instances were drawn."""

from mwpgen.measurement.stability.checks import FitCheck
from mwpgen.measurement.stability.fitting import Estimate, StabilityFit, fit_stability
from mwpgen.measurement.stability.layout import Scores
from mwpgen.measurement.stability.parameters import Components
from mwpgen.measurement.stability.reading import read_scores
from mwpgen.measurement.stability.simulation import PUBLISHED, simulate_scores
from mwpgen.measurement.stability.verdict import Difference, Verdict, compare_designs, judge_stability

__all__ = [
    "PUBLISHED",
    "Components",
    "Difference",
    "Estimate",
    "FitCheck",
    "Scores",
    "StabilityFit",
    "Verdict",
    "compare_designs",
    "fit_stability",
    "judge_stability",
    "read_scores",
    "simulate_scores",
]
