"""A finished problem."""

import hashlib
from dataclasses import asdict, dataclass
from typing import Any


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

    def as_dict(self) -> dict[str, Any]:
        """The fields of one line of `--format jsonl`."""
        return {"id": self.id, **asdict(self), "solution": list(self.solution)}
