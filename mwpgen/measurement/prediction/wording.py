"""Features of an item's text alone."""

import re

from mwpgen.equation import NUMERAL
from mwpgen.measurement.prediction.items import Item

Features = dict[str, float]

_NUMBER = re.compile(NUMERAL)
_WORD = re.compile(rf"{NUMERAL}|[^\W\d_]+(?:['’][^\W\d_]+)?")
_ADDITIVE = re.compile(r"\b(?:and|also|too|as well|besides|moreover|furthermore|additionally|in addition|plus)\b")
_NEGATIVE = re.compile(r"\b(?:no|not|none|never|neither|without|except)\b|n['’]t\b")


def nine_features(item: Item) -> Features:
    """Those of Fulari and Rusert (2024). The list of connectives is our own, and a standard counts as its grade."""
    text = item.text.casefold()
    words, connectives = _WORD.findall(text), _ADDITIVE.findall(text)
    level = item.level.casefold().partition(".")[0]
    return {
        "words": len(words),
        "distinct words": len(set(words)),
        "additive connectives": len(connectives),
        "distinct additive connectives": len(set(connectives)),
        "additive connectives a word": len(connectives) / max(len(words), 1),
        "numbers": len(_NUMBER.findall(text)),
        "letters": sum(map(str.isalpha, text)),
        **({f"type: {item.form.casefold()}": 1} if item.form else {}),
        **({f"level: {level}": 1} if level else {}),
    }


def more_features(item: Item) -> Features:
    text = item.text.casefold()
    return {
        "sentences": len(re.findall(r"[a-z0-9][.?!]\s", text)) + 1,
        "long words": sum(len(word) > 6 for word in _WORD.findall(text)),
        "negations": len(_NEGATIVE.findall(text)),
        "digits in the text": sum(map(str.isdigit, text)),
    }


def frame(text: str) -> str:
    """The text without its numbers."""
    return _NUMBER.sub("#", " ".join(text.casefold().split()))
