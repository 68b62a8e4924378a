"""Class sets: making one, changing a problem, and printing it again."""

import base64
import random
from dataclasses import replace
from pathlib import Path

from eval.timings.cases import Case, Job
from mwpgen import classroom
from mwpgen.classroom.pupils import LEVELS
from mwpgen.classroom.storage import to_record
from mwpgen.language.names import names_for
from mwpgen.tables import csv_bytes

STANDARDS = ("1.OA.1", "2.OA.1", "3.OA.3")
INTERESTS = ("soccer", "Minecraft", "dogs", "drawing", "cats", "dance", "Lego", "basketball", "space", "")
EDITED = "Ana has 48 pears. She gives 13 pears to Leo. How many pears does Ana have now?"


def roster_bytes(size: int, seed: int) -> bytes:
    draw, names = random.Random(seed), names_for("she") + names_for("he")
    columns = (names, INTERESTS, ("she/her", "he/him", "they/them", ""), LEVELS)
    return csv_bytes(["name", "interests", "pronouns", "level"], (map(draw.choice, columns) for _ in range(size)))


def saved_set(size: int, seed: int, folder: Path) -> classroom.Worksheet:
    """Three pupils' sheets over and over, which spares writing stories that are not timed."""
    roster = classroom.parse_roster(roster_bytes(3, seed))
    few = classroom.make_worksheet(roster=roster, standard="3.OA.3", n=3, seed=seed)
    worksheet = replace(few, sheets=(few.sheets * size)[:size])
    classroom.save_worksheet(worksheet, folder / "class.set.json")
    return worksheet


def making(size: int, seed: int, folder: Path) -> Job:
    """One problem a pupil keeps the run short. eval/class_set_speed.py times sheets of five."""
    data, standard = roster_bytes(size, seed), random.Random(seed).choice(STANDARDS)
    (folder / "roster.csv").write_bytes(data)
    request = {"standard": standard, "n": 1, "seed": seed}
    return Job(
        ["worksheet", "roster.csv", "--standard", standard, "-n", "1", "--seed", str(seed)],
        lambda: classroom.make_worksheet(roster=classroom.read_roster(folder / "roster.csv"), **request),
        ("api/make", request | {"roster": {"name": "roster.csv", "base64": base64.b64encode(data).decode()}}),
    )


def replacing(size: int, seed: int, folder: Path) -> Job:
    worksheet = saved_set(size, seed, folder)
    return Job(
        ["worksheet", "class.set.json", "--pupil", "2", "--replace", "1"],
        lambda: classroom.replace_problem(worksheet, 1, 1),
        ("api/replace", {"set": to_record(worksheet), "sheet": 2, "number": 1}),
    )


def editing(size: int, seed: int, folder: Path) -> Job:
    worksheet, equation = saved_set(size, seed, folder), "x = 48 - 13"
    return Job(
        ["worksheet", "class.set.json", "--pupil", "2", "--edit", "1", EDITED, "--equation", equation],
        lambda: classroom.edit_problem(worksheet, 1, 1, EDITED, equation),
        ("api/edit", {"set": to_record(worksheet), "sheet": 2, "number": 1, "text": EDITED, "equation": equation}),
    )


def printing(size: int, seed: int, folder: Path) -> Job:
    """The command and Python also write the key and the marking sheet."""
    worksheet = saved_set(size, seed, folder)
    return Job(
        ["worksheet", "class.set.json", "-o", "class.pdf"],
        lambda: classroom.save_worksheet(worksheet, folder / "again.pdf"),
        ("api/download", {"set": to_record(worksheet)}),
    )


CASES = [
    Case("worksheet", 20, "pupils", making),
    Case("worksheet --replace", 20, "pupils", replacing),
    Case("worksheet --edit", 20, "pupils", editing),
    Case("worksheet to PDF", 20, "pupils", printing),
]
