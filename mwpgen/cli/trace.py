"""`mwpgen trace`: predict what each pupil will write next, or measure how well that can be done."""

import argparse
import json
import textwrap
from dataclasses import asdict
from typing import Any

from mwpgen.cli.columns import aligned, printable
from mwpgen.cli.response_options import add_response_arguments, load_responses
from mwpgen.errors import InputError
from mwpgen.measurement.tracing import (
    Evaluation,
    Forecast,
    Task,
    evaluate_tracer,
    histories_of,
    next_tasks,
    predict_next,
    read_order,
)

SHOWN = 5
EPILOG = """examples:
  mwpgen trace answers.csv --next "3/4 + 1/6"
  mwpgen trace marks.csv --items instances.jsonl --next retake.jsonl --pupil Ana
  mwpgen trace answers.csv                    how well does it predict held-out pupils?

The responses need what each pupil wrote, oldest first or with a column named order."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument(
        "--next",
        action="append",
        default=[],
        metavar="PROBLEM",
        help="arithmetic, a story, the id of a problem in the responses, or a file of problems",
    )
    parser.add_argument("--pupil", action="append", metavar="NAME", help="predict only for this pupil")
    parser.add_argument("--seed", type=int, default=0, help="chooses the held-out pupils")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    add_response_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.pupil and not args.next:
        raise InputError("--pupil goes with --next, which names the problem to predict for.")
    responses = load_responses(args)
    order, *others = (read_order(path, dict(pair.split("=", 1) for pair in args.column)) for path in args.responses)
    if others and (order or any(others)):
        raise InputError("A column named order sorts one file. Put the rows of all the files in one.")
    histories = histories_of(responses, order)
    if not args.next:
        result = evaluate_tracer(histories, seed=args.seed)
        print(json.dumps({"format": 1, **asdict(result)}, indent=2) if args.format == "json" else _evaluation(result))
        return 0
    tasks = [task for problem in args.next for task in next_tasks(problem, histories)]
    found = predict_next(histories, tasks, args.pupil)
    by_task = [(task, {name: found[name][at] for name in found}) for at, task in enumerate(tasks)]
    if args.format == "json":
        rows = [_record(task, name, each) for task, forecasts in by_task for name, each in forecasts.items()]
        print(json.dumps({"format": 1, "predictions": rows}, indent=2))
    else:
        print(*(_table(task, forecasts) for task, forecasts in by_task), sep="\n\n")
    return 0


def _record(task: Task, pupil: str, forecast: Forecast) -> dict[str, Any]:
    return {
        "person": pupil,
        "item": task.id,
        "chance_correct": forecast.chance_correct,
        "answers": [asdict(guess) for guess in forecast.guesses[:SHOWN]],
        "likeliest_mistake": asdict(forecast.best_wrong),
    }


def _table(task: Task, forecasts: dict[str, Forecast]) -> str:
    rows = [("pupil", "right", "will write", "chance", "likeliest mistake", "chance", "misconception")]
    for name, each in forecasts.items():
        best, wrong = (
            (guess.answer or "(nothing)", f"{guess.probability:.0%}") for guess in (each.best, each.best_wrong)
        )
        rows.append((name, f"{each.chance_correct:.0%}", *best, *wrong, each.best_wrong.misconception or ""))
    title = f"{textwrap.shorten(task.id, 90, placeholder=' ...')}  (key: {task.spell(task.key)})"
    return f"{printable(title)}\n{aligned(rows, '<>>>>><')}"


def _evaluation(result: Evaluation) -> str:
    rows = [("", "answers", "tracer", "most common", "gain", "95% interval")]
    for each in result.accuracies:
        gain, low, high = (f"{100 * value:+.1f}" for value in (each.gain, each.low, each.high))
        rows.append(
            (
                each.measure,
                f"{each.answers:,}",
                f"{each.tracer:.1%}",
                f"{each.baseline:.1%}",
                gain,
                f"({low} to {high})",
            )
        )
    named = (
        f"\n\nWrong answers that match a named misconception: {result.named:,}. "
        f"For {result.foreseen:,} of them, it was the likeliest mistake beforehand."
    )
    return (
        f"Learned from {result.training_pupils:,} pupils, and predicted each answer of "
        f"{result.held_out_pupils:,} others from their earlier ones.\n\n"
        f"{aligned(rows, '<>>>><')}{named * bool(result.named)}"
    )
