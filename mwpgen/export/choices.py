"""A problem's options, lettered as every format shows them."""

from dataclasses import dataclass
from fractions import Fraction

from mwpgen.errors import InputError
from mwpgen.items.problem import Problem

LETTERS = "ABCDEFGH"


@dataclass(frozen=True)
class Choice:
    letter: str
    value: str
    text: str
    correct: bool
    misconception: str
    feedback: str

    @property
    def reason(self) -> str:
        """The mistake that leads to this option, in words. The key and fillers have none."""
        return "" if self.misconception == "filler" else self.misconception.replace("_", " ").replace("-", " ")


def choices_of(problem: Problem) -> list[Choice]:
    """Empty for an open problem. Any kind of problem may have `options`, laid out as a family's instances have."""
    options = getattr(problem, "options", ())
    return [
        Choice(letter, option.value, option.text, option.correct, option.misconception or "", option.feedback)
        for letter, option in zip(LETTERS, options, strict=False)
    ]


def check_choices(problem: Problem) -> None:
    """Options must differ in value, and the one marked right must be the answer."""
    choices = choices_of(problem)
    values = [Fraction(choice.value) for choice in choices]
    right = [value for value, choice in zip(values, choices, strict=True) if choice.correct]
    if choices and (len(set(values)) < len(values) or right != [Fraction(problem.answer)]):
        raise InputError(f"Problem {problem.id} needs options that differ, with its answer as the only right one.")


def right_letter(choices: list[Choice]) -> str:
    return next((choice.letter for choice in choices if choice.correct), "")


def printed_key(problem: Problem) -> str:
    """The answer in the teacher's key: "12 boxes", or "B: 12 boxes" among options."""
    letter = right_letter(choices_of(problem))
    return f"{letter}: {problem.key}" if letter else problem.key
