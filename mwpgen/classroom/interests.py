"""From what a roster says that a pupil likes to topics for stories."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mwpgen.classroom.words import folded
from mwpgen.curriculum.catalog import Catalog
from mwpgen.curriculum.topics import MAX_TOPIC_LENGTH, Topic, find_topics
from mwpgen.errors import InputError
from mwpgen.tables import fold

_BETWEEN = re.compile(r"[,，、/+&]|\s(?:and|or)\s", re.IGNORECASE)


class Interests:
    """Finds each interest once, and keeps what the teacher must be told about it and for whom."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._found: dict[str, tuple[list[Topic], str]] = {}
        self._told: dict[str, list[str]] = defaultdict(list)

    @property
    def notes(self) -> list[str]:
        return [f"{', '.join(dict.fromkeys(names))}: {note}" for note, names in self._told.items()]

    def topics(self, interests: Sequence[str], label: str, most: int) -> list[Topic]:
        """At most `most` topics, in the order listed. None if no interest is usable."""
        topics: dict[str, Topic] = {}
        notes = []
        for text in (part for interest in interests for part in self._parts(interest)):
            if text not in self._found:
                self._found[text] = self._find(text)
            found, note = self._found[text]
            topics |= {topic.name: topic for topic in found if topic.name not in topics}
            notes += [note] * bool(note)
        if len(topics) > most:
            notes.append(f"there are more interests than problems. Left out: {', '.join(list(topics)[most:])}.")
        if interests and not topics:
            notes.append("no interest could be used, so the stories are on everyday topics.")
        for note in notes:
            self._told[note].append(label)
        return list(topics.values())[:most]

    def _parts(self, interest: str) -> Iterator[str]:
        """The interests in a list, where "arts and crafts" is one and "cats and Minecraft" are two."""
        for piece in re.split("[,，、]", interest[:1000]):
            whole = piece.strip(" .!")
            is_one = not _BETWEEN.search(whole) or self._theme(whole)
            for part in [whole] if is_one else _BETWEEN.split(whole):
                if part.strip() and fold(part) != "etc":
                    yield part.strip()

    def _theme(self, text: str) -> str | None:
        return self.catalog.find(text) if len(text) <= MAX_TOPIC_LENGTH else None

    def _find(self, text: str) -> tuple[list[Topic], str]:
        words = text.split()
        while len(words) > 1 and fold(words[0]) in folded("interests", "openers") and not self._theme(" ".join(words)):
            words.pop(0)
        try:
            topics = find_topics(" ".join(words), self.catalog)
        except InputError as error:
            return [], f"the interest '{text[:MAX_TOPIC_LENGTH]}' was not used. {error}"
        return [replace(topic, note="") for topic in topics], " ".join(topic.note for topic in topics).strip()
