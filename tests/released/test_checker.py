"""Results that release 0.1.0 wrote with `mwpgen check --format jsonl`."""

import json
from pathlib import Path

from mwpgen.cli import main

CHECKED = Path(__file__).parent / "checker" / "checked.jsonl"


def test_results_can_be_checked_again_and_are_the_same(capsys):
    main(["check", "--input", str(CHECKED), "--format", "jsonl"])
    before = [json.loads(line) for line in CHECKED.read_text("utf-8").splitlines()]
    after = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert before
    assert [{name: new[name] for name in old} for old, new in zip(before, after, strict=True)] == before
