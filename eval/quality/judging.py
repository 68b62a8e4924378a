"""Drawing problems to be judged blind, and scoring the judgements against `rubric.md`."""

import json
import random
from fractions import Fraction
from pathlib import Path
from typing import Any

from mwpgen.curriculum.catalog import Catalog
from mwpgen.curriculum.standards import standards
from mwpgen.files import read_text, write_atomically
from mwpgen.generation import Generation, generate
from training.writer import ComposerWriter

HERE = Path(__file__).parent
PROBLEMS, JUDGEMENTS = HERE / "problems.jsonl", HERE / "judgements.jsonl"
MARKS = ("solvable", "key_right", "sensible", "grammatical", "on_topic", "fit")
REQUESTS, KEYS = 200, 100
SEED = 5000
NO_THEME = (
    *("badgers", "Peru", "daffodils", "lacrosse", "dumplings", "forklifts", "treehouses", "Paddington", "rowing"),
    *("Iceland", "mangoes", "canoes", "gravity", "the Aztecs", "trumpets", "meerkats", "patience", "lanterns"),
    *(
        "bagels",
        "rainbows",
        "Matilda",
        "judo",
        "mittens",
        "glaciers",
        "Marie Curie",
        "skyscrapers",
        "alpacas",
        "Morse code",
    ),
)


def draw(grid: list[Generation]) -> list[dict[str, Any]]:
    """The model's and the composer's problem for each of 200 requests, and 100 of the grid's, shuffled together."""
    rng, catalog = random.Random(SEED), Catalog()
    unthemed = [topic for topic in NO_THEME if catalog.find(topic) is None]
    rows = []
    for seed in range(SEED, SEED + REQUESTS):
        standard = standards()[seed % len(standards())].id
        topic = rng.choice(unthemed if seed % 4 == 0 else catalog.names)
        for group, writer in (("model", None), ("composer", ComposerWriter())):
            problems = generate(standard=standard, topic=topic, n=1, seed=seed, writer=writer).problems
            rows += [{"group": group, "themed": seed % 4 != 0, **problem.as_dict()} for problem in problems]
    keyed = rng.sample([problem for result in grid for problem in result.problems], KEYS)
    rows += [{"group": "grid", "themed": catalog.find(p.topic or "") is not None, **p.as_dict()} for p in keyed]
    rng.shuffle(rows)
    write_atomically(PROBLEMS, _lines(rows))
    return rows


def blind_sheet() -> str:
    """What a judge may see."""
    return _lines([{name: row[name] for name in ("id", "topic", "text")} for row in _rows(PROBLEMS)])


def scores() -> dict[str, dict[str, int]]:
    """For each group of problems, how many earned each mark, and how many earned all."""
    judgements = {row["id"]: row for row in _rows(JUDGEMENTS)}
    table: dict[str, dict[str, int]] = {}
    for problem in _rows(PROBLEMS):
        marks = judgements[problem["id"]]
        marks["key_right"] = marks["answer"] is not None and Fraction(marks["answer"]) == Fraction(problem["answer"])
        counts = {"problems": True, **{mark: marks[mark] for mark in MARKS}, "all": all(marks[mark] for mark in MARKS)}
        for group in (problem["group"], f"{problem['group']}, {'themed' if problem['themed'] else 'no theme'}"):
            row = table.setdefault(group, dict.fromkeys(counts, 0))
            for name, is_true in counts.items():
                row[name] += is_true
    return dict(sorted(table.items()))


def gallery(count: int = 40) -> str:
    """A docs page with the first of the model's problems, as drawn."""
    rows = [row for row in _rows(PROBLEMS) if row["group"] == "model"][:count]
    cells = [(row["standard"], row["topic"], row["text"], f"{row['answer']} {row['unit']}") for row in rows]
    return (
        f"# Gallery\n\nThe first {count} of the model's problems in the [judged sample](figures/quality.md), unpicked. "
        "`python -m eval.quality run` writes this page.\n\n| Standard | Topic | Problem | Key |\n|---|---|---|---|\n"
        + "".join("| " + " | ".join(row).replace("$", r"\$") + " |\n" for row in cells)
    )


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in read_text(path).splitlines()]


def _lines(rows: list[dict[str, Any]]) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
