"""The named data sets: where each file comes from, and how its rows are read."""

import csv
import dataclasses
import hashlib
import io
import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.shipped import shipped_table
from mwpgen.training.examples import Example, from_marked, from_text
from mwpgen.training.folds import FOLDS

# A row is read by calling it, so that one bad row can be counted without ending the iteration.
Row = Callable[[], Example]


def fetch(name: str) -> str:
    """Return a pinned file's text, from `MWPGEN_DATA` or a cached download, after checking its hash."""
    pin = shipped_table(Path(__file__).parent / "data" / "sources.toml")[name]
    if folder := os.environ.get("MWPGEN_DATA"):
        path = Path(folder, name)
        if not path.is_file():
            raise InputError(f"MWPGEN_DATA is set, but {path} is missing. Save {pin['url']} there.")
    else:
        path = _download(pin["url"], name)
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != pin["sha256"]:
        raise InputError(f"{path} has the wrong SHA-256 hash. Delete it and fetch {pin['url']} again.")
    return content.decode()


def _download(url: str, name: str) -> Path:
    from datasets import DownloadManager

    try:
        return Path(DownloadManager().download(url))
    except Exception as error:  # each HTTP client underneath has its own exceptions
        raise InputError(
            f"Cannot download {url} ({type(error).__name__}). Save it as FOLDER/{name} and set MWPGEN_DATA=FOLDER."
        ) from None


def _in_fold(fold: int, read: Callable[..., Example], *cells: object) -> Example:
    return dataclasses.replace(read(*cells), fold=fold)


def _infix(prefix: Iterator[str]) -> str:
    token = next(prefix)
    return f"({_infix(prefix)} {token} {_infix(prefix)})" if token in "+-*/" else token


def _mawps() -> Iterator[Row]:
    for fold in range(FOLDS):
        for row in csv.DictReader(io.StringIO(fetch(f"cv_mawps/fold{fold}/dev.csv"))):
            equation = "x = " + _infix(iter(row["Equation"].split()))
            yield partial(_in_fold, fold, from_marked, row["Question"], equation, row["Numbers"].split())


def _arithmetic() -> Iterator[Row]:
    folds = {int(n): k for k in range(FOLDS) for n in fetch(f"arithmetic/aggregate/fold{k}.txt").split()}
    for row in json.loads(fetch("arithmetic/questions.json")):
        yield partial(_in_fold, folds[row["iIndex"]], from_text, row["sQuestion"], row["lEquations"][0])


def _math23k() -> Iterator[Row]:
    texts = fetch("math23k/question_CH.txt").rstrip("\n").split("\n")
    sheet = json.loads(fetch("math23k/test_answersheet_Math23.json"))
    for n, (text, row) in enumerate(zip(texts, sheet, strict=True)):
        yield partial(_in_fold, n % FOLDS, from_text, text, "x = " + row[str(n + 1)]["equation"])


def _math23k_english() -> Iterator[Row]:
    texts, equations = json.loads(fetch("math23k_en/mwp.json")), json.loads(fetch("math23k_en/eqs.json"))
    for n, (text, equation) in enumerate(zip(texts, equations, strict=True)):
        yield partial(_in_fold, n % FOLDS, from_text, text, equation[0])


NAMED: dict[str, Callable[[], Iterator[Row]]] = {
    "mawps": _mawps,
    "arithmetic": _arithmetic,
    "math23k": _math23k,
    "math23k-en": _math23k_english,
}
