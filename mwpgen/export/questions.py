"""How a problem is asked and marked in a quiz, whatever the file format.

Learning systems read a typed 3/4 as 3 or refuse it, so a fraction is marked as text against its right spellings.
"""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from mwpgen.equation.numerals import format_value
from mwpgen.export.choices import Choice, choices_of
from mwpgen.export.content import Group, Quiz
from mwpgen.export.text import FRACTION, one_line, readable
from mwpgen.items.problem import Problem
from mwpgen.language.currencies import CURRENCIES

# Canvas rounds a typed number to four places.
NUMERIC = re.compile(r"-?\d+(\.\d{1,4})?")
# Moodle and Canvas take $$, \( and \[ to open TeX. An unseen word joiner between the two signs stops that.
TEX = re.compile(r"\$(?=\$)|\\(?=[(\[])")
RIGHT = "Correct."
FRACTION_HINT = "Type only the number, in simplest form. Use / for a fraction bar, and a space in a mixed number."


@dataclass(frozen=True)
class Answer:
    text: str
    correct: bool
    feedback: str


@dataclass(frozen=True)
class Question:
    """`stem` is the story and, on a line of its own, how to type the answer. `currency` is the key's sign."""

    id: str
    name: str
    kind: Literal["choice", "number", "text"]
    stem: str
    answers: tuple[Answer, ...]
    solution: str
    currency: str = ""


def questions_of(group: Group, quiz: Quiz) -> list[Question]:
    return [_question(problem, f"{one_line(group.title)} [{problem.id}]", quiz.typed) for problem in group.problems]


def category(quiz: Quiz, place: int) -> str:
    """A group's category in Moodle's question bank. The quiz's id keeps a retake apart from the first quiz."""
    names = f"{quiz.title} ({quiz.id[:6]})", f"{place}. {quiz.groups[place - 1].title}"
    # A slash would start a subcategory, and Moodle strips what looks like a tag.
    return "/".join(["$course$/top", *(one_line(name).replace("/", "//").replace("<", "‹") for name in names)])


def _question(problem: Problem, name: str, typed: bool) -> Question:
    story, choices, key = _plain(problem.text), choices_of(problem), problem.key
    solution = _plain("\n".join([*problem.solution, f"Answer: {key}"]))
    if choices and not typed:
        options = (Answer(_plain(c.text), c.correct, RIGHT if c.correct else _plain(c.feedback)) for c in choices)
        return Question(problem.id, name, "choice", story, tuple(options), solution)
    value = Fraction(problem.answer)
    slips = [choice for choice in choices if choice.reason and choice.feedback]
    sign = next((currency.symbol for currency in CURRENCIES if currency.symbol in key), "")
    # Where a pupil may well type a fraction, a number box would take 1/2 for a key of 1.
    in_fractions = "/" in problem.answer or bool(FRACTION.search(story) and not sign)
    if NUMERIC.fullmatch(problem.answer) and not in_fractions:
        hint = _number_hint(value, sign or "%" * key.endswith("%"))
        answers = [Answer(format_value(value), True, RIGHT), *_wrong_numbers(slips)]
        return Question(problem.id, name, "number", f"{story}\n{hint}", tuple(answers), solution, sign)
    answers = [Answer(text, True, RIGHT) for text in spellings(value, story)]
    answers += [Answer(text, False, _plain(c.feedback)) for c in slips for text in spellings(Fraction(c.value), story)]
    hint = FRACTION_HINT if in_fractions else "Type the exact decimal, without units."
    return Question(problem.id, name, "text", f"{story}\n{hint}", tuple(answers), solution)


def _plain(text: str) -> str:
    return TEX.sub("\\g<0>\u2060", readable(text))


def _number_hint(value: Fraction, sign: str) -> str:
    without = f"the {sign} sign" if sign else "units"
    return f"Type only the number, without {without}{' or commas' * (abs(value) >= 1000)}."


def _wrong_numbers(slips: list[Choice]) -> list[Answer]:
    numbers = ((format_value(Fraction(slip.value)), slip) for slip in slips)
    return [Answer(number, False, _plain(slip.feedback)) for number, slip in numbers if NUMERIC.fullmatch(number)]


def spellings(value: Fraction, story: str) -> list[str]:
    """A value in simplest form, as a decimal, and over the denominators that working the story leads to."""
    bottoms = [int(match["bottom"]) for match in FRACTION.finditer(story)]
    found = [format_value(value, "mixed"), format_value(value, "fraction"), format_value(value)]
    found.append(re.sub(r"^(-?)0\.", r"\1.", found[-1]))
    sign = "-" * (value < 0)
    for bottom in (*bottoms, math.lcm(*bottoms), math.prod(bottoms)):
        if bottom > 1 and bottom % value.denominator == 0:
            top = int(abs(value) * bottom)
            found.append(f"{sign}{top}/{bottom}")
            if top > bottom and top % bottom:
                found.append(f"{sign}{top // bottom} {top % bottom}/{bottom}")
    return list(dict.fromkeys(found))
