"""What can be exported: a document of sheets to print, or a quiz of groups to draw from."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from mwpgen.checker import MAX_LENGTH
from mwpgen.errors import InputError
from mwpgen.export.choices import check_choices
from mwpgen.export.text import one_line
from mwpgen.items.problem import Problem

PAPERS = ("letter", "a4")
DEFAULT_TITLE = "Word problems"
MAX_EXPORTED = 20_000
MAX_PRINTED = 3_000
MAX_LABEL = 120
MAX_NOTE = 500
SOUND = ("verified", "solved", "unchecked")


@dataclass(frozen=True)
class Sheet:
    """One pupil's problems. Pupils see `student` and `label` ("Form A"); `note` is printed in the key alone.

    `level` is on the marking sheet alone. A sheet with no problems prints nothing, but keeps its number.
    """

    problems: Sequence[Problem]
    student: str = ""
    label: str = ""
    note: str = ""
    level: str = ""

    @property
    def code(self) -> str:
        """Printed on the sheet and its key. It changes with any problem, which shows up a key that is out of date."""
        return digest(part for problem in self.problems for part in (problem.id, problem.text))[:6].upper()


@dataclass(frozen=True)
class Document:
    title: str
    sheets: Sequence[Sheet]
    paper: str = "letter"

    @property
    def problems(self) -> list[Problem]:
        return [problem for sheet in self.sheets for problem in sheet.problems]


@dataclass(frozen=True)
class Group:
    """Variants of one question. Each pupil draws one."""

    title: str
    problems: Sequence[Problem]


@dataclass(frozen=True)
class Quiz:
    """With `typed`, pupils type every answer, and a problem's options serve only to give feedback."""

    title: str
    groups: Sequence[Group]
    typed: bool = False

    @property
    def problems(self) -> list[Problem]:
        return [problem for group in self.groups for problem in group.problems]

    @cached_property
    def id(self) -> str:
        """Learning systems overwrite what has a known id, so a quiz with other variants gets another."""
        return digest([self.title, str(self.typed), *(problem.id for problem in self.problems)])[:16]


Content = Document | Quiz


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()


def as_document(content: Content) -> Document:
    """A quiz prints as one sheet of all its variants."""
    return content if isinstance(content, Document) else Document(content.title, [Sheet(content.problems)])


def as_quiz(content: Content) -> Quiz:
    """The first problems of all sheets make the first group, and so on."""
    if isinstance(content, Quiz):
        return content
    columns = zip_longest(*(sheet.problems for sheet in content.sheets))
    groups = [list({problem.id: problem for problem in column if problem}.values()) for column in columns]
    return Quiz(content.title, [Group(f"Problem {number}", group) for number, group in enumerate(groups, 1)])


def validate(content: Content, printed: bool) -> None:
    """Refuse what no format should hold."""
    problems = content.problems
    if not problems or (isinstance(content, Quiz) and not all(group.problems for group in content.groups)):
        raise InputError("There is nothing to export: a document, and each group of a quiz, needs a problem.")
    check_count(len(problems), printed)
    check_title(content.title)
    if isinstance(content, Document):
        if content.paper not in PAPERS:
            raise InputError(f"'{content.paper[:20]}' is not a paper size. Choose letter or a4.")
        for sheet in content.sheets:
            _check_length("name", sheet.student, MAX_LABEL)
            _check_length("label", sheet.label, 30)
            _check_length("note", sheet.note, MAX_NOTE)
    for problem in problems:
        _check_length("problem", problem.text, MAX_LENGTH)
        if problem.verdict not in SOUND:
            raise InputError(f"Problem {problem.id} is {problem.verdict}, so it cannot be handed out.")
        check_choices(problem)


def check_count(count: int, printed: bool) -> None:
    what, most = ("A PDF or Word file", MAX_PRINTED) if printed else ("An export", MAX_EXPORTED)
    if count > most:
        raise InputError(f"{what} holds at most {most:,} problems, not {count:,}.")


def check_title(title: str) -> None:
    if not one_line(title):
        raise InputError("The title is empty.")
    _check_length("title", title, MAX_LABEL)


def _check_length(what: str, text: str, most: int) -> None:
    if len(text) > most:
        raise InputError(f"The {what} '{one_line(text[:30])}…' is too long: the limit is {most:,} characters.")
