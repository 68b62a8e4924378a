"""Math word problems from an equation and a topic, with every key proved.

>>> import mwpgen
>>> mwpgen.check("Ana has 8 pears. She eats 3. How many are left?", "x = 8 - 3").verdict
'verified'
"""

from typing import TYPE_CHECKING

from mwpgen.errors import InputError
from mwpgen.lazy import lazy_names

if TYPE_CHECKING:
    from mwpgen.checker import Check, check
    from mwpgen.classroom import Worksheet, make_worksheet, read_roster
    from mwpgen.generation import Generation, generate
    from mwpgen.generation.families import new_family
    from mwpgen.items.families import Family, Instance, load_family, sample
    from mwpgen.items.problem import Problem
    from mwpgen.measurement import analyze, calibrate, read_responses

__all__ = [
    "Check",
    "Family",
    "Generation",
    "InputError",
    "Instance",
    "Problem",
    "Worksheet",
    "analyze",
    "calibrate",
    "check",
    "generate",
    "load_family",
    "make_worksheet",
    "new_family",
    "read_responses",
    "read_roster",
    "sample",
]

__getattr__ = lazy_names(
    __name__,
    {
        "checker": "Check check",
        "classroom": "Worksheet make_worksheet read_roster",
        "generation": "Generation generate",
        "generation.families": "new_family",
        "items.families": "Family Instance load_family sample",
        "items.problem": "Problem",
        "measurement": "analyze calibrate read_responses",
    },
)
