"""Naming a story's actor: by name, by role or by pronoun, as a reader would expect at each point."""

import random

from mwpgen.curriculum.referring import head, is_person, listed, short_role
from training.wording import with_article

# The other people never share the first one's pronoun, so "she" or "he" has one meaning.
CASTS = (
    {"A": "Mary", "B": "John", "C": "Tom", "he": "she", "him": "her", "his": "her"},
    {"A": "John", "B": "Mary", "C": "Jane", "he": "he", "him": "him", "his": "his"},
)
# How often the question names the actor again, after a run of pronouns.
RENAME_SHARE = 0.5


class Actor:
    """`who` is a role such as "baker", or "" for someone who goes by name."""

    def __init__(self, who: str, rng: random.Random) -> None:
        self.who, self.rng = who, rng
        is_woman, is_man = (head(who) in listed(name) for name in ("women", "men"))
        self.cast = CASTS[is_man] if is_woman or is_man else rng.choice(CASTS)
        self.is_known = self.was_last = self.in_sentence = False
        self.pronouns_in_a_row = 0

    def introduce(self) -> str:
        """Give a person with a role a name, and return the role with its article."""
        role, self.who = with_article(self.who), ""
        return role

    def mention(self, case: str, in_question: bool, it_is_clear: bool) -> str:
        """`case` is "A", "him" or "his". `it_is_clear` says that "it" could mean nothing else here."""
        is_known, was_last, in_sentence = self.is_known, self.was_last, self.in_sentence
        self.is_known = self.was_last = self.in_sentence = True
        if not is_known:
            return with_article(self.who) if self.who else self.cast["A"]
        name = f"the {short_role(self.who)}" if self.who else self.cast["A"]
        if case != "A":
            # After "Tom gives her ...", the next subject needs its name.
            self.was_last = was_last or case == "his"
            return self.cast[case] if is_person(self.who) else "the" if case == "his" else name
        if is_person(self.who):
            renames = in_question and not in_sentence and self.pronouns_in_a_row and self.rng.random() < RENAME_SHARE
            pronoun = self.cast["he"] if was_last and not renames else ""
        else:
            pronoun = "it" if it_is_clear and (in_sentence or self.pronouns_in_a_row < 2 - in_question) else ""
        self.pronouns_in_a_row = self.pronouns_in_a_row + 1 if pronoun else 0
        return pronoun or name
