"""Putting slots in place of a story's numbers, people and things."""

import re
from collections.abc import Sequence

from mwpgen.checker import Reading
from mwpgen.items.families.authoring.givens import Given
from mwpgen.items.families.knowledge import data
from mwpgen.items.families.model import PRONOUNS, Variable, Word
from mwpgen.items.families.templates import escape
from mwpgen.items.families.wording import plural_in, singular_phrase
from mwpgen.language.agreement import FUNCTION_WORDS
from mwpgen.language.names import pronoun_for
from mwpgen.language.nouns import categories, plural, singular
from mwpgen.language.resources import load, words
from mwpgen.language.units import find_unit

FORMS = {
    "she": {"she": "they", "her": "them", "hers": "theirs", "herself": "themself"},
    "he": {"he": "they", "him": "them", "his": "their", "himself": "themself"},
}
SPOKEN = {pronoun: re.compile(rf"(?i)\b(?:{'|'.join(forms)})\b") for pronoun, forms in FORMS.items()}
# After "her", these words show that it is not a possessive: "gives her 3 more".
NOT_OWNED = FUNCTION_WORDS | {"some", "more", "another", "half", "back", "all", "twice", "today", "yesterday"}
MOST_PEOPLE = 3


def with_numbers(text: str, givens: Sequence[Given]) -> str:
    """The story with a slot for each given. A unit after one goes in the plural, from which agreement starts."""
    stem = ""
    for given, start in zip(givens, [0, *(given.span.stop for given in givens)], strict=False):
        stem += escape(text[start : given.span.start]) + f"{given.symbol}{{{given.name}}}"
    stem += escape(text[givens[-1].span.stop if givens else 0 :])
    fractions = "".join(given.name for given in givens if given.number.parts and abs(given.value) < 1)
    return re.sub(rf"(\{{[_{fractions}]\}} (?:square |cubic )?)([a-z]+)\b", _plural_unit, stem)


def _plural_unit(match: re.Match[str]) -> str:
    unit = find_unit(match[2])
    return match[1] + plural(match[2]) if unit and unit.name.endswith(match[2]) else match[0]


def with_thing(stem: str, reading: Reading) -> tuple[str, tuple[Variable, ...]]:
    """What the question counts becomes a word list of one entry, for the author to extend."""
    many = plural_in(stem, reading.unit)
    one = singular_phrase(many)
    head = one.rpartition(" ")[2]
    if one == many or " of " in many or find_unit(head) or not re.fullmatch(r"[a-z ]+", many):
        return stem, ()
    slotted = re.sub(
        rf"\b((?i:each|every|one|per|1|1 more)) {one}\b", r"\1 {thing.one}", re.sub(rf"\b{many}\b", "{thing}", stem)
    )
    if "{thing}" not in slotted or re.search(rf"(?i)(?<!\{{)\b(?:{head}|{plural(head)})\b", slotted):
        return stem, ()
    return slotted, (Variable("thing", "word", values=(Word(many),)),)


def with_people(stem: str, may_be_they: bool) -> tuple[str, tuple[Variable, ...]]:
    """Each given name becomes a person. Pronouns follow the person where it is plain whose they are."""
    names = _given_names(stem)
    if not 0 < len(names) <= MOST_PEOPLE:
        return stem, ()
    others = {pronoun_for(word.lower()) for word in re.findall(r"\w+", stem) if word not in names}
    has_others = any(categories(singular(word)) & {"person", "animal"} for word in re.findall(r"\b[a-z]+", stem))
    has_they = re.search(r"(?i)\b(?:they|them|their)\b", stem) is not None
    people = []
    for number, name in enumerate(names, 1):
        slot, pronoun = "person" if len(names) == 1 else f"person{number}", names[name]
        spoken = SPOKEN[pronoun]
        # In "Joy had 9. She gave 2 to Mia", the pronoun is not Mia's, although she is the only "she" that is known.
        is_named_first = re.search(rf"\b{name}\b", spoken.split(stem)[0]) is not None
        is_plain = is_named_first and pronoun not in others and list(names.values()).count(pronoun) == 1
        stem = re.sub(rf"\b{name}\b", f"{{{slot}}}", stem)
        pronouns = (pronoun,) if not is_plain and spoken.search(stem) else PRONOUNS
        if is_plain:
            stem = spoken.sub(lambda match, slot=slot, pronoun=pronoun: _pronoun_slot(match, slot, pronoun), stem)  # type: ignore[misc]
        people.append((slot, pronouns))
    return stem, tuple(
        _person(slot, pronouns, stem, may_be_they and not has_others, has_they) for slot, pronouns in people
    )


def _person(slot: str, pronouns: tuple[str, ...], stem: str, may_be_they: bool, has_they: bool) -> Variable:
    """A pronoun that the story already uses for someone else is left to them."""
    bare = re.sub(r"\{[^{}]*\}", "", stem)
    taken = {pronoun for pronoun, spoken in SPOKEN.items() if spoken.search(bare)}
    if f"{{{slot}." in stem:
        taken |= {pronoun_for(word.lower()) for word in re.findall(r"\w+", bare)}
        taken |= {"they"} if not may_be_they or re.search(r"(?i)\b(?:they|their)\b", bare) else set()
    elif has_they and not may_be_they:
        taken.add("they")
    free = tuple(pronoun for pronoun in pronouns if pronoun not in taken) or pronouns[:2]
    return Variable(slot, "person", pronouns=() if free == PRONOUNS else free)


def _pronoun_slot(match: re.Match[str], slot: str, pronoun: str) -> str:
    word, after = match[0].lower(), re.match(r" (\{[a-z]\}|\{thing|[\w$]+)", match.string[match.end() :])
    form = FORMS[pronoun][word]
    if word == "her" and after and after[1] not in NOT_OWNED:
        # "Her 8 pears" are hers, unless someone gives them to her.
        is_number = re.match(r"[\d$]|\{[a-z]\}", after[1])
        is_given = re.search(
            r"\b(?:g[ia]ves?|hands?|handed|pays?|paid|sends?|sent|brings?|brought|lends?|lent) $",
            match.string[: match.start()],
        )
        form = "them" if is_number and is_given else "their"
    return f"{{{slot}.{'theirs' if word == 'his' and not after else form}}}"


def _given_names(stem: str) -> dict[str, str]:
    """Known given names that stand alone, in order, each with its pronoun. An unknown name may be a pet's."""
    lists = load("names")
    known = {name for key in ("she", "he", "also_she", "also_he") for name in words(lists[key])}
    titles = "|".join(data("authoring")["titles"].split())
    found = dict.fromkeys(word for word in re.findall(r"\b[^\W\d]+\b", stem) if word in known)
    alone = [name for name in found if not re.search(rf"\b(?:{titles})\.? {name}\b|\b{name}(?:-| [A-Z])", stem)]
    return {name: pronoun_for(name.lower()) for name in alone}
