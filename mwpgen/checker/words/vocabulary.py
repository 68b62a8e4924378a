"""The closed word classes of `words.toml` and `grammar.toml`, in the shapes that the parser looks them up in."""

from collections import defaultdict

from mwpgen.language.resources import load, words

_DATA = load("words")


def _set(name: str) -> frozenset[str]:
    return frozenset(words(_DATA[name]))


def word_list(name: str) -> frozenset[str]:
    """One of the lists in `grammar.toml`."""
    return frozenset(words(load("grammar")[name]))


def word_table(name: str) -> dict[str, str]:
    """One of the tables in `grammar.toml`, from each word to its meaning."""
    return {word: meaning for meaning, entries in load("grammar")[name].items() for word in words(entries)}


def _phrases(meanings: dict[str, str]) -> dict[str, list[tuple[list[str], str]]]:
    """Phrases by their first word, longest first. A phrase that ends in a comma needs that comma."""
    index: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
    for phrase, meaning in sorted(meanings.items(), key=lambda item: -len(item[0])):
        parts = phrase.replace(",", " ,").split()
        index[parts[0]].append((parts, meaning))
    return dict(index)


DESCRIPTIVE = _set("descriptive")
DETERMINERS = _set("determiners")
POSSESSIVES = _set("possessives")
PRONOUNS = _set("pronouns")
CONJUNCTIONS = _set("conjunctions")
MODALS = _set("modals")
TITLES = _set("titles")
GUARDED = _set("guarded")
NOT_ADVERBS = _set("not_adverbs")
MOODS = _set("moods")
SPOILED = _set("spoiled")
ASPECTS = _set("aspects")
COMPARATIVES = {word: tuple(meaning.split()) for word, meaning in _DATA["comparatives"].items()}
OPPOSITES = frozenset(frozenset(pair.split("/")) for pair in _DATA["opposites"].split())
PREPOSITIONS = _phrases({phrase: phrase for phrase in _set("prepositions")})
ADVERBS = _phrases({phrase: flag for flag, phrases in _DATA["adverbs"].items() for phrase in words(phrases)})

BE = {"is": "present", "are": "present", "am": "present", "was": "past", "were": "past"}
DO = {"do": "present", "does": "present", "did": "past"}
HAVE = {"have": "present", "has": "present", "had": "past"}
TENSES = BE | DO | HAVE
AUXILIARIES = MODALS.union(TENSES)
DAYS = frozenset({"today", "yesterday", "tomorrow", "tonight", "overnight"})

# None of these can be part of a noun phrase's run of modifiers and noun.
CLOSED = frozenset().union(
    DETERMINERS - {"last", "next"},
    POSSESSIVES,
    PRONOUNS,
    CONJUNCTIONS,
    MODALS - {"can"},
    GUARDED,
    BE,
    DO,
    HAVE,
    DAYS,
    {"be", "been", "being", "of", "out", "away", "next", "'s", "daily", "weekly"},
    (word for word, phrases in PREPOSITIONS.items() if any(len(parts) == 1 for parts, _ in phrases)),
    (parts[0] for phrases in ADVERBS.values() for parts, _ in phrases if len(parts) == 1),
) - {"home", "online"}

SMALL_NUMBERS = {word: value for value, word in enumerate(_DATA["numbers"]["small"].split())}
TENS = {word: 10 * value for value, word in enumerate(_DATA["numbers"]["tens"].split(), 2)}
SCALES: dict[str, int] = _DATA["numbers"]["scales"]
DENOMINATORS: dict[str, int] = _DATA["numbers"]["denominators"]
ORDINALS = _set("ordinals")
EMPTY_MODIFIERS = _set("empty_modifiers")
MEASURES = {noun: aspect for aspect, nouns in _DATA["measures"].items() for noun in nouns.split()}
ADJUSTMENTS = {noun: kind for kind, nouns in _DATA["adjustments"].items() for noun in nouns.split()}
IDIOMS = _phrases({phrase.replace("_", " "): plain for phrase, plain in _DATA["idioms"].items()})
BEARING = _set("bearing")
OPPOSITE_VERBS = frozenset(frozenset(pair.split("/")) for pair in _set("opposite_verbs"))
LABELLED = _set("labelled")
DENIALS = _set("denials")
