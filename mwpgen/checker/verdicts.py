"""What the checker returns."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from mwpgen.equation import Expr, show

Verdict = Literal["verified", "solved", "mismatch", "flawed", "unreadable", "invalid"]


@dataclass(frozen=True)
class Quantity:
    """A number in the story, at offset `at` of its text, and what it says.

    `role` is "amount" (so many of `thing`), "rate" (so many of `thing` for each `per`), "difference",
    "factor" (times, a fraction of, a percent of) or "size" (a side of a shape). `thing` and `per` are singular:
    a unit ("dollar", "cup", "hour") where there is one, else the noun that is counted ("coin").
    """

    at: int
    value: Fraction
    role: str
    thing: str
    per: str = ""
    used: bool = True


@dataclass(frozen=True)
class Reading:
    """A sound story: its answer as an expression over its quantities, and how to get there.

    `situations` names the situation types that the story uses, in order of appearance.
    """

    expression: Expr
    value: Fraction
    answer: str
    unit: str
    facts: tuple[str, ...]
    steps: tuple[str, ...]
    quantities: tuple[Quantity, ...]
    situations: tuple[str, ...]


@dataclass(frozen=True)
class Check:
    """A verdict and its reason. `reading` is None unless the story is sound; `sentence` is the one at fault."""

    verdict: Verdict
    reason: str
    reading: Reading | None = None
    sentence: str | None = None

    @property
    def passed(self) -> bool:
        return self.verdict in ("verified", "solved")

    @property
    def answer(self) -> str | None:
        return self.reading.answer if self.reading else None

    def as_dict(self) -> dict[str, Any]:
        """The fields of one line of `mwpgen check --format jsonl`."""
        reading = self.reading
        return {
            "verdict": self.verdict,
            "answer": self.answer,
            "unit": reading.unit if reading else None,
            "reading": show(reading.expression) if reading else None,
            "reason": self.reason,
            "sentence": self.sentence,
            "facts": list(reading.facts) if reading else [],
            "steps": list(reading.steps) if reading else [],
        }


class Rejection(Exception):
    """Ends the reading of a story. `sentence` is the index of the sentence at fault, where it is known."""

    verdict: Verdict

    def __init__(self, reason: str, sentence: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.sentence = sentence


class Unreadable(Rejection):
    """Something that could change the maths was not understood."""

    verdict = "unreadable"


class Flawed(Rejection):
    """The story was understood, and is contradictory, underdetermined or impossible."""

    verdict = "flawed"
