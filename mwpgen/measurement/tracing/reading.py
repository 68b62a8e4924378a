"""Pupils' histories from a file of responses, and the problems to predict for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.measurement.prediction.items import read_items
from mwpgen.measurement.responses import Responses
from mwpgen.measurement.responses.columns import ROLES, find_roles
from mwpgen.measurement.responses.data import Option
from mwpgen.measurement.responses.item_files import read_item_file
from mwpgen.measurement.responses.joins import join_items, take_options
from mwpgen.measurement.tracing.attempts import Attempt, Histories, Task
from mwpgen.measurement.tracing.tasks import make_task, shape
from mwpgen.measurement.tracing.tracer import require_within_limit
from mwpgen.tables import read_table

MAX_PROBLEMS = 20_000

Order = Mapping[tuple[str, str], float]


def histories_of(responses: Responses, order: Order | None = None) -> Histories:
    """Each pupil's attempts, in the order of the rows, or of `order`, which is keyed by pupil and item."""
    require_within_limit(len(responses))
    if len(responses.items) > MAX_PROBLEMS:
        raise InputError(f"There are {len(responses.items):,} problems: the limit for tracing is {MAX_PROBLEMS:,}.")
    if responses.answer is None:
        raise InputError("Tracing needs what pupils wrote, not only marks: a column named answer, and each key.")
    kinds, given = responses.models(), _given_ids(responses)
    tasks = {
        at: _task(name, {**responses.item_info, "id": given}, at, kinds[at], responses.options.get(name, ()))
        for at in dict.fromkeys(responses.item.tolist())
        for name in [responses.items[at]]
    }
    rows = list(
        zip(responses.person.tolist(), responses.item.tolist(), responses.answer, responses.correct, strict=True)
    )
    if order:
        # The reader takes "ana" and "Ana" for one pupil, under the first spelling.
        places = {(pupil.casefold(), item.casefold()): place for (pupil, item), place in order.items()} | dict(order)
        rows.sort(key=lambda row: _place(places, responses.persons[row[0]], given[row[1]]))
    histories: Histories = {name: [] for name in responses.persons}
    for person, item, answer, mark in rows:
        task, chosen = tasks[item], answer.strip("(). ").upper()
        answer = next((option.value for option in responses.options.get(task.id, ()) if option.label == chosen), answer)
        histories[responses.persons[person]].append(Attempt(task, answer, bool(mark)))
    return histories


def read_order(path: str | PathLike[str], columns: Mapping[str, str] | None = None) -> Order | None:
    """The column "order" of a long file of responses, if it has one."""
    table = read_table(path, [*ROLES["person"], *ROLES["item"], "order", *(columns or {}).values()])
    if (column := table.find("order")) is None:
        return None
    if not {"person", "item"} <= (roles := find_roles(table, columns or {})).keys():
        return None
    pairs = zip(table.column(roles["person"]), table.column(roles["item"]), strict=True)
    return {pair: place for pair, place in zip(pairs, table.numbers(column), strict=True) if place is not None}


def _given_ids(responses: Responses) -> Sequence[str]:
    """The ids as the file has them. If one occurs in two families or models, the reader puts those before every id."""
    names: Sequence[str] = responses.items
    for homes in filter(None, map(responses.item_info.get, ("family", "model"))):
        bare = [name.removeprefix(f"{home}/") for name, home in zip(names, homes, strict=True)]
        names = bare if len(set(bare)) < len(bare) and all(map(str.__ne__, bare, names)) else names
    return names


def _place(order: Order, pupil: str, item: str) -> float:
    if (place := order.get((pupil, item), order.get((pupil.casefold(), item.casefold())))) is None:
        raise InputError(f"The column order is empty where {pupil} answers {item}.")
    return place


def next_tasks(problem: str, histories: Histories) -> list[Task]:
    """The problems of a file, or one problem: by its id in the histories, or as a story or arithmetic."""
    known = {attempt.task.id: attempt.task for history in histories.values() for attempt in history}
    if problem in known:
        return [known[problem]]
    if Path(problem).suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".jsonl"):
        names = list(dict.fromkeys(item.id for item in read_items(problem, new=True)[0]))
        info = join_items(names, {}, [read_item_file(Path(problem))]).info
        options = take_options(names, info)
        kinds = info.get("model") or info.get("family") or [""] * len(names)
        tasks = [_task(name, info, at, kinds[at], options.get(name, ())) for at, name in enumerate(names)]
    else:
        tasks = [make_task(problem)]
    # A problem of no known kind joins the kind that most often has its shape.
    tally = Counter((shape(task), task.kind) for task in known.values())
    kind_of, seen = dict(pair for pair, _ in reversed(tally.most_common())), {kind for _, kind in tally}
    return [task if task.kind in seen else replace(task, kind=kind_of.get(shape(task), task.kind)) for task in tasks]


def _task(name: str, info: Mapping[str, Sequence[str]], at: int, kind: str, options: Sequence[Option]) -> Task:
    def cell(*columns: str) -> str:
        return next((info[column][at] for column in columns if column in info and info[column][at]), "")

    text = cell("text", "story", "problem", "question", "id") or name
    return make_task(text, id=name, key=cell("key"), equation=cell("equation"), kind=kind, options=options)
