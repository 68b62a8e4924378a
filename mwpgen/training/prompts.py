"""An example's prompt, in the format that `mwpgen generate` uses."""

from collections.abc import Sequence

from mwpgen.generation.prompt import loose_keywords, prompt_text
from mwpgen.training.examples import Example


def prompt_of(example: Example, keywords: Sequence[str]) -> str:
    """A scene's first keyword carries the scene's kind, as in "stock: pirate". Other keywords are loose."""
    is_scene = bool(keywords) and ":" in keywords[0]
    return prompt_text(", ".join(keywords) if is_scene else loose_keywords(keywords), example.shape, example.situation)
