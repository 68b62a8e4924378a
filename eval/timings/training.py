"""Training and scoring. The model is tiny, so that these time mwpgen's own work and not GPT-2's."""

import random
from pathlib import Path

from eval.timings.cases import Case, Job
from mwpgen.tables import write_csv
from mwpgen.training.config import load_config
from mwpgen.training.run import train

NAMES = ("Ana", "Bo", "Cy", "Dara", "Eli", "Fay", "Gus", "Hana")
THINGS = ("pears", "coins", "shells", "books", "stamps", "eggs", "beads", "rocks")
STORIES = (
    ("{name} has {a} {thing} and finds {b} more. How many {thing} does {name} have now?", "x = {a} + {b}"),
    ("{name} had {a} {thing} and lost {b} of them. How many {thing} are left?", "x = {a} - {b}"),
    ("{name} has {a} boxes of {b} {thing}. How many {thing} does {name} have?", "x = {a} * {b}"),
)
CONFIG = """data.source = '{}'
model = {{ base = "scratch", layers = 1, width = 32 }}
"""


def problems(size: int, seed: int) -> list[list[str]]:
    draw, rows = random.Random(seed), []
    for _ in range(size):
        numbers = {"a": draw.randint(20, 90), "b": draw.randint(2, 19)}
        fields = {"name": draw.choice(NAMES), "thing": draw.choice(THINGS), **numbers}
        rows.append([text.format(**fields) for text in draw.choice(STORIES)])
    return rows


def training(size: int, seed: int, folder: Path) -> Job:
    write_csv(folder / "rows.csv", ["text", "equation"], problems(size, seed))
    (folder / "tiny.toml").write_text(CONFIG.format(folder / "rows.csv"))
    config = load_config(folder / "tiny.toml", [f"output={folder / 'from-python'}"])
    return Job(["train", "tiny.toml"], lambda: train(config))


def scoring(size: int, seed: int, folder: Path) -> Job:
    rows = [[text, equation, f"At school, {text}"] for text, equation in problems(size, seed)]
    write_csv(folder / "stories.csv", ["prediction", "equation", "reference"], rows)
    return Job(["eval", "stories.csv"], None)


CASES = [Case("train a tiny model", 500, "problems", training), Case("eval a file", 200, "stories", scoring)]
