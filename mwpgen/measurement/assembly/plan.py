"""The record of an assembled test: what estimating mastery needs, once the answers are in."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from mwpgen.errors import InputError
from mwpgen.files import read_bytes, write_atomically
from mwpgen.measurement.assembly.objective_files import relative
from mwpgen.measurement.assembly.objectives import Objective

FORMAT, VERSION = "mwpgen-test-plan", 1
MOST_BYTES = 2**26


@dataclass(frozen=True)
class Seat:
    """A pupil's groups, one for each of the plan's groupings, and form, from 0."""

    pupil: str
    groups: tuple[str, ...]
    form: int


@dataclass(frozen=True)
class Plan:
    """`forms` lists each form's item ids in order, and `objective_of` gives each item's place in `objectives`."""

    objectives: tuple[Objective, ...]
    standard_reliability: float
    forms: tuple[tuple[str, ...], ...]
    objective_of: Mapping[str, int]
    groupings: tuple[str, ...] = ()
    seats: tuple[Seat, ...] = ()


def form_name(form: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (form_name(form // 26 - 1) if form >= 26 else "") + chr(ord("A") + form % 26)


def plan_text(plan: Plan, path: Path) -> str:
    """The plan as it would be saved at `path`."""
    record = {
        "format": FORMAT,
        "version": VERSION,
        "standard_reliability": plan.standard_reliability,
        "objectives": [
            asdict(each) | {"families": [relative(family, path) for family in each.families]}
            for each in plan.objectives
        ],
        "forms": [[{"item": item, "objective": plan.objective_of[item]} for item in form] for form in plan.forms],
        "groupings": plan.groupings,
        "pupils": [{"name": seat.pupil, "groups": seat.groups, "form": seat.form} for seat in plan.seats],
    }
    return json.dumps(record, ensure_ascii=False, indent=1) + "\n"


def save_plan(plan: Plan, path: str | PathLike[str]) -> None:
    write_atomically(Path(path), plan_text(plan, Path(path)))


def load_plan(path: str | PathLike[str]) -> Plan:
    path = Path(path)
    data = read_bytes(path, MOST_BYTES)
    try:
        record = json.loads(data)
        is_later = record["format"] == FORMAT and record["version"] > VERSION
        plan = None if is_later or record["format"] != FORMAT else _plan_of(record, path.parent)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        is_later, plan = False, None
    if is_later:
        raise InputError(f"{path} was written by a later release of mwpgen. Upgrade to read it.")
    if plan is None:
        raise InputError(f"{path} is not a test plan, or is damaged. `mwpgen assemble` saves it as NAME.plan.json.")
    return plan


def _plan_of(record: dict[str, Any], folder: Path) -> Plan | None:
    """None if the parts do not fit together."""
    objectives = [Objective(**each) for each in record["objectives"]]
    plan = Plan(
        tuple(replace(each, families=tuple(folder / name for name in each.families)) for each in objectives),
        float(record["standard_reliability"]),
        tuple(tuple(str(entry["item"]) for entry in form) for form in record["forms"]),
        {str(entry["item"]): int(entry["objective"]) for form in record["forms"] for entry in form},
        tuple(map(str, record["groupings"])),
        tuple(Seat(str(one["name"]), tuple(map(str, one["groups"])), int(one["form"])) for one in record["pupils"]),
    )
    fits = (
        0 < plan.standard_reliability < 1
        and all(0 <= place < len(objectives) for place in plan.objective_of.values())
        and all(len(seat.groups) == len(plan.groupings) and 0 <= seat.form < len(plan.forms) for seat in plan.seats)
    )
    return plan if fits else None
