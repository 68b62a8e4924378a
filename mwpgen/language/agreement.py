"""Making the words around a number agree with it: "1 box is", "3/4 cup", "an 8-foot rope"."""

import re
from collections.abc import Mapping
from fractions import Fraction

from mwpgen.language import verbs
from mwpgen.language.nouns import is_invariant, listed, singular
from mwpgen.language.units import find_unit

# Words that cannot be inside the noun phrase that a number counts.
FUNCTION_WORDS = frozenset(
    """of in on at to for from with into onto among between by per and or but than as then each every a an the is are
    was were has have had does do did will can that so if now left her his their its she he they it them over
    after before during altogether equally evenly away off out up""".split()  # noqa: SIM905
)
SINGULAR_VERBS = {"are": "is", "were": "was", "have": "has", "do": "does"}
ADVERBS = ("then", "also", "still", "now")
WORD = re.compile(r" ([A-Z]\.(?= [a-z])|[^\W\d_][\w'’-]*)")


def article_for(word: str) -> str:
    """The indefinite article for a word or a numeral, by its first sound."""
    if digits := re.match(r"[$£€₹]?(\d+)", word):
        return "an" if digits[1][0] == "8" or digits[1] in ("11", "18") else "a"
    if re.match(r"hour|honest|honor|heir|[AEFHILMNORSX](?:[A-Z]{1,2}s?\b|-)|x-", word):
        return "an"
    if re.match(r"uni(?!d|m|n)|use|usu|uk|ut[eio]|ura|ufo|eu|ewe|one\b|once", word.lower()):
        return "a"
    return "an" if word[0].lower() in "aeioué" else "a"


def agree(before: str, value: Fraction, after: str, singulars: Mapping[str, str]) -> tuple[str, str]:
    """Rewrite the text on each side of a number, which was written for a plural.

    `singulars` maps plural words to singulars, for nouns whose forms are known better than by rule.
    """
    if abs(value) == 1:
        before = re.sub(r"(?i)\b(there (?:\w+ )??)(are|were)( (?:only |now |also )?)$", _singular_be, before)
        return before, _for_one(after, _is_subject(before), singulars)
    unit = re.match(r" (?:square |cubic )?([a-z]+)\b", after)
    if 0 < value < 1 and unit and unit[1] != singular(unit[1]) and find_unit(singular(unit[1])):
        return before, after[: unit.start(1)] + singular(unit[1]) + after[unit.end() :]
    return before, after


def _singular_be(match: re.Match[str]) -> str:
    return match[1] + SINGULAR_VERBS[match[2].lower()] + match[3]


def _is_subject(before: str) -> bool:
    if re.search(r"(?:^|[.?!,] |\b(?i:then|if|but|only|later) )$", before):
        return True
    # After "and", the number may be the second half of a plural subject.
    clause = re.split(r"[.?!]", before)[-1].split()
    return clause[-1:] == ["and"] and any(word in verbs.forms() for word in clause[:-1])


def _for_one(after: str, is_subject: bool, singulars: Mapping[str, str]) -> str:
    words: list[str] = []
    end = 0
    while match := WORD.match(after, end):
        words.append(match[1])
        end = match.end()
    partitive = words[:1] == ["of"] or words[:2] == ["more", "of"]
    start = words.index("of") + 1 if partitive else 0
    start += partitive and words[start : start + 1] in (["the"], ["her"], ["his"], ["its"], ["their"])
    head = start if words[start : start + 1] == ["them"] else _head(words, start, singulars)
    if head is not None and not partitive:
        words[head] = singulars.get(words[head]) or singular(words[head])
    verb = head + 1 if head is not None else int(words[:1] == ["more"])
    if words[verb : verb + 1] == ["of"]:
        verb += 2
    verb += words[verb : verb + 1] != [] and words[verb] in ADVERBS
    if is_subject and verb < len(words):
        words[verb] = _singular_verb(words[verb])
    return "".join(f" {word}" for word in words) + after[end:]


def _head(words: list[str], start: int, singulars: Mapping[str, str]) -> int | None:
    """The index of the plural noun that the phrase at `start` ends in."""
    for index in range(start, min(len(words), start + 6)):
        word = words[index]
        if word in FUNCTION_WORDS:
            break
        followed = any(later in singulars for later in words[index + 1 : index + 3])
        if word in singulars and not (followed and words[index + 1] in singulars):
            return index
        is_plural = word.islower() and (singular(word) != word or is_invariant(word))
        if is_plural and word not in listed("plural_modifier") and not (followed and words[index + 1] in singulars):
            return index
    return None


def _singular_verb(word: str) -> str:
    if word in SINGULAR_VERBS:
        return SINGULAR_VERBS[word]
    forms = verbs.forms().get(word, {}).get(word, frozenset())
    return verbs.inflect(word, "third") if "base" in forms else word
