"""Writing new stories in place of some problems of a worksheet while the rest stay."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mwpgen.classroom.clients import Class
from mwpgen.classroom.drafts import Studio
from mwpgen.classroom.orders import Client, Order
from mwpgen.classroom.shortfalls import problem_notes
from mwpgen.classroom.supplying import fill_orders
from mwpgen.classroom.worksheet import Worksheet
from mwpgen.curriculum.catalog import Catalog
from mwpgen.generation.loop import Progress
from mwpgen.generation.request import Request, read_request
from mwpgen.generation.runtime import Writer, load_writer
from mwpgen.generation.training_record import load_record
from mwpgen.items.problem import Problem

Place = tuple[int, int]
"""A sheet's index, and the number of one of its problems."""


class NoReplacement(Exception):
    """No new story passed the checks, so the worksheet is as it was."""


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
    return replace_problems(worksheet, [(sheet, number)], seed=seed, themes=themes, model=model, writer=writer)


def replace_problems(
    worksheet: Worksheet,
    places: Sequence[Place],
    *,
    seed: int | None = None,
    themes: Path | str | None = None,
    model: Path | str | None = None,
    writer: Writer | None = None,
    on_progress: Progress | None = None,
) -> Worksheet:
    """As `replace_problem`, for several problems, whose stories are written in shared batches. All change, or none."""
    old = {place: worksheet.problem(*place) for place in places}
    rng = random.Random(f"{worksheet.seed} {worksheet.revision} {list(old)} {seed}")
    request = read_request(worksheet.options, themes, rng)
    clients = _clients(worksheet, old, request, Catalog(themes), rng)
    orders = {}
    for (sheet, number), problem in old.items():
        topics = enumerate(clients[sheet].topics)
        turn = next((at for at, topic in topics if topic and topic.name == problem.topic), number)
        orders[sheet, number] = Order(clients[sheet], worksheet.sheets[sheet].tasks[number - 1], turn, problem)
    folder, labels = None if model is None else Path(model), worksheet.labels
    studio = Studio(request, load_record(folder), writer or load_writer(folder), rng, for_pupils=bool(labels))
    if on_progress:
        studio.on_batch = lambda: on_progress(sum(bool(order.problem) for order in orders.values()), studio.samples)
    fill_orders(studio, list(orders.values()), lambda _: None)
    if not labels:
        # On a plain sheet, another situation will do if this one does not come again.
        again = {
            place: Order(order.client, replace(order.task, situation=""), order.turn, order.shunned)
            for place, order in orders.items()
            if not order.problem
        }
        fill_orders(studio, list(again.values()), lambda _: None)
        orders |= again
    for (sheet, number), order in orders.items():
        if not order.problem:
            which = f"problem {number} of {labels[sheet]}" if labels else f"problem {number}"
            raise NoReplacement(
                f"None of {studio.samples} new stories passed, so {which} stays. Try again, or edit it."
            )
        notes = problem_notes(labels[sheet], number, order) if labels else []
        worksheet = worksheet.with_problem(sheet, number, order.problem, notes)
    return worksheet


def _clients(
    worksheet: Worksheet, old: dict[Place, Problem], request: Request, catalog: Catalog, rng: random.Random
) -> dict[int, Client]:
    """A client for each sheet that changes. Scenes that are on the sheet count as seen."""
    pupils = [sheet.pupil for sheet in worksheet.sheets if sheet.pupil]
    group = Class(pupils, request.topics if worksheet.options.topic else (), catalog, rng) if pupils else None
    clients = {}
    for sheet in dict.fromkeys(sheet for sheet, _ in old):
        client = clients[sheet] = group.client(sheet, worksheet.n) if group else Client(None, request.topics or [None])
        client.problems = list(worksheet.sheets[sheet].problems)
        going = [problem for number, problem in enumerate(client.problems, 1) if (sheet, number) in old]
        # A teacher who swaps a story on the pupil's own topic would rather keep it than get one on another.
        if all(any(topic and topic.name == problem.topic for topic in client.topics) for problem in going):
            client.spare = ()
        for topic in filter(None, client.topics):
            for scene in (*topic.scenes, *topic.generic):
                main = scene.thing.many if scene.thing else scene.stuff or scene.place or scene.verb or scene.kind
                seen = sum(main in problem.text for problem in client.problems) // 2
                client.scenes[scene] = seen + any(main in problem.text for problem in going)
    return clients
