"""Checking stories."""

import json
import random
from pathlib import Path

import mwpgen
from eval.checker.mutations import composed
from eval.timings.cases import Case, Job

FILE = "stories.jsonl"


def one_story(size: int, seed: int, folder: Path) -> Job:
    start, *gains = random.Random(seed).sample(range(2, 99), size + 1)
    events = "".join(f"Then she finds {gain} more shells. " for gain in gains)
    text = f"Ana has {start} shells. {events}How many shells does she have now?"
    equation = f"x = {' + '.join(map(str, (start, *gains)))}"
    request = {"text": text, "equation": equation}
    return Job(["check", text, "--equation", equation], lambda: mwpgen.check(text, equation), ("api/check", request))


def many_stories(size: int, seed: int, folder: Path) -> Job:
    rows = list(composed(size, seed))
    lines = (json.dumps({"text": text, "equation": equation}) + "\n" for text, equation in rows)
    (folder / FILE).write_text("".join(lines), encoding="utf-8")
    return Job(["check", "--input", FILE, "--format", "jsonl"], lambda: [mwpgen.check(*row) for row in rows])


CASES = [Case("check", 2, "events", one_story), Case("check --input", 100, "stories", many_stories)]
