"""Changing one problem of a worksheet while the rest stay."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from mwpgen.checker import Check, check
from mwpgen.classroom.clients import Class
from mwpgen.classroom.drafts import Studio
from mwpgen.classroom.orders import Client, Order, fill_orders
from mwpgen.classroom.rekeying import follow_numbers, rekeyed, suggested_equation
from mwpgen.classroom.worksheet import Worksheet
from mwpgen.curriculum.catalog import Catalog
from mwpgen.generation.request import read_request
from mwpgen.generation.runtime import Writer, load_writer
from mwpgen.generation.training_record import load_record
from mwpgen.tables.cells import tidy


class NoReplacement(Exception):
    """No new story passed the checks, so the worksheet is as it was."""


@dataclass(frozen=True)
class Edit:
    """`worksheet` is None if the edit was refused. `reason` says why, or what became of the key.

    `suggestion` is the equation that the checker read in a sound story with other maths. Pass it to accept that.
    """

    worksheet: Worksheet | None
    check: Check
    reason: str
    suggestion: str | None = None


def replace_problem(
    worksheet: Worksheet,
    sheet: int,
    number: int,
    *,
    seed: int | None = None,
    themes: Path | str | None = None,
    model: Path | str | None = None,
    writer: Writer | None = None,
) -> Worksheet:
    """Problem `number` of the sheet at an index gets a new story, with the same maths, topic and level."""
    old = worksheet.problem(sheet, number)
    page = worksheet.sheets[sheet]
    rng = random.Random(f"{worksheet.seed} {worksheet.revision} {sheet} {number} {seed}")
    request = read_request(worksheet.options, themes, rng)
    client = Client(None, request.topics or [None])
    if page.pupil:
        pupils = [each.pupil or page.pupil for each in worksheet.sheets]
        group = Class(pupils, request.topics if worksheet.options.topic else (), Catalog(themes), rng)
        client = group.client(sheet, worksheet.n)
        # Nothing reports a change of topic here, so none is made unless the old problem had one.
        is_own = any(topic and topic.name == old.topic for topic in client.topics)
        client.spare = () if is_own else client.spare
    client.problems = list(page.problems)
    for topic in filter(None, client.topics):
        for scene in (*topic.scenes, *topic.generic):
            main = scene.thing.many if scene.thing else scene.stuff or scene.place or scene.verb or scene.kind
            client.scenes[scene] = sum(main in problem.text for problem in page.problems) // 2 + (main in old.text)
    folder = None if model is None else Path(model)
    studio = Studio(request, load_record(folder), writer or load_writer(folder), rng, for_pupils=bool(page.pupil))
    turn = next((at for at, topic in enumerate(client.topics) if topic and topic.name == old.topic), number)
    task = page.tasks[number - 1]
    # On a plain sheet, another situation will do if this one does not come again.
    for wanted in [task] if page.pupil else [task, replace(task, situation="")]:
        order = Order(client, wanted, turn, shunned=old)
        fill_orders(studio, [order], lambda _: None)
        if order.problem:
            return worksheet.with_problem(sheet, number, order.problem)
    raise NoReplacement(
        f"None of {studio.samples} new stories passed, so problem {number} stays. Try again, or edit it."
    )


def edit_problem(worksheet: Worksheet, sheet: int, number: int, text: str, equation: str | None = None) -> Edit:
    """Check a new text for a problem. Its wording and numbers may change; other maths needs its `equation`."""
    old = worksheet.problem(sheet, number)
    text = " ".join(tidy(text).split())
    wanted = equation or old.equation
    result = check(text, wanted)
    if result.verdict == "mismatch" and not equation and (followed := follow_numbers(old, result)):
        second = check(text, followed)
        result, wanted = (second, followed) if second.passed else (result, wanted)
    if result.verdict != "verified" or result.reading is None:
        at_fault = f' The sentence is: "{result.sentence}"' if result.sentence else ""
        return Edit(None, result, result.reason + at_fault, suggested_equation(text, result))
    new = rekeyed(old, text, wanted, result.reading)
    outcome = f"The key is still {new.key}." if new.key == old.key else f"The key is now {new.key}, not {old.key}."
    return Edit(worksheet.with_problem(sheet, number, new), result, f"{result.reason} {outcome}")
