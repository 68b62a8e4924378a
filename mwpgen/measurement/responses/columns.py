"""The names that people give to the columns of a response file."""

import re
import string
from collections.abc import Collection, Mapping

from mwpgen.errors import InputError
from mwpgen.tables import Table, fold

_PEOPLE = ("person", "student", "pupil", "examinee", "learner", "candidate", "participant", "user")
_LAST = ("id", "subject id", "subject")
ROLES = {
    "person": (*(f"{word} id" for word in _PEOPLE), *_PEOPLE, *(f"{word} name" for word in _PEOPLE), "name", *_LAST),
    "item": ("item", "item id", "instance", "instance id", "question id", "problem id", "question", "problem", "id"),
    "correct": ("correct", "is correct", "score", "scored", "mark"),
    "answer": ("answer", "response", "resp", "choice", "answer value"),
    "key": ("correct option", "key", "correct answer", "answer key"),
    "seconds": ("seconds", "time", "response time", "rt", "duration"),
    "family": ("family", "family id"),
    "model": ("model", "item model", "model id"),
}
# In a file with a column for each item, these columns describe the pupil.
ABOUT_PUPILS = (
    *ROLES["person"],
    *("first name", "last name", "surname", "email", "group", "class", "section", "school", "teacher", "grade"),
    *("year", "level", "form", "booklet", "sheet", "gender", "sex", "female", "male", "age", "language", "date"),
    *("note", "notes", "remark", "remarks", "comment", "comments", "timestamp"),
    *("email address", "username", "full name", "period", "cohort", "ethnicity", "iep", "ell", "eal", "sen", "absent"),
    *("present", "pass", "passed", "version", "start time", "completion time", "last modified time"),
)
TOTALS = ("total", "sum", "score", "total score", "percent", "average", "mean", "time", "seconds", "duration")
# As in "Total (20)", "Score / 20" and "%".
_TOTAL = re.compile(r"%|(total|sum|score|percent) *(\(.*\)|(/|out of) *\d+|%|points|marks|correct)", re.IGNORECASE)
_NO_ITEMS = frozenset(map(fold, (*ABOUT_PUPILS, *TOTALS)))
# What people write for an answer that is missing.
CODES, NEGATIVE_CODES = (9, 88, 98, 99, 888, 999, 9999), (-1, -8, -9, -88, -99, -999, -9999)
GAPS = frozenset({"", "na", "n/a", "nan", "#n/a"})
# The mark of an answer that earned some of a question's points.
PARTIAL = "partial"
# The column of `person_info` with the id or email address by which a quiz platform knows a pupil.
ACCOUNT = "account"
LETTERS = string.ascii_uppercase[:10]
# "3", "3.", "Q3" or, as Moodle heads it, "Q. 3 /1.00"; perhaps with the variant, form or file that the reader adds.
_NUMBERED = re.compile(
    r"(?i)(?:q|no|question|problem|item)?[ ._#]*(\d{1,5})[.):]?(?: ?/ ?1(?:[.,]0+)?)?(?: variant \d+)?(?: \(.+\))?"
)


def find_roles(table: Table, chosen: Mapping[str, str]) -> dict[str, int]:
    """The column of each role that has one. `chosen` gives the user's own names."""
    if unknown := sorted(set(chosen) - set(ROLES)):
        raise InputError(f"{unknown[0]!r} is not a role of a column. The roles are {', '.join(ROLES)}.")
    found = {role: table.require(name) for role, name in chosen.items()}
    # A column named "id" holds items only beside a column of answers. In a wide file it tells pupils apart best.
    answers = any(table.find(name) is not None for name in ("correct", "answer", "response"))
    is_long = "item" in found or table.find(*ROLES["item"][: None if answers else -1]) is not None
    wanted = ROLES if is_long else {"person": (*ROLES["person"][: len(_PEOPLE)], "id", *ROLES["person"])}
    for role, names in wanted.items():
        places = (at for name in names if (at := table.find(name)) is not None and at not in found.values())
        if role not in found and (place := next(places, None)) is not None:
            found[role] = place
    return found


def is_no_item(header: str, about: Collection[str] = ()) -> bool:
    """Whether a column of a wide file is a total, or describes the pupil, as those in `about` do."""
    return fold(header) in _NO_ITEMS or fold(header) in map(fold, about) or bool(_TOTAL.fullmatch(header))


def plain_name(header: str) -> str:
    """A column's name as a key of `item_info` or `person_info`."""
    return re.sub(r"[\s_]+", "_", header.strip().lower())


def number_of(item: str) -> int:
    """The number in a name that gives only an item's place, such as "Q3". 0 for any other name."""
    return int(match[1]) if (match := _NUMBERED.fullmatch(item)) else 0


def form_of(cell: str) -> str:
    """ "A" for "a" or "Form A"."""
    return cell.upper().removeprefix("FORM").strip()
