"""From one story to a model."""

from fractions import Fraction

import pytest

from mwpgen import InputError, check
from mwpgen.items.families import Family, dump_family, inspect_family, model_from_story, parse_family, sample

STORIES = [
    ("Ana has 52 pears. She sells 38. How many are left?", "a - b", "smaller-from-larger"),
    ("Bo has 2 red pens and 2 blue pens. How many pens does Bo have?", "a + b", "counts-the-start"),
    ("Maya has 9 pens. She has 4 more pens than Ana. How many pens does Ana have?", "a - b", "follows-the-keyword"),
    (
        "Ben buys three pens for $1.50 each and pays with $10. How much change does he get?",
        "c - a * b",
        "stops-after-one-step",
    ),
    ("Ana has 50 eggs. Each box holds 8 eggs. How many boxes does she need?", "ceil(a / b)", "ignores-the-remainder"),
    ("Zoë walks 1 1/2 miles. Then she walks ¾ mile. How far does she walk?", "a + b", "adds-tops-and-bottoms"),
    ("A hat costs $80. It is 15% off. What is the sale price?", "a - b% * a", "percent-as-amount"),
    (
        "Leo has 18 pens. He has 3 times as many pens as Mia. How many pens does Mia have?",
        "a / b",
        "reverses-the-comparison",
    ),
    ("The temperature is -5 degrees. It falls 12 degrees. What is the temperature now?", "a - b", "two-negatives"),
    ("Each spider has 8 legs. How many legs do 6 spiders have?", "a * 8", "wrong-operation"),
]


@pytest.mark.parametrize(("story", "key", "misconception"), STORIES)
def test_a_story_becomes_a_model_whose_instances_verify(story, key, misconception):
    model = model_from_story(story)
    assert model.key == key
    assert misconception in [distractor.misconception for distractor in model.distractors]
    drawn = sample(parse_family(dump_family(Family("f", (model,)))), 25, seed=1, choices=4).instances
    assert len(drawn) >= 7
    assert len({str(one.features) for one in drawn}) == 1
    for one in drawn:
        assert check(one.text, one.equation).reading.value == Fraction(one.answer)


def test_the_constraints_and_the_equation_come_from_the_reading():
    model = model_from_story("Ana has 30 pens. She loses 12 pens. Then she finds 25 pens. How many does she have now?")
    assert "a > b" in model.constraints
    start = model_from_story("Ana had some pens. She got 27 more. Now she has 63 pens. How many did she have at first?")
    assert start.equation == "x + a = b"


def test_people_and_their_pronouns_become_slots():
    model = model_from_story("Lily has 48 cookies. Tom gives her 7 cookies. How many cookies does she have now?")
    assert model.stem == (
        "{person1} has {a} {thing}. {person2} gives {person1.them} {b} {thing}. "
        "How many {thing} does {person1.they} have now?"
    )


def test_a_standards_limits_hold_for_every_instance():
    model = model_from_story(
        "Ana has 9 pens. She gets 8 more. How many pens does she have?", standard="1.OA.1", vary=["digits"]
    )
    assert max(int(one.answer) for one in sample(Family("f", (model,)), 500).instances) == 20


def test_only_what_the_checker_passes_is_verified():
    tax = "A state taxes 9% of the first $20,000 of income and 15% of the rest. Ana pays $2,100. What is her income?"
    equation = "x = 20000 + (2100 - 9% * 20000) / 15%"
    with pytest.raises(InputError, match=r"unreadable.*--own"):
        model_from_story(tax, equation)
    with pytest.raises(InputError, match="mismatch"):
        model_from_story(STORIES[0][0], "x = 52 + 38", own=True)
    model = model_from_story(tax, equation, own=True)
    assert (model.own, model.key, model.unit) == (True, "b + (d - a% * b) / c%", "dollars")


def drawn_from(story, n=30, **options):
    return sample(Family("f", (model_from_story(story),)), n, seed=1, **options).instances


