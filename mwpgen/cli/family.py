"""`mwpgen family`: make, sample and check families of item models."""

import argparse
import json
import sys
import textwrap
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from string import ascii_uppercase

from mwpgen.cli.streams import open_input, open_output
from mwpgen.errors import InputError
from mwpgen.items.families import SCHEMA, Instance, ModelReport, inspect_family, load_family, stream
from mwpgen.items.families.sampling import require_count

WIDTH = 88
EPILOG = """examples:
  mwpgen family new "x = a * b - c" --topic dinosaurs -n 5 -o family.yaml
  mwpgen family new --from "Ana has 52 pears. She sells 38. How many are left?" -o pears.yaml
  mwpgen family check family.yaml
  mwpgen family sample family.yaml -n 1000 --seed 1 --choices 4 --format jsonl

exit status: 0 done, 1 fewer models or instances than asked, 2 bad input or a model that fails its check"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, summary, add, action in (
        ("sample", "draw instances, without repeats", _sample_arguments, _sample),
        ("check", "check a family, and report on its item space and its options", _check_arguments, _check),
        ("schema", "print the JSON Schema of the family file", None, _schema),
    ):
        command = actions.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        command.set_defaults(action=action)
        if add:
            add(command)


def run(args: argparse.Namespace) -> int:
    status: int = args.action(args)
    return status


def _sample_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("family", type=Path, help="a family file")
    parser.add_argument("-n", type=int, default=10, help="how many instances, from each model in turn (default: 10)")
    parser.add_argument("--seed", type=int, help="the same seed gives the same instances")
    parser.add_argument("--choices", type=int, default=0, metavar="K", help="give each instance 2 to 6 options")
    parser.add_argument("--model", action="append", metavar="ID", help="draw from this model only; may be repeated")
    parser.add_argument("--systematic", action="store_true", help="draw evenly across the levels of the radicals")
    parser.add_argument(
        "--exclude", action="append", default=[], metavar="FILE", help="an earlier JSONL sample, or ids, not to repeat"
    )
    parser.add_argument("--recheck", action="store_true", help="also have the checker read every instance (slow)")
    parser.add_argument("--format", choices=("text", "jsonl"), help="default: text, or jsonl for a file named *.jsonl")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write to a file")


def _check_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("family", type=Path, help="a family file")
    parser.add_argument("--choices", type=int, default=4, metavar="K", help="the number of options (default: 4)")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def _schema(args: argparse.Namespace) -> int:
    sys.stdout.write(SCHEMA.read_text(encoding="utf-8"))
    return 0


def _sample(args: argparse.Namespace) -> int:
    output: Path | None = args.output
    require_count(args.n)
    if output and output.resolve() in {Path(name).resolve() for name in (args.family, *args.exclude)}:
        raise InputError(f"{output} is also an input. Write the instances to another file.")
    drawn = stream(
        load_family(args.family),
        seed=args.seed,
        choices=args.choices,
        models=args.model,
        exclude={id for name in args.exclude for id in _used_ids(name)},
        systematic=args.systematic,
        recheck=args.recheck,
    )
    is_jsonl = args.format == "jsonl" or (args.format is None and output and output.suffix.lower() == ".jsonl")
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    with open_output(output) as out:
        for instance in islice(drawn, args.n):
            if is_jsonl:
                out.write(encode(instance.as_dict() | {"seed": drawn.seed}) + "\n")
            else:
                out.write("\n" * (drawn.count > 1) + _instance_text(instance, f"{drawn.count:>{len(str(args.n))}}. "))
    sys.stdout.flush()
    done = (
        f"{drawn.count:,} instance{'s' * (drawn.count != 1)}{f', in {output}' if output else ''} (seed {drawn.seed})."
    )
    print(*drawn.notes(args.n), done, sep="\n", file=sys.stderr)
    return 0 if drawn.count == args.n else 1


def _used_ids(name: str) -> Iterator[str]:
    with open_input(name) as lines:
        for number, line in enumerate(map(str.strip, lines), 1):
            try:
                id = json.loads(line)["id"] if line.startswith("{") else line
            except (ValueError, KeyError, RecursionError):
                id = None
            if not isinstance(id, str) or (id and len(id.rpartition("-")[2]) != 14):
                raise InputError(f"Line {number} of {name} is neither an instance's id nor a JSONL row with one.")
            yield id


def _instance_text(instance: Instance, label: str) -> str:
    indent = " " * len(label)
    lines = [
        f"{letter}. {option.text:<10} {'(key)' if option.correct else f'({option.misconception})'}"
        for letter, option in zip(ascii_uppercase, instance.options, strict=False)
    ]
    lines += [f"Answer:   {instance.key}", f"Equation: {instance.equation}"]
    lines += [f"{'' if index else 'Steps:':<10}{step}" for index, step in enumerate(instance.solution)]
    lines.append(f"Id:       {instance.id} ({instance.verdict})")
    story = textwrap.fill(instance.text, WIDTH, initial_indent=label, subsequent_indent=indent)
    return "\n".join([story, *(indent + line for line in lines)]) + "\n"


def _check(args: argparse.Namespace) -> int:
    report = inspect_family(load_family(args.family), choices=args.choices)
    if args.format == "json":
        print(json.dumps(report.as_dict(), ensure_ascii=False, indent=2))
        return 0
    count = len(report.models)
    print(f"Family {report.id}: {count} model{'s' * (count != 1)}, {_count(report.size, report.exact)} instances")
    for model in report.models:
        print(f"\nModel {model.id} ({model.verdict})")
        for label, lines in _model_lines(model, report.choices).items():
            for index, line in enumerate(lines):
                print(f"  {'' if index else label:<15}{line}")
        for number, instance in enumerate(model.samples, 1):
            print(f"\n{_instance_text(instance, f'  {number}. ')}", end="")
    return 0


def _count(number: int, exact: bool) -> str:
    return f"{number:,}" if exact else f"about {round(number, 2 - len(str(number))):,}"


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def _model_lines(model: ModelReport, choices: int) -> dict[str, list[str]]:
    rejections = [f"{label}  ({_percent(share)} of combinations)" for label, share in model.rejections.items()]
    distractors = []
    for lure in model.distractors:
        faults = {
            "equals the key": lure.equals_key,
            "equals another": lure.equals_other,
            "implausible": lure.implausible,
        }
        said = ", ".join(f"{fault} in {_percent(share)}" for fault, share in faults.items() if share) or "no collisions"
        distractors.append(f"{lure.misconception}: {said}" + f"; not shown, as {lure.left_out}" * bool(lure.left_out))
    return {
        "Item space:": [
            f"{_count(model.size, model.exact)} instances, of {model.combinations:,} combinations of values",
            f"{_count(model.size_with_choices, model.exact)} with {choices} distinct, plausible options",
        ],
        "Rejects most:": rejections[:1] or ["nothing is rejected"],
        "Then:": rejections[1:4],
        "Held fixed:": [f"{kind} ({levels})" for kind, levels in model.held.items()],
        "Distractors:": distractors or ["none; all the wrong options are fillers"],
        "Key positions:": [
            "  ".join(f"{ascii_uppercase[i]} {share:.0%}" for i, share in enumerate(model.key_positions))
        ],
        "Note:": list(model.notes),
    }
