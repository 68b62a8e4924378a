"""Parsing what opens a noun phrase: "3 more", "twice as many", "how much", "the", "her"."""

from fractions import Fraction

from mwpgen.checker.grammar.cursor import Cursor
from mwpgen.checker.grammar.syntax import ParsedPhrase, Phrase
from mwpgen.checker.words.vocabulary import ADVERBS, ASPECTS, POSSESSIVES, word_list, word_table
from mwpgen.equation import Number, constant

DOZEN = Number(Fraction(12), "factor")
HALF = constant(Fraction(1, 2))
DIRECTIONS = word_table("directions")
TOTAL_LEADS = word_list("total_leads")
SAME_NOUNS = word_list("same_nouns")
REST_NOUNS = word_list("rest_nouns")


def read_amount(text: Cursor, index: int) -> ParsedPhrase:
    """A quantifier and the index after it; an empty phrase if there is none."""
    if found := _total(text, index) or _another(text, index):
        return found
    found = _asked(text, index) or _multiple(text, index) or _count(text, index) or _numberless(text, index)
    phrase, after = found or (Phrase(), index)
    if phrase.amount in ("number", "some", "ask") and text.words[after] in DIRECTIONS:
        phrase.direction, after = DIRECTIONS[text.words[after]], after + 1
    return phrase, after


def read_determiner(text: Cursor, index: int) -> ParsedPhrase:
    """The determiner or possessive that stands here."""
    word = text.words[index]
    if word in POSSESSIVES:
        return Phrase(owner=Phrase(pronoun=word)), index + 1
    if word in ("a", "an", "another"):
        return Phrase("one", constant(1), direction="other" if word == "another" else "", determiner=word), index + 1
    if text.sees(index, "the next"):
        return Phrase(determiner="next", has_article=True), index + 2
    return Phrase(determiner=word), index + 1


def _total(text: Cursor, index: int) -> ParsedPhrase | None:
    """Read "a total of 12"."""
    for lead in TOTAL_LEADS:
        if text.sees(index, lead):
            phrase, after = read_amount(text, index + len(lead.split()))
            phrase.is_total = True
            return (phrase, after) if phrase.amount == "number" else (Phrase(), index)
    return None


def _another(text: Cursor, index: int) -> ParsedPhrase | None:
    """Read "another 3" or "an extra 3"."""
    if text.words[index] == "another":
        start = index + 1
    elif text.words[index] == "an" and text.words[index + 1] in DIRECTIONS:
        start = index + 2
    else:
        return None
    if text.words[start] != "#":
        return None
    phrase, after = read_amount(text, start)
    phrase.direction = "other"
    return phrase, after


def _asked(text: Cursor, index: int) -> ParsedPhrase | None:
    """Read "how many", "how many times as much" or "what fraction"."""
    word, second = text.words[index], text.words[index + 1]
    if text.sees(index, "how many times as"):
        return _as_many(text, Phrase("ask", aspect="times"), index + 3) or (Phrase(), index)
    if text.sees(index, "how many dozen") and text.tokens[index + 3].open:
        return Phrase("ask", in_dozens=True), index + 3
    if word == "how" and second in ("many", "much"):
        return Phrase("ask", aspect="much" if second == "much" else ""), index + 2
    if word == "what" and second in ("fraction", "percent", "percentage"):
        return Phrase("ask", aspect="fraction" if second == "fraction" else "percent"), index + 2
    return None


def _multiple(text: Cursor, index: int) -> ParsedPhrase | None:
    """Read "twice as many", "3 times as long" or "1/3 as much"."""
    word, number = text.words[index], text.tokens[index].number
    if word in ("twice", "half"):
        return _as_many(text, Phrase("times", HALF if word == "half" else constant(2)), index + 1)
    if number is None:
        return None
    if text.words[index + 1] == "times":
        return _as_many(text, Phrase("times", number), index + 2)
    found = _as_many(text, Phrase("times", number), index + 1)
    return (Phrase(), index) if found and number.value >= 1 else found


def _as_many(text: Cursor, phrase: Phrase, index: int) -> ParsedPhrase | None:
    """Finish "3 times" with "as many", "as long" or "that many"."""
    lead, word = text.words[index : index + 2]
    if lead not in ("as", "that") or word not in ("many", "much", "far", "heavy", *ASPECTS):
        return None
    if word not in ("many", "much"):
        phrase.modifiers = (word,)
    return phrase, index + 2


def _count(text: Cursor, index: int) -> ParsedPhrase | None:
    """Read "7", "half" or "2 dozen"."""
    word, number = text.words[index], text.tokens[index].number
    if text.tokens[index].hyphenated:
        return None  # "12-inch rulers" are not 12 rulers
    if text.sees(index, "half a dozen"):
        return Phrase("number", DOZEN * HALF), index + 3
    if text.words[index + 1] == "dozen" and (number or word == "a"):
        return Phrase("number", number * DOZEN if number else DOZEN), index + 2
    if number or word == "half":
        return Phrase("number", number or HALF), index + 1
    return None


def _numberless(text: Cursor, index: int) -> ParsedPhrase | None:
    """Read "the same number", "the rest", "some", "each" or "all"."""
    word, second = text.words[index], text.words[index + 1]
    if word in ("the", "an") and second in ("same", "equal") and text.words[index + 2] in SAME_NOUNS:
        return Phrase("same"), index + 3
    if word == "the" and second in REST_NOUNS:
        return Phrase("rest", plural=True), index + 2
    if word in ("some", "several") or text.sees(index, "a few"):
        return Phrase("some"), index + (2 if word == "a" else 1)
    if word == "more":
        return Phrase("some", direction="more", plural=True), index + 1
    if word in ("each", "every"):
        return Phrase("each"), index + 1 + (second == "one")
    if word in ("all", "both") and not text.listed(index, ADVERBS):
        if count := text.tokens[index + 1].number:
            return Phrase("number", count, determiner="the"), index + 2
        return Phrase("all", plural=True, is_both=word == "both"), index + 1
    return None
