"""Class sets: rosters, each pupil's own problems, and the saved set in which one problem can be changed."""

from typing import TYPE_CHECKING

from mwpgen.lazy import lazy_names

if TYPE_CHECKING:
    from mwpgen.classroom.class_lists import read_class_list
    from mwpgen.classroom.editing import Edit, edit_problem
    from mwpgen.classroom.making import make_worksheet, worksheet_of
    from mwpgen.classroom.pupils import Pupil
    from mwpgen.classroom.replacing import NoReplacement, replace_problem, replace_problems
    from mwpgen.classroom.roster import Roster, parse_roster, read_roster
    from mwpgen.classroom.saving import dump_worksheet, load_worksheet, parse_worksheet, save_worksheet
    from mwpgen.classroom.worksheet import Sheet, Worksheet

__all__ = [
    "Edit",
    "NoReplacement",
    "Pupil",
    "Roster",
    "Sheet",
    "Worksheet",
    "dump_worksheet",
    "edit_problem",
    "load_worksheet",
    "make_worksheet",
    "parse_roster",
    "parse_worksheet",
    "read_class_list",
    "read_roster",
    "replace_problem",
    "replace_problems",
    "save_worksheet",
    "worksheet_of",
]

__getattr__ = lazy_names(
    __name__,
    {
        "class_lists": "read_class_list",
        "editing": "Edit edit_problem",
        "making": "make_worksheet worksheet_of",
        "pupils": "Pupil",
        "replacing": "NoReplacement replace_problem replace_problems",
        "roster": "Roster parse_roster read_roster",
        "saving": "dump_worksheet load_worksheet parse_worksheet save_worksheet",
        "worksheet": "Sheet Worksheet",
    },
)
