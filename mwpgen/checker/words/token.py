"""The pieces that a story is split into."""

from dataclasses import dataclass

from mwpgen.equation import Number


@dataclass(slots=True)
class Token:
    """`word` is in lower case; it is "#" for a number. `open` words can be nouns, names or their modifiers."""

    word: str
    text: str
    at: int
    number: Number | None = None
    open: bool = False
    hyphenated: bool = False

    @property
    def capital(self) -> bool:
        return self.text[:1].isupper() or (self.open and self.text.upper() == self.text)


@dataclass(frozen=True)
class Sentence:
    text: str
    tokens: list[Token]
    answer_labels: tuple[str, ...] = ()  # the "$" or "cents" on an answer line after it
