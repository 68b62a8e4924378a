"""A QTI 2.1 package: an item file for each problem, a test that draws one from each group, and the item table."""

import re

from mwpgen.export.content import Quiz
from mwpgen.export.markup import Element, maker, xml_bytes
from mwpgen.export.packages import zipped
from mwpgen.export.questions import Answer, Question, questions_of
from mwpgen.export.tables import write_csv
from mwpgen.export.text import one_line

Q = maker("http://www.imsglobal.org/xsd/imsqti_v2p1")
MANIFEST = maker("http://www.imsglobal.org/xsd/imscp_v1p1")
BASE_TYPES = {"choice": "identifier", "number": "float", "text": "string"}
TEST, TABLE = "test.xml", "items.csv"


def write(quiz: Quiz) -> bytes:
    groups = [questions_of(group, quiz) for group in quiz.groups]
    items = {_identifier(question): question for group in groups for question in group}
    files = {"imsmanifest.xml": xml_bytes(_manifest(quiz, list(items))), TEST: xml_bytes(_test(quiz, groups))}
    files |= {_path(name): xml_bytes(_item(question)) for name, question in items.items()}
    return zipped(files | {TABLE: write_csv(quiz)})


def _identifier(question: Question) -> str:
    """An identifier cannot start with a digit."""
    return "item_" + re.sub(r"[^A-Za-z0-9_.-]", lambda sign: f"_{ord(sign[0]):x}_", question.id)


def _path(identifier: str) -> str:
    return f"items/{identifier}.xml"


def _manifest(quiz: Quiz, items: list[str]) -> Element:
    def resource(identifier: str, kind: str, path: str, *needs: Element) -> Element:
        return MANIFEST.resource(MANIFEST.file(href=path), *needs, identifier=identifier, type=kind, href=path)

    needs = (MANIFEST.dependency(identifierref=name) for name in items)
    return MANIFEST.manifest(
        MANIFEST.metadata(MANIFEST.schema("QTIv2.1 Package"), MANIFEST.schemaversion("1.0.0")),
        MANIFEST.organizations(),
        MANIFEST.resources(
            resource(f"test_{quiz.id}", "imsqti_test_xmlv2p1", TEST, *needs),
            *(resource(name, "imsqti_item_xmlv2p1", _path(name)) for name in items),
            resource("item_table", "webcontent", TABLE),
        ),
        identifier=f"manifest_{quiz.id}",
    )


def _test(quiz: Quiz, groups: list[list[Question]]) -> Element:
    sections = [
        Q.assessmentSection(
            Q.selection(select="1"),
            *(
                Q.assessmentItemRef(identifier=f"group_{place}_{number}", href=_path(_identifier(question)))
                for number, question in enumerate(questions, 1)
            ),
            identifier=f"group_{place}",
            title=one_line(group.title),
            visible="false",
        )
        for place, (group, questions) in enumerate(zip(quiz.groups, groups, strict=True), 1)
    ]
    return Q.assessmentTest(
        _score(),
        Q.testPart(*sections, identifier="part_1", navigationMode="nonlinear", submissionMode="individual"),
        Q.outcomeProcessing(Q.setOutcomeValue(Q.sum(Q.testVariables(variableIdentifier="SCORE")), identifier="SCORE")),
        identifier=f"test_{quiz.id}",
        title=one_line(quiz.title),
    )


def _score() -> Element:
    zero = Q.defaultValue(Q.value("0"))
    return Q.outcomeDeclaration(zero, identifier="SCORE", cardinality="single", baseType="float")


def _item(question: Question) -> Element:
    answers = {f"answer_{place}": answer for place, answer in enumerate(question.answers, 1)}
    values = {name: name if question.kind == "choice" else answer.text for name, answer in answers.items()}
    key = next(values[name] for name, answer in answers.items() if answer.correct)
    branches = [
        Q("responseElseIf" if place else "responseIf", _matches(question, values[name]), *_outcomes(name, answer))
        for place, (name, answer) in enumerate(answers.items())
    ]
    return Q.assessmentItem(
        Q.responseDeclaration(
            Q.correctResponse(Q.value(key)),
            identifier="RESPONSE",
            cardinality="single",
            baseType=BASE_TYPES[question.kind],
        ),
        _score(),
        *(
            Q.outcomeDeclaration(identifier=n, cardinality="single", baseType="identifier")
            for n in ("FEEDBACK", "STEPS")
        ),
        Q.itemBody(*_paragraphs(question.stem), _interaction(question, answers)),
        Q.responseProcessing(Q.responseCondition(*branches), _set("STEPS", "identifier", "solution")),
        *(_feedback("FEEDBACK", name, answer.feedback) for name, answer in answers.items() if answer.feedback),
        _feedback("STEPS", "solution", question.solution),
        identifier=_identifier(question),
        title=question.name,
        adaptive="false",
        timeDependent="false",
    )


def _paragraphs(text: str) -> list[Element]:
    return [Q.p(line) for line in text.splitlines() if line]


def _interaction(question: Question, answers: dict[str, Answer]) -> Element:
    if question.kind != "choice":
        return Q.p(Q.textEntryInteraction(responseIdentifier="RESPONSE", expectedLength="12"))
    options = (Q.simpleChoice(answer.text, identifier=name) for name, answer in answers.items())
    return Q.choiceInteraction(*options, responseIdentifier="RESPONSE", shuffle="false", maxChoices="1")


def _matches(question: Question, value: str) -> Element:
    pair = Q.variable(identifier="RESPONSE"), Q.baseValue(value, baseType=BASE_TYPES[question.kind])
    return Q.equal(*pair, toleranceMode="exact") if question.kind == "number" else Q.match(*pair)


def _outcomes(name: str, answer: Answer) -> list[Element]:
    return [_set("SCORE", "float", str(int(answer.correct))), _set("FEEDBACK", "identifier", name)]


def _set(outcome: str, base_type: str, value: str) -> Element:
    return Q.setOutcomeValue(Q.baseValue(value, baseType=base_type), identifier=outcome)


def _feedback(outcome: str, name: str, text: str) -> Element:
    return Q.modalFeedback(*_paragraphs(text), outcomeIdentifier=outcome, identifier=name, showHide="show")
