"""Finding slips of grammar and spelling that the checker, which reads only for the maths, lets by."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import pairwise

from mwpgen.language import verbs
from mwpgen.language.agreement import FUNCTION_WORDS, article_for
from mwpgen.language.names import pronoun_for
from mwpgen.language.nouns import singular
from mwpgen.language.units import find_unit

WORD = re.compile(r"[^\W\d_]+")
SENTENCE_END = re.compile(r"(?<!\bMr\.)(?<!\bMrs\.)(?<!\bMs\.)(?<!\bDr\.)(?<=[.?!]) (?![a-z])")
MANY = r"(?:(?<![\d/.,$£€₹-])(?!1 )\d[\d,]*(?: more)?|[Hh]ow many(?: more)?|\bsome)"
ONE = r"(?:\b(?:[Ee]ach|[Ee]very|[Aa]n?|[Oo]ne|[Aa]nother|per)|(?<![\d/.,$£€₹])1(?: more)?)"
# What may follow a noun phrase, as opposed to another noun of it.
PHRASE_END = rf"(?=[.,?!]| (?:{'|'.join(sorted(FUNCTION_WORDS))})\b)"
SLIPS = {
    "a doubled word": re.compile(r"(?i)\b([^\W\d]+(?: [^\W\d]+)?) \1\b(?![-'’])"),
    "stray punctuation": re.compile(r"^[.,?!:]|[^\w .,?!'’$£€₹¢%°/:-]|[,?!] ?[.,?!]|\s[.,?!]|\s\s|_"),
    "a verb that does not agree": re.compile(
        rf"\b[Tt]here (?:is|was) {MANY} (?!\d|of\b)|\b[Tt]here (?:are|were) 1 (?!\d)"
        r"|(?:^|[.?!,] )(?:[Ss]he|[Hh]e) (?:are|were)\b|\bdo (?:she|he)\b|\bdoes they\b"
        r"|\b[Tt]here (?:are|were) \d+/\d+ [a-z]+[^s\W]\b (?:in|on|of)\b|\bdo [A-Z][a-z]+ (?!and\b)[a-z]+[ ?]"
        r"|(?:^|[.?!,] |[a-z]s and )1 (?:of them )?(?:are|were)\b"
    ),
}


def sentences(text: str) -> list[str]:
    return SENTENCE_END.split(text)


def find_slip(text: str, nouns: Iterable[tuple[str, str]] = ()) -> str:
    """What is wrong with the text's grammar, or "". `nouns` gives (singular, plural) for its own nouns."""
    parts = sentences(text)
    if not text.endswith(("?", ".")) or any(part[:1].islower() for part in parts):
        return "a broken sentence"
    if len(set(parts)) < len(parts):
        return "a repeated sentence"
    for slip, pattern in SLIPS.items():
        if pattern.search(text):
            return slip
    for article, word in re.findall(r"\b([Aa]n?) (?=([^\s]+))", text):
        if article.lower() != article_for(word):
            return "the wrong article"
    for word in re.findall(rf"{MANY} ([a-z]+){PHRASE_END}", text):
        if find_unit(word) and len(word) > 3 and word != "pence":
            return "a noun that does not agree"
    if any(one != many and _disagreement(one, many).search(text) for one, many in nouns):
        return "a noun that does not agree"
    return "a verb that does not agree" if any(_has_wrong_verb(part) for part in parts) else ""


@lru_cache(maxsize=1024)
def _disagreement(one: str, many: str) -> re.Pattern[str]:
    # In "each bag holds" and "a dog walks" the second word is a verb, so only a whole phrase counts.
    return re.compile(rf"{MANY} {re.escape(one)}{PHRASE_END}|(?<!in ){ONE} {re.escape(many)}{PHRASE_END}")


def _has_wrong_verb(sentence: str) -> bool:
    """Finds "Mary have" and "does she has"."""
    words = re.findall(r"[\w'’]+|,", sentence)
    for index, (subject, verb) in enumerate(pairwise(words)):
        if subject.lower() not in ("she", "he") and not (subject.istitle() and pronoun_for(subject.lower())):
            continue
        forms = set().union(*verbs.forms().get(verb, {}).values())
        before = words[index - 1].lower() if index else ","
        if before in ("does", "did", "will", "can") and forms and "base" not in forms:
            return True
        if before in (",", "then", "if") and forms == {"base"}:
            return True
    return False


def unknown_word(text: str, known: Collection[str]) -> str:
    """The first word that is neither in `known`, which is in lower case, nor a form of such a word; else ""."""
    for word in WORD.findall(text.lower()):
        if word not in known and not any(stem in known for stem in verbs.forms().get(word, ())):
            return str(word)
    return ""


def word_forms(phrases: Iterable[str]) -> set[str]:
    """The words of the phrases in lower case, each with its singular."""
    found = {word for phrase in phrases for word in WORD.findall(phrase.lower())}
    return found | {singular(word) for word in found}
