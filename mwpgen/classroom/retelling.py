"""Retelling a story so that one of its people has other pronouns, or none."""

import re
from dataclasses import dataclass, field

from mwpgen.classroom.pupils import FORMS
from mwpgen.items.families.pronouns import agree_with
from mwpgen.language.agreement import FUNCTION_WORDS
from mwpgen.language.names import pronoun_for
from mwpgen.language.nouns import categories, singular
from mwpgen.language.rendering import PLACEHOLDER, PLACEHOLDERS

CASES = ("subject", "object", "possessive", "reflexive")
GENDERS = {form: gender for gender in ("she", "he") for form in FORMS[gender]} | {"hers": "she"}
# "A friend" can stand for "her friend". "A brother" cannot.
ONE_OF_MANY = frozenset({"friend", "cousin", "classmate", "neighbor", "teammate"})
OPENS_A_PHRASE = frozenset({"some", "another", "half", "more", "back", "twice", "today", "yesterday", "again"})
TOKEN = re.compile(r"([^\W\d_]+|[.?!,])")


def without_plural_they(story: str) -> str | None:
    """The story for a pupil whose pronoun is "they": "How many do they have?", said of two people, names both.

    None if a "they" that could be taken for the pupil is left.
    """
    people = list(dict.fromkeys(PLACEHOLDER.findall(story)))
    if len(people) == 2:
        story = re.sub(r"(?<= )(do|did|will) they\b(?=[^.]*\?)", rf"\1 {people[0]} and {people[1]}", story)
    return None if len(people) > 1 and re.search(r"(?i)\b(?:they|their)\b", story) else story


def retell(story: str, person: str, pronoun: str) -> str | None:
    """The story with `pronoun` ("she", "he", "they", or "" for none) for the placeholder `person`.

    A name is repeated wherever a pronoun could mean someone else. None if the story cannot be retold.
    """
    parts = TOKEN.split(story)
    retelling = _Retelling(parts[1::2], person, pronoun)
    if not all(map(retelling.step, range(len(retelling.words)))):
        return None
    parts[1::2] = retelling.told
    told = "".join(parts)
    is_new = [
        old.lower() in GENDERS and new.lower() == "they"
        for old, new in zip(retelling.words, retelling.told, strict=True)
    ]
    # From the end, so that a verb's change of length moves no pronoun that is still to come.
    for at in reversed(range(len(is_new))):
        if is_new[at]:
            start = len("".join(parts[: 2 * at + 1]))
            they = told[start : start + len("they")]
            told = they.join(agree_with(told[:start], they, told[start + len(they) :]))
    return told


@dataclass
class _Retelling:
    """`others` gives each other person so far a pronoun, or "" if the story does not show one."""

    words: list[str]
    person: str
    pronoun: str
    others: dict[str, str] = field(default_factory=dict)
    subject: str = ""
    last_subject: str = ""

    def __post_init__(self) -> None:
        self.told = list(self.words)

    def step(self, at: int) -> bool:
        word = self.words[at]
        lower = word.lower()
        if word in ".?!":
            self.subject, self.last_subject = "", self.subject or self.last_subject
        elif lower in GENDERS:
            return self._pronoun(at, GENDERS[lower])
        elif word in PLACEHOLDERS or _is_person(lower):
            self.subject = self.subject or word
            if word != self.person and not self._describes_person(at):
                self.others[word] = PLACEHOLDERS.get(word) or pronoun_for(lower)
        return True

    def _describes_person(self, at: int) -> bool:
        """As "player" does in "Mary is a soccer player"."""
        return self.words[:2] == [self.person, "is"] and self.words[2] in ("a", "an") and "." not in self.words[:at]

    def _pronoun(self, at: int, gender: str) -> bool:
        word = self.words[at].lower()
        known = [name for name, own in self.others.items() if own == gender]
        known += [self.person] * (PLACEHOLDERS[self.person] == gender and self.person in self.words[:at])
        if word == "hers" or not known:
            return False
        case = self._case(at, word, gender)
        if case == "object":
            known = [name for name in known if name != self.subject] or known
        who = next((name for name in (self.subject, self.last_subject) if name in known), known[-1])
        if case == "subject":
            self.subject = self.subject or who
        if who == self.person:
            return self._own(at, case)
        if gender != self.pronoun or (who == self.subject and case in ("possessive", "reflexive")):
            return True
        return who in PLACEHOLDERS and self._name(at, who, case)

    def _case(self, at: int, word: str, gender: str) -> str:
        if word != "her":
            return CASES[FORMS[gender].index(word)]
        after = self._word(at + 1)
        if len(after) == 1 and after.isupper():
            # "Mary shares her B pears", but "John gives her B pears".
            is_own = PLACEHOLDERS.get(self.subject) == "she" or self._word(at - 1) == "of"
            is_own &= self._word(at + 2) != "more"
            return "possessive" if is_own else "object"
        return "object" if after in ".?!," or after in FUNCTION_WORDS | OPENS_A_PHRASE else "possessive"

    def _own(self, at: int, case: str) -> bool:
        if self.pronoun == "they":
            is_clear = not self.others and not {"they", "their"} & {word.lower() for word in self.words}
            is_clear = is_clear and case != "object"
            is_clear |= case == "possessive" and self.subject == self.person
        else:
            is_bound = case in ("possessive", "reflexive") and self.subject == self.person
            is_clear = bool(self.pronoun) and (is_bound or self.pronoun not in self.others.values())
        if not is_clear:
            return self._name(at, self.person, case)
        form = FORMS[self.pronoun][CASES.index(case)]
        self.told[at] = form.capitalize() if self.words[at].istitle() else form
        return True

    def _name(self, at: int, name: str, case: str) -> bool:
        self.told[at] = f"{name}'s" if case == "possessive" else name
        if case == "possessive" and self.subject == name and self.words[at].islower():
            if self._word(at + 1) in ONE_OF_MANY:
                self.told[at] = "a"
            elif self._word(at - 1) == "of" or self._word(at + 1).isupper():
                self.told[at] = "the"
        return case != "reflexive"

    def _word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""


def _is_person(word: str) -> bool:
    return "person" in categories(singular(word)) or word in ONE_OF_MANY
