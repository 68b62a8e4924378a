"""Putting a teacher's own text in place of one problem, if the checker passes it."""

from dataclasses import dataclass, replace

from mwpgen.checker import Check, check
from mwpgen.classroom.rekeying import follow_numbers, rekeyed, suggested_equation
from mwpgen.classroom.story_names import for_checker, story_name, with_name
from mwpgen.classroom.worksheet import Worksheet
from mwpgen.tables.cells import tidy


@dataclass(frozen=True)
class Edit:
    """`worksheet` is None if the edit was refused. `reason` says why, or what became of the key.

    `suggestion` is the equation that the checker read in a sound story with other maths. Pass it to accept that.
    """

    worksheet: Worksheet | None
    check: Check
    reason: str
    suggestion: str | None = None


def edit_problem(worksheet: Worksheet, sheet: int, number: int, text: str, equation: str | None = None) -> Edit:
    """Check a new text for a problem. Its wording and numbers may change; other maths needs its `equation`."""
    old = worksheet.problem(sheet, number)
    text = " ".join(tidy(text).split())
    name = story_name(worksheet.sheets[sheet].pupil)
    read, wanted = for_checker(text, name), equation or old.equation
    result = check(read, wanted)
    if result.verdict == "mismatch" and not equation:
        followed = follow_numbers(for_checker(old.text, name), old.equation, result)
        if followed and (second := check(read, followed)).passed:
            result, wanted = second, followed
    if read != text:
        sentence = result.sentence and with_name(result.sentence, name)
        result = replace(result, reason=with_name(result.reason, name), sentence=sentence)
    if result.verdict != "verified" or result.reading is None:
        at_fault = f' The sentence is: "{result.sentence}"' if result.sentence else ""
        return Edit(None, result, result.reason + at_fault, suggested_equation(read, result))
    new = rekeyed(old, text, wanted, result.reading)
    outcome = f"The key is still {new.key}." if new.key == old.key else f"The key is now {new.key}, not {old.key}."
    return Edit(worksheet.with_problem(sheet, number, new), result, f"{result.reason} {outcome}")
