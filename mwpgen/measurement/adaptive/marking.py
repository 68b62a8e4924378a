"""Marking what a pupil types in a live test."""

from fractions import Fraction
from string import ascii_uppercase

from mwpgen.errors import InputError
from mwpgen.items.families import Instance
from mwpgen.measurement.responses.answers import spelling, value_of


class UnreadableAnswer(InputError):
    """Neither a number nor one of the options. The problem is still waiting."""


def mark(problem: Instance, text: str) -> tuple[str, bool]:
    """The answer to log, and whether it is right."""
    if not problem.options:
        if (value := value_of(text)) is None:
            raise UnreadableAnswer("Write a number, such as 12, 4.5, 3/4 or 1 1/2.")
        return text, value == Fraction(problem.answer)
    for letter, option in zip(ascii_uppercase, problem.options, strict=False):
        if spelling(text) in (letter, spelling(option.value)):
            return option.value, option.correct
    raise UnreadableAnswer(f"Choose a letter from A to {ascii_uppercase[len(problem.options) - 1]}.")
