"""The public data sets as stories with gold labels."""

import json
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mwpgen.equation import evaluate, parse_equation
from mwpgen.files import read_text

STEP = re.compile(r"<<([^=>]*)=([^>]*)>>")
DECIMAL = re.compile(r"\d*\.?\d+")


@dataclass(frozen=True)
class Problem:
    id: str
    text: str
    equation: str
    answer: float


def data(name: str) -> dict[str, Any]:
    """One of the TOML files beside this module."""
    return tomllib.loads(read_text(Path(__file__).with_name(f"{name}.toml")))


def _rows(path: Path) -> Any:
    return json.loads(read_text(path))


def arithmetic(folder: Path) -> list[Problem]:
    return [
        Problem(str(row["iIndex"]), row["sQuestion"], row["lEquations"][0], float(row["lSolutions"][0]))
        for row in _rows(folder / "arithmetic/questions.json")
    ]


def mawps(folder: Path) -> list[Problem]:
    """The text as its authors wrote it, with the equations that were later made explicit."""
    texts, labels = _rows(folder / "mawps/mawps_source.json"), _rows(folder / "mawps/MAWPS.json")
    return [
        Problem(str(label["id"]), text["sQuestion"], label["equation"], float(label["ans"]))
        for text, label in zip(texts, labels, strict=True)
    ]


def gsm8k(folder: Path) -> list[Problem]:
    """The train file. A row's id is its line number."""
    rows = map(json.loads, read_text(folder / "gsm8k/train.jsonl").rstrip("\n").split("\n"))
    return [
        Problem(str(line), row["question"], chain(row["answer"]), float(row["answer"].split()[-1].replace(",", "")))
        for line, row in enumerate(rows, 1)
    ]


def chain(solution: str) -> str:
    """One equation from the steps of a GSM8K solution: each result is replaced by the step that gave it."""
    steps: dict[float, str] = {}
    whole = ""
    for step, result in STEP.findall(solution):
        whole = DECIMAL.sub(lambda number: steps.get(float(number[0]), number[0]), step)
        if DECIMAL.fullmatch(result):
            steps[float(result)] = f"({whole})"
    return f"x = {whole}"


def svamp(folder: Path) -> list[Problem]:
    """A body that has no full stop runs on into its question."""
    return [
        Problem(row["ID"], f"{row['Body']} {row['Question']}", f"x = {row['Equation']}", float(row["Answer"]))
        for row in _rows(folder / "svamp/SVAMP.json")
    ]


def mathclean(folder: Path) -> list[tuple[str, str]]:
    """Each story's type, which is "correct" or a kind of fault, and its text."""
    return [(row["type"], row["output"]) for row in _rows(folder / "mathclean/correct_question_gsm8k.json")]


def model_written(name: str) -> list[Problem]:
    """One of our own sets in `eval/data`. A row's id is its line number."""
    rows = map(json.loads, read_text(Path(__file__).parents[1] / "data" / f"{name}.jsonl").splitlines())
    return [
        Problem(str(line), row["text"], row["equation"], float(evaluate(parse_equation(row["equation"]).solution)))
        for line, row in enumerate(rows, 1)
    ]


Loader = Callable[[Path], list[Problem]]
DEVELOPMENT: dict[str, Loader] = {
    "arithmetic": arithmetic,
    "mawps": mawps,
    "gsm8k": gsm8k,
    "textbook": lambda _: model_written("textbook"),
    "variations": lambda _: model_written("variations"),
}
# Only totals are ever reported for the test set, so that no rule can be written from one of its rows.
TEST: dict[str, Loader] = {"svamp": svamp}
