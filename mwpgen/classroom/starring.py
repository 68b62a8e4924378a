"""Putting a pupil's name, pronouns and numbers into a verified story, and checking it again."""

import random
import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from mwpgen.checker import check
from mwpgen.classroom.bands import Numbers
from mwpgen.classroom.drafts import Draft
from mwpgen.classroom.pupils import Pupil
from mwpgen.classroom.retelling import is_unclear_for, retell
from mwpgen.generation.gates import text_fault
from mwpgen.generation.judging import Judge
from mwpgen.items.filling import fill
from mwpgen.items.problem import Problem
from mwpgen.language.names import names_for
from mwpgen.language.rendering import PLACEHOLDER, PLACEHOLDERS, Rendering

# The gates judge the story under this name, which suggests no pronoun, so that they never judge a child's name.
STAND_IN = "Quinlan"
PROBE = "{0} has 8 pears. {0} gives 3 pears to a friend. How many pears does {0} have now?"
_NOT_IN_A_NAME = re.compile(r"[\d!-&(-,/:-@\[-`{-~]")


@dataclass(frozen=True)
class Star:
    """A pupil as stories show them. `name` is "" if theirs cannot stand in a story, which is then about others."""

    name: str
    pronoun: str
    classmates: Collection[str]


def star_of(pupil: Pupil, classmates: Collection[str]) -> Star:
    """Names such as "Ten" and "He" read as ordinary words, and would change what a story says."""
    names = (name for name in (pupil.called, pupil.name) if not _NOT_IN_A_NAME.search(name))
    name = next((name for name in names if check(PROBE.format(name), "x = 8 - 3").passed), "")
    return Star(name, pupil.pronoun, classmates)


def star_in(draft: Draft, star: Star, numbers: Numbers, judge: Judge, rng: random.Random) -> Problem | None:
    """The pupil's problem: with their pronouns if the checker follows them, else with the name alone, else None."""
    person = PLACEHOLDER.findall(draft.story)[0]
    names = _others(draft.story, star, rng) | ({person: STAND_IN} if star.name else {})
    if star.name and is_unclear_for(draft.story, star.pronoun):
        return None
    retold = [retell(draft.story, person, pronoun) for pronoun in (star.pronoun, "")] if star.name else [draft.story]
    for story in filter(None, dict.fromkeys(retold)):
        named = PLACEHOLDER.sub(lambda match: names[match[0]], story)
        filled = fill(named, replace(draft.brief, given=numbers), rng)
        if filled is None or not filled.passed or text_fault(filled.text, draft.plan, judge.request):
            continue
        text = filled.text.replace(f"{STAND_IN}.", star.name.removesuffix(".") + ".").replace(STAND_IN, star.name)
        final = check(text, filled.equation)
        before, after = filled.check.reading, final.reading
        if final.verdict == "verified" and before and after and before.unit == after.unit:
            return judge.problem(replace(filled, rendering=Rendering(text, ()), check=final), after, draft.plan)
    return None


def _others(story: str, star: Star, rng: random.Random) -> dict[str, str]:
    """Names for the other people: each with its own initial, and no classmate's where that can be helped."""
    names: dict[str, str] = {}
    for placeholder in dict.fromkeys(PLACEHOLDER.findall(story)):
        initials = {name[:1] for name in (star.name, *names.values())}
        free = [name for name in names_for(PLACEHOLDERS[placeholder]) if name[0] not in initials and name not in story]
        names[placeholder] = rng.choice([name for name in free if name not in star.classmates] or free)
    return names
