"""Writing problems: prompts, the model runtime and the write-and-check loop."""

from typing import TYPE_CHECKING

from mwpgen.lazy import lazy_names

if TYPE_CHECKING:
    from mwpgen.generation.api import Generation, Sample, generate

__all__ = ["Generation", "Sample", "generate"]

__getattr__ = lazy_names(__name__, {"api": "Generation Sample generate"})
