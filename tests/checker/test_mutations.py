"""A sample of the benchmark's mutations, and the benchmark's own arithmetic."""

from pathlib import Path

import pytest

from eval.checker import coverage, mutations
from eval.checker.mutators import MUTATORS
from eval.checker.problems import Problem, chain
from eval.checker.surface import as_story

PEARS = "Ana has 8 pears. She eats 3 pears. How many pears does she have left?"
KINDS = ["other operator", *(mutator.__name__.replace("_", " ") for mutator in MUTATORS)]


@pytest.fixture(scope="module")
def sample():
    lines = (Path(__file__).parent / "cases/stories.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split(" | ") for line in lines if not line.startswith("#")]
    stories = mutations.originals([*((text, equation) for equation, _, text in rows), *mutations.composed(500, 1)])
    return mutations.draw(stories, per_kind=120, seed=1)


@pytest.mark.parametrize("kind", KINDS)
def test_no_mutation_is_verified(sample, kind):
    totals, faults = mutations.measure([mutation for mutation in sample if mutation.kind == kind])
    assert totals[kind]["tried"] > 0
    assert faults == []


def test_a_mutation_that_verifies_is_reported():
    totals, faults = mutations.measure([mutations.Mutation("none", PEARS, "x = 8 - 3")])
    assert (totals["all"]["verified"], len(faults)) == (1, 1)


def test_a_story_with_an_irrelevant_number_is_not_mutated():
    assert as_story(PEARS, "x = 8 - 3")
    assert as_story(f"Bo has 4 figs. {PEARS}", "x = 8 - 3") is None


def test_misreads_are_counted_unless_the_label_is_set_aside():
    rows = [Problem("a", PEARS, "x = 8 - 3", 5), Problem("b", PEARS, "x = 8 + 3", 11), Problem("c", "Hi.", "x = 1", 1)]
    totals, faults = coverage.measure(rows, ())
    assert (totals["rows"], totals["verified"], totals["sound"], totals["misread"], len(faults)) == (3, 1, 2, 1, 1)
    assert coverage.measure(rows, {"b"})[0]["misread"] == 0


def test_worked_steps_chain_into_one_equation():
    assert chain("<<48/2=24>>24 in May, so <<48+24=72>>72\n#### 72") == "x = 48+(48/2)"
