"""Splitting a story into sentences of words and numbers."""

import re
from dataclasses import replace
from functools import lru_cache

from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.idioms import without_idioms
from mwpgen.checker.words.number_words import read_number_words
from mwpgen.checker.words.token import Sentence, Token
from mwpgen.checker.words.vocabulary import CLOSED, GUARDED, LABELLED, NOT_ADVERBS, ORDINALS, word_list
from mwpgen.equation import NUMERAL, Number, parse_numeral
from mwpgen.errors import InputError
from mwpgen.language import nouns
from mwpgen.language.names import pronoun_for
from mwpgen.language.units import find_unit

__all__ = ["Sentence", "Token", "split_sentences"]

SPACES = "\xa0\t\r\n\u2009\u200b\u202f\ufeff"
# One character for one, so that offsets still point into the user's text.
PLAIN = str.maketrans(dict.fromkeys("’‘`", "'") | dict.fromkeys("“”", '"') | dict.fromkeys(SPACES, " "))
LETTERS = r"[^\W\d_¼-¾⅐-⅞²³][\u0300-\u036f\u0900-\u0dff]*"
PIECE = re.compile(
    rf"(?P<title>(?<!\w)['\"][^\W\d][^'\"\d.?!]{{0,40}}['\"](?!\w)|(?:[A-Z]\.){{2,3}}(?= [a-z])|[A-Za-z]+[0-9]\b)"
    rf"|(?P<ordinal>[0-9]+(?:st|nd|rd|th)\b(?:-(?:{LETTERS})+)?)"
    rf"|(?P<minus>(?<![\w)])[-−])?(?:(?P<currency>[$£€₹]) ?)?(?P<numeral>{NUMERAL})(?P<hyphen>-(?=[a-z]))?"
    rf"|(?P<clitic>n't\b|'s\b|(?<=s)'(?!\w))"
    rf"|(?P<word>(?:{LETTERS})+?(?=n't\b)|(?:{LETTERS})+(?:(?:-|'(?!s\b))(?:{LETTERS})+)*)"
    r"|\S"
)
ANSWER_LINE = r"(\$)?__+(?: ([a-z]+))?"
# What a worksheet prints around a story: its number, and after the question an instruction or a line for the answer.
FURNITURE = re.compile(
    r"^ *\(?\d{1,2}[.)] +(?=[A-Z])|(?<=\?)"
    rf"(?i:(?: +(?:{'|'.join(sorted(word_list('instructions')))})[.!]?)*(?: +(?:answer: *)?{ANSWER_LINE})? *$)"
)
THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}(?!\d)")
SHORT_FORMS = {"ca": "can", "wo": "will", "n't": "not", "'": "'s", ";": ",", "%": "percent"}
ABBREVIATIONS = word_list("abbreviations")
UNIT_ABBREVIATIONS = word_list("unit_abbreviations")
MODAL_NAMES = word_list("modal_names")
MATHS_PREFIXES = word_list("maths_prefixes")
AFTER_MULTIPLYING_TIMES = word_list("after_multiplying_times")
BEFORE_PRONOUN_ONE = word_list("before_pronoun_one")
TIMES_OF_DAY = word_list("times_of_day")
RATE_ABBREVIATIONS = {"mph": ("miles", "per", "hour"), "kph": ("kilometers", "per", "hour")}


def split_sentences(story: str) -> list[Sentence]:
    text = story.translate(PLAIN)
    labels = tuple(label.lower() for match in FURNITURE.finditer(text) for label in match.groups() if label)
    text = FURNITURE.sub(lambda match: " " * len(match[0]), text)
    sentences: list[Sentence] = []
    tokens: list[Token] = []
    start = 0
    for match in PIECE.finditer(text):
        mark = match.group()
        if mark not in ".?!":
            tokens += _tokens(match, is_first=not tokens)
        elif tokens and not (mark == "." and _is_abbreviation(tokens[-1], text[match.end() : match.end() + 2])):
            sentences.append(Sentence(story[start : match.end()].strip(), _join(tokens)))
            tokens, start = [], match.end()
    if tokens:
        sentences.append(Sentence(story[start:].strip(), _join(tokens)))
    if labels and sentences:
        sentences[-1] = replace(sentences[-1], answer_labels=labels)
    return sentences


def _is_abbreviation(token: Token, after: str) -> bool:
    runs_on = after.strip()[:1].islower()
    return token.word in ABBREVIATIONS or (runs_on and (len(token.text) == 1 or token.word in UNIT_ABBREVIATIONS))


def _tokens(match: re.Match[str], is_first: bool) -> list[Token]:
    """The tokens for one piece of text. "$5", "mph" and "cannot" give more than one."""
    if match["numeral"]:
        return _number_tokens(match)
    text, at = match.group(), match.start()
    if text == "p" and match.string[at - 1 : at].isdigit():
        text = "pence"
    return [Token(word, shown, at, None, is_open) for word, shown, is_open in _words(text, match.lastgroup, is_first)]