@pytest.mark.parametrize(
    ("story", "solution"),
    [
        ("Bo does 30 push-ups every morning. How many push-ups does he do in a week?", ["7 × {a} = {key} push-ups"]),
        ("A pizza is cut into 8 slices. How many slices are in 6 pizzas?", ["{b} × {a} = {key} {thing}"]),
        ("Bo ran 4 kilometers. How many meters did he run?", ["{a} × 1,000 = {key} meters"]),
        (
            "There are 15 boys and 13 girls. They sit at tables of 4. How many tables do they need?",
            ["{a} + {b} = {a + b}", "{a + b} ÷ {c} = {key} {thing}"],
        ),
        (
            "The ratio of boys to girls is 2 to 3. There are 10 boys. How many girls are there?",
            ["{c} ÷ {a} = {c / a}", "{c / a} × {b} = {key} {thing}"],
        ),
        (
            "Bo used 17 inches of tape on Monday and 31 inches on Friday. How many feet of tape did he use in all?",
            ["{a} + {b} = {a + b}", "{a + b} ÷ 12 = {key} feet"],
        ),
    ],
)
def test_the_steps_are_a_teachers_and_their_labels_are_true(story, solution):
    assert list(model_from_story(story).solution) == solution


def test_a_label_agrees_although_the_storys_own_answer_is_one():
    drawn = drawn_from("Bo shares 29 candies equally among 4 friends. How many candies are left over?")
    assert {one.solution[-1].split()[-1] for one in drawn if one.answer != "1"} == {"candies"}


@pytest.mark.parametrize(
    ("story", "fixed"),
    [
        ("A spider has 8 legs. How many legs do 7 spiders have?", "has 8 "),
        ("A shop opens at 11 o'clock. It had 210 pens. It sold 164 pens. How many pens are left?", "11 o'clock"),
        ("Joy had 25 pens. She gave 8 to Ben and 6 to Mia. How many pens does she have left?", ". She gave"),
    ],
)
def test_facts_times_and_a_strangers_pronoun_do_not_vary(story, fixed):
    assert fixed in model_from_story(story).stem


def test_a_length_exceeds_its_width():
    drawn = drawn_from("A rectangle is 9 cm long and 4 cm wide. What is its area?")
    assert all(int(one.values["a"]) > int(one.values["b"]) for one in drawn)


def test_stopping_early_never_gives_the_key():
    drawn = drawn_from("A hat costs $80. It is 25% off. What is the sale price?", 200)
    assert drawn
    assert "50" not in {one.values["b"] for one in drawn}


def test_like_denominators_are_not_said_to_differ():
    model = model_from_story("Bo has 3 1/8 yards of rope. He uses 1 5/8 yards. How much rope is left?")
    names = {distractor.misconception for distractor in model.distractors}
    assert "skips-regrouping-a-whole" in names
    assert "keeps-one-denominator" not in names


def test_a_whole_key_from_decimals_still_has_a_misconception():
    story = (
        "A cub is 52.9 inches long. It grows 2.4 inches each month. After how many months will it be 62.5 inches long?"
    )
    for one in drawn_from(story, choices=4):
        assert {option.misconception for option in one.options} - {None, "filler"}


def test_unlike_fractions_are_renamed_in_the_solution():
    story = "Ana has 3 1/4 cups of flour. She uses 1 2/3 cups of flour. How many cups of flour are left?"
    for one in sample(Family("f", (model_from_story(story),)), 40, seed=1).instances:
        given, renamed, _ = (side.split(" − ") for side in one.solution[0].split(" = "))
        assert len({fraction.partition("/")[2] for fraction in renamed}) == 1
        assert [sum(map(Fraction, f.split())) for f in renamed] == [sum(map(Fraction, f.split())) for f in given]


@pytest.mark.parametrize(
    ("story", "names"),
    [
        ("A price rises from $40 to $50. What is the percent increase?", {"percent-of-the-wrong-amount"}),
        ("Ana has 6 bags. Each bag has 7 pears. How many pears does she have?", {"slips-by-one-group"}),
        ("Ana has 52 pears. She sells 38. How many are left?", {"smaller-from-larger"}),
    ],
)
def test_a_new_model_shows_several_misconceptions_and_moves_its_key(story, names):
    model = model_from_story(story)
    assert names <= {distractor.misconception for distractor in model.distractors}
    report = inspect_family(Family("f", (model,))).models[0]
    assert sum(not distractor.left_out for distractor in report.distractors) >= 2
    assert max(report.key_ranks) < 0.42


def test_a_rise_of_a_hundred_percent_gives_other_rises():
    drawn = drawn_from("The number of fans increases from 20 to 40. What is the percent increase?")
    assert len({one.answer for one in drawn}) > 5


def values_of(misconception, story, equation=None, **options):
    distractors = model_from_story(story, equation, **options).distractors
    return [distractor.value for distractor in distractors if distractor.misconception == misconception]


