"""A finished problem."""

import hashlib
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

from mwpgen.equation import Number
from mwpgen.language.currencies import CURRENCIES
from mwpgen.language.nouns import singular
from mwpgen.language.rendering import write_number


@dataclass(frozen=True)
class Problem:
    """A story with its key. `answer` is exact, such as "12", "3/4" or "2.5"; `model` names the story's writer."""

    text: str
    equation: str
    answer: str
    unit: str
    solution: tuple[str, ...]
    verdict: str
    topic: str | None = None
    standard: str | None = None
    situation: str | None = None
    model: str | None = None

    @property
    def id(self) -> str:
        """Depends only on the text and the equation, so it is the same wherever the problem appears."""
        return hashlib.sha256(f"{self.text}\n{self.equation}".encode()).hexdigest()[:12]

    @property
    def key(self) -> str:
        """The answer as a teacher writes it: "12 boxes", "$8.50" or "1 1/4 cups"."""
        value = Fraction(self.answer)
        for currency in CURRENCIES:
            if singular(self.unit) in (currency.name, currency.symbol) and currency.symbol in self.text:
                return write_number(Number(value, "decimal"), "dollar", currency)
        written = write_number(Number(value, "mixed" if "/" in self.answer else "decimal"))
        return f"{written}%" if self.unit in ("percent", "%") else f"{written} {self.unit}".strip()

    def as_dict(self) -> dict[str, Any]:
        """The fields of one line of `--format jsonl`."""
        return {"id": self.id, **asdict(self), "solution": list(self.solution)}
