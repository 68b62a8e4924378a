"""Finding the problems of a saved set that an earlier checker passed and this one does not."""

from mwpgen.checker import check
from mwpgen.classroom.story_names import for_checker, story_name
from mwpgen.classroom.worksheet import Worksheet


def rewording_notes(worksheet: Worksheet) -> list[str]:
    """A note on each such problem. It stays in the set, since pupils may already have it on paper."""
    notes = []
    for sheet, label in zip(worksheet.sheets, worksheet.labels or [""], strict=True):
        for number, problem in enumerate(sheet.problems, 1):
            if problem.verdict != "verified":
                continue
            result = check(for_checker(problem.text, story_name(sheet.pupil)), problem.equation)
            if not result.passed:
                which = f"{label}: problem {number}" if label else f"Problem {number}"
                notes.append(f"{which} no longer passes the checker, so edit or replace it. {result.reason}")
    return notes
