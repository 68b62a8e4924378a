import random

import pytest

from mwpgen.curriculum.standards import find_standard
from mwpgen.errors import InputError
from mwpgen.generation.planning import make_plans
from mwpgen.generation.request import Options, Request, read_equation, read_request, read_topics
from mwpgen.generation.schedule import Schedule
from mwpgen.generation.training_record import TrainingRecord, load_record
from mwpgen.items.shapes import fill_equation
from mwpgen.language.currencies import DOLLAR

GROUPS = (("stock", "equal-groups"), ("amount", "equal-groups"))
RECORD = TrainingRecord(
    {
        "x = B + C": (("stock", "add-to"),),
        "x = B - C": (("stock", "take-from"), ("stock", "compare"), ("temperature", "signed")),
        "B + x = C": (("stock", "add-to"),),
        "x + B = C": (("stock", "add-to"),),
        "x = B * C": GROUPS,
        "x = B / C": GROUPS,
        "x = B * C + D": GROUPS,
        "x = B / C + D": GROUPS,
        "B * x + C = D": GROUPS,
        "x = J + K": (("amount", "add-to"),),
        "x = B * P": (("shop", "equal-groups"),),
        "x = V + B": (("temperature", "signed"),),
        "x = B % * C": (("crowd", "percent"),),
        "x = B * ( 1 + C % )": (("shop", "tax"),),
        "x = 2 * ( B + C )": (("plot", "perimeter"),),
        "x = ceil ( B / C )": (("stock", "remainder"),),
        "x = B * 12 + C": (("length", "convert"),),
        "x = B * 100 + C": (("length", "convert"),),
    },
    frozenset(),
)


def plans(equation=None, standard=None, situation=None, units="us", record=RECORD):
    topics = read_topics("dinosaurs", None, random.Random(0))
    equation, standard = equation and read_equation(equation), standard and find_standard(standard)
    request = Request(equation, standard, topics, (), situation, DOLLAR, units)
    return [plan for plan in make_plans(request, record) if not plan.spare]


@pytest.mark.parametrize(
    ("equation", "shape", "printed"),
    [
        ("c + a*b", "x = B * C + D", "x = D + B * C"),
        ("70 - 27 = ?", "x = B - C", "70 - 27 = ?"),
        ("8 = 3 + n", "B + x = C", "8 = 3 + n"),
        ("x + 3 = 8", "x + B = C", "x + 3 = 8"),
        ("11 = 3 + 2x", "B * x + C = D", "11 = 3 + 2 * x"),
        ("C = B + D", "x = B + C", "x = B + C"),
        ("12/4 + 5", "x = B / C + D", "x = 12 / 4 + 5"),
        ("2/8 + 1 1/2", "x = J + K", "x = 2/8 + 1 1/2"),
        ("a/b + c/d", "x = J + K", "x = J + K"),
        ("2.5 * a", "x = B * P", "x = 2.5 * B"),
        ("-4 + a", "x = V + B", "x = -4 + B"),
        ("20% of 50", "x = B % * C", "x = 20% * 50"),
        ("40 * (1 + 5%)", "x = B * ( 1 + C % )", "x = 40 * (1 + 5%)"),
        ("2(l + w)", "x = 2 * ( B + C )", "x = 2 * (B + C)"),
        ("5 + 5 + 5", "x = B * C", "x = 5 + 5 + 5"),
        ("ceil(50 / 8)", "x = ceil ( B / C )", "x = ceil(50 / 8)"),
        ("x * b = c", "x = B / C", "x * C = B"),
        ("a * b * c + d", "x = B * C * D + E", "x = B * C * D + E"),
    ],
)
def test_an_equation_finds_its_shape_and_keeps_its_form(equation, shape, printed):
    brief = plans(equation)[0].briefs[0]
    assert (brief.shape.text, fill_equation(brief.equation, brief.given)) == (shape, printed)


@pytest.mark.parametrize(
    ("equation", "kinds"),
    [("3 - 8", {"temperature"}), ("8 - 3", {"stock"}), ("7 / 2", {"amount"}), ("8 / 2", {"stock", "amount"})],
)
def test_numbers_choose_scenes_where_they_make_sense(equation, kinds):
    assert {plan.scene.kind for plan in plans(equation)} == kinds


def test_large_numbers_go_to_large_scenes_on_the_topic():
    found = plans("45320 - 12780")
    assert all(plan.scene.count[1] > 45320 and "dinosaur" in plan.prompt for plan in found)


def test_conversions_follow_the_units():
    assert {plan.goal for plan in plans(standard="4.MD.A.2", situation="convert")} == {"x = B * 12 + C"}
    metric = plans(standard="4.MD.A.2", situation="convert", units="metric")
    assert {plan.goal for plan in metric} == {"x = B * 100 + C"}


def test_a_model_without_a_record_gets_loose_keywords_and_a_solved_shape():
    found = plans("a + x = c", record=TrainingRecord({}, frozenset()))
    assert all(plan.prompt.startswith("any: ") and plan.prompt.endswith(" | any | x = B - C |") for plan in found)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"equation": "a - b", "situation": "area"}, "These situations do: take-from, compare"),
        ({"standard": "1.OA.1", "situation": "array"}, "These situations do"),
        ({"equation": "x = 97 / b"}, "No numbers"),
        ({"equation": "9000000000 + a"}, "too large"),
        ({"equation": "x = 5"}, "nothing to work out"),
        ({"equation": "a+b+c+d+e+f+g+h"}, "7 operations"),
    ],
)
def test_a_hopeless_request_fails_at_once(options, cause):
    with pytest.raises(InputError, match=cause):
        plans(**options)


def test_a_story_that_needs_names_is_not_asked_of_a_role():
    request = read_request(Options("x = a * b - c", topic="dinosaurs"), None, random.Random(0))
    plans = make_plans(request, load_record(None))
    compared = [plan for plan in plans if plan.situation == "times-compare" and plan.scene.kind == "stock"]
    assert compared and not any(plan.scene.who for plan in compared)
    assert any(plan.scene.who for plan in plans)


def test_a_plan_that_only_fails_is_set_aside():
    request = read_request(Options("x = a + b", topic="soccer"), None, random.Random(0))
    schedule = Schedule(make_plans(request, load_record(None)), random.Random(0))
    bad = schedule.next()
    for _ in range(2):
        schedule.record(bad, passed=False)
    assert bad not in [schedule.next() for _ in range(300)]


@pytest.mark.parametrize("shapes", ['{"x = B + C": [[1, [2]]]}', '{"x = (": []}', "[" * 99_999, "[]"], ids=range(4))
def test_a_damaged_list_of_shapes_is_named(tmp_path, shapes):
    (tmp_path / "shapes.json").write_text(f'{{"format": 1, "shapes": {shapes}}}')
    with pytest.raises(InputError, match="is not a list of shapes"):
        load_record(tmp_path)
