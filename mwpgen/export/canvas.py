"""A QTI 1.2 package for Canvas: one quiz, with a question group for each group."""

from copy import deepcopy
from functools import cache

from lxml.builder import ElementMaker

from mwpgen.export.content import Quiz, digest
from mwpgen.export.markup import Element, maker, to_html, xml_bytes
from mwpgen.export.packages import zipped
from mwpgen.export.questions import Question, questions_of
from mwpgen.export.text import one_line

# Only the root declares the namespace, which is much faster than giving it to every element.
Q = ElementMaker()
QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
MANIFEST = maker("http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1")
META = maker("http://canvas.instructure.com/xsd/cccv1p0")
TYPES = {"choice": "multiple_choice_question", "number": "numerical_question", "text": "short_answer_question"}
RESPONSE = "response1"


def write(quiz: Quiz) -> bytes:
    ident = f"quiz_{quiz.id}"
    questions, settings = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    return zipped(
        {
            "imsmanifest.xml": xml_bytes(_manifest(ident, questions, settings)),
            questions: xml_bytes(_assessment(quiz, ident)),
            settings: xml_bytes(_settings(quiz, ident)),
        }
    )


def _manifest(ident: str, questions: str, settings: str) -> Element:
    return MANIFEST.manifest(
        MANIFEST.metadata(MANIFEST.schema("IMS Content"), MANIFEST.schemaversion("1.1.3")),
        MANIFEST.organizations(),
        MANIFEST.resources(
            MANIFEST.resource(
                MANIFEST.file(href=questions),
                MANIFEST.dependency(identifierref=f"{ident}_meta"),
                identifier=ident,
                type="imsqti_xmlv1p2",
            ),
            MANIFEST.resource(
                MANIFEST.file(href=settings),
                identifier=f"{ident}_meta",
                type="associatedcontent/imscc_xmlv1p1/learning-application-resource",
                href=settings,
            ),
        ),
        identifier=f"{ident}_manifest",
    )


def _settings(quiz: Quiz, ident: str) -> Element:
    return META.quiz(
        META.title(one_line(quiz.title)),
        META.description(to_html("Solve each problem. Keep your work on paper.")),
        META.shuffle_answers("false"),
        META.scoring_policy("keep_highest"),
        META.quiz_type("assignment"),
        META.points_possible(str(len(quiz.groups))),
        META.show_correct_answers("true"),
        META.allowed_attempts("1"),
        META.available("false"),
        identifier=ident,
    )


def _assessment(quiz: Quiz, ident: str) -> Element:
    sections = [
        Q.section(
            Q.selection_ordering(Q.selection(Q.selection_number("1"), Q.selection_extension(Q.points_per_item("1")))),
            *(_item(question, f"{ident}_{place}") for question in questions_of(group, quiz)),
            ident=f"{ident}_{place}",
            title=one_line(group.title),
        )
        for place, group in enumerate(quiz.groups, 1)
    ]
    root = Q.section(*sections, ident="root_section")
    return Q.questestinterop(Q.assessment(root, ident=ident, title=one_line(quiz.title)), xmlns=QTI)


def _item(question: Question, group: str) -> Element:
    # Canvas routes feedback by words such as "all" and "wrong" in an id, so ids are hashes. They depend on the
    # quiz too, because an import overwrites any question with a known id.
    ident = f"q{digest([group, question.id])[:20]}"
    answers = enumerate(question.answers if question.kind == "choice" else ())
    feedback = {f"{ident}_{place}": answer.feedback for place, answer in answers if answer.feedback}
    item = deepcopy(_blank_item(question.kind))
    item.attrib.update({"ident": ident, "title": question.name})
    _, presentation, processing, solution = item
    presentation[0][0].text, solution[0][0][0].text = to_html(question.stem), to_html(question.solution)
    if question.kind == "choice":
        labels = (Q.response_label(_material(a.text), ident=f"{ident}_{n}") for n, a in enumerate(question.answers))
        presentation[1][0].extend(labels)
    scoring = processing[-1]
    scoring[0].extend(_right(question, ident))
    for option, text in feedback.items():
        scoring.addprevious(_show(_equals(option), f"{option}_fb"))
        item.append(_feedback(f"{option}_fb", text))
    return item


@cache
def _blank_item(kind: str) -> Element:
    """What all items of a kind share. Copying it is several times faster than building it."""
    fields = {"question_type": TYPES[kind], "points_possible": "1"}
    metadata = (Q.qtimetadatafield(Q.fieldlabel(name), Q.fieldentry(value)) for name, value in fields.items())
    if kind == "choice":
        response = Q.response_lid(Q.render_choice(), ident=RESPONSE, rcardinality="Single")
    else:
        box = Q.render_fib(Q.response_label(ident="answer1"), {"fibtype": "Decimal"} if kind == "number" else {})
        response = Q.response_str(box, ident=RESPONSE, rcardinality="Single")
    return Q.item(
        Q.itemmetadata(Q.qtimetadata(*metadata)),
        Q.presentation(_material(""), response),
        Q.resprocessing(
            Q.outcomes(Q.decvar(varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")),
            _show(Q.other(), "general_fb"),
            Q.respcondition(Q.conditionvar(), Q.setvar("100", action="Set", varname="SCORE"), {"continue": "No"}),
        ),
        _feedback("general_fb", ""),
    )


def _feedback(ident: str, text: str) -> Element:
    return Q.itemfeedback(Q.flow_mat(_material(text)), ident=ident)


def _material(text: str) -> Element:
    return Q.material(Q.mattext(to_html(text), texttype="text/html"))


def _equals(value: str) -> Element:
    return Q.varequal(value, respident=RESPONSE)


def _show(condition: Element, feedback: str) -> Element:
    display = Q.displayfeedback(feedbacktype="Response", linkrefid=feedback)
    return Q.respcondition(Q.conditionvar(condition), display, {"continue": "Yes"})


def _right(question: Question, ident: str) -> list[Element]:
    """Canvas gives full marks to every typed answer that is listed, so wrong ones are left out."""
    right = {place: answer.text for place, answer in enumerate(question.answers) if answer.correct}
    if question.kind == "choice":
        return [_equals(f"{ident}_{place}") for place in right]
    if question.kind == "text":
        # Canvas writes and reads alternatives side by side, without the `or` that the standard asks for.
        return [_equals(text) for text in right.values()]
    (key,) = right.values()
    # Canvas takes the key as exact only if all three are the same string.
    return [Q("or", _equals(key), Q("and", Q.vargte(key, respident=RESPONSE), Q.varlte(key, respident=RESPONSE)))]