@pytest.mark.parametrize(
    ("story", "value"),
    [
        (
            "Ana has 3 bags with 4 pears in each bag. Bo has 5 times as many pears as Ana. "
            "How many pears does Bo have?",
            "c + a * b",
        ),
        (
            "Ana has 12 pears. Bo has 5 times as many pears as Ana. Bo puts his pears into bags of 4. "
            "How many bags does he fill?",
            "(b + a) / c",
        ),
        ("Ana has 24 pears. Bo has 4 pears. How many times as many pears does Ana have as Bo?", "a - b"),
    ],
)
def test_times_as_more_is_said_only_of_the_comparison(story, value):
    assert set(values_of("times-as-more", story)) <= {value}


def test_repeating_an_operation_is_said_only_where_one_is_undone():
    flour = (
        "Ana has 12.5 pounds of flour. She buys 7.5 pounds of flour. She divides the flour equally among 2 bins. "
        "How much flour is in each bin?"
    )
    books = (
        "Ana buys 4 books that each cost the same amount. She also pays $3.50 for shipping. She pays $30.50 in all. "
        "How much does each book cost?"
    )
    assert not values_of("repeats-the-operation", flour, "2 * x = 12.5 + 7.5")
    assert values_of("repeats-the-operation", books, "4 * x + 3.50 = 30.50") == ["(c + b) / a"]
    assert values_of("repeats-the-operation", books, "30.50 = 3.50 + 4 * x") == ["(c + b) / a"]


PIZZA = "Leo eats 1/4 of a pizza and Sam eats 1/3 of the pizza. What fraction of the pizza is left?"


def test_a_sum_that_is_a_right_step_is_not_called_unfitting():
    assert not values_of("adds-everything", PIZZA)


def test_a_percent_has_no_feedback_about_shares_or_groups():
    fall = "The price of a bike falls from $80 to $60. What is the percent decrease?"
    girls = "A class has 40 students. 10 of the students are girls. What percent of the students are girls?"
    assert not values_of("divides-big-by-small", fall)
    assert not values_of("slips-by-one-group", girls)


def test_a_share_is_not_called_a_number_of_groups():
    story = "Bo shares 29 candies equally among 4 friends. How many whole candies does each friend get?"
    options = [option for one in drawn_from(story, mistakes=True) for option in one.options]
    said = {option.feedback for option in options if option.misconception == "gives-the-remainder"}
    assert said
    assert not any("groups" in feedback for feedback in said)


@pytest.mark.parametrize(
    "story",
    [
        "Bo has 3 1/8 yards of rope. He uses 1 5/8 yards. How much rope is left?",
        "Bo has 3 1/8 yards of rope. He uses 1 2/3 yards. How much rope is left?",
        "Bo has 3 1/8 yards of rope. He buys 1 5/8 yards. How much rope does he have now?",
    ],
)
def test_feedback_stays_true_where_denominators_vary(story):
    model = model_from_story(story, vary=["denominators"])
    for one in sample(Family("f", (model,)), 300, seed=1, mistakes=True).instances:
        untrue = {"like": "keeps-one-denominator", "unlike": "skips-regrouping-a-whole"}[one.features["denominators"]]
        assert untrue not in {option.misconception for option in one.options}


def test_last_digits_are_lined_up_only_where_the_places_are_held():
    story = "Ana has 3.25 pounds of flour. She buys 12.5 pounds of flour. How much flour does she have now?"
    assert values_of("lines-up-last-digits", story)
    assert not values_of("lines-up-last-digits", story, vary=["digits"])


def test_several_percents_are_taken_in_the_keys_order():
    story = "Ana has $200. She spends 10% of it on books and 25% of it on games. How much money does she have left?"
    assert values_of("percent-as-amount", story, "x = 200 - (10% * 200 + 25% * 200)", own=True)[0] == "a - b"


@pytest.mark.parametrize(
    ("story", "label"),
    [
        ("A car travels 150 miles in 3 hours. What is its speed?", "{key} miles per hour"),
        ("A snail moves 4 feet in 4 minutes. What is its speed?", "{key} feet per minute"),
        (PIZZA, "{key} of the pizza"),
    ],
)
def test_only_what_is_counted_becomes_plural(story, label):
    assert model_from_story(story).solution[-1].endswith(label)


def test_a_step_that_needs_no_renaming_is_written_once():
    story = "Mia walks 1/2 mile on Monday, 1/3 mile on Tuesday and 3/4 mile on Wednesday. How far does she walk in all?"
    steps = [one.solution[-1].split(" = ") for one in drawn_from(story, 300)]
    assert {len(sides) for sides in steps} == {2, 3}
    assert all(sides[0] != sides[1] for sides in steps)
