"""Where `mwpgen worksheet` puts a set: in files, or as a listing."""

import argparse
import sys
from pathlib import Path

from mwpgen import classroom
from mwpgen.classroom.worksheet import Worksheet
from mwpgen.cli.printing import as_text, next_step
from mwpgen.cli.streams import say
from mwpgen.errors import InputError
from mwpgen.export import FORMATS, choose_format, export
from mwpgen.export.saving import check_place
from mwpgen.files import write_atomically

HANDOUTS = (".json", ".pdf", ".docx", ".zip", ".xml", ".gift", ".jsonl")


def output_format(args: argparse.Namespace) -> str:
    """An export's format, "text", or "set" for the saved set alone."""
    output: Path | None = args.output
    if output is None:
        if args.format not in (None, "text", "jsonl"):
            raise InputError(f"{args.format} is written to a file. Add -o class{FORMATS[args.format].suffix}.")
        return args.format or "text"
    check_place(output)
    if output.suffix.lower() == ".json":
        if args.format:
            raise InputError(f"A .json file holds the saved set. For {args.format}, give -o another ending.")
        return "set"
    is_text = args.format == "text" or (args.format is None and output.suffix.lower() == ".txt")
    if is_text and output.suffix.lower() in (*HANDOUTS, ".csv", ".xlsx", ".yaml", ".yml"):
        raise InputError(f"A text listing cannot be a {output.suffix} file. Use .txt.")
    return "text" if is_text else choose_format(output, args.format)


def write_worksheet(worksheet: Worksheet, output: Path | None, format: str) -> list[Path]:
    if output and format != "text":
        paths = classroom.save_worksheet(worksheet, output, None if format == "set" else format, on_note=say)
        if step := next_step(format, drawn=len(worksheet.sheets) > 1, named=bool(worksheet.labels)):
            say(step)
        return paths
    headings = [f"{label}\n{'-' * len(label)}\n" for label in worksheet.labels] or [""]
    listing = "\n".join(head + as_text(sheet.problems) for head, sheet in zip(headings, worksheet.sheets, strict=True))
    if output:
        write_atomically(output, listing)
        return [output]
    sys.stdout.write(export(worksheet.document(), "jsonl").decode() if format == "jsonl" else listing)
    sys.stdout.flush()
    return []
