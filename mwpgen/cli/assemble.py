"""`mwpgen assemble`: parallel forms for a class, and afterwards the mastery that their answers show."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from mwpgen.classroom.forms import GroupedClass, has_named_copies, read_grouped_class, save_forms
from mwpgen.cli.columns import aligned
from mwpgen.cli.printing import add_print_arguments, describe_files, next_step, quoted
from mwpgen.cli.response_options import add_response_arguments, load_responses
from mwpgen.cli.streams import say
from mwpgen.errors import InputError
from mwpgen.export import FORMATS, choose_format
from mwpgen.export.content import DEFAULT_TITLE, check_title
from mwpgen.export.formats import PRINTERS
from mwpgen.measurement.assembly import (
    Assembly,
    Mastery,
    assemble,
    estimate_mastery,
    load_plan,
    read_objectives,
    write_objectives,
)
from mwpgen.measurement.assembly.objectives import STANDARD_RELIABILITY

MOST_FORM_COLUMNS = 12
EPILOG = """examples:
  mwpgen assemble forms objectives.csv --forms 3 --minutes 20
  mwpgen assemble forms objectives.csv --forms 3 --minutes 20 --roster class.csv -o test.pdf
  mwpgen assemble mastery test.plan.json test-marking.xlsx -o next-objectives.csv

objectives.csv has a row for each objective, in teaching order:
  objective,minutes,value,prior_right,prior_total,choices,reliability,families
  Add fractions,2,3,4,10,4,0.8,fractions.yaml
Only objective, minutes and families are required."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    steps = parser.add_subparsers(title="steps", metavar="STEP", required=True)
    summary = "allocate items, build the forms and assign them"
    forms = steps.add_parser("forms", help=summary, epilog=EPILOG, formatter_class=parser.formatter_class)
    forms.set_defaults(step=_forms)
    add = forms.add_argument
    add("objectives", type=Path, help="a CSV or Excel table of objectives")
    add("--forms", type=int, required=True, metavar="N", help="the number of forms")
    add("--minutes", type=float, required=True, help="the time allowed for a form")
    add("--roster", type=Path, metavar="FILE", help="the class, to assign forms to")
    add("--by", nargs="*", metavar="COLUMN", help="up to two groupings (default: section, class, period, group, level)")
    add("--matched", action="store_true", help="the same item models on every form, for comparing pupils")
    add("--retake-of", type=Path, nargs="+", default=[], metavar="PLAN", help="repeat no item of these tests")
    add("--standard-reliability", type=float, default=STANDARD_RELIABILITY, metavar="R", help="default: %(default)s")
    add("--seed", type=int, default=1, help="another seed gives other items and another assignment")
    add("-o", "--output", type=Path, metavar="FILE", help="the file to write; without it, only show the allocation")
    add("--to", type=str.lower, choices=FORMATS, metavar="FORMAT", help=f"{', '.join(FORMATS)} (default: by suffix)")
    add("--replace", action="store_true", help="overwrite another test of the same name")
    add_print_arguments(forms)
    mastery = steps.add_parser("mastery", help="estimate each objective's mastery from the answers")
    mastery.set_defaults(step=_mastery)
    mastery.add_argument("plan", type=Path, help="the test's NAME.plan.json")
    mastery.add_argument("-o", "--output", type=Path, metavar="CSV", help="write the objectives with their new priors")
    mastery.add_argument("--format", choices=("text", "jsonl"), default="text")
    add_response_arguments(mastery)


def run(args: argparse.Namespace) -> int:
    args.step(args)
    return 0


