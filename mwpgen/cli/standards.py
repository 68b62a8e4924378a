"""`mwpgen standards`: the Common Core standards that `generate` supports."""

import argparse

from mwpgen.curriculum.standards import find_standard, standards


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", help="show one standard with its equations, such as 3.OA.3")


def run(args: argparse.Namespace) -> int:
    for standard in standards() if args.id is None else [find_standard(args.id)]:
        print(f"{standard.id:<11}{standard.about}" + (f" (in part: {standard.partly})" if standard.partly else ""))
        for shape, situations in standard.shapes if args.id else ():
            equation = shape.lower().replace("( ", "(").replace(" )", ")").replace(" %", "%")
            print(f"  {equation:<28}{', '.join(situations)}".rstrip())
    return 0
