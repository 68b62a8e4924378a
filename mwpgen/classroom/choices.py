"""Multiple-choice options for a finished problem, from the misconceptions that its item model would show."""

import random
from dataclasses import replace
from fractions import Fraction

from mwpgen.classroom.story_names import for_checker, with_name
from mwpgen.equation import format_value
from mwpgen.errors import InputError
from mwpgen.items.families import Option, model_from_story
from mwpgen.items.families.checking import checked
from mwpgen.items.families.fillers import Grid, fillers_around
from mwpgen.items.families.knowledge import data
from mwpgen.items.families.model import FILLER
from mwpgen.items.families.options import options_for
from mwpgen.items.families.space import example_of
from mwpgen.items.problem import Problem


def choices_for(problem: Problem, choices: int, name: str) -> tuple[Option, ...]:
    """The options depend on the problem alone. `name` is the pupil's in the story, or ""."""
    text = for_checker(problem.text, name)
    options = _from_model(replace(problem, text=text), choices)
    if text != problem.text:
        options = tuple(replace(option, feedback=with_name(option.feedback, name)) for option in options)
    return options or _fillers(problem, choices)


def _from_model(problem: Problem, choices: int) -> tuple[Option, ...]:
    """None if the story makes no item model, or one that reads it otherwise."""
    try:
        # A lone problem has no siblings whose misconceptions it must share, so its key can take any rank.
        drafted = model_from_story(problem.text, problem.equation, standard=problem.standard, vary=("distractors",))
        model = checked(drafted, "")
        example = model.named(replace(example_of(model.model), words=model.pilot[:1].words))
        (options,) = options_for(model, choices).build(example)
    except InputError:
        return ()
    return options if [Fraction(each.value) for each in options if each.correct] == [Fraction(problem.answer)] else ()


def _fillers(problem: Problem, choices: int) -> tuple[Option, ...]:
    answer, rng = Fraction(problem.answer), random.Random(problem.id)
    form = "fraction" if "/" in problem.answer else "decimal"
    parts = answer.denominator if form == "fraction" else 10 ** len(problem.answer.partition(".")[2])
    key = int(answer * parts)
    grid = Grid(key, (), 1, key <= 0, is_decimal=form == "decimal", parts=parts)
    below = rng.randint(0, min(choices, key if key > 0 else choices) - 1)
    options = []
    for value in sorted([key, *fillers_around(grid, below, choices - 1 - below, (), rng)]):
        exact = format_value(Fraction(value, parts), form)
        text = replace(problem, answer=exact).key.removesuffix(f" {problem.unit}")
        wrong = (FILLER, data("misconceptions")[FILLER]) if value != key else (None, "")
        options.append(Option(exact, text, value == key, *wrong))
    return tuple(options)
