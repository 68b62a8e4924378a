"""The main job, with the shipped model. The first run downloads GPT-2."""

import json
import subprocess
import sys

import mwpgen


def test_the_readme_command_prints_ten_problems_that_the_checker_verifies():
    command = [sys.executable, "-m", "mwpgen", "generate", "x = a * b - c", "--topic", "dinosaurs", "-n", "10"]
    run = subprocess.run([*command, "--seed", "1", "--format", "jsonl"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    rows = [json.loads(line) for line in run.stdout.splitlines()]
    assert len({row["text"] for row in rows}) == 10
    for row in rows:
        result = mwpgen.check(row["text"], "x = a * b - c")
        assert (result.verdict, result.answer) == ("verified", row["answer"])


def test_a_seed_repeats_a_run_and_given_numbers_are_kept():
    first, second = (mwpgen.generate("x = 70 - 27", topic="soccer", n=3, seed=5) for _ in range(2))
    assert first.problems == second.problems
    assert [problem.answer for problem in first.problems] == ["43"] * 3
    assert all("70" in problem.text and "27" in problem.text for problem in first.problems)
