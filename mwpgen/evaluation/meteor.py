"""METEOR, in two variants whose values cannot be compared with each other."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from mwpgen.errors import InputError
from mwpgen.evaluation.scores import Score, bootstrap, mean
from mwpgen.training.examples import HAN
from mwpgen.training.folds import words

JAVA = "java-1.5"
EXACT = "exact-match"


def meteor(stories: Sequence[str], references: Sequence[str], jar: Path | None) -> tuple[Score, str]:
    """The score, and the name of its variant."""
    if jar:
        return _java_meteor(stories, references, jar), JAVA
    return mean(list(map(exact_meteor, map(words, stories), map(words, references)))), EXACT


def find_jar() -> Path | None:
    """The METEOR 1.5 scorer, if Java is here too: `MWPGEN_METEOR_JAR`, or the copy in pycocoevalcap."""
    java = shutil.which("java")
    if named := os.environ.get("MWPGEN_METEOR_JAR"):
        if not (java and Path(named).is_file()):
            raise InputError(f"MWPGEN_METEOR_JAR is set, but {named if java else 'Java'} is missing.")
        return Path(named)
    package = find_spec("pycocoevalcap")
    folders = (package.submodule_search_locations or []) if package and java else []
    return next((jar for folder in folders for jar in Path(folder).glob("meteor/meteor-1.5.jar")), None)


def exact_meteor(story: Sequence[str], reference: Sequence[str]) -> float:
    """Banerjee and Lavie's formula, with no stems or synonyms. Longer runs of words are aligned first."""
    runs: dict[tuple[int, int], int] = {}
    for i in reversed(range(len(story))):
        for j, word in enumerate(reference):
            if word == story[i]:
                runs[i, j] = 1 + runs.get((i + 1, j + 1), 0)
    aligned: dict[int, int] = {}
    taken: set[int] = set()
    for (i, j), length in sorted(runs.items(), key=lambda item: (-item[1], item[0])):
        for step in range(length):
            if i + step in aligned or j + step in taken:
                break
            aligned[i + step] = j + step
            taken.add(j + step)
    if not aligned:
        return 0.0
    chunks = sum(aligned.get(i - 1) != j - 1 for i, j in aligned.items())
    harmonic = len(aligned) / (0.9 * len(reference) + 0.1 * len(story))
    return harmonic * (1 - 0.5 * (chunks / len(aligned)) ** 3)


def _java_meteor(stories: Sequence[str], references: Sequence[str], jar: Path) -> Score:
    command = [
        "java",
        "-Xmx2G",
        "-Dfile.encoding=UTF-8",
        "-jar",
        str(jar),
        "-",
        "-",
        "-stdio",
        "-l",
        "en",
        "-norm",
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8", bufsize=1) as process:

        def ask(line: str, answers: int) -> list[float]:
            assert process.stdin and process.stdout
            try:
                process.stdin.write(line + "\n")
                replies = [process.stdout.readline() for _ in range(answers)]
            except BrokenPipeError:
                replies = [""]
            if not replies[-1]:
                raise InputError(f"{jar} stopped without an answer. It needs its data folder beside it.")
            return [float(number) for number in replies[-1].split()]

        statistics = []
        for story, reference in zip(stories, references, strict=True):
            row = ask(f"SCORE ||| {_line(reference)} ||| {_line(story)}", 1)
            # In its corpus score, METEOR counts no chunk for a story that matches whole.
            if row[-3:] == [1, row[0], row[1]]:
                row[-3] = 0
            statistics.append(row)

        def corpus(sums: np.ndarray) -> list[float]:
            return [ask("EVAL ||| " + " ".join(map(str, row)), 2)[0] for row in sums.tolist()]

        return bootstrap(statistics, corpus)


def _line(text: str) -> str:
    return " ".join(HAN.sub(r" \g<0> ", text).replace("|", " ").split()) or "."
