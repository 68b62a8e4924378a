"""Splitting a story into sentences of words and numbers."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from mwpgen.checker.number_words import read_number_words
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.vocabulary import CLOSED, GUARDED, IDIOMS, LABELLED, NOT_ADVERBS, ORDINALS, TITLES
from mwpgen.equation import NUMERAL, Number, parse_numeral
from mwpgen.errors import InputError
from mwpgen.language.names import pronoun_for

# One character for one, so that offsets still point into the user's text.
PLAIN = str.maketrans(dict.fromkeys("’‘`", "'") | dict.fromkeys("“”", '"') | dict.fromkeys("\xa0\t\r\n\u202f", " "))
LETTERS = r"[^\W\d_¼-¾⅐-⅞²³][\u0300-\u036f\u0900-\u0dff]*"
PIECE = re.compile(
    rf"(?P<title>(?<!\w)['\"][^\W\d][^'\"\d.?!]{{0,40}}['\"](?!\w)|(?:[A-Z]\.){{2,3}}(?= [a-z])|[A-Za-z]+[0-9]\b)"
    rf"|(?P<ordinal>[0-9]+(?:st|nd|rd|th)\b(?:-(?:{LETTERS})+)?)"
    rf"|(?P<minus>(?<![\w)])[-−])?(?:(?P<currency>[$£€₹]) ?)?(?P<numeral>{NUMERAL})(?P<hyphen>-(?=[a-z]))?"
    rf"|(?P<clitic>n't\b|'s\b|(?<=s)'(?!\w))"
    rf"|(?P<word>(?:{LETTERS})+?(?=n't\b)|(?:{LETTERS})+(?:(?:-|'(?!s\b))(?:{LETTERS})+)*)"
    r"|\S"
)
SHORT_FORMS = {"ca": "can", "wo": "will", "n't": "not", "'": "'s", ";": ",", "%": "percent"}
ABBREVIATIONS = TITLES - {"miss"} | {"st", "mt"}
UNIT_ABBREVIATIONS = frozenset({"ft", "oz", "lb", "lbs", "yd", "min", "hr", "tsp", "tbsp", "gal", "qt"})
RATE_ABBREVIATIONS = {"mph": ("miles", "per", "hour"), "kph": ("kilometers", "per", "hour")}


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


def split_sentences(story: str) -> list[Sentence]:
    text = story.translate(PLAIN)
    sentences: list[Sentence] = []
    tokens: list[Token] = []
    start = 0
    for match in PIECE.finditer(text):
        mark = match.group()
        if mark not in ".?!":
            try:
                tokens += _tokens(match, tokens)
            except InputError as error:
                raise Unreadable(str(error)) from None
        elif tokens and not (mark == "." and _is_abbreviation(tokens[-1], text[match.end() : match.end() + 2])):
            sentences.append(Sentence(story[start : match.end()].strip(), _join(tokens)))
            tokens, start = [], match.end()
    if tokens:
        sentences.append(Sentence(story[start:].strip(), _join(tokens)))
    return sentences


def _is_abbreviation(token: Token, after: str) -> bool:
    runs_on = after.strip()[:1].islower()
    return token.word in ABBREVIATIONS or (runs_on and (len(token.text) == 1 or token.word in UNIT_ABBREVIATIONS))


def _tokens(match: re.Match[str], earlier: list[Token]) -> list[Token]:
    text, at = match.group(), match.start()
    if match["numeral"]:
        at = match.start("numeral")
        number = parse_numeral(match["numeral"], at)
        if match["minus"]:
            number = replace(number, value=-number.value)
        token = Token("#", text.rstrip("-"), at, number, hyphenated=bool(match["hyphen"]))
        return [token, Token(match["currency"], "", at, open=True)] if match["currency"] else [token]
    word = text.lower()
    if match["title"] and not set(word.strip("'\"").split()) & GUARDED:
        return [Token(word, text.strip("'\"").title(), at, open=True)]
    if word in RATE_ABBREVIATIONS:
        return [Token(part, part, at, open=part != "per") for part in RATE_ABBREVIATIONS[word]]
    if word == "cannot":
        return [Token("can", text, at), Token("not", "", at)]
    if not text[0].isupper():
        word = SHORT_FORMS.get(word, word)
    is_word = bool(match["word"] or match["ordinal"]) or word in "¢°"
    # A capital inside a sentence makes a name of an ordinary word: Will, May, Emily.
    named = text[0].isupper() and text[1:].islower() and (bool(earlier) or word in ("will", "may"))
    adverb = word.endswith("ly") and word not in NOT_ADVERBS and not word.endswith("fly")
    if word in CLOSED:
        is_open = named and word in ("will", "may")
    else:
        is_name = text[0].isupper() and (bool(earlier) or bool(pronoun_for(word)))
        is_open = is_word and (not adverb or is_name) and not _hides_maths(word)
    return [Token(word.title() if is_open and word in CLOSED else word, text, at, open=is_open)]


def _hides_maths(word: str) -> bool:
    """Whether a hyphenated word has a part such as "half" or "two": half-eaten, two-wheeled."""
    parts = word.split("-")
    return len(parts) > 1 and any(
        part in ("half", "double", "triple", "non", "no", "not", "all") or read_number_words([part], 0)
        for part in parts
    )


def _join(tokens: list[Token]) -> list[Token]:
    """Turn number words into numbers, and fold "percent" and "below zero" into the number before them."""
    tokens = _without_idioms(tokens)
    words = [token.word for token in tokens]
    joined: list[Token] = []
    index = 0
    while index < len(tokens):
        token, last = tokens[index], joined[-1] if joined else None
        found = None if _is_not_a_count(words, index) else read_number_words(words, index)
        if found:
            number, end = found
            text = " ".join(part.text for part in tokens[index:end])
            joined.append(Token("#", text, token.at, replace(number, at=token.at)))
            index = end
            continue
        if token.number and last and _is_label(last, len(joined), tokens[index + 1 : index + 2]):
            joined.append(Token(f"no{token.text}", f"No{token.text}", token.at, open=True))
        elif token.word == ":" and "ratio" in words:
            joined.append(Token("to", ":", token.at))
        elif token.word == "percent" and last and last.number and last.number.form != "percent":
            last.number = Number(last.number.value / 100, "percent", last.number.at)
        elif words[index : index + 2] in (["below", "zero"], ["above", "zero"]) and len(joined) > 1:
            degrees = joined[-2]
            if degrees.number is None or degrees.number.value < 0:
                raise Unreadable(f'I cannot tell what is "{token.word} zero".')
            sign = Fraction(-1 if token.word == "below" else 1)
            degrees.number = replace(degrees.number, value=sign * degrees.number.value)
            index += 1
        else:
            token.open |= _is_plain_noun(token, last, words[index + 1 : index + 2])
            joined.append(token)
        index += 1
    return joined


def _without_idioms(tokens: list[Token]) -> list[Token]:
    """Replace set phrases with plainer words, and read "as many bags as possible" as "bags"."""
    words = [token.word for token in tokens]
    if "possible" in words and (end := words.index("possible")) and words[end - 1] == "as" and "as" in words[: end - 1]:
        start = words.index("as")
        if words[start + 1] == "many" and start + 2 < end - 1:
            return _without_idioms(tokens[:start] + tokens[start + 2 : end - 1] + tokens[end + 1 :])
    for index, word in enumerate(words):
        for parts, plain in IDIOMS.get(word, ()):
            if words[index : index + len(parts)] == parts:
                swapped = [Token(part, part, tokens[index].at, open=part not in CLOSED) for part in plain.split()]
                return tokens[:index] + swapped + _without_idioms(tokens[index + len(parts) :])
    return tokens


def _is_label(noun: Token, position: int, after: list[Token]) -> bool:
    """Whether the number after this noun only names it: "Room 5", "grade 2"."""
    return (
        noun.word in LABELLED
        and position > 1
        and not any(token.open or token.word in ("of", "more") for token in after)
    )


def _is_plain_noun(token: Token, last: Token | None, after: list[str]) -> bool:
    """Whether a guarded word is only a noun here: "rode 7 times", "the first half", "the total"."""
    if last is None:
        return False
    if token.word == "times":
        counted = last.number is not None or last.word in ("many", "more")
        return counted and not set(after) & {"as", "more", "less", "fewer", "the", "that", "a", "his", "her", "#"}
    if token.word == "total":
        return last.word == "the" and after in ([], ["in"], ["is"], ["was"], ["of"])
    return token.word == "half" and last.word in ORDINALS


def _is_not_a_count(words: list[str], index: int) -> bool:
    """Whether "one" here is a pronoun ("each one") or opens a story ("One day,")."""
    if words[index] != "one":
        return False
    before = words[index - 1] if index else ""
    opener = index == 0 and words[1:2] in (["day"], ["morning"], ["afternoon"], ["evening"], ["night"])
    return before in ("each", "every", "other", "no", "this", "that") or (opener and words[2:3] == [","])
