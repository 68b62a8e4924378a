"""CPU seconds to export: a Canvas quiz against text2qti, and a worksheet against two ReportLab tables.

Run `pip install text2qti reportlab`, then `python eval/export_speed.py`. Both sides get the same finished problems
and return bytes. Imports are left out, runs are interleaved, and the median is kept.
"""

import io
import json
import platform
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from itertools import count
from pathlib import Path

from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table
from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz as TextQuiz

from mwpgen.export import Document, Group, Quiz, Sheet, export
from mwpgen.files import write_atomically
from mwpgen.items.families import Instance, load_family, sample

HERE = Path(__file__).parent
SIZES = (10, 160, 1600)
GROUP_SIZE = 20
REPEATS = 5


def text2qti(groups: Sequence[Group]) -> bytes:
    lines = ["Quiz title: Benchmark"]
    for group in groups:
        lines += ["GROUP", "pick: 1"]
        for problem in group.problems:
            lines += [f"1.  {problem.text}", f"... {'; '.join(problem.solution)}", f"=   {problem.answer}"]
        lines.append("END_GROUP")
    return QTI(TextQuiz("\n".join(lines), config=Config())).zip_bytes()


def reportlab(problems: Sequence[Instance]) -> bytes:
    """Two columns of boxes in a built-in font: no embedded font, fractions, glyph check or fitting to the page."""
    style = getSampleStyleSheet()["Normal"]
    return _boxes([Paragraph(f"{number}. {problem.text}", style) for number, problem in enumerate(problems, 1)])


def reportlab_cards(problems: Sequence[Instance]) -> bytes:
    """The same cards in the same font, each with its number, id and answer line. Nothing is fitted to the page."""
    story, small = (ParagraphStyle("card", fontName="Andika", fontSize=size, leading=1.3 * size) for size in (10.5, 5))
    cells = [
        [
            Paragraph(f"{number}. {problem.text}", story),
            Paragraph("Answer ________", story),
            Paragraph(problem.id, small),
        ]
        for number, problem in enumerate(problems, 1)
    ]
    return _boxes(cells)


def _boxes(cells: Sequence[object]) -> bytes:
    rows = [cells[start : start + 2] for start in range(0, len(cells), 2)]
    buffer = io.BytesIO()
    SimpleDocTemplate(buffer).build([Table(rows, rowHeights=130, style=[("GRID", (0, 0), (-1, -1), 0.5, "gray")])])
    return buffer.getvalue()


def new_sheet(problems: Sequence[Instance], turns: Iterator[int]) -> bytes:
    """Typst remembers what it has laid out, so each run gets texts that it has not met."""
    mark = f" {next(turns)}"
    return export(Document("Benchmark", [Sheet([replace(one, text=one.text + mark) for one in problems])]), "pdf")


def race(ours: Callable[[], bytes], theirs: Callable[[], bytes]) -> dict[str, float]:
    times: list[list[float]] = [[], []]
    for _ in range(REPEATS + 1):
        for side, job in zip(times, (ours, theirs), strict=True):
            start = time.process_time()
            job()
            side.append(time.process_time() - start)
    mine, other = (statistics.median(side[1:]) for side in times)
    return {"mwpgen_s": round(mine, 4), "other_s": round(other, 4), "speedup": round(other / mine, 2)}


def main() -> None:
    family = load_family(HERE.parent / "examples" / "dinosaurs.yaml")
    registerFont(TTFont("Andika", HERE.parent / "mwpgen" / "export" / "fonts" / "Andika-Regular.ttf"))
    rows, turns = [], count(1)
    for size in SIZES:
        problems = sample(family, size, seed=1).instances
        groups = [Group(f"Group {at}", problems[at : at + GROUP_SIZE]) for at in range(0, size, GROUP_SIZE)]
        quiz = partial(export, Quiz("Benchmark", groups), "canvas")
        sheet = partial(new_sheet, problems, turns)
        races = (
            ("canvas", "text2qti", quiz, partial(text2qti, groups)),
            ("pdf", "reportlab", sheet, partial(reportlab, problems)),
            ("pdf", "reportlab with the same font and cards", sheet, partial(reportlab_cards, problems)),
        )
        rows += [
            {"format": format, "other": other, "problems": size, **race(*sides)} for format, other, *sides in races
        ]
    versions = {name: version(name) for name in ("typst", "lxml", "text2qti", "reportlab")}
    report = json.dumps({"machine": platform.machine(), "versions": versions, "results": rows}, indent=1) + "\n"
    write_atomically(HERE / "results" / "export-speed.json", report)
    print(report, end="")


if __name__ == "__main__":
    main()
