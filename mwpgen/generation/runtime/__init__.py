"""Running the fine-tuned GPT-2 quickly, in int8 and without PyTorch."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from mwpgen.generation.runtime.source import find_source

__all__ = ["Writer", "load_writer"]


class Writer(Protocol):
    """Anything that continues prompts with stories."""

    name: str
    """Identifies the weights, such as `gpt2+1f3a9c0d`."""

    def write(self, prompts: Sequence[str], *, seed: int, temperature: float, max_tokens: int = 120) -> list[str]:
        """Return one stripped continuation per prompt, in order; "" for one that does not end in time."""
        ...


_writers: dict[str, Writer] = {}
_loading = threading.Lock()


def load_writer(model: Path | None = None) -> Writer:
    """Return the writer for a training run, or for the shipped adapter. Each is loaded once a process."""
    # Keyed on content, not on the path: a run that is trained further is a new model.
    source = find_source(model)
    with _loading:
        if source.key not in _writers:
            # Imported here so that commands which write no story start without NumPy and the engines.
            from mwpgen.generation.runtime.writer import open_writer

            _writers[source.key] = open_writer(source)
        return _writers[source.key]