def _forms(args: argparse.Namespace) -> None:
    if args.by and not args.roster:
        raise InputError("--by names columns of a roster. Add --roster.")
    if args.to and not args.output:
        raise InputError("--to needs a file to write. Add -o.")
    format, title = args.output and choose_format(args.output, args.to), args.title or DEFAULT_TITLE
    check_title(title)
    if args.output:
        _protect(args.output, args.objectives, args.roster)
    objectives, notes = read_objectives(args.objectives, args.standard_reliability)
    group = read_grouped_class(args.roster, args.by) if args.roster else GroupedClass((), {}, ())
    assembly = assemble(
        objectives,
        args.forms,
        args.minutes,
        pupils=group.pupils,
        groupings=group.groupings,
        matched=args.matched,
        exclude={item for path in args.retake_of for item in load_plan(path).objective_of},
        standard_reliability=args.standard_reliability,
        seed=args.seed,
    )
    options = {"title": title, "paper": args.paper or "letter", "replace": args.replace}
    paths = save_forms(assembly, args.output, format, on_note=say, **options) if args.output else []
    print(_blueprint(assembly))
    for note in (*notes, *group.notes, *assembly.notes):
        say(note)
    if group.pupils:
        across = " and ".join(group.groupings) or "the class alone (--by names the roster's groupings)"
        say(f"Forms are balanced across {across}.")
    if not paths:
        say("Nothing was written. Add -o test.pdf for the forms.")
        return
    say(f"Wrote {describe_files(paths)}.")
    marks, by_hand = quoted(paths[-2]) if group.pupils else "MARKS.csv", True
    if has_named_copies(assembly, format) or (format in PRINTERS and not group.pupils):
        marks, by_hand = quoted(paths[2]), False
    elif format in PRINTERS:
        say(f"This class is too large for named copies. There is one of each form, and {paths[-2]} says who gets it.")
    if step := next_step(format, drawn=False):
        say(step)
    if by_hand:
        columns = "add columns" if group.pupils else "use the columns student, form,"
        say(f"For the marks, in {marks} {columns} Q1, Q2 and so on, with 1 for right and 0 for wrong.")
    say(f"After marking: mwpgen assemble mastery {quoted(paths[-1])} {marks} -o next-objectives.csv")


def _protect(path: Path, *read: Path | None) -> None:
    if path.exists() and any(other and other.exists() and path.samefile(other) for other in read):
        raise InputError(f"{path} is one of the files being read, and would be lost. Give -o another name.")


def _blueprint(assembly: Assembly) -> str:
    forms, seats = assembly.forms, assembly.plan.seats
    rows = [["Objective", "Items", *(form.name for form in forms)]]
    for objective, counts in zip(assembly.plan.objectives, assembly.allocation.layout, strict=True):
        rows.append([objective.name, str(sum(counts)), *map(str, counts)])
    rows.append(["All", str(sum(assembly.allocation.counts)), *(str(len(form.problems)) for form in forms)])
    rows.append(["Minutes", "", *(f"{round(form.minutes, 2):g}" for form in forms)])
    if seats:
        rows.append(["Pupils", "", *(str(sum(seat.form == form for seat in seats)) for form in range(len(forms)))])
    if len(forms) > MOST_FORM_COLUMNS:
        rows = [[*row[: MOST_FORM_COLUMNS + 1], "...", row[-1]] for row in rows]
    return aligned(rows, "<".ljust(len(rows[0]), ">"))


def _mastery(args: argparse.Namespace) -> None:
    if args.output and args.output.suffix.lower() != ".csv":
        raise InputError("The next objectives are written as CSV. Give -o a name that ends in .csv.")
    plan = load_plan(args.plan)
    report = estimate_mastery(plan, load_responses(args, plan.groupings))
    if args.output:
        write_objectives(report.next_objectives, args.output)
    if args.format == "jsonl":
        print("\n".join(json.dumps(asdict(each), ensure_ascii=False) for each in report.estimates))
    else:
        place = {objective.name: at for at, objective in enumerate(plan.objectives)}
        rows = map(_row, sorted(report.estimates, key=lambda each: place[each.objective]))
        print(
            aligned(
                [["Objective", "Pupils", "Answers", "Right", "Corrected", "Mastery", "95% interval"], *rows], "<>>>>>>"
            )
        )
    for note in report.notes:
        say(note)
    if args.output:
        say(f"Wrote {args.output}, with the class's mastery as each objective's prior.")


def _row(each: Mastery) -> list[str]:
    shares = ("-" if share is None else f"{share:.0%}" for share in (each.score, each.corrected, each.mastery))
    name = f"  {each.grouping} {each.group}" if each.grouping else each.objective
    return [name, f"{each.pupils:,}", f"{each.answers:,}", *shares, f"{each.low:.0%} to {each.high:.0%}"]
