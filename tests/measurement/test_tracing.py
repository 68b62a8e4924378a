import json
import random
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eval.tracing import load
from mwpgen.cli import main
from mwpgen.errors import InputError
from mwpgen.measurement.responses import read_responses
from mwpgen.measurement.responses.data import Option
from mwpgen.measurement.tracing import (
    Attempt,
    evaluate_tracer,
    fit_tracer,
    histories_of,
    make_task,
    next_tasks,
    predict_next,
    read_order,
)
from mwpgen.measurement.tracing.answers import read_answer
from mwpgen.measurement.tracing.evaluation import held_out
from mwpgen.tables import write_csv

DATA = Path(__file__).parents[3] / "shared/data/responses"


def made_up_class(pupils=18, length=6):
    """Everyone has their own sums. Every third pupil adds tops and bottoms."""
    draw, histories = random.Random(0), {}
    for pupil in range(pupils):
        histories[f"p{pupil}"] = history = []
        while len(history) < length:
            (a, b), (c, d) = (sorted(draw.sample(range(1, 12), 2)) for _ in range(2))
            task = make_task(f"{a}/{b} + {c}/{d}")
            if b != d and all(task != earlier.task for earlier in history):
                history.append(Attempt(task, str(task.key) if pupil % 3 else f"{a + c}/{b + d}"))
    return histories


@pytest.fixture(scope="module")
def histories():
    return made_up_class()


@pytest.fixture(scope="module")
def tracer(histories):
    return fit_tracer(histories.values())


@pytest.mark.parametrize(
    ("text", "spelling", "value"),
    [
        (".50", "0.5", "1/2"),
        ("$12.50", "12.5", "25/2"),
        ("1,200 boxes", "1200", "1200"),
        ("3/1", "3", "3"),
        ("6 / 15", "6/15", "2/5"),
        ("1 2/4 cups", "1 2/4", "3/2"),
        ("1.3/5", "1.3/5", "13/50"),
        ("2/0", "2/0", None),
        ("?/?", "", None),
        ("No idea", "no idea", None),
    ],
)
def test_spellings(text, spelling, value):
    assert read_answer(text) == (spelling, value and Fraction(value))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.text("0123456789/.,-$%½ e?", max_size=12))
def test_a_spelling_keeps_its_value(text):
    spelling, value = read_answer(text)
    assert value is None or read_answer(spelling)[1] == value


@pytest.mark.parametrize(
    ("problem", "answer", "name"),
    [
        ("2/4 + 1/3", "3/7", "adds-tops-and-bottoms"),
        ("3/5:1/4", "5/12", "inverts-the-wrong-fraction"),
        ("52 - 38", "26", "smaller-from-larger"),
        ("Ana has 9 pears. Ana has 4 more pears than Bo. How many pears does Bo have?", "13", "follows-the-keyword"),
        ("3/5 * 1/5", "3/5", "keeps-the-denominator"),
        ("2/3 * 3/5", "90/15", "keeps-the-denominator"),
        ("0.415 + 52", ".467", "lines-up-last-digits"),
        ("0.41 * 0.31", "12.71", "places-the-point-as-in-a-sum"),
        ("52 - 38", "14", None),
        ("52 - 38", "77", None),
    ],
)
def test_misconceptions_are_named(problem, answer, name):
    assert Attempt(make_task(problem), answer).misconception == name


def test_a_habit_carries_over_to_numbers_that_nobody_has_seen(histories):
    found = predict_next(histories, [make_task("5/13 + 2/17")])
    assert [(each.best.answer, each.best.misconception) for (each,) in found.values()] == 6 * [
        ("7/30", "adds-tops-and-bottoms"),
        ("111/221", None),
        ("111/221", None),
    ]


def test_a_forecast_uses_earlier_answers_only(histories, tracer):
    history = histories["p0"]
    changed = [*history[:3], *(replace(attempt, answer="99") for attempt in history[3:])]
    assert tracer.replay(history)[:4] == tracer.replay(changed)[:4]
    assert tracer.replay(history)[4] != tracer.replay(changed)[4]
    assert tracer.predict(history[:3], [history[3].task]) == [tracer.replay(history)[3]]


NUMBER = st.one_of(st.integers(-999, 10**15), st.sampled_from([0, "0/3", "0.05", "2/8", "1 1/3", "-1/2", "5%"]))


@settings(max_examples=120, derandomize=True, deadline=None)
@given(NUMBER, st.sampled_from("+-*÷"), NUMBER)
def test_any_arithmetic_gets_a_distribution_that_includes_its_key(histories, tracer, left, sign, right):
    if sign == "÷" and right in (0, "0/3"):
        return
    task = make_task(f"({left}) {sign} ({right})")
    (forecast,) = tracer.predict(histories["p0"], [task])
    assert sum(guess.probability for guess in forecast.guesses) + forecast.other == pytest.approx(1)
    assert {read_answer(guess.answer)[1] for guess in forecast.guesses if guess.correct} == {task.key}


def test_options_are_the_only_answers_and_bring_their_own_names(tracer):
    options = [Option("A", "2/5", "my-own-idea"), Option("B", "1/2", "filler"), Option("C", "5/6")]
    (forecast,) = tracer.predict([], [make_task("1/2 + 1/3", key="C", options=options)])
    found = {guess.answer: (guess.correct, guess.misconception) for guess in forecast.guesses}
    assert found == {"2/5": (False, "my-own-idea"), "1/2": (False, None), "5/6": (True, None), "": (False, None)}


