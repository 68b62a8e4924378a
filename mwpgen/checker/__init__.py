"""The checker: it reads a story into facts, solves them, and compares the answer with an equation.

`reading` takes a story through these subpackages. Each imports only `verdicts` and those listed before it.

    words        the word lists, and text to tokens
    facts        the record that a story is read into
    grammar      tokens to clauses
    bookkeeping  what the recorded stocks, deeds and groups come to
    meaning      who and what a clause's phrases stand for
    statements   each kind of statement to facts
    questions    each kind of question to an expression
    proving      solving, the last guards, and the answer in words
"""

from mwpgen.checker.reading import read_story
from mwpgen.checker.verdicts import Check, Quantity, Reading, Rejection
from mwpgen.checker.words.tokens import Sentence, split_sentences
from mwpgen.equation import Equation, Expr, parse_equation, show
from mwpgen.equation.equivalence import gives
from mwpgen.errors import InputError

__all__ = ["MAX_LENGTH", "Check", "Quantity", "Reading", "check"]

MAX_LENGTH = 3000

# English that no rule foresaw can break a rule's assumptions. That is doubt, and doubt is rejection.
# Each such error is still a bug, so the fuzz tests call `read_story` itself.
_UNFORESEEN = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    StopIteration,
    TypeError,
    ValueError,
)


def check(text: str, equation: str | Equation | None = None) -> Check:
    """Read and solve a story. With an equation, also say whether the story's answer is that equation's solution.

    Raises `InputError` for an empty or overlong story, or an equation that cannot be parsed.
    """
    if not text.strip():
        raise InputError("The story is empty.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"The story is too long: the limit is {MAX_LENGTH} characters.")
    wanted = parse_equation(equation) if isinstance(equation, str) else equation
    sentences: list[Sentence] = []
    try:
        sentences = split_sentences(text)
        reading, rounded = read_story(sentences)
    except Rejection as rejection:
        at_fault = sentences[rejection.sentence].text if sentences and rejection.sentence is not None else None
        return Check(rejection.verdict, rejection.reason, sentence=at_fault)
    except _UNFORESEEN:
        return Check("unreadable", "I cannot follow this story.")
    return _compare(reading, rounded, wanted)


def _compare(reading: Reading, rounded: Expr, wanted: Equation | None) -> Check:
    """The verdict on a sound story. The equation may show or leave out a rounding that changes nothing."""
    found = f"{show(reading.expression)} = {reading.answer}"
    if wanted is None:
        return Check("solved", f"The story gives {found}.", reading)
    if gives(reading.expression, wanted) or (rounded != reading.expression and gives(rounded, wanted)):
        return Check("verified", f"The story gives {found}, as the equation does.", reading)
    return Check("mismatch", f"The story gives {found}, but the equation gives {show(wanted.solution)}.", reading)
