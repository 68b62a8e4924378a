"""From a roster's pupils to what their stories need: a name, and topics."""

import random
from collections.abc import Sequence

from mwpgen.classroom.interests import Interests
from mwpgen.classroom.orders import Client
from mwpgen.classroom.pupils import Pupil, labels
from mwpgen.classroom.starring import Star
from mwpgen.classroom.story_names import pronouns_like, story_name
from mwpgen.classroom.words import section
from mwpgen.curriculum.catalog import Catalog
from mwpgen.curriculum.topics import Topic, themed


class Class:
    """`default` topics are for pupils with no usable interest. Without any, they get everyday ones."""

    def __init__(self, pupils: Sequence[Pupil], default: Sequence[Topic], catalog: Catalog, rng: random.Random) -> None:
        self.pupils, self.labels, self.default, self.rng = pupils, labels(pupils), default, rng
        self.everyday = [themed(catalog.theme(name)) for name in section("interests")["neutral"]]
        self._interests = Interests(catalog)
        self._names = frozenset(pupil.called for pupil in pupils)
        self._notes: list[str] = []

    @property
    def notes(self) -> list[str]:
        return self._notes + self._interests.notes

    def client(self, index: int, n: int) -> Client:
        pupil, label = self.pupils[index], self.labels[index]
        name = story_name(pupil)
        # "He has 5 pears. She eats 2." would read as two people.
        star = Star(name, pupil.pronoun if pronouns_like(name) <= {pupil.pronoun} else "", self._names)
        if not star.name:
            self._notes.append(
                f'{label}: in a story, "{pupil.called}" could be taken for part of the maths, so the stories are '
                'about other children. A column "preferred name" can give another name for them.'
            )
        everyday = self.rng.sample(self.everyday, len(self.everyday))
        interests = self._interests.topics(pupil.interests, label, n)
        return Client(star, interests or self.default or everyday, everyday, interests)
