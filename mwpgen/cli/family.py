"""`mwpgen family`: make, sample and check families of item models."""

import argparse
import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from mwpgen.cli.family_text import instance_text, report_text
from mwpgen.cli.streams import open_input, open_output, say
from mwpgen.errors import InputError
from mwpgen.export.saving import check_place
from mwpgen.files import MIB, read_text
from mwpgen.items.families import (
    SCHEMA,
    dump_family,
    load_family,
    parse_family,
    stream,
)
from mwpgen.items.families.model import FEATURES
from mwpgen.items.families.sampling import require_count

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
        ("new", "make a family from an equation, a standard or your own problem", _new_arguments, _new),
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


def _new_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("equation", nargs="?", help='such as "x = a * b - c"; with --from, the equation to verify')
    parser.add_argument("--standard", metavar="ID", help="a Common Core id; see `mwpgen standards`")
    parser.add_argument("--from", dest="source", metavar="PROBLEM", help="your own problem, or a file that holds it")
    parser.add_argument("--own", action="store_true", help="vouch for your problem if the checker cannot read it")
    parser.add_argument("--topic", action="append", default=[], help="may be repeated (default: a mix)")
    parser.add_argument("-n", type=int, help="how many models (default: 5, or 1 with --from)")
    parser.add_argument("--siblings", type=int, default=0, metavar="K", help="add K of each in other settings")
    parser.add_argument("--variants", type=int, default=0, metavar="K", help="add K of each with other maths")
    parser.add_argument(
        "--vary", action="append", default=[], choices=(*FEATURES, "distractors"), help="what instances may differ in"
    )
    parser.add_argument("--situation", metavar="TYPE", help="the type of story, as for `mwpgen generate`")
    parser.add_argument("--currency", default="USD", metavar="CODE", help="as for `mwpgen generate`")
    parser.add_argument("--units", metavar="SYSTEM", help="metric or us (default: us)")
    parser.add_argument("--themes", type=Path, metavar="DIR", help="a folder of your own themes")
    parser.add_argument("--model", type=Path, metavar="DIR", help="a folder that `mwpgen train` wrote")
    parser.add_argument("--id", help="the family's id (default: made from its contents)")
    parser.add_argument("--seed", type=int, help="the same seed gives the same family on one machine")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write to a file")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def _new(args: argparse.Namespace) -> int:
    from mwpgen.generation.families import new_family

    output: Path | None = args.output
    if output:
        check_place(output)
    if output and output.exists() and not args.force:
        raise InputError(f"{output} exists, and may hold your edits. Name another file, or add --force.")
    options = "standard n siblings variants vary own id seed situation currency units themes model"
    made = new_family(
        args.equation,
        source=None if args.source is None else _source_text(args.source),
        topics=args.topic,
        on_note=say,
        **{name: getattr(args, name) for name in options.split()},
    )
    for note in made.notes:
        say(note)
    if made.family:
        text = dump_family(made.family)
        count = len(parse_family(text).models)
        with open_output(output) as out:
            out.write(text)
        say(f"{count} model{'s' * (count != 1)}{f', in {output}' if output else ''} (seed {made.seed}).")
    return 0 if made.complete else 1


def _source_text(given: str) -> str:
    """A problem has spaces and a question, so anything else is taken for the name of a file."""
    is_file = "?" not in given and (len(given.split()) == 1 or (len(given) < 250 and Path(given).is_file()))
    return read_text(Path(given), MIB) if is_file else given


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
    family, used = load_family(args.family), {name: set(_used_ids(name)) for name in args.exclude}
    for name, ids in used.items():
        if not {id.rpartition("-")[0] for id in ids} & {model.id for model in family.models}:
            say(f"{name} holds no instance of this family, so it leaves nothing out.")
    drawn = stream(
        family,
        seed=args.seed,
        choices=args.choices,
        models=args.model,
        exclude=set().union(*used.values()),
        systematic=args.systematic,
        recheck=args.recheck,
    )
    is_jsonl = args.format == "jsonl" or (args.format is None and output and output.suffix.lower() == ".jsonl")
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    with open_output(output) as out:
        for instance in drawn.take(args.n):
            if is_jsonl:
                out.write(encode(instance.as_dict() | {"seed": drawn.seed}) + "\n")
            else:
                out.write("\n" * (drawn.count > 1) + instance_text(instance, f"{drawn.count:>{len(str(args.n))}}. "))
    sys.stdout.flush()
    done = (
        f"{drawn.count:,} instance{'s' * (drawn.count != 1)}{f', in {output}' if output else ''} (seed {drawn.seed})."
    )
    for note in (*drawn.notes(args.n), done):
        say(note)
    return 0 if drawn.count == args.n and not drawn.unverified else 1


def _used_ids(name: str) -> Iterator[str]:
    with open_input(name) as lines:
        for number, line in enumerate(map(str.strip, iter(partial(lines.readline, MIB), "")), 1):
            try:
                id = json.loads(line)["id"] if line.startswith("{") else line
            except (ValueError, KeyError, RecursionError):
                id = None
            if not isinstance(id, str) or (id and len(id.rpartition("-")[2]) != 14):
                raise InputError(f"Line {number} of {name} is neither an instance's id nor a JSONL row with one.")
            yield id


def _check(args: argparse.Namespace) -> int:
    from mwpgen.items.families import inspect_family

    report = inspect_family(load_family(args.family), choices=args.choices)
    print(json.dumps(report.as_dict(), ensure_ascii=False, indent=2) if args.format == "json" else report_text(report))
    return 0
