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
    (re.compile(r"# .*(?P<a>as well as) (?:#|an?) "), {"a": "and"}),
    (re.compile(r"^one (?:day|morning|afternoon|evening|night) (?P<a>)(?=(?:he|she|they|it|we|i|the|a) )"), {"a": ","}),
)


def without_idioms(tokens: list[Token]) -> list[Token]:
    text = " ".join([token.word.replace(" ", "_") for token in tokens])
    for pattern, plain in GAPPED:
        if match := pattern.search(text):
            for name in reversed(plain):
                start = text.count(" ", 0, match.start(name))
                tokens = _replaced(tokens, start, start + len(match[name].split()), plain[name])
            break
    return _without_set_phrases(tokens, 0)


def _without_set_phrases(tokens: list[Token], start: int) -> list[Token]:
    for index in range(start, len(tokens)):
        for parts, plain in IDIOMS.get(tokens[index].word, ()):
            if [token.word for token in tokens[index : index + len(parts)]] == parts:
                return _without_set_phrases(
                    _replaced(tokens, index, index + len(parts), plain), index + len(plain.split())
                )
    return tokens


def _replaced(tokens: list[Token], start: int, end: int, plain: str) -> list[Token]:
    at = tokens[start].at
    words = [Token(word, word, at, open=word.isalpha() and word not in CLOSED) for word in plain.split()]
    return tokens[:start] + words + tokens[end:]
