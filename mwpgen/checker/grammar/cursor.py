"""One sentence's tokens, and the look-ups that every part of the parser makes in them."""

from functools import lru_cache

from mwpgen.checker.words.tokens import Token
from mwpgen.language import verbs

# The parser looks a few words ahead, so empty tokens follow the last.
PADDING = [Token("", "", -1)] * 5


class Cursor:
    """A sentence to be read. `names` are the words that the story capitalizes mid-sentence."""

    def __init__(self, tokens: list[Token], names: frozenset[str]) -> None:
        self.tokens = tokens + PADDING
        self.words = [token.word for token in self.tokens]
        self.end = len(tokens)
        self.names = names

    def sees(self, index: int, phrase: str) -> bool:
        """Whether these words start here."""
        if not phrase.startswith(self.words[index]):
            return False
        parts = phrase.split()
        return self.words[index : index + len(parts)] == parts

    def listed(self, index: int, table: dict[str, list[tuple[list[str], str]]]) -> tuple[str, int] | None:
        """The meaning of the longest phrase of `table` that starts here, and the index after it."""
        for parts, meaning in table.get(self.words[index], ()):
            if self.words[index : index + len(parts)] == parts:
                return meaning, index + len(parts)
        return None


@lru_cache(maxsize=8192)
def verb_forms(word: str) -> frozenset[str]:
    """The forms of any verb that the word can be: "put" is base, past and participle, and "pear" is none."""
    return frozenset().union(*verbs.forms().get(word, {}).values())
