"""Writing problems: prompts, the model runtime and the write-and-check loop."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mwpgen.generation.api import Generation, Sample, generate

__all__ = ["Generation", "Sample", "generate"]


def __getattr__(name: str) -> Any:
    # Training imports the prompt from this package, and has no use for the loop.
    if name in __all__:
        from mwpgen.generation import api

        return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
