"""Finding the instances that an earlier export used, so that a retake can leave them out."""

import re
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.export.packages import searchable
from mwpgen.items.families import Family

CANVAS_ENTRY = re.compile(r"quiz_[0-9a-f]{16}/assessment_meta\.xml")


def used_ids(paths: Iterable[Path | str], families: Sequence[Family]) -> set[str]:
    """The ids of these families' instances in exports of any format. Every format holds its ids as plain text."""
    used: set[str] = set()
    for path in map(Path, paths):
        if not (found := _ids(path, families)):
            raise InputError(f"{path} holds no problem from these families. Name an export or its marking sheet.")
        used |= found
    return used


def canvas_quizzes(folder: Path, families: Sequence[Family]) -> dict[Path, set[str]]:
    """The Canvas exports in a folder that draw on these families, each with its ids."""
    found = {}
    for path in sorted(folder.glob("*.[zZ][iI][pP]")):
        try:
            with zipfile.ZipFile(path) as package:
                is_quiz = any(map(CANVAS_ENTRY.fullmatch, package.namelist()))
            if is_quiz and (ids := _ids(path, families)):
                found[path] = ids
        except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
            # The user did not name this file, and a folder may hold any archive.
            continue
    return found


def _ids(path: Path, families: Sequence[Family]) -> set[str]:
    models = sorted({model.id for family in families for model in family.models}, key=len, reverse=True)
    pattern = re.compile(f"(?:{'|'.join(map(re.escape, models))})-[0-9a-f]{{14}}".encode())
    return {id.decode() for id in pattern.findall(searchable(path))}
