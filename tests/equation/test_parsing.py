"""Equations as people type them."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.equation import evaluate, parse_equation, show
from mwpgen.errors import InputError

VALUES = {
    "x = 70 - 27": "43",
    "70-27": "43",
    "70 - 27 =": "43",
    "70 − 27 = ?": "43",
    "3 + x = 8": "5",
    "3 + □ = 8": "5",
    "8 = 3 + __": "5",
    "12 ÷ 4": "3",
    "3 × (4 + 2)": "18",
    "3 x 4": "12",
    "3x4": "12",
    "3(4 + 2)": "18",
    "2x + 3 = 11": "4",
    "2(x + 1) = 10": "4",
    "5x = 2x + 9": "3",
    "24 / x = 6": "4",
    "-3 + x = 5": "8",
    "x = 3 - -2": "5",
    "x = 0.1 + 0.2": "3/10",
    "x = .5 * 3": "3/2",
    "x = 1,250.50 - 250": "2001/2",
    "x = $5 - $1.25": "15/4",
    "x = 3/4 + 1/8": "7/8",
    "x = 1 1/4 - 1/2": "3/4",
    "x = 1¼ + ½": "7/4",
    "x = 3 ÷ 1/2": "6",
    "x = 24/4/2": "3",
    "x = 20% * 50": "10",
    "20% of 50": "10",
    "x = ceil(26 / 4)": "7",
    "x = floor(26/4)": "6",
    "x = 26 mod 4": "2",
    "x = 26 % 4": "2",
    "x = [2 + 3] * 4": "20",
    "x = 5^2": "25",
    "x = 2³": "8",
    "x = -3^2": "-9",
    "X=(86.0-34.0)": "52",
    "x = 2 + 3 * 4": "14",
    "N = 6 × 4": "24",
    "E = 2 + 1": "3",
    "I + 1 = 3": "2",
    "2S = 8": "4",
}
ERRORS = {
    "x = 5/(3-3)": "divides by zero",
    "x = a / (b - b)": "divides by zero",
    "x = 5 mod 0": "divides by zero",
    "9**9**9**9": "powers",
    'len("ab")': "cannot hold",
    "len(ab)": "not a known function",
    "x + y = 5": "more than one unknown",
    "(" * 200 + "1" + ")" * 200: "nested too deeply",
    "(" * 10**5: "too long",
    "1+" * 60 + "1": "too long",
    "9" * 99: "too long",
    "": "empty",
    "3 + 4 = 7": "no unknown",
    "x + 3": "no '='",
    "x = 1 = 2": "more than one '='",
    "x = 3 +": "ends",
    "x = (3": "never closed",
    "x = 3)": "no '\\('",
    "x = 3 4": "operator is missing",
    "x > 3": "inequality",
    "x = 2,5": "comma",
    "x * x = 9": "Cannot solve",
    "0 * x = 5": "does not fix",
    "x = 6/2(1+2)": "brackets",
}
PIECES = [*"xab?0129+-*/()=%^.,½ ", " mod ", "ceil(", "floor(", " of ", "3/4", "1 1/2", "**"]


@pytest.mark.parametrize("text", VALUES)
def test_the_solution_is_exact(text):
    assert evaluate(parse_equation(text).solution) == Fraction(VALUES[text])


@pytest.mark.parametrize(
    ("text", "letters", "solution"),
    [
        ("x = num1 - num2", ("num1", "num2"), "num1 - num2"),
        ("a*b - c", ("a", "b", "c"), "a * b - c"),
        ("3 × (a + 2)", ("a",), "3 * (a + 2)"),
        ("a + x = c", ("a", "c"), "c - a"),
        ("x = N + E * I - S", ("N", "E", "I", "S"), "N + E * I - S"),
    ],
)
def test_letters_stand_for_given_numbers(text, letters, solution):
    equation = parse_equation(text)
    assert (equation.letters, show(equation.solution)) == (letters, solution)


@pytest.mark.parametrize("text", ERRORS, ids=lambda text: text[:20])
def test_an_error_names_its_cause(text):
    with pytest.raises(InputError, match=ERRORS[text]):
        parse_equation(text)


@settings(derandomize=True, deadline=None, max_examples=1500)
@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_an_equation_or_an_input_error(text):
    try:
        equation = parse_equation(text)
    except InputError:
        return
    assert equation.unknown not in equation.letters
    if not equation.letters:
        values = {equation.unknown: evaluate(equation.solution)}
        assert evaluate(equation.left, values) == evaluate(equation.right, values)
