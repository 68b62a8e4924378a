"""Difficulty and time before pretesting, learned from a user's own calibrated items."""

from mwpgen.measurement.prediction.items import Item, read_items
from mwpgen.measurement.prediction.predictor import (
    Interval,
    Prediction,
    Predictor,
    Validation,
    fit_predictor,
    item_features,
)
from mwpgen.measurement.prediction.validation import Error

__all__ = [
    "Error",
    "Interval",
    "Item",
    "Prediction",
    "Predictor",
    "Validation",
    "fit_predictor",
    "item_features",
    "read_items",
]
