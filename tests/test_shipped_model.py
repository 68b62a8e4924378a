"""The main job, with the shipped model. The first run downloads GPT-2."""

import json
import re
import subprocess
import sys

import pytest
from tokenizers import Tokenizer

import mwpgen
from mwpgen.generation.families import new_family
from mwpgen.generation.runtime.cuda import CudaEngine
from mwpgen.generation.runtime.layout import read_layout
from mwpgen.generation.runtime.source import find_source
from mwpgen.generation.runtime.writer import converted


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


def test_the_gpus_engine_keeps_each_storys_first_words_in_a_batch_of_unlike_prompts():
    folder = converted(find_source(None), "cuda")
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    engine = CudaEngine(folder, read_layout(folder), device="cpu")
    prompts = [
        tokenizer.encode(f"shop: {goods}, at the toy store | money | x = B * C |").ids
        for goods in ("kites, yo-yo", "wooden toy trains, large box of marbles")
    ]
    for story in engine.sample(prompts, seed=1, temperature=0, max_tokens=4):
        assert re.match(r" (At|Mary|John|A|Kites|Wooden)\b", tokenizer.decode(story))


@pytest.mark.parametrize("seed", [971642, 101, 104])
def test_a_new_familys_siblings_are_in_several_scenes_and_hold_a_thousand_instances(seed):
    family = new_family("x = a * b - c", topics="dinosaurs", n=5, seed=seed).family
    drawn = mwpgen.sample(family, 1000, seed=1, choices=4)
    assert drawn.complete
    assert len({one.unit for one in drawn.instances}) >= 3


def test_each_model_for_percents_holds_a_quiz():
    family = new_family(standard="7.RP.3", topics="music", n=8, seed=102).family
    assert [mwpgen.sample(family, 20, models=[model.id]).complete for model in family.models] == [True] * 8
