"""`mwpgen adapt run`: a live test in the terminal."""

import argparse
import json
import sys
import textwrap

from mwpgen.cli.printing import WIDTH
from mwpgen.cli.streams import say
from mwpgen.export.choices import choices_of
from mwpgen.items.families import Instance, load_family
from mwpgen.measurement.adaptive import (
    LiveTest,
    UnreadableAnswer,
    read_calibration,
)


def give_test(args: argparse.Namespace) -> int:
    test = LiveTest(
        [load_family(path) for path in args.families],
        args.calibration and read_calibration(args.calibration),
        args.pupil,
        selector=args.selector,
        length=args.length,
        precision=args.precision,
        choices=args.choices,
        exposure_control=args.control,
        log=args.log,
        seed=args.seed,
        restart=args.restart,
    )
    for note in test.notes:
        say(note)
    say("Type each answer and press Enter. Type ? to pass.")
    while (problem := test.next_problem()) and _ask(test, problem):
        pass
    right, asked = sum(each.correct for each in test.answered), len(test.answered)
    say("")
    if args.format == "jsonl":
        estimate = {"ability": test.ability, "standard_error": test.standard_error, "stopped": test.stopped}
        print(json.dumps({"pupil": test.pupil, "asked": asked, "right": right, **estimate}, ensure_ascii=False))
    else:
        ability = (
            "" if test.ability is None else f" Ability {test.ability:+.2f}, standard error {test.standard_error:.2f}."
        )
        print(f"{test.pupil}: {right} of {asked} right.{ability}")
    if test.stopped not in ("length", "precision"):
        closed = "the input was closed. Run the same command to go on."
        say(f"The test ended early: {'no unseen problem is left.' if test.stopped else closed}")
    elif args.precision and test.stopped == "length":
        say(f"The standard error was still above {args.precision:g} at the limit of {test.length} questions.")
    if asked:
        say(f"The answers are in {args.log}.")
    return int(test.stopped not in ("length", "precision"))


def _ask(test: LiveTest, problem: Instance) -> bool:
    """False if the input ended first."""
    say("\n" + textwrap.fill(f"{len(test.answered) + 1}. {problem.text}", WIDTH))
    for choice in choices_of(problem):
        say(f"  ({choice.letter}) {choice.text}")
    while True:
        print("> ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin and sys.stdin.readline()):
            return False
        try:
            test.answer(None if line.strip() == "?" else line)
        except UnreadableAnswer as error:
            say(str(error))
        else:
            return True
