"""Small SVG charts, as positions for the `chart` macro of the templates to draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

WIDTH, HEIGHT = 440, 270
LEFT, RIGHT, TOP, BOTTOM = 52, 12, 10, 42
# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777")
INK = "#1a1a1a"


@dataclass(frozen=True)
class Series:
    """`style` is "line", "faint", "bold", "marked" or "dots". `label` goes in the legend, and `titles` on hover."""

    x: ArrayLike
    y: ArrayLike
    colour: str = COLOURS[0]
    style: str = "line"
    label: str = ""
    titles: Sequence[str] = ()


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    drawn: list[tuple[Series, list[tuple[float, float]]]]
    legend: dict[str, str]
    frame: tuple[int, ...] = (WIDTH, HEIGHT, LEFT, WIDTH - RIGHT, TOP, HEIGHT - BOTTOM)


def chart(
    title: str,
    series: Sequence[Series],
    x_label: str,
    y_label: str,
    x_ticks: Sequence[tuple[float, str]] = (),
    share: bool = False,
) -> Chart:
    """With `share`, the vertical axis runs from 0% to 100%. Otherwise it includes 0."""
    xs, ys = ([np.asarray(getattr(one, axis), float) for one in series] for axis in "xy")
    across = list(x_ticks) or _ticks(np.concatenate(xs))
    up = [(step / 4, f"{step / 4:.0%}") for step in range(5)] if share else _ticks(np.concatenate([*ys, [0]]))
    margin = 0.3 if x_ticks else 0

    def left(x: float) -> float:
        return round(float(np.interp(x, [across[0][0] - margin, across[-1][0] + margin], [LEFT, WIDTH - RIGHT])), 1)

    def top(y: float) -> float:
        return round(float(np.interp(y, [up[0][0], up[-1][0]], [HEIGHT - BOTTOM, TOP])), 1)

    drawn = [
        (one, [(left(at), top(height)) for at, height in zip(x, y, strict=True) if math.isfinite(at + height)])
        for one, x, y in zip(series, xs, ys, strict=True)
    ]
    ticks = [(left(at), text) for at, text in across], [(top(at), text) for at, text in up]
    return Chart(title, x_label, y_label, *ticks, drawn, {one.label: one.colour for one in series if one.label})


def _ticks(values: np.ndarray) -> list[tuple[float, str]]:
    """About six round numbers that enclose the values."""
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if finite.size else (0, 1)
    high = high if high - low > 1e-6 else low + 1
    size = 10 ** math.floor(math.log10((high - low) / 8))
    step = next(size * factor for factor in (1, 2, 5, 10) if (high - low) / (size * factor) <= 8)
    steps = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    return [(count * step, f"{count * step:g}".replace("-", "−")) for count in steps]
