"""Telling a recipe's moves as a story: choosing patterns, keeping one tense, and naming nothing in full too often."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass

from mwpgen.items.shapes import WHOLE_SLOTS
from training.actor import Actor
from training.grammar import FIELD, Move, Pattern, data
from training.recipes import Recipe
from training.wording import Wording, past_of

PLACE_SHARE = 0.8
INTRODUCED_SHARE = 0.45
FULL_QUESTION_SHARE = 0.4
ONES_SHARE = 0.6
JOIN_WEIGHT = 2
SHORT_CLAUSE = re.compile(r"(\{\w+\} )?\{A\} (?!~is|.*(?: and |\{[BC]\}|,))(\S+ ){1,5}\S+\.")
# A first sentence that only sets the scene.
OPENER = re.compile(r"\{A\} (and \{B\} )?(~is|~are|\[~likes|~spends the|(\{gains\}|\{loses\}|~sells) \{things\})")
SHAPED = re.compile(r"\b[Aa] (rectangular|square|triangular) \{thing\}")
# Fields that count as one when a pattern asks what the story has used.
SAME_FIELD = {"group": "groups", "a_group": "groups", "product": "products", "a_product": "products"}
SAME_FIELD |= {"thing": "things", "a_thing": "things", "reds": "things", "blues": "things"}
SAME_FIELD |= {"extra": "extras", "a_extra": "extras", "period": "periods", "a_period": "periods"}
SAME_FIELD |= {"lose": "loses", "losing": "loses"}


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
    teller.open()
    for position, move in enumerate(recipe.moves):
        pattern = teller.choose(move)
        if pattern is None:
            return None
        slots = {slot[0]: letter for slot, letter in letters.items() if slot[1:] == str(position)}
        teller.say(move, pattern, slots)
    story = " ".join(teller.sentences)
    is_anchored = any(anchor.lower() in story.lower() for anchor in wording.anchors)
    # "Mary is a baker" leads nowhere if the rest is about two jars.
    is_idle = wording.words["who"] != teller.actor.who and not any("{A}" in pattern.text for pattern in teller.told)
    return Telling(story, tuple(teller.told)) if is_anchored and not is_idle else None


class _Teller:
    """`flags` last for the story, and `marks` for one move. `first` has the sentence that first used each field."""

    def __init__(self, recipe: Recipe, wording: Wording, past: bool, rng: random.Random) -> None:
        self.words, self.short, self.past, self.rng = wording.words, wording.short, past, rng
        self.actor = Actor(wording.words["who"], rng)
        self.flags = {*wording.flags, *(situation for move in recipe.moves for situation in move.situations)}
        self.flags |= {"past"} if past else set()
        self.marks: set[str] = set()
        self.sentences: list[str] = []
        self.templates: list[str] = []
        self.told: list[Pattern] = []
        self.first: dict[str, int] = {}

    def open(self) -> None:
        """Say what the actor is doing if the scene tells, or else perhaps who the actor is."""
        if self.words["doing"]:
            self._write("{A} ~is {doing}.", {})
        elif "trade" in self.flags and not self.past and self.rng.random() < INTRODUCED_SHARE:
            self._write(f"{{A}} ~is {self.actor.introduce()}.", {})

    def choose(self, move: Move) -> Pattern | None:
        flags = self.flags | self.marks
        fitting = [pattern for pattern in move.patterns if pattern.condition.holds(flags)]
        if not (fitting and move.condition.holds(flags)):
            return None
        fitting = [pattern for pattern in fitting if not self._repeats(pattern)] or fitting
        return self.rng.choices(fitting, [JOIN_WEIGHT if pattern.joins else 1 for pattern in fitting])[0]

    def _repeats(self, pattern: Pattern) -> bool:
        if self.sentences and OPENER.match(pattern.text):
            return True
        told = " ".join(self.sentences).lower()
        return any(word in pattern.text.lower() and word in told for word in ("another", "also", " then "))

    def say(self, move: Move, pattern: Pattern, slots: Mapping[str, str]) -> None:
        self.told.append(pattern)
        text = re.sub(r"\[(.*?)\]", lambda options: self.rng.choice(options[1].split("|")), pattern.text)
        templates = re.split(r"(?<=[.?]) ", self._tightened(text))
        for index, template in enumerate(templates):
            self._write(template, slots, joins=pattern.joins and index == 0)
            if re.search(r"\{gains\}.*\{[a-z]\}", template):
                self.flags.add("gaining")
            if re.search(r"~has|~starts|~gives|~gets|~give", template):
                self.flags.add("owned")
        self.marks = set(move.marks)
        if "gaining" in self.flags or len(self.told) > 1:
            self.flags.add("happened")
        if SHORT_CLAUSE.fullmatch(templates[-1]):
            self.marks |= {"joinable"} | (set() if re.search("~has|~starts", templates[-1]) else {"acted"})
        if move.maths and "-" in move.maths[0]:
            self.flags.add("lessened")

    def _tightened(self, text: str) -> str:
        """A pattern without the nouns that this scene lets it drop."""
        if "adjectives" in self.flags:
            text = re.sub(r"~are \{(red|blue)s\}", r"~are {\1}", text)
            if "things" in self.short and self.rng.random() < ONES_SHARE:
                text = re.sub(r"(\{reds\} and (?:\{\w\}|some) )\{blues\}", r"\1{blue} ones", text)
        if "plural" in self.flags:
            for old, new in data("words")["plural_stuff"].items():
                text = text.replace(old, new)
        if "shown" in self.flags:
            # The shape moves to the thing's first mention: "Mary is painting a square mural. The mural ..."
            if shape := SHAPED.search(text):
                shaped = f"a {shape[1]} {self.words['thing']}"
                self.sentences[0] = self.sentences[0].replace(self.words["a_thing"], shaped, 1)
            text = SHAPED.sub("{a_thing}", text).replace("{a_thing}", "the {thing}")
        return text

    def _write(self, template: str, slots: Mapping[str, str], joins: bool = False) -> None:
        self.templates.append(template)
        self.actor.in_sentence = joins
        sentence = FIELD.sub(lambda field: slots.get(field[1]) or self._field(field[1]), template)
        sentence = re.sub(r"~(\w+)", lambda verb: past_of(verb[1]) if self.past else verb[1], sentence)
        sentence = " ".join(sentence.split()).replace(" .", ".").replace(" ,", ",")
        if joins:
            self.sentences[-1] = f"{self.sentences[-1][:-1]} {sentence}"
        else:
            self.sentences.append(sentence[0].upper() + sentence[1:])

    def _field(self, name: str) -> str:
        text = self._text(name)
        if text:
            self.flags.add(f"used.{SAME_FIELD.get(name, name)}")
            self.first.setdefault(SAME_FIELD.get(name, name), len(self.templates))
        return text

    def _text(self, name: str) -> str:
        template = self.templates[-1]
        if name in ("A", "him", "his"):
            follows = self.actor.in_sentence or "{A}" in "".join(self.templates[-2:-1])
            it_is_clear = follows and not re.search(r"\b[Ii]t\b", template)
            return self.actor.mention(name, template.endswith("?"), it_is_clear)
        if name in ("B", "C", "relative"):
            self.actor.was_last = False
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
        return self.actor.cast.get(name) or (self.short[name] if self._is_short(name) else self.words[name])

    def _is_short(self, name: str) -> bool:
        """A noun is given in full at first, and now and then in a question that stands well after that."""
        first, template = self.first.get(SAME_FIELD.get(name, name)), self.templates[-1]
        if name not in self.short or first is None:
            return name in self.short and "shown" in self.flags
        if first == len(self.templates):
            # "3 large dinosaur bones and 2 small bones" could be two different things.
            return name not in ("reds", "blues")
        is_alone = sum(field in self.short for field in FIELD.findall(template)) == 1
        # The checker cannot tell that a comparison by the short noun is about the full one.
        compares = self.flags & {"compare", "times-compare", "ratio"}
        may_be_full = template.endswith("?") and is_alone and len(self.templates) - first > 1 and not compares
        return not (may_be_full and name in ("things", "stuff") and self.rng.random() < FULL_QUESTION_SHARE)

    def _place(self, opening: bool) -> str:
        place = self.words["place"]
        if "placed" not in self.flags or "used.place" in self.flags or self.rng.random() > PLACE_SHARE:
            return ""
        if "buy" in self.flags and "{gains}" in self.templates[-1]:
            # The scene's place is where things are kept, and seldom where they are sold.
            return ""
        self.flags.add("used.place")
        return f"{place}," if opening else place
