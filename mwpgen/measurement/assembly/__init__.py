"""Parallel forms within a time limit, and the mastery that their answers show. See docs/reference/assembly.md."""

from mwpgen.measurement.assembly.allocation import Allocation, allocate
from mwpgen.measurement.assembly.assignment import assign_forms
from mwpgen.measurement.assembly.building import Assembly, Form, assemble
from mwpgen.measurement.assembly.mastery import Mastery, MasteryReport, estimate_mastery
from mwpgen.measurement.assembly.objective_files import read_objectives, write_objectives
from mwpgen.measurement.assembly.objectives import Objective
from mwpgen.measurement.assembly.plan import Plan, Seat, load_plan, save_plan

__all__ = [
    "Allocation",
    "Assembly",
    "Form",
    "Mastery",
    "MasteryReport",
    "Objective",
    "Plan",
    "Seat",
    "allocate",
    "assemble",
    "assign_forms",
    "estimate_mastery",
    "load_plan",
    "read_objectives",
    "save_plan",
    "write_objectives",
]
