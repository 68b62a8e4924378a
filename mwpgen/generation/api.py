"""`generate`: an equation or a standard, and a topic, in; verified problems out."""

import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.generation import loop
from mwpgen.generation.judging import Judge, Sample
from mwpgen.generation.planning import Plan, make_plans
from mwpgen.generation.request import MAX_PROBLEMS, Options, Request, read_request
from mwpgen.generation.runtime import Writer, load_writer
from mwpgen.generation.training_record import load_record
from mwpgen.items.problem import Problem
from mwpgen.seeds import choose_seed

TEMPERATURE = 0.7


@dataclass(frozen=True)
class Generation:
    """What a request gave. `samples` holds all that the model wrote, and `notes` says how the request was taken."""

    problems: tuple[Problem, ...]
    requested: int
    seed: int
    model: str
    samples: tuple[Sample, ...]
    notes: tuple[str, ...]
    options: Options = field(default_factory=Options)

    @property
    def complete(self) -> bool:
        return len(self.problems) == self.requested

    @property
    def rejections(self) -> dict[str, int]:
        """How many samples were rejected for each reason, the commonest first."""
        reasons = (sample.rejection for sample in self.samples if sample.rejection not in ("", loop.SURPLUS))
        return dict(Counter(reasons).most_common())


def generate(
    equation: str | None = None,
    *,
    standard: str | None = None,
    topic: str | None = None,
    keywords: str | Sequence[str] | None = None,
    n: int = 10,
    seed: int | None = None,
    situation: str | None = None,
    currency: str = "USD",
    units: str | None = None,
    themes: Path | str | None = None,
    model: Path | str | None = None,
    writer: Writer | None = None,
    temperature: float = TEMPERATURE,
    max_samples: int | None = None,
    on_note: Callable[[str], None] | None = None,
    on_progress: loop.Progress | None = None,
    on_problem: Callable[[Problem], None] | None = None,
) -> Generation:
    """Write `n` distinct problems, each verified by the checker; fewer if `max_samples` stories do not yield them.

    Give an equation or a standard, and a topic, keywords or neither. See docs/reference/generating.md.
    `writer` stands in for the model's own. Bad input raises `InputError` before the model is loaded.
    """
    _check_options(n, temperature, max_samples)
    seed = choose_seed(seed)
    rng = random.Random(str(seed))
    options = Options(equation, standard, topic, keywords, situation, currency, units)
    request = read_request(options, themes, rng)
    folder = None if model is None else Path(model)
    record = load_record(folder)
    plans = make_plans(request, record)
    notes = request_notes(request, plans)
    if on_note:
        for note in notes:
            on_note(note)
    writer = writer or load_writer(folder)
    judge = Judge(request, record.vocabulary, writer.name)
    effort = max_samples or loop.default_effort(n)
    samples = loop.run(
        writer,
        judge,
        plans,
        n,
        rng,
        temperature=temperature,
        effort=effort,
        progress=on_progress,
        on_problem=on_problem,
    )
    problems = tuple(sample.problem for sample in samples if sample.problem and not sample.rejection)
    return Generation(problems, n, seed, writer.name, tuple(samples), notes, options)


def _check_options(n: int, temperature: float, max_samples: int | None) -> None:
    if not isinstance(n, int) or not 1 <= n <= MAX_PROBLEMS:
        raise InputError(f"The number of problems must be from 1 to {MAX_PROBLEMS:,}, not {n}.")
    if not 0 <= temperature < math.inf:
        raise InputError(f"The temperature must be a number from 0 up, such as {TEMPERATURE}.")
    if max_samples is not None and max_samples < 1:
        raise InputError("The most samples to write must be 1 or more.")


def request_notes(request: Request, plans: Sequence[Plan]) -> tuple[str, ...]:
    notes = [topic.note for topic in request.topics]
    if request.standard and request.standard.partly:
        notes.append(f"{request.standard.id} is covered in part: {request.standard.partly}.")
    if request.equation and not request.situation and all(plan.situation == "signed" for plan in plans):
        notes.append(f"{request.equation} goes below zero, so the stories are about things that can.")
    return tuple(note for note in notes if note)
