"""Putting a pupil's name, pronouns and numbers into a verified story, and checking it again."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from mwpgen.checker import check
from mwpgen.classroom.bands import Numbers
from mwpgen.classroom.drafts import Draft
from mwpgen.classroom.retelling import retell, without_plural_they
from mwpgen.classroom.story_names import STAND_IN, has_as_word, with_name, with_stand_in
from mwpgen.generation.gates import text_fault
from mwpgen.generation.judging import Judge
from mwpgen.items.filling import Filled, fill
from mwpgen.items.problem import Problem
from mwpgen.language.names import names_for
from mwpgen.language.rendering import PLACEHOLDER, PLACEHOLDERS, Rendering

PROBE = "{0} has 8 pears. {0} gives 3 pears to a friend. How many pears does {0} have now?"


@dataclass(frozen=True)
class Star:
    """A pupil as stories show them. `name` is "" if theirs cannot stand in a story, which is then about others."""

    name: str
    pronoun: str
    classmates: Collection[str]

    @cached_property
    def is_word(self) -> bool:
        """Whether the checker takes the name for an ordinary word in any story."""
        return not check(PROBE.format(self.name), "x = 8 - 3").passed


def star_in(
    draft: Draft, star: Star, numbers: Numbers, judge: Judge, rng: random.Random, *, is_scarce: bool = False
) -> Problem | None:
    """The pupil's problem: with their pronouns if the checker follows them, else with the name alone, else None.

    Every telling is verified under the stand-in. It must verify as printed too, unless the checker cannot read the
    name: in any story, or, once stories are scarce, in this one.
    """
    unread = []
    for filled in _tellings(draft, star, numbers, judge, rng):
        text = with_name(filled.text, star.name)
        printed, before = check(text, filled.equation), filled.check.reading
        assert before
        if printed.verdict == "verified" and printed.reading and printed.reading.unit == before.unit:
            final = replace(filled, rendering=Rendering(text, ()), check=printed)
            return judge.problem(final, printed.reading, draft.plan)
        if printed.verdict == "unreadable" and with_stand_in(text, star.name) == filled.text:
            unread.append(judge.problem(replace(filled, rendering=Rendering(text, ())), before, draft.plan))
    return unread[0] if unread and (is_scarce or star.is_word) else None


def _tellings(draft: Draft, star: Star, numbers: Numbers, judge: Judge, rng: random.Random) -> Iterator[Filled]:
    """The story about the stand-in, with the pupil's pronouns and then with none, where it passes."""
    person = PLACEHOLDER.findall(draft.story)[0]
    names = _others(draft.story, star, rng) | ({person: STAND_IN} if star.name else {})
    base = without_plural_they(draft.story) if star.name and star.pronoun == "they" else draft.story
    retold = [retell(base, person, pronoun) for pronoun in (star.pronoun, "")] if base and star.name else [base]
    for story in filter(None, dict.fromkeys(retold)):
        named = PLACEHOLDER.sub(lambda match: names[match[0]], story)
        filled = fill(named, replace(draft.brief, given=numbers), rng)
        if filled is None or not filled.passed or text_fault(filled.text, draft.plan, judge.request):
            continue
        if not (star.name and has_as_word(filled.text, star.name)):
            yield filled


def _others(story: str, star: Star, rng: random.Random) -> dict[str, str]:
    """Names for the other people: each with its own initial, and no classmate's where that can be helped."""
    names: dict[str, str] = {}
    for placeholder in dict.fromkeys(PLACEHOLDER.findall(story)):
        initials = {name[:1] for name in (star.name, *names.values())}
        free = [name for name in names_for(PLACEHOLDERS[placeholder]) if name[0] not in initials and name not in story]
        names[placeholder] = rng.choice([name for name in free if name not in star.classmates] or free)
    return names