@lru_cache(maxsize=8192)
def _words(text: str, sort: str | None, is_first: bool) -> list[tuple[str, str, bool]]:
    """Each word of a piece that is no numeral: in lower case, as it is shown, and whether it is open."""
    word = text.lower()
    if sort == "title" and GUARDED.isdisjoint(word.strip("'\"").split()):
        return [(word, text.strip("'\"").title(), True)]
    if word in RATE_ABBREVIATIONS:
        return [(part, part, part != "per") for part in RATE_ABBREVIATIONS[word]]
    if word == "cannot":
        return [("can", text, False), ("not", "", False)]
    if not text[0].isupper():
        word = SHORT_FORMS.get(word, word)
    if word in CLOSED:
        is_name = word in MODAL_NAMES and text.istitle()
        return [(text if is_name else word, text, is_name)]
    is_word = sort in ("word", "ordinal") or word in "¢°"
    return [(word, text, is_word and not _is_adverb(word, text, is_first) and not _hides_maths(word))]


def _number_tokens(match: re.Match[str]) -> list[Token]:
    """A numeral, with any currency sign after it as its unit."""
    at = match.start("numeral")
    try:
        number = parse_numeral(match["numeral"], at)
    except InputError as error:
        raise Unreadable(str(error)) from None
    if THOUSANDS.match(match.string, at) and not match["currency"] and not _is_measure(match):
        raise Unreadable(f"I cannot tell whether {match['numeral']} is in thousands. Write it without the point if so.")
    if match["minus"]:
        number = replace(number, value=-number.value)
    token = Token("#", match.group().rstrip("-"), at, number, hyphenated=bool(match["hyphen"]))
    return [token, Token(match["currency"], "", at, open=True)] if match["currency"] else [token]


def _is_measure(numeral: re.Match[str]) -> bool:
    unit = re.match(r" *-?(%|[a-zA-Z]*)", numeral.string[numeral.end() :])
    return not unit or unit[1] in ("", "%", "percent", "of") or bool(find_unit(nouns.singular(unit[1].lower())))


def _is_adverb(word: str, text: str, is_first: bool) -> bool:
    """Whether this is a word in -ly other than a noun or a name: "quickly", but not "Emily"."""
    if not word.endswith("ly") or word.endswith("fly") or word in NOT_ADVERBS:
        return False
    return not text[0].isupper() or (is_first and not pronoun_for(word))


def _hides_maths(word: str) -> bool:
    """Whether a hyphenated word has a part such as "half" or "two": half-eaten, two-wheeled."""
    return "-" in word and any(part in MATHS_PREFIXES or read_number_words([part], 0) for part in word.split("-"))


def _join(tokens: list[Token]) -> list[Token]:
    """Turn number words into numbers, and fold "percent" and "below zero" into the number before them."""
    tokens = without_idioms(tokens)
    words = [token.word for token in tokens]
    joined: list[Token] = []
    index = 0
    while index < len(tokens):
        if not _is_not_a_count(words, index) and (found := read_number_words(words, index)):
            number, end = found
            text, at = " ".join(part.text for part in tokens[index:end]), tokens[index].at
            joined.append(Token("#", text, at, replace(number, at=at)))
            index = end
        elif words[index : index + 2] in (["below", "zero"], ["above", "zero"]) and len(joined) > 1:
            _set_sign(joined[-2], words[index])
            index += 2
        else:
            _append(joined, tokens[index], tokens[index + 1 : index + 2], "ratio" in words)
            index += 1
    return joined


def _set_sign(degrees: Token, side: str) -> None:
    """Make "5 degrees below zero" -5 degrees."""
    if degrees.number is None or degrees.number.value < 0:
        raise Unreadable(f'I cannot tell what is "{side} zero".')
    if side == "below":
        degrees.number = replace(degrees.number, value=-degrees.number.value)


def _append(joined: list[Token], token: Token, after: list[Token], in_ratio: bool) -> None:
    """Add the token as its neighbours show it to be meant. `after` holds the next token, if there is one."""
    last = joined[-1] if joined else None
    if token.number and last and _is_label(last, len(joined), after):
        joined.append(Token(f"no{token.text}", f"No{token.text}", token.at, open=True))
    elif token.word == ":" and in_ratio:
        joined.append(Token("to", ":", token.at))
    elif token.word == "percent" and last and last.number and last.number.form != "percent":
        last.number = Number(last.number.value / 100, "percent", last.number.at)
    else:
        token.open |= last is not None and _is_plain_noun(token, last, after[0].word if after else "")
        joined.append(token)


def _is_label(noun: Token, position: int, after: list[Token]) -> bool:
    """Whether the number after this noun only names it: "Room 5", "grade 2"."""
    counts = any(token.open or token.word in ("of", "more") for token in after)
    return noun.word in LABELLED and position > 1 and not counts


def _is_plain_noun(token: Token, last: Token, after: str) -> bool:
    """Whether a guarded word is only a noun here: "rode 7 times", "the first half", "the total"."""
    if token.word == "times":
        counted = last.number is not None or last.word in ("many", "more")
        return counted and after not in AFTER_MULTIPLYING_TIMES
    if token.word == "total":
        return last.word == "the" and after in ("", "in", "is", "was", "of")
    return token.word == "half" and last.word in ORDINALS


def _is_not_a_count(words: list[str], index: int) -> bool:
    """Whether "one" here is a pronoun ("each one") or opens a story ("One day,")."""
    if words[index] != "one":
        return False
    if index:
        return words[index - 1] in BEFORE_PRONOUN_ONE
    return len(words) > 2 and (words[2] == "," or bool(pronoun_for(words[2]))) and words[1] in TIMES_OF_DAY
