"""Replacing set phrases with plainer words, before the grammar sees them."""

import re

from mwpgen.checker.words.token import Token
from mwpgen.checker.words.vocabulary import CLOSED, IDIOMS

# Phrases with a gap in them. Each named group is replaced by the words beside its name.
GAPPED = (
    (re.compile(r"\b(?P<a>as many) .+ (?P<b>as possible)\b"), {"a": "", "b": ""}),
    (
        re.compile(r"how many (?P<a>more)( .+ | )do(?:es)? .+ (?P<b>need to have as many(?:\2| )as) \S+(?: \S+)?$"),
        {"a": "fewer", "b": "have than"},
    ),
    (re.compile(r"^one (?:day|morning|afternoon|evening|night) (?P<a>)(?=(?:he|she|they|it|we|i|the|a) )"), {"a": ","}),
)


def without_idioms(tokens: list[Token]) -> list[Token]:
    for pattern, plain in GAPPED:
        text = " ".join(token.word.replace(" ", "_") for token in tokens)
        if match := pattern.search(text):
            for name in reversed(plain):
                start = text.count(" ", 0, match.start(name))
                tokens = _replaced(tokens, start, start + len(match[name].split()), plain[name])
    words = [token.word for token in tokens]
    index, shift = 0, 0
    while index < len(words):
        found = (pair for pair in IDIOMS.get(words[index], ()) if words[index : index + len(pair[0])] == pair[0])
        parts, replacement = next(found, ([], ""))
        if parts:
            tokens = _replaced(tokens, index + shift, index + shift + len(parts), replacement)
            shift += len(replacement.split()) - len(parts)
        index += len(parts) or 1
    return tokens


def _replaced(tokens: list[Token], start: int, end: int, plain: str) -> list[Token]:
    at = tokens[start].at
    words = [Token(word, word, at, open=word.isalpha() and word not in CLOSED) for word in plain.split()]
    return tokens[:start] + words + tokens[end:]
