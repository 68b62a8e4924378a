"""The little that mutations need to know of a story, found by pattern and without the checker's parser."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from eval.checker.problems import data
from mwpgen.equation import NUMERAL, Equation, Number, parse_equation, parse_numeral, walk
from mwpgen.language.names import pronoun_for
from mwpgen.language.verbs import inflect

WORDINGS = data("wordings")
AMOUNT = re.compile(rf"(?<![\w.-])-?\$?(?P<digits>{NUMERAL})(?P<percent>%)?(?![\w-])")
SENTENCE_END = re.compile(r"(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)(?<=[.?!]) ")
AUXILIARY = "do|does|did|are|were|is|was|will|would|can|could|has|have|had"
ASKED = re.compile(rf"[Hh]ow many (?:more |fewer )?(?P<things>[a-z][\w-]*(?: [\w-]+){{0,3}}?) (?:{AUXILIARY})\b")
PAST = {"forget": "forgot"}


@dataclass(frozen=True)
class Story:
    """A story that verifies against `equation`, and whose every numeral is in that equation."""

    statements: tuple[str, ...]
    question: str
    equation: Equation

    @property
    def body(self) -> str:
        return " ".join(self.statements)

    @property
    def text(self) -> str:
        return self.asking(self.question)

    @property
    def things(self) -> str:
        """What follows "How many", or "" if the statements do not use those words."""
        asked = ASKED.search(self.question)
        things = asked["things"] if asked else ""
        return things if things in self.body and not re.search(r"\b(more|fewer|times|of them)\b", things) else ""

    @property
    def form(self) -> str:
        """The form of verb that goes with the story's tense."""
        return "past" if re.search(r"\b(had|was|were|did|\w{3,}ed)\b", self.text) else "third"

    def asking(self, question: str) -> str:
        return f"{self.body} {question}".strip()

    def changed(self, index: int, statement: str) -> str:
        sentences = [*self.statements[:index], statement, *self.statements[index + 1 :], self.question]
        return " ".join(filter(None, sentences))

    def numbered(self) -> Iterator[tuple[int, str]]:
        """The statements that hold a numeral, which the answer therefore depends on."""
        return ((index, statement) for index, statement in enumerate(self.statements) if AMOUNT.search(statement))

    def unused(self, words: list[str]) -> list[str]:
        return [word for word in words if word[:-1].lower() not in self.text.lower()]


def as_story(text: str, equation: str) -> Story | None:
    """None if a numeral may be irrelevant or said twice, since a change to its sentence might then change nothing."""
    text = re.sub(r" (?=[.,?!](?!\d)|'s\b)|(?<=\$) ", "", " ".join(text.split()))
    text = re.sub(r"(?<=\d)\.0\b", "", text)
    *statements, question = (capitalized(sentence) for sentence in SENTENCE_END.split(text))
    parsed = parse_equation(equation)
    stated = Counter(_value(amount) for amount in AMOUNT.finditer(text))
    used = Counter(abs(node.value) for node in walk(parsed.left - parsed.right) if isinstance(node, Number))
    if not statements or not question.endswith("?") or not stated or not stated <= used:
        return None
    return Story(tuple(statements), question, parsed)


def _value(amount: re.Match[str]) -> Fraction:
    return parse_numeral(amount["digits"]).value / (100 if amount["percent"] else 1)


def capitalized(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def people(text: str) -> list[str]:
    """The given names in a text."""
    words = re.findall(r"(?<![A-Z][a-z]\. )(?<!Mrs\. )\b[A-Z][a-z]{2,}\b", text)
    return list(dict.fromkeys(word for word in words if pronoun_for(word.lower()) and word != "Mrs"))


def conjugate(frame: str, form: str) -> str:
    """Put each [verb] of a frame into a form."""
    return re.sub(r"\[(\w+)\]", lambda v: (form == "past" and PAST.get(v[1])) or inflect(v[1], form), frame)


@cache
def verb_forms(*groups: str) -> dict[str, tuple[str, str]]:
    """For each written form of these groups' verbs, the bare verb and the form's name."""
    verbs = [verb for group in groups for verb in WORDINGS["verbs"][group]]
    return {inflect(verb, form): (verb, form) for verb in verbs for form in ("past", "third")}


def find_verb(statement: str, *groups: str) -> re.Match[str] | None:
    """A verb of these groups that stands just before a numeral, and is the sentence's own verb."""
    verb = re.search(rf"(?<= )(?:{'|'.join(verb_forms(*groups))})(?= \$?\d)", statement)
    return None if not verb or re.search(r"\b(to|will|can|has|have|had|is|was) $", statement[: verb.start()]) else verb


def splice(match: re.Match[str], new: str, group: int | str = 0) -> str:
    """The text that was searched, with the match replaced."""
    return match.string[: match.start(group)] + new + match.string[match.end(group) :]
