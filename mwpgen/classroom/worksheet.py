"""A worksheet: one plain sheet, or a class set with a sheet for each pupil."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from mwpgen import export
from mwpgen.classroom.pupils import Pupil, labels
from mwpgen.classroom.story_names import story_name
from mwpgen.errors import InputError
from mwpgen.export.content import DEFAULT_TITLE, MAX_NOTE, check_title
from mwpgen.generation.request import Options
from mwpgen.items.problem import Problem
from mwpgen.language.fitness import plain
from mwpgen.tables import fold

if TYPE_CHECKING:
    from mwpgen.items.families import Option


@dataclass(frozen=True)
class Posed(Problem):
    """A problem as multiple choice."""

    options: "tuple[Option, ...]" = ()

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"options": [dict(vars(option)) for option in self.options]}


def posed(problem: Problem, choices: int, pupil: Pupil | None = None) -> Problem:
    """The problem with so many options; as it is, for none."""
    if not choices:
        return problem
    from mwpgen.classroom.choices import choices_for

    fields = {name: getattr(problem, name) for name in Problem.__dataclass_fields__}
    return Posed(**fields, options=choices_for(problem, choices, story_name(pupil)))


@dataclass(frozen=True)
class Features:
    """`digits` counts those of each number and of the answer, and `regrouping` the carries or borrows of each step.

    `kept` holds each percent, denominator and number of decimal places, and 1 if the answer is whole.
    """

    digits: tuple[int, ...]
    regrouping: tuple[int, ...]
    kept: tuple[int, ...]


@dataclass(frozen=True)
class Band:
    """Numbers with these features, whose largest value on the way to the answer is from `low` to `high`."""

    low: float
    high: float
    features: Features | None


@dataclass(frozen=True)
class Task:
    """The maths of one problem, which any story that takes its place must share.

    `goal` is its equation's shape. `cue` says how a comparison must be worded: "asked", "more" or "fewer".
    """

    goal: str
    situation: str
    cue: str = ""
    band: Band | None = None


@dataclass(frozen=True)
class Sheet:
    """`tasks` has an entry for each problem. A plain sheet has no pupil."""

    pupil: Pupil | None
    problems: tuple[Problem, ...]
    tasks: tuple[Task, ...]


@dataclass(frozen=True)
class Worksheet:
    """`n` problems were asked for each sheet. `revision` counts the changes since."""

    options: Options
    sheets: tuple[Sheet, ...]
    n: int
    seed: int
    title: str = DEFAULT_TITLE
    paper: str = "letter"
    choices: int = 0
    notes: tuple[str, ...] = ()
    revision: int = 0

    @property
    def complete(self) -> bool:
        return all(len(sheet.problems) == self.n for sheet in self.sheets)

    @property
    def labels(self) -> tuple[str, ...]:
        """A distinct label for each pupil's sheet; none for a plain sheet."""
        return labels([sheet.pupil for sheet in self.sheets if sheet.pupil])

    def document(self) -> export.Document:
        """What `mwpgen.export` prints. Levels are in the teacher's key and marking sheet alone."""
        has_levels = any(sheet.pupil and sheet.pupil.level != "core" for sheet in self.sheets)
        sheets = [
            export.Sheet(
                sheet.problems,
                sheet.pupil.name if sheet.pupil else "",
                note=_note(sheet, has_levels),
                level=sheet.pupil.level if sheet.pupil and has_levels else "",
            )
            # An empty sheet prints nothing, and keeps the later ones' numbers.
            for sheet in self.sheets
        ]
        return export.Document(self.title, sheets, self.paper)

    def find_sheet(self, pupil: str | None) -> int:
        """The index of the sheet for a name, a first name or a sheet's number. A lone sheet needs none."""
        if pupil is None and len(self.sheets) == 1:
            return 0
        if pupil is None:
            raise InputError("Say whose problem to change: add --pupil with a name or a sheet's number.")
        if pupil.isdecimal() and len(pupil) < 9 and 1 <= int(pupil) <= len(self.sheets):
            return int(pupil) - 1
        pupils = [sheet.pupil for sheet in self.sheets if sheet.pupil]
        names = [(label, each.name, each.called) for label, each in zip(self.labels, pupils, strict=True)]
        # A name as it is written comes before one without its accents.
        for spell in (fold, lambda text: fold(plain(text))):
            found = [at for at, own in enumerate(names) if spell(pupil) and spell(pupil) in map(spell, own)]
            if len(found) == 1:
                return found[0]
            if found:
                which = ", ".join(f"{at + 1} ({_note(self.sheets[at], False)})" for at in found)
                raise InputError(f"Several pupils are called {pupil}. Give the number of the sheet: {which}.")
        known = ", ".join(self.labels[:40]) or "no pupils"
        raise InputError(f"'{pupil[:40]}' is no pupil or sheet of this set. It has {known}.")

    def problem(self, sheet: int, number: int) -> Problem:
        """Problem `number`, counted from 1, of the sheet at an index."""
        if not 0 <= sheet < len(self.sheets):
            raise InputError(f"There is no sheet {sheet + 1}: the set has {len(self.sheets)}.")
        problems = self.sheets[sheet].problems
        if not 1 <= number <= len(problems):
            raise InputError(f"There is no problem {number}: the sheet has {len(problems)}.")
        return problems[number - 1]

    def with_problem(self, sheet: int, number: int, problem: Problem, notes: Sequence[str] = ()) -> "Worksheet":
        """`notes` take the place of those on the old problem."""
        old = self.sheets[sheet]
        problems = (*old.problems[: number - 1], posed(problem, self.choices, old.pupil), *old.problems[number:])
        outdated = f"{self.labels[sheet]}: problem {number} " if old.pupil else ()
        return replace(
            self,
            sheets=(*self.sheets[:sheet], replace(old, problems=problems), *self.sheets[sheet + 1 :]),
            notes=(*(note for note in self.notes if not note.startswith(outdated)), *notes),
            revision=self.revision + 1,
        )


def check_layout(title: str, paper: str, choices: int) -> None:
    check_title(title)
    if paper not in export.PAPERS:
        raise InputError(f"'{paper[:20]}' is not a paper size. Choose {' or '.join(export.PAPERS)}.")
    if choices not in (0, 2, 3, 4, 5, 6):
        raise InputError(f"A problem can have 2 to 6 choices, not {choices}.")


def _note(sheet: Sheet, has_levels: bool) -> str:
    if sheet.pupil is None:
        return ""
    topics = ", ".join(dict.fromkeys(problem.topic for problem in sheet.problems if problem.topic))
    return (f"{sheet.pupil.level} · {topics}" if has_levels else topics)[:MAX_NOTE]
