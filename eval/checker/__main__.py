"""Measure the checker's coverage, misreads, soundness under mutation, and speed.

Exit status: 0 done, 1 a mutation was verified or the checker crashed, 2 bad input.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from eval.checker import coverage, mutations, problems, speed
from mwpgen.errors import InputError
from mwpgen.files import read_text, write_atomically

FORMAT = 1
RESULTS = Path(__file__).parents[1] / "results" / "checker.json"
COMPOSED = 3000
PER_KIND = 1000

# A table's rows by name, and a line for each story that the checker got wrong.
Part = tuple[dict[str, Any], list[str]]


def _development(args: argparse.Namespace) -> Part:
    wrong_gold = problems.data("wrong-gold")
    table, faults = {}, []
    for name, load in problems.DEVELOPMENT.items():
        table[name], found = coverage.measure(load(_folder(args)), wrong_gold.get(name, ()))
        faults += [f"{name} {fault}" for fault in found]
    return table, faults


def _test(args: argparse.Namespace) -> Part:
    wrong_gold = problems.data("wrong-gold")
    return {
        name: coverage.measure(load(_folder(args)), wrong_gold.get(name, ()))[0] for name, load in problems.TEST.items()
    }, []


def _mutations(args: argparse.Namespace) -> Part:
    written = [(row.text, row.equation) for load in problems.DEVELOPMENT.values() for row in load(_folder(args))]
    stories = mutations.originals([*written, *mutations.composed(COMPOSED, args.seed)])
    return mutations.measure(mutations.draw(stories, args.per_kind, args.seed))


PARTS: dict[str, Callable[[argparse.Namespace], Part]] = {
    "development": _development,
    "test": _test,
    "mathclean": lambda args: coverage.measure_faulty(problems.mathclean(_folder(args))),
    "mutations": _mutations,
    "speed": lambda args: (speed.throughput(args.seed), []),
    "start-up": lambda args: (speed.start_up(), []),
}


def _folder(args: argparse.Namespace) -> Path:
    if args.data is None:
        raise InputError("Name the folder that holds the data sets, with --data or MWPGEN_DATA.")
    return Path(args.data)


def _table(title: str, rows: dict[str, dict[str, Any]]) -> str:
    columns = list(next(iter(rows.values())))
    lines = [[title, *(column.replace("_", " ") for column in columns)]]
    for name, row in rows.items():
        lines.append([name, *(format(row[c], ".1%" if c in ("coverage", "misread_share") else ",") for c in columns)])
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    return "".join(
        "  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) + "\n" for line in lines
    )


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m eval.checker", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="other parts keep their results")
    parser.add_argument("--data", default=os.environ.get("MWPGEN_DATA"), metavar="DIR", help="default: $MWPGEN_DATA")
    parser.add_argument("--faults", action="store_true", help="list the stories at fault, except the test set's")
    parser.add_argument("--seed", type=int, default=0, help="for composed stories and mutations (default: 0)")
    parser.add_argument("--per-kind", type=int, default=PER_KIND, metavar="N", help="the most mutations of one kind")
    parser.add_argument("-o", "--output", type=Path, default=RESULTS, metavar="FILE", help="where the results go")
    args = parser.parse_args(argv)
    measured = {}
    try:
        earlier = json.loads(read_text(args.output)) if args.output.exists() else {}
        for name in args.only:
            measured[name], faults = PARTS[name](args)
            print(_table(name, measured[name]), *(faults if args.faults else ()), sep="\n", flush=True)
        write_atomically(args.output, json.dumps({"format": FORMAT} | earlier | measured, indent=2) + "\n")
    except (InputError, json.JSONDecodeError) as error:
        parser.error(str(error))
    crashed = any(row.get("crashes") for table in measured.values() for row in table.values())
    return int(crashed or ("mutations" in measured and measured["mutations"]["all"]["verified"] > 0))


if __name__ == "__main__":
    sys.exit(main())
