"""`make_worksheet`: a roster, or none, and an equation or a standard, in; a worksheet out."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from string import capwords

from mwpgen.classroom.clients import Class
from mwpgen.classroom.drafts import Studio
from mwpgen.classroom.lesson import plan_lesson
from mwpgen.classroom.orders import Order
from mwpgen.classroom.pupils import MAX_PUPILS, Pupil
from mwpgen.classroom.roster import Roster
from mwpgen.classroom.shortfalls import level_notes, sheet_notes
from mwpgen.classroom.supplying import fill_orders
from mwpgen.classroom.worksheet import Sheet, Task, Worksheet, check_layout, posed
from mwpgen.curriculum.catalog import Catalog
from mwpgen.errors import InputError
from mwpgen.export.content import DEFAULT_TITLE
from mwpgen.generation.api import Generation, generate, request_notes
from mwpgen.generation.loop import Progress
from mwpgen.generation.planning import make_plans
from mwpgen.generation.request import MAX_PROBLEMS, Options, read_request
from mwpgen.generation.runtime import Writer, load_writer
from mwpgen.generation.training_record import load_record
from mwpgen.items.problem import Problem
from mwpgen.seeds import choose_seed

MAX_EACH = 100


@dataclass(frozen=True)
class _Listeners:
    note: Callable[[str], None]
    progress: Progress
    problem: Callable[[int, Problem], None]


def make_worksheet(
    equation: str | None = None,
    *,
    roster: Roster | Sequence[Pupil] | None = None,
    standard: str | None = None,
    topic: str | None = None,
    keywords: str | Sequence[str] | None = None,
    n: int = 5,
    seed: int | None = None,
    situation: str | None = None,
    currency: str = "USD",
    units: str | None = None,
    title: str = "",
    paper: str = "letter",
    choices: int = 0,
    themes: Path | str | None = None,
    model: Path | str | None = None,
    writer: Writer | None = None,
    on_note: Callable[[str], None] | None = None,
    on_progress: Progress | None = None,
    on_problem: Callable[[int, Problem], None] | None = None,
) -> Worksheet:
    """`n` verified problems for each pupil or, with no roster, on one plain sheet. See docs/reference/class-sets.md.

    With a roster, `topic` is for pupils who list no interest. `on_problem` is told a sheet's index and each of its
    problems as it is settled. Bad input raises `InputError` before the model is loaded.
    """
    check_layout(title or DEFAULT_TITLE, paper, choices)
    options = Options(equation, standard, topic, keywords, situation, currency, units)
    if roster is None:
        generation = generate(
            **vars(options),
            n=n,
            seed=seed,
            themes=themes,
            model=model,
            writer=writer,
            on_note=on_note,
            on_progress=on_progress,
            on_problem=partial(on_problem, 0) if on_problem else None,
        )
        return worksheet_of(generation, title=title, paper=paper, choices=choices)
    roster = roster if isinstance(roster, Roster) else Roster(tuple(roster))
    _check_size(len(roster.pupils), n)
    if keywords is not None:
        raise InputError("A class set takes its topics from the roster, so it cannot have keywords.")
    empty = Worksheet(options, (), n, choose_seed(seed), title or DEFAULT_TITLE, paper, choices)
    listeners = _Listeners(on_note or _ignore, on_progress or _ignore, on_problem or _ignore)
    return _class_set(empty, roster, themes, None if model is None else Path(model), writer, listeners)


def worksheet_of(generation: Generation, *, title: str = "", paper: str = "letter", choices: int = 0) -> Worksheet:
    """What `generate` wrote as a plain sheet, which can be saved and changed."""
    topics = {problem.topic or "" for problem in generation.problems}
    is_on_topic = generation.options.topic and len(topics) == 1
    title = title or (f"{capwords(topics.pop())}: {DEFAULT_TITLE.lower()}" if is_on_topic else DEFAULT_TITLE)
    check_layout(title, paper, choices)
    goals = {sample.problem: sample.goal for sample in generation.samples}
    tasks = tuple(Task(goals.get(problem, ""), problem.situation or "") for problem in generation.problems)
    sheets = (Sheet(None, tuple(posed(problem, choices) for problem in generation.problems), tasks),)
    return Worksheet(
        generation.options, sheets, generation.requested, generation.seed, title, paper, choices, generation.notes
    )


def _ignore(*_: object) -> None:
    pass


def _check_size(pupils: int, n: int) -> None:
    if not 1 <= pupils <= MAX_PUPILS:
        raise InputError(f"A class set needs 1 to {MAX_PUPILS:,} pupils, not {pupils:,}.")
    most = min(MAX_EACH, MAX_PROBLEMS // pupils)
    if not isinstance(n, int) or not 1 <= n <= most:
        raise InputError(f"The number of problems for each of these pupils must be from 1 to {most}, not {n}.")


def _class_set(
    empty: Worksheet,
    roster: Roster,
    themes: Path | str | None,
    model: Path | None,
    writer: Writer | None,
    tell: _Listeners,
) -> Worksheet:
    rng = random.Random(str(empty.seed))
    request = read_request(empty.options, themes, rng)
    group = Class(roster.pupils, request.topics if empty.options.topic else (), Catalog(themes), rng)
    request = replace(request, topics=tuple(group.default or group.everyday[:2]))
    record = load_record(model)
    plans = make_plans(request, record)
    clients = [group.client(index, empty.n) for index in range(len(roster.pupils))]
    notes = [*roster.notes, *request_notes(request, plans), *group.notes]
    for note in notes:
        tell.note(note)
    studio = Studio(request, record, writer or load_writer(model), rng, for_pupils=True)
    studio.on_batch = lambda: tell.progress(sum(len(client.problems) for client in clients), studio.samples)
    lesson = plan_lesson(studio, plans, clients, empty.n)
    orders = [
        [Order(client, levels[pupil.level], turn) for turn, levels in enumerate(lesson)]
        for pupil, client in zip(roster.pupils, clients, strict=True)
    ]
    places = {order: index for index, row in enumerate(orders) for order in row}
    fill_orders(studio, list(places), lambda order: tell.problem(places[order], order.client.problems[-1]))
    studio.on_batch()
    shortfalls = [*level_notes(lesson, roster.pupils), *chain(*map(sheet_notes, group.labels, orders))]
    for note in shortfalls:
        notes.append(note)
        tell.note(note)
    sheets = tuple(
        Sheet(
            pupil,
            tuple(posed(o.problem, empty.choices, pupil) for o in row if o.problem),
            tuple(o.task for o in row if o.problem),
        )
        for pupil, row in zip(roster.pupils, orders, strict=True)
    )
    return replace(empty, sheets=sheets, notes=tuple(notes))
