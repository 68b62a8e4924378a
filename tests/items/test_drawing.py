import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.curriculum.standards import Limits, find_standard, standards
from mwpgen.equation import Op, evaluate, parse_equation, parse_numeral, walk
from mwpgen.items.drawing import Span, Spans, provisional_numbers
from mwpgen.items.rules import Rules
from mwpgen.items.shapes import fill_equation, parse_shape
from mwpgen.items.taste import choose_numbers

seeded = settings(derandomize=True, max_examples=25, deadline=None)
seeds = st.integers(0, 10**6)


def drawn(shape, limits, seed, given=None, signed=False):
    shape = parse_shape(shape)
    numbers = provisional_numbers(Rules(shape, limits, given or {}, signed), random.Random(seed))
    return numbers, parse_equation(fill_equation(shape.equation, numbers)).solution


@pytest.mark.parametrize("standard", standards(), ids=lambda standard: standard.id)
def test_every_shape_of_a_standard_has_numbers_within_its_limits(standard):
    for seed, (shape, situations) in enumerate(standard.shapes):
        signed = situations == ("signed",)
        numbers, solution = drawn(shape, standard.limits, seed, signed=signed)
        values = [evaluate(node) for node in walk(solution)]
        assert max(map(abs, values)) <= standard.limits.most
        assert (min(values) < 0) == signed
        assert len({number.value for number in numbers.values()} | {values[-1]}) == len(numbers) + 1


@seeded
@given(seeds, st.sampled_from(["x = ( B - C ) / D", "x = ( B * C - D ) / E", "B * ( x + C ) = D", "x = B / C * D"]))
def test_every_step_is_whole_and_none_is_trivial(seed, shape):
    _, solution = drawn(shape, Limits(), seed)
    for step in (node for node in walk(solution) if isinstance(node, Op)):
        assert evaluate(step).denominator == 1 and evaluate(step) > 0
        assert step.op in "+-" or 1 not in (evaluate(step.left), evaluate(step.right), evaluate(step))


@seeded
@given(seeds)
def test_denominators_are_like_or_unlike_as_the_standard_says(seed):
    for standard, count in (("4.NF.3d", 1), ("5.NF.2", 2)):
        numbers, _ = drawn("x = J - K", find_standard(standard).limits, seed)
        assert len({number.parts[-1] for number in numbers.values()}) == count


@seeded
@given(seeds)
def test_a_remainder_problem_has_a_remainder(seed):
    numbers, _ = drawn("x = ceil ( B / C )", Limits(), seed)
    assert numbers["B"].value % numbers["C"].value


@seeded
@given(seeds)
def test_given_numbers_are_kept_and_the_rest_fit_them(seed):
    numbers, solution = drawn("x = B / C", Limits(), seed, {"C": parse_numeral("37")})
    assert numbers["C"].value == 37
    assert evaluate(solution) % Fraction(1) == 0


def test_lopsided_sums_and_taken_answers_are_passed_over():
    rules = Rules(parse_shape("x = B + C"), Limits(), {}, False)
    spans, rng = Spans(dict.fromkeys("BC", Span(2, 900))), random.Random(1)
    taken = [Fraction(n) for n in range(0, 2000, 5)]
    pairs = [sorted(n.value for n in choose_numbers(rules, spans, rng, taken).values()) for _ in range(100)]
    assert sum(large > 8 * small or small + large in taken for small, large in pairs) <= 5


def test_a_blemish_is_borne_when_nothing_else_fits():
    rules = Rules(parse_shape("x = B - C"), Limits(), {}, False)
    numbers = choose_numbers(rules, Spans({"B": Span(50, 50), "C": Span(49, 49)}), random.Random(1))
    assert (numbers["B"].value, numbers["C"].value) == (50, 49)
