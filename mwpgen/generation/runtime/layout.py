"""The few facts about a model that decoding needs, kept beside its converted weights."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

_FILE = "layout.json"


@dataclass(frozen=True)
class Layout:
    """A GPT-2's sizes. `positions` is the most tokens that a prompt and its story may have together."""

    layers: int
    heads: int
    width: int
    positions: int
    tokens: int
    end_of_text: int
    shortlist: Sequence[int] = ()
    """If not empty, the only tokens that are scored, apart from those that the prompts call for."""


def write_layout(layout: Layout, folder: Path) -> None:
    """Save `layout` in a converted model's folder."""
    (folder / _FILE).write_text(json.dumps(asdict(layout)))


def read_layout(folder: Path) -> Layout:
    """Return the layout of a converted model."""
    return Layout(**json.loads((folder / _FILE).read_text()))