def test_held_out_pupils_are_not_learned_from(histories):
    test, task = held_out(histories), make_task("1 + 1")
    secret = {name: [Attempt(task, "4321" if name in test else "2")] for name in histories}
    assert [each.tracer for each in evaluate_tracer(secret).accuracies] == [0, 0, 0, 0]


@pytest.mark.skipif(not DATA.is_dir(), reason="needs the shared data")
def test_real_pupils_fractions_beat_the_most_common_answer():
    histories = load(DATA, "fractions")
    for name in held_out(histories):
        del histories[name]
    every, _, wrong, _ = evaluate_tracer(histories).accuracies
    assert min(every.low, wrong.low) > 0.03


def test_too_little_is_refused(histories):
    with pytest.raises(InputError, match="at least 5 pupils"):
        fit_tracer([histories["p0"], []])
    with pytest.raises(InputError, match="no pupil 'Zoë'"):
        predict_next(histories, [], ["Zoë"])
    with pytest.raises(InputError, match="needs a key"):
        make_task("What is the chance of rain?")


def test_letters_on_a_marking_sheet_stand_for_their_options(tmp_path):
    path = tmp_path / "sheet.csv"
    header = ["student", "item", "text", "key", "answer", "A", "A_misconception", "B", "B_misconception"]
    write_csv(path, header, [("Ana", "q", "Guess.", "B", "(a)", "2/5", "my-own-idea", "5/6", "")])
    histories = histories_of(read_responses(path))
    (attempt,) = histories["Ana"]
    assert (attempt.answer, attempt.misconception, attempt.task.key) == ("2/5", "my-own-idea", Fraction(5, 6))
    write_csv(path, ["item", *header[2:4], *header[5:]], [("r", "Guess.", "A", "7", "", "8", "another")])
    assert [(task.id, task.key, task.misconceptions) for task in next_tasks(str(path), histories)] == [
        ("r", 7, ((8, "another"),))
    ]


def test_a_sum_that_occurs_in_two_families_is_still_read(tmp_path):
    path = tmp_path / "log.csv"
    rows = [
        ("Ana", 2, "a/b", "1/2+1/3", "5/6", "2/5"),
        ("Ana", 1, "c", "4+9", "13", "5"),
        ("Bo", 1, "c", "1/2+1/3", "5/6", "1"),
    ]
    write_csv(path, ["pupil", "order", "family", "problem", "key", "answer"], rows)
    history = histories_of(read_responses(path), read_order(path))["Ana"]
    assert [attempt.misconception for attempt in history] == ["wrong-operation", "adds-tops-and-bottoms"]


def test_the_command_follows_the_order_column(histories, tmp_path, capsys):
    rows = [
        (name, at, attempt.task.id, attempt.task.key, attempt.answer)
        for name, history in histories.items()
        for at, attempt in enumerate(history)
    ]
    path, outputs = tmp_path / "log.csv", []
    for each in (rows, rows[::-1]):
        write_csv(path, ["pupil", "order", "problem", "key", "answer"], each)
        assert main(["trace", str(path), "--next", "1/13 + 1/2", "--pupil", "p3", "--format", "json"]) == 0
        outputs.append(json.loads(capsys.readouterr().out)["predictions"][0]["answers"][0])
    assert (outputs[0]["answer"], outputs[0]["misconception"]) == ("2/15", "adds-tops-and-bottoms")
    assert outputs[0]["probability"] == pytest.approx(outputs[1]["probability"], abs=1e-3)
    assert main(["trace", str(path)]) == 0
    assert "Learned from 12 pupils" in capsys.readouterr().out
    write_csv(path, ["pupil", "problem", "correct"], [(row[0], row[2], 1) for row in rows])
    assert main(["trace", str(path)]) == 2
    assert "what pupils wrote" in capsys.readouterr().err


def with_options(task):
    tops, bottoms = zip(*(part.split("/") for part in task.id.split(" + ")), strict=True)
    slip = f"{sum(map(int, tops))}/{sum(map(int, bottoms))}"
    options = Option("A", str(task.key)), Option("B", slip, "adds-tops-and-bottoms"), Option("C", "9", "filler")
    return make_task(task.id, options=options)


@pytest.mark.parametrize("chose_before", [True, False])
def test_habits_carry_over_between_options_and_written_answers(histories, chose_before):
    task = make_task("3/4 + 1/6")
    if chose_before:
        histories = {p: [replace(a, task=with_options(a.task)) for a in own] for p, own in histories.items()}
    found = predict_next(histories, [task if chose_before else with_options(task)], ["p0", "P1"])
    assert found["p0"][0].chance_correct < 0.3 < 0.8 < found["p1"][0].chance_correct


def test_right_answers_carry_over_to_other_numbers_as_mistakes_do():
    sums = [(40 + 7 * at, 12 + at) for at in range(6)]
    histories = {
        f"p{p}": [Attempt(make_task(f"{a} + {b}"), str(a + b if p % 3 else a - b)) for a, b in sums] for p in range(18)
    }
    assert predict_next(histories, [make_task("3.25 + 1.5")], ["p1"])["p1"][0].chance_correct > 0.7


def test_the_order_column_holds_whatever_the_case_of_a_name(tmp_path):
    (path := tmp_path / "a.csv").write_text("student,order,problem,key,answer\nAna,2,12+30,42,42\nana,1,14+30,44,16\n")
    histories = histories_of(read_responses(path), read_order(path))
    assert [attempt.answer for attempt in histories["Ana"]] == ["16", "42"]
