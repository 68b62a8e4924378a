"""Making, sampling, checking and exporting families."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from eval.timings.cases import Case, Job
from mwpgen.export import FORMATS, Document, Quiz, draw, save
from mwpgen.export.formats import PRINTERS
from mwpgen.export.swapping import PrintedDraw, load_draw, save_draw, swap
from mwpgen.generation.families import new_family
from mwpgen.items.families import Family, inspect_family, load_family, model_from_story, sample, save_family

THINGS = ("pears", "stamps", "shells", "beads", "cards", "bolts", "seeds", "tiles", "pens", "bricks")
FILE = "family.yaml"


def written(models: int, seed: int, folder: Path) -> Path:
    """A family of two-step stories with numbers of their own."""
    rng = random.Random(seed)
    stories = (
        f"Ana has {rng.randint(21, 89)} boxes of {thing}. Each box has {rng.randint(6, 9)} {thing}. "
        f"She sells {rng.randint(21, 99)} {thing}. How many {thing} does she have left?"
        for thing in rng.sample(THINGS, models)
    )
    save_family(Family("timed", tuple(map(model_from_story, stories))), folder / FILE)
    return folder / FILE


def making(size: int, seed: int, folder: Path) -> Job:
    standard = random.Random(seed).choice(("2.OA.1", "3.OA.8", "4.OA.3", "5.NF.2"))
    words = f"family new --standard {standard} -n {size} --seed {seed} -o {FILE}"
    return Job(words.split(), partial(new_family, standard=standard, n=size, seed=seed))


def sampling(size: int, seed: int, folder: Path) -> Job:
    path = written(3, seed, folder)
    words = f"family sample {FILE} -n {size} --seed {seed} --choices 4 --format jsonl"
    return Job(words.split(), lambda: sample(load_family(path), size, seed=seed, choices=4))


def checking(size: int, seed: int, folder: Path) -> Job:
    path = written(size, seed, folder)
    return Job(["family", "check", FILE], lambda: inspect_family(load_family(path)))


def exporting(format: str) -> Callable[[int, int, Path], Job]:
    def prepare(size: int, seed: int, folder: Path) -> Job:
        path, suffix = written(3, seed, folder), FORMATS[format].suffix

        def export() -> None:
            drawn = draw([load_family(path)], size, seed=seed, choices=4)
            content = Document("Timed", drawn.sheets) if format in PRINTERS else Quiz("Timed", drawn.groups)
            save(content, folder / f"python{suffix}", format)

        return Job(f"export {FILE} --to {format} -n {size} --choices 4 --seed {seed} -o out{suffix}".split(), export)

    return prepare


def swapping(size: int, seed: int, folder: Path) -> Job:
    path, sheet = written(3, seed, folder), folder / "sheet.pdf"
    save_draw(PrintedDraw(Document("Timed", draw([load_family(path)], size, seed=seed).sheets), (path,)), sheet)
    return Job(["export", sheet.name, "--replace", "7"], lambda: save_draw(swap(load_draw(sheet), [3]), sheet))


CASES = [
    Case("family new", 2, "models", making),
    Case("family sample", 1000, "instances", sampling),
    Case("family check", 1, "models", checking),
    *(Case(f"export {format}", 10, "problems", exporting(format)) for format in PRINTERS),
    *(Case(f"export {format}", 100, "problems", exporting(format)) for format in ("moodle", "canvas")),
    Case("export --replace", 10, "problems", swapping),
]
