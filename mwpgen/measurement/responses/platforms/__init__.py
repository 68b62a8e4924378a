"""The results of a quiz, as Moodle, Canvas, Google Forms and Microsoft Forms export them."""

from collections.abc import Collection

from mwpgen.errors import InputError
from mwpgen.measurement.responses.platforms.canvas import read_canvas, read_new_canvas
from mwpgen.measurement.responses.platforms.forms import read_google, read_microsoft
from mwpgen.measurement.responses.platforms.moodle import read_moodle
from mwpgen.measurement.responses.platforms.quiz import Results, cells_of
from mwpgen.tables import Table, fold

__all__ = ["HEADINGS", "Results", "cells_of", "missing_key_advice", "read_results"]

# These tell the row of names from a pupil who is called "Student".
HEADINGS = (
    "first name",
    "last name",
    "email address",
    "timestamp",
    "total score",
    "start time",
    "submitted",
    *("vorname", "prénom", "nombre", "nome", "voornaam"),
)
_MOODLE = "In Moodle, open the quiz, then Results > Responses, and download the table."
_CANVAS = "In Canvas, open the quiz, then Quiz Statistics > Student Analysis."
# A column that gives away another export, what that holds, and where the right one is.
_OTHER_EXPORTS = {
    "last downloaded from this course": ("Moodle's grade book, which has only each quiz's total", _MOODLE),
    "facility index": ("Moodle's statistics, which have no pupil's answers", _MOODLE),
    "error ratio": ("Moodle's statistics, which have no pupil's answers", _MOODLE),
    "sis login id": ("Canvas's grade book, which has only each quiz's total", _CANVAS),
    "answered student count": ("Canvas's item analysis, which has no pupil's answers", _CANVAS),
}


def read_results(table: Table, about: Collection[str]) -> Results | None:
    """None if no platform wrote the table. A user who sorts its columns out with `about` may read a grade book."""
    for read in (read_moodle, read_canvas, read_new_canvas, read_google, read_microsoft):
        if results := read(table):
            return results
    names = set(map(fold, table.header))
    for column, (what, advice) in _OTHER_EXPORTS.items():
        if fold(column) in names and not about:
            raise InputError(f"{table.source} is {what}. {advice}")
    return None


def missing_key_advice(table: Table) -> str:
    """What to tell a user whose table has answers, but neither keys nor marks."""
    names = set(map(fold, table.header))
    advice = " Raw answers need a key: give --items. If the column is not an item, add --about with its name."
    if "timestamp" in names:
        return f"{advice} For a Google Forms quiz, Responses > Download responses (.csv) has each answer's score."
    if "completiontime" in names:
        return f"{advice} Microsoft Forms exports each answer's points only for a quiz."
    return advice
