"""Class sets: rosters, each pupil's own problems, and the saved set in which one problem can be changed."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mwpgen.classroom.pupils import Pupil
    from mwpgen.classroom.roster import Roster, parse_roster, read_roster

__all__ = ["Pupil", "Roster", "parse_roster", "read_roster"]

_HOMES = {
    "pupils": "Pupil",
    "roster": "Roster parse_roster read_roster",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that reading a roster never loads the generator."""
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
