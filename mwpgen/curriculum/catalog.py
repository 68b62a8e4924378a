"""The themes on hand, found by name or synonym without reading them all."""

import difflib
import os
import re
from functools import cache, cached_property
from pathlib import Path

from mwpgen.curriculum.scenes import Theme
from mwpgen.curriculum.theme_files import SHIPPED, load_theme, parse_synonyms, theme_name
from mwpgen.errors import InputError
from mwpgen.language.fitness import plain
from mwpgen.language.nouns import singular
from mwpgen.shipped import shipped_header

TYPO_LIKENESS = 0.83
MIN_TYPO_LENGTH = 5


def topic_words(text: str) -> list[str]:
    """The words of a topic, without case, accents, plurals or an opening article."""
    words = re.findall(r"\w+", re.sub(r"['’]", "", plain(text).casefold()).replace("_", " "))
    return [singular(word) for word in (words[1:] if words[:1] in (["the"], ["a"], ["an"]) else words)]


def topic_key(text: str) -> str:
    return "".join(topic_words(text))


class Catalog:
    """The shipped themes, and those in a user's folder, which come first. MWPGEN_THEMES names the default folder."""

    def __init__(self, folder: Path | str | None = None) -> None:
        folder = folder or os.environ.get("MWPGEN_THEMES")
        self._own = {theme.name: theme for theme in _own_themes(Path(folder).expanduser())} if folder else {}
        self._paths = {theme_name(path): path for path in sorted(SHIPPED.glob("*.toml"))}

    @property
    def names(self) -> list[str]:
        return sorted(self._paths | self._own)

    def theme(self, name: str) -> Theme:
        return self._own.get(name) or _shipped(self._paths[name])

    def is_own(self, name: str) -> bool:
        return name in self._own

    def synonyms(self, name: str) -> tuple[str, ...]:
        return self._own[name].synonyms if name in self._own else _synonyms(self._paths[name])

    @cached_property
    def _index(self) -> dict[str, str]:
        index: dict[str, str] = {}
        for names in (self._own, self._paths):
            index = {topic_key(name): name for name in names} | index
            index = {topic_key(word): name for name in names for word in self.synonyms(name)} | index
        return index

    def find(self, topic: str) -> str | None:
        """The name of the theme that has this name or synonym."""
        if topic in self._own or (topic in self._paths and not self._own):
            return topic
        # "crickets" is a synonym of bugs, and not the plural of the sport.
        exact = (name for name in self.names if topic.lower() in self.synonyms(name) and not self._own)
        return next(exact, None) or self._index.get(topic_key(topic))

    def find_misspelled(self, topic: str) -> str | None:
        """The name of the one theme that the topic is a small slip for, if there is just one."""
        key = topic_key(topic)
        close = {self._index[word] for word in difflib.get_close_matches(key, self._index, 5, TYPO_LIKENESS)}
        return close.pop() if len(close) == 1 and len(key) >= MIN_TYPO_LENGTH else None

    def similar(self, topic: str) -> list[str]:
        """Themes to suggest: those that a word of the topic names, then those that are spelled like it."""
        keys = [*topic_words(topic), *difflib.get_close_matches(topic_key(topic), self._index, 3, 0.7)]
        return list(dict.fromkeys(self._index[key] for key in keys if key in self._index))[:3]


def _own_themes(folder: Path) -> list[Theme]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the folder that holds your theme files.")
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".toml" and path.name[0] != ".")
    if not paths:
        raise InputError(f"{folder} has no theme files. A theme's file name ends in .toml.")
    return [load_theme(path) for path in paths]


_shipped = cache(load_theme)


@cache
def _synonyms(path: Path) -> tuple[str, ...]:
    return parse_synonyms(shipped_header(path))
