"""From the topic that a user types to scenes about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mwpgen.curriculum.catalog import Catalog, topic_key, topic_words
from mwpgen.curriculum.scenes import Scene, Theme
from mwpgen.curriculum.theme_files import PHRASE
from mwpgen.curriculum.topic_classes import ANY_TOPIC, Member, class_scenes, members, scenes_about
from mwpgen.errors import InputError
from mwpgen.language import dictionary
from mwpgen.language.agreement import FUNCTION_WORDS
from mwpgen.language.fitness import Unfit, find_unfit_subject, plain
from mwpgen.language.nouns import listed, plural, singular
from mwpgen.language.rendering import PLACEHOLDER
from mwpgen.language.resources import load
from mwpgen.language.resources import words as listed_words

MAX_TOPIC_LENGTH = 40
MAX_TOPIC_WORDS = 4
FAVORITES = ("dinosaurs", "soccer", "space")


@dataclass(frozen=True)
class Topic:
    """`scenes` are those of a theme or a class, and `generic` ones suit any topic: "a report about llamas".

    `modifier` is the topic as it reads before a noun, and `subject` as it reads after "about".
    `markers` are phrases that show a story to be on the topic. `note` tells the user how the topic was taken.
    `focus` is the synonym that the user typed, whose scenes are preferred.
    """

    name: str
    scenes: tuple[Scene, ...]
    modifier: str
    markers: tuple[str, ...]
    note: str = ""
    focus: str = ""
    subject: str = ""
    is_themed: bool = False

    @property
    def generic(self) -> tuple[Scene, ...]:
        return scenes_about(ANY_TOPIC, self.name, self.modifier, self.subject or self.name)


def find_topics(text: str, catalog: Catalog) -> list[Topic]:
    """One topic, or several for a list of themes such as "cats and dogs". Raises `InputError` with suggestions."""
    text = " ".join(text.split())
    if not text:
        raise InputError(f"The topic is empty. Try {', '.join(FAVORITES)}.")
    if len(text) > MAX_TOPIC_LENGTH:
        raise InputError(f"The topic is too long: the limit is {MAX_TOPIC_LENGTH} characters.")
    if topic := _known(text, catalog):
        return [topic]
    parts = [_known(part.strip(), catalog) for part in re.split(r",(?: and\b)?|&| and ", text)]
    if all(parts):
        return list({part.name: replace(part, note="", focus="") for part in parts if part}.values())
    if unfit := find_unfit_subject(text):
        raise refusal(text, f"is not a topic for children ({unfit.subject})", ())
    words = re.sub(r"(?i)^(?:the|an?) ", "", text.strip(".!?'\" ").replace("_", " ")).split()
    if not _is_phrase(words):
        cause = f"has no theme, and a new topic is at most {MAX_TOPIC_WORDS} English words with no digits or signs"
        raise refusal(text, cause, catalog.similar(text))
    if unfit := _unfit_in_lower_case(words):
        raise refusal(text, f"is not a topic for children ({unfit.subject})", ())
    if name_clash := PLACEHOLDER.search(" ".join(words).title()):
        raise refusal(text, f"has no theme, and stories cannot be about someone called {name_clash[0]}", ())
    unknown = [word for word in words if dictionary.spelling(word) is None]
    if unknown and (name := catalog.find_misspelled(text)):
        return [themed(catalog.theme(name), f"Taking '{text}' to mean the theme '{name}'.")]
    for word in unknown:
        if not (could_be_name := dictionary.is_pronounceable(word)) or word.islower():
            cause = f"has no theme, and '{word}' is not in the dictionary"
            cause += " (if it is spelled right, give it a capital)" if could_be_name else ""
            raise refusal(text, cause, catalog.similar(text))
    modifier = as_modifier(words)
    subject = _as_subject(words, modifier, has_article=text.lower().startswith("the "))
    note = f"'{text}' has no theme, so the stories are about books, exhibits and school projects on {subject}."
    if similar := [name for word in topic_words(text) if (name := catalog.find(word))]:
        note += f" A related theme is '{similar[-1]}'."
    return [Topic(text, (), modifier, (modifier,), note, subject=subject)]


def _unfit_in_lower_case(words: list[str]) -> Unfit | None:
    """Capitals make a name of "Dick Whittington", but not of common words. The dictionary also marks some as rude."""
    if rude := next(filter(dictionary.is_offensive, words), None):
        return Unfit(rude, "offensive language")
    is_common = all((dictionary.spelling(word) or "").islower() for word in words)
    return find_unfit_subject(" ".join(words).lower()) if is_common else None


def _known(text: str, catalog: Catalog) -> Topic | None:
    """A class serves a word better than a theme that only lists it, as "farm" lists "goats"."""
    name = catalog.find(text)
    if name and topic_key(text) == topic_key(name):
        return themed(catalog.theme(name))
    if not (name and catalog.is_own(name)) and (member := _member(text)):
        return Topic(text, class_scenes(text, member), member.modifier, (member.subject,), subject=member.subject)
    return replace(themed(catalog.theme(name), f"Using the theme '{name}' for '{text}'."), focus=text) if name else None


def _member(text: str) -> Member | None:
    return members().get(topic_key(text)) if PHRASE.fullmatch(text.strip(".!?")) else None


def _as_subject(words: list[str], modifier: str, has_article: bool) -> str:
    """A topic as it reads after "about": "magnetism", "the Beatles", and "gears" for "gear"."""
    typed = " ".join(words).lower() if modifier.islower() else modifier
    if any(word in FUNCTION_WORDS for word in words):
        # In "castles of Spain" only the name takes a capital.
        typed = " ".join(word if word.istitle() else dictionary.spelling(word) or word for word in words)
    if has_article:
        return f"the {typed}"
    return plural(typed) if typed == modifier.lower() and dictionary.is_counted(words[-1].lower()) else typed


def refusal(text: str, cause: str, similar: Sequence[str]) -> InputError:
    return InputError(f"'{text}' {cause}. Try {', '.join(similar or FAVORITES)}; `mwpgen topics` lists every theme.")


def _is_phrase(words: list[str]) -> bool:
    phrase = " ".join(words)
    return (
        len(words) <= MAX_TOPIC_WORDS
        and bool(PHRASE.fullmatch(phrase))
        and plain(phrase).replace("’", "").isascii()
        and words[-1].lower() not in FUNCTION_WORDS
        and len(words[-1]) > 1
    )


def as_modifier(words: list[str]) -> str:
    """A topic as it reads before a noun: "Llamas" gives "llama", and "ancient rome" gives "Ancient Rome"."""
    known = [dictionary.spelling(word) for word in words]
    typed = " ".join(words)
    is_name = (
        not all(word and word.islower() for word in known)
        or (len(words) > 1 and all(map(dictionary.is_also_name, words)))
        or (words[-1].istitle() and (len(words) > 1 or dictionary.is_also_name(typed)))
    )
    if not is_name:
        one = _singular_phrase(typed.lower())
        return one if dictionary.spelling(one.split()[-1]) else typed.lower()
    return " ".join(_capitalized(word, spelled) for word, spelled in zip(words, known, strict=True))


def _singular_phrase(phrase: str) -> str:
    *lead, last = phrase.split()
    keeps_s = phrase in listed("plural_modifier") or last.endswith("ics")
    return " ".join([*lead, last if keeps_s else singular(last)])


def _capitalized(word: str, spelled: str | None) -> str:
    if word.lower() in FUNCTION_WORDS:
        return word.lower()
    if spelled and (spelled.isupper() or word.isupper()):
        word = spelled
    return word[0].upper() + word[1:]


def themed(theme: Theme, note: str = "") -> Topic:
    """The topic of a theme. Its scenes show how its name is capitalized."""
    titles = {topic_key(title): title for title in listed_words(load("topics")["titles"])}
    modifier = titles.get(topic_key(theme.name)) or _singular_phrase(theme.name)
    phrases = " | ".join(phrase for scene in theme.scenes for phrase in scene.phrases)
    letters = "['’ -]?".join(map(re.escape, modifier.replace(" ", "")))
    if modifier.islower() and (written := re.search(rf"(?i)\b{letters}(?=(?:e?s)?\b)", plain(phrases))):
        modifier = phrases[written.start() : written.end()]
    subject = theme.subject or (theme.name if modifier.islower() else modifier)
    return Topic(
        theme.name, theme.scenes, modifier, (theme.name, *theme.synonyms), note, subject=subject, is_themed=True
    )
