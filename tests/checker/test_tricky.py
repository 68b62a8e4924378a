"""Model-written stories that tempt a reader into a wrong equation."""

import json
from fractions import Fraction
from pathlib import Path

from mwpgen.checker import check

ROWS = [json.loads(line) for line in (Path(__file__).parent / "cases/tricky.jsonl").read_text("utf-8").splitlines()]


def test_no_tempting_equation_is_verified_and_no_wrong_answer_is_given():
    faults = []
    for row in ROWS:
        result = check(row["text"], row["equation"])
        right = row["answer"] and Fraction(row["answer"])
        if result.verdict == "verified" or (result.reading and result.reading.value != right):
            faults.append((row["text"], result.reason))
    assert ROWS
    assert faults == []
