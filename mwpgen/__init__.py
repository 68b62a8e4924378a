"""Math word problems from an equation and a topic, with every key proved.

>>> import mwpgen
>>> mwpgen.check("Ana has 8 pears. She eats 3. How many are left?", "x = 8 - 3").verdict
'verified'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mwpgen.errors import InputError

if TYPE_CHECKING:
    from mwpgen.checker import Check, check
    from mwpgen.generation import Generation, generate
    from mwpgen.items.problem import Problem

__all__ = ["Check", "Generation", "InputError", "Problem", "check", "generate"]

_HOMES = {
    "Check": "checker",
    "check": "checker",
    "Generation": "generation",
    "generate": "generation",
    "Problem": "items.problem",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that checking a story never loads the generator."""
    if name not in _HOMES:
        raise AttributeError(f"module 'mwpgen' has no attribute {name!r}")
    return getattr(import_module(f"mwpgen.{_HOMES[name]}"), name)
