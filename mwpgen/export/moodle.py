"""Moodle XML: a category for each group, from which a quiz draws a random question."""

import html

from lxml.builder import E

from mwpgen.export.content import Quiz
from mwpgen.export.markup import Element, to_html, xml_bytes
from mwpgen.export.questions import Answer, Question, category, questions_of

TYPES = {"choice": "multichoice", "number": "numerical", "text": "shortanswer"}


def write(quiz: Quiz) -> bytes:
    root = E.quiz()
    for place, group in enumerate(quiz.groups, 1):
        root.append(E.question(E.category(E.text(category(quiz, place))), type="category"))
        root.extend(map(_question, questions_of(group, quiz)))
    return xml_bytes(root)


def _question(question: Question) -> Element:
    return E.question(
        # Moodle strips what looks like a tag from a name.
        E.name(E.text(question.name.replace("<", "‹"))),
        _rich("questiontext", question.stem),
        _rich("generalfeedback", question.solution),
        E.defaultgrade("1"),
        E.penalty("0"),
        E.hidden("0"),
        E.idnumber(question.id),
        *(_answer(answer, question) for answer in question.answers),
        *_settings(question),
        type=TYPES[question.kind],
    )


def _rich(tag: str, text: str) -> Element:
    return E(tag, E.text(to_html(text)), format="html")


def _answer(answer: Answer, question: Question) -> Element:
    is_option = question.kind == "choice"
    return E.answer(
        E.text(html.escape(answer.text, quote=False) if is_option else answer.text),
        _rich("feedback", answer.feedback),
        *([E.tolerance("0")] if question.kind == "number" else []),
        # Any other weight may be missing from Moodle's list, which stops the import.
        fraction="100" if answer.correct else "0",
        format="html" if is_option else "moodle_auto_format",
    )


def _settings(question: Question) -> list[Element]:
    if question.kind == "choice":
        return [E.single("true"), E.shuffleanswers("false"), E.answernumbering("ABCD")]
    if question.kind == "text":
        return [E.usecase("0")]
    grading = [E.unitgradingtype("0"), E.unitpenalty("0")]
    if not question.currency:
        return [*grading, E.showunits("3"), E.unitsleft("0")]
    # An optional unit on the left, so that $12.50 is as right as 12.5.
    unit = E.unit(E.multiplier("1"), E.unit_name(question.currency))
    return [E.units(unit), *grading, E.showunits("0"), E.unitsleft("1")]
