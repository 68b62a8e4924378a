"""Telling a recipe's moves as a story: choosing patterns, and keeping tense, names and pronouns in order."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass

from mwpgen.items.shapes import WHOLE_SLOTS
from training.grammar import FIELD, Move, Pattern, data
from training.recipes import Recipe
from training.wording import Wording, past_of, with_article

# The other people never share the first one's pronoun, so "she" or "he" has one meaning.
CASTS = (
    {"A": "Mary", "B": "John", "C": "Tom", "he": "she", "him": "her", "his": "her"},
    {"A": "John", "B": "Mary", "C": "Jane", "he": "he", "him": "him", "his": "his"},
)
PRONOUN_SHARE = 0.9
PLACE_SHARE = 0.8
JOIN_WEIGHT = 2
SHORT_CLAUSE = re.compile(r"(\{\w+\} )?\{A\} (?!~is|.*(?: and |\{[BC]\}|,))(\S+ ){1,5}\S+\.")
# Fields that count as one when a pattern asks what the story has used.
SAME_FIELD = {"group": "groups", "a_group": "groups", "product": "products", "a_product": "products"}
SAME_FIELD |= {"thing": "things", "a_thing": "things", "lose": "loses", "losing": "loses"}


@dataclass(frozen=True)
class Telling:
    story: str
    patterns: tuple[Pattern, ...]


def tell(
    recipe: Recipe, letters: Mapping[str, str], wording: Wording, past: bool, rng: random.Random
) -> Telling | None:
    """None if some move has no pattern for this scene, or the story never names the scene's subject."""
    teller = _Teller(recipe, wording, past, rng)
    if all(letter in WHOLE_SLOTS for letter in letters.values()):
        teller.flags.add("whole")
    for position, move in enumerate(recipe.moves):
        pattern = teller.choose(move)
        if pattern is None:
            return None
        slots = {slot[0]: letter for slot, letter in letters.items() if slot[1:] == str(position)}
        teller.say(move, pattern, slots)
    story = " ".join(teller.sentences)
    is_anchored = any(anchor.lower() in story.lower() for anchor in wording.anchors)
    return Telling(story, tuple(teller.told)) if is_anchored else None


class _Teller:
    """`flags` last for the story, and `marks` for one move."""

    def __init__(self, recipe: Recipe, wording: Wording, past: bool, rng: random.Random) -> None:
        self.words, self.past, self.rng = wording.words, past, rng
        self.cast = rng.choice(CASTS)
        self.flags = {*wording.flags, *(situation for move in recipe.moves for situation in move.situations)}
        self.marks: set[str] = set()
        self.sentences: list[str] = []
        self.told: list[Pattern] = []
        self.last_person = ""
        self.pronouns_in_a_row = 0
        self.in_sentence = False

    def choose(self, move: Move) -> Pattern | None:
        flags = self.flags | self.marks
        fitting = [pattern for pattern in move.patterns if pattern.condition.holds(flags)]
        if not (fitting and move.condition.holds(flags)):
            return None
        return self.rng.choices(fitting, [JOIN_WEIGHT if pattern.joins else 1 for pattern in fitting])[0]

    def say(self, move: Move, pattern: Pattern, slots: Mapping[str, str]) -> None:
        self.told.append(pattern)
        text = re.sub(r"\[(.*?)\]", lambda options: self.rng.choice(options[1].split("|")), pattern.text)
        templates = re.split(r"(?<=[.?]) ", text)
        for index, template in enumerate(templates):
            joins = pattern.joins and index == 0
            self.in_sentence = joins
            sentence = FIELD.sub(lambda field: slots.get(field[1]) or self._field(field[1]), template)
            sentence = re.sub(r"~(\w+)", lambda verb: past_of(verb[1]) if self.past else verb[1], sentence)
            sentence = " ".join(sentence.split()).replace(" .", ".").replace(" ,", ",")
            if joins:
                self.sentences[-1] = f"{self.sentences[-1][:-1]} {sentence}"
            else:
                self.sentences.append(sentence[0].upper() + sentence[1:])
            if re.search(r"\{gains\}.*\{[a-z]\}", template):
                self.flags.add("gaining")
        self.marks = set(move.marks)
        if "gaining" in self.flags or len(self.told) > 1:
            self.flags.add("happened")
        if SHORT_CLAUSE.fullmatch(templates[-1]):
            self.marks |= {"joinable"} | (set() if re.search("~has|~starts", templates[-1]) else {"acted"})
        if move.maths and "-" in move.maths[0]:
            self.flags.add("lessened")

    def _field(self, name: str) -> str:
        text = self._text(name)
        if text:
            self.flags.add(f"used.{SAME_FIELD.get(name, name)}")
        return text

    def _text(self, name: str) -> str:
        if name in ("A", "him", "his"):
            return self._actor(name)
        if name in ("B", "C", "relative"):
            self.last_person = name
        if name in ("At", "at"):
            return self._place(opening=name == "At")
        if name == "the":
            return "the remaining" if "lessened" in self.flags else "the"
        if name == "then" and "happened" not in self.flags:
            name = "first_then"
        if name in data("words")["phrases"]:
            told = " ".join(self.sentences).lower()
            phrases = data("words")["phrases"][name]
            return str(self.rng.choice([phrase for phrase in phrases if not phrase or phrase not in told] or phrases))
        return self.cast.get(name) or self.words[name]

    def _place(self, opening: bool) -> str:
        place = self.words["place"]
        if not place or "used.place" in self.flags or self.rng.random() > PLACE_SHARE:
            return ""
        self.flags.add("used.place")
        return f"{place}," if opening else place

    def _actor(self, case: str) -> str:
        is_known, was_last, in_sentence = "used.A" in self.flags, self.last_person == "A", self.in_sentence
        self.flags.add("used.A")
        self.last_person, self.in_sentence = "A", True
        if who := self.words["who"]:
            return "the" if case == "his" else f"the {self.words['short_who']}" if is_known else with_article(who)
        if case != "A":
            # After "Tom gives her ...", the next subject needs its name.
            self.last_person = "A" if was_last or case == "his" else ""
            return self.cast[case]
        if was_last and (in_sentence or (self.pronouns_in_a_row < 2 and self.rng.random() < PRONOUN_SHARE)):
            self.pronouns_in_a_row += 1
            return self.cast["he"]
        self.pronouns_in_a_row = 0
        return self.cast["A"]
