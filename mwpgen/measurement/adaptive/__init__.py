"""Adaptive tests: training them, comparing selectors and giving a live test. See docs/reference/adaptive.md."""

from mwpgen.measurement.adaptive.live import Answered, LiveTest
from mwpgen.measurement.adaptive.marking import UnreadableAnswer
from mwpgen.measurement.adaptive.pool import read_calibration
from mwpgen.measurement.adaptive.scoring import Estimate, Score
from mwpgen.measurement.adaptive.studies import Exposure, compare_selectors, measure_exposure, train_test
from mwpgen.measurement.adaptive.trained import TrainedTest, load_test, save_test

__all__ = [
    "Answered",
    "Estimate",
    "Exposure",
    "LiveTest",
    "Score",
    "TrainedTest",
    "UnreadableAnswer",
    "compare_selectors",
    "load_test",
    "measure_exposure",
    "read_calibration",
    "save_test",
    "train_test",
]
