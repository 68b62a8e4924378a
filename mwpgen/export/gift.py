"""GIFT, Moodle's plain-text format."""

import re

from mwpgen.export.content import Quiz
from mwpgen.export.questions import Answer, Question, category, questions_of

SPECIAL = re.compile(r"[\\~=#{}:]")


def write(quiz: Quiz) -> bytes:
    blocks = []
    for place, group in enumerate(quiz.groups, 1):
        blocks += [f"$CATEGORY: {category(quiz, place)}", *map(_question, questions_of(group, quiz))]
    return ("\n\n".join(blocks) + "\n").encode()


def _escaped(text: str) -> str:
    # Among answers, "->" makes a matching question, and it has no escape.
    return SPECIAL.sub(r"\\\g<0>", text).replace("\n", r"\n").replace("->", "-\u2060>")


def _question(question: Question) -> str:
    # The stem's [plain] holds for the answers and the feedback too.
    lines = [
        f"// [id:{question.id}]",
        f"::{_escaped(question.name)}::[plain]{_escaped(question.stem)}{{{'#' * (question.kind == 'number')}",
        *(f"\t{_answer(answer, question)}" for answer in question.answers),
        f"\t####[plain]{_escaped(question.solution)}",
        "}",
    ]
    return "\n".join(lines)


def _answer(answer: Answer, question: Question) -> str:
    feedback = f"#[plain]{_escaped(answer.feedback)}" if answer.feedback else ""
    if question.kind == "choice":
        return f"{'=' if answer.correct else '~'}{_escaped(answer.text)}{feedback}"
    # In a typed question, ~ would stand for every other answer.
    weight = 100 if answer.correct else 0
    return f"=%{weight}%{answer.text}{':0' * (question.kind == 'number')}{feedback}"
