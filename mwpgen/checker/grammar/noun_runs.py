"""Finding where a run of modifiers and a noun ends, and whether it is a name."""

from mwpgen.checker.grammar.cursor import Cursor, verb_forms
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.words.tokens import Token
from mwpgen.checker.words.vocabulary import TITLES, word_list
from mwpgen.language import nouns, verbs
from mwpgen.language.names import pronoun_for

KNOWN_MODIFIERS = word_list("known_modifiers")
TIME_NAMES = word_list("time_names")
MAX_WORDS = 6


def is_plural(word: str) -> bool:
    return nouns.singular(word) != word


def has_alternatives(text: Cursor, index: int) -> bool:
    """Whether two modifiers share a noun here: "red and blue marbles", but not "milk and buys bread"."""
    first, joiner, second, noun = text.tokens[index : index + 4]
    if joiner.word != "and" or not noun.open:
        return False
    if not all(token.open and not token.capital and not is_plural(token.word) for token in (first, second)):
        return False
    if verb_forms(second.word) - {"participle"} or first.word in nouns.listed("mass"):
        return False
    return not verb_forms(noun.word) or noun.word.endswith("s")


def noun_ends(text: Cursor, start: Phrase, index: int, before_verb: bool) -> list[int]:
    """Where the run of modifiers and noun after `start` may end, longest first."""
    ends: list[int] = []
    for at in range(index, index + MAX_WORDS):
        if not _belongs(text, start, index, at, before_verb):
            break
        if _can_be_noun(text.tokens[at]):
            ends.append(at + 1)
        if _is_final_plural(start, text.tokens[at], text.tokens[at + 1]):
            break
    if start.amount == "one" and len(ends) > 1 and verb_forms(text.words[ends[-1] - 1]):
        ends = [end for end in ends if not is_plural(text.words[end - 1])] or ends
    return ends[::-1] if before_verb else ends[-1:]


def read_noun(text: Cursor, start: Phrase, index: int, end: int) -> Phrase:
    """`start`, with the words from `index` to `end` as its modifiers and noun."""
    phrase = start.copy(label=" ".join(token.text for token in text.tokens[index:end]))
    phrase.is_name = start.is_undetermined and _is_name(text, index, end)
    if phrase.is_name:
        phrase.head = " ".join(text.words[index:end]).lower()
        return phrase
    *modifiers, last = text.words[index:end]
    phrase.head, phrase.plural = nouns.canonical(nouns.singular(last)), is_plural(last)
    if modifiers[:1] == ["total"]:
        phrase.is_total, modifiers = True, modifiers[1:]
    elif modifiers[:1] == ["remaining"] and start.is_definite and not start.amount:
        phrase.amount, modifiers, phrase.label = "rest", modifiers[1:], phrase.label.partition(" ")[2]
    if start.alternatives:
        phrase.label = f"{start.alternatives[0][0]} and {phrase.label}"
    phrase.modifiers = tuple(modifiers[1:] if start.alternatives else modifiers)
    return phrase


def _belongs(text: Cursor, start: Phrase, index: int, at: int, before_verb: bool) -> bool:
    """Whether the word at `at` can be part of the run that starts at `index`."""
    token = text.tokens[at]
    if at == index:
        return token.open or (token.word in KNOWN_MODIFIERS and text.tokens[at + 1].open)
    if not token.open or (before_verb and _is_past_tense(token)):
        return False
    return not _starts_something_new(text, start, index, at)


def _is_past_tense(token: Token) -> bool:
    forms = verb_forms(token.word)
    return "past" in forms and "base" not in forms and not token.capital


def _can_be_noun(token: Token) -> bool:
    """Whether the run may end at this word, as it may not at "baked" or "Mr"."""
    if not token.open or token.word in TITLES:
        return False
    readings = verbs.forms().get(token.word, {}).values()
    return token.capital or not any(forms & {"past", "participle"} and "base" not in forms for forms in readings)


def _is_final_plural(start: Phrase, token: Token, after: Token) -> bool:
    """Whether a plural ends the run, as it does except in "sports cards" or "the Tigers team"."""
    if not is_plural(token.word) or (token.capital and after.open):
        return False
    verb_follows = bool(verb_forms(after.word))
    noun_follows = after.open and not verb_follows and not after.capital
    if noun_follows and not start.amount and "third" not in verb_forms(token.word):
        return False
    return token.word not in nouns.listed("plural_modifier") or (start.amount in ("number", "ask") and verb_follows)


def _starts_something_new(text: Cursor, start: Phrase, index: int, at: int) -> bool:
    """Whether an open word is past the run's end: "pears *last* week", "gives Ana *pears*", "fish *swimming*"."""
    last, token, after = text.tokens[at - 1 : at + 2]
    if token.word == "last" and after.word in nouns.listed("time"):
        return True
    if start.is_single and start.amount == "number" and token.word == "can" and "base" in verb_forms(after.word):
        return True
    if start.is_undetermined and not token.capital and _is_name(text, index, at):
        return bool(pronoun_for(last.word)) or text.words[index] in TITLES
    if token.capital and not last.capital and token.word in text.names:
        return bool(pronoun_for(token.word)) and not (is_kin(last.word) or pronoun_for(last.word))
    if last.word == "time" and token.word.endswith("ing"):
        return True
    if "ing" in verb_forms(token.word) and nouns.is_invariant(last.word):
        return True
    return token.word == "home" and not after.open


def is_kin(word: str) -> bool:
    """Whether a name may follow this word: "her friend Kylie"."""
    return "person" in nouns.categories(nouns.canonical(word))


def _is_name(text: Cursor, index: int, end: int) -> bool:
    """Whether these words are a name. The capital of a sentence's first word is no proof."""
    if not all(token.capital for token in text.tokens[index:end]):
        return False
    word = text.words[index]
    if end > 1 or word in text.names or pronoun_for(word):
        return word not in nouns.listed("time") or word in TIME_NAMES
    if is_plural(word):
        return "third" in verb_forms(text.words[end])
    return word not in nouns.listed("mass") and word not in nouns.listed("time")
