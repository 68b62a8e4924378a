"""Giving built-in names to the people in a draw."""

import re
from collections.abc import Collection, Sequence
from itertools import product

import numpy as np

from mwpgen.errors import InputError
from mwpgen.items.families.columns import Array
from mwpgen.items.families.draws import Words
from mwpgen.items.families.knowledge import data
from mwpgen.items.families.model import PRONOUNS, Variable, Word
from mwpgen.items.families.shuffling import hash_of, mix
from mwpgen.language.names import names_for

MAX_PEOPLE = 5
# How much likelier "she" and "he" each are than "they".
WEIGHT = 3


def pronoun_form(pronoun: str, form: str) -> str:
    return data("people")["forms"][pronoun][form]


def built_in(pronoun: str) -> list[str]:
    return data("people")["they"].split() if pronoun == "they" else names_for(pronoun)


class Cast:
    """The built-in people of one model. No two in a story share an initial, and none has a name found in `avoid`.

    `referred` names the people whom the stem calls by a pronoun.
    """

    def __init__(self, variables: Sequence[Variable], referred: Collection[str], avoid: str) -> None:
        people = [variable for variable in variables if variable.type == "person"]
        if len(people) > MAX_PEOPLE:
            raise InputError(f"A model has at most {MAX_PEOPLE} people.")
        self.roles = [person for person in people if not person.is_drawn]
        taken = set(re.findall(r"\w+", avoid))
        pools = [[name for name in built_in(pronoun) if name not in taken] for pronoun in PRONOUNS]
        if self.roles and min(len({name[0] for name in pool}) for pool in pools) < len(self.roles):
            raise InputError("The model itself uses too many of the built-in names. List names for its people.")
        self.entries = tuple(
            Word(name, (("pronoun", pronoun),)) for pronoun, pool in zip(PRONOUNS, pools, strict=True) for name in pool
        )
        self.sizes = np.array([len(pool) for pool in pools])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.initials = np.array([ord(entry.text[0]) for entry in self.entries])
        self.castings = np.array(self._castings(referred, alone=len(people) == 1))

    def _castings(self, referred: Collection[str], alone: bool) -> list[list[int]]:
        """Each way to give out the pronouns, as often as it should come. Those with a clear pronoun come alone."""
        every = list(product(*(role.pronouns or PRONOUNS for role in self.roles)))
        clear = [
            casting
            for casting in every
            if all(
                casting.count(pronoun) == 1 and (alone or pronoun != "they")
                for role, pronoun in zip(self.roles, casting, strict=True)
                if role.name in referred
            )
        ]
        return [
            [PRONOUNS.index(pronoun) for pronoun in casting]
            for casting in clear or every
            for _ in range(WEIGHT ** (len(casting) - casting.count("they")))
        ]

    def names(self, codes: Array) -> dict[str, Words]:
        """The people for the draws with these hashes."""
        castings = self.castings[mix(codes ^ hash_of("casting")) % np.uint64(len(self.castings))]
        chosen: dict[str, Words] = {}
        for index, role in enumerate(self.roles):
            start, size = self.starts[castings[:, index]], self.sizes[castings[:, index]]
            place = (mix(codes ^ hash_of("name", role.name)) >> np.uint64(32)).astype(np.int64) % size
            while chosen:
                initials = self.initials[start + place]
                clash = np.any([initials == self.initials[other.picks] for other in chosen.values()], axis=0)
                if not clash.any():
                    break
                place = (place + clash) % size
            chosen[role.name] = Words(self.entries, start + place)
        return chosen
