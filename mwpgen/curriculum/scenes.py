"""Scenes: an actor, things, verbs and a place that belong together. docs/reference/themes.md describes each kind."""

import re
from dataclasses import dataclass, replace
from typing import Any

from mwpgen.language.agreement import article_for

Range = tuple[float, float]
SYSTEMS = ("metric", "us")

# The fields of each kind of scene, in the order that a prompt gives them. "?" marks an optional field.
# Every kind also starts with the optional field `doing`.
FIELDS = {
    "stock": "who? thing kinds group gain lose place count per_group",
    "crowd": "thing kinds group stay arrive leave place count per_group",
    "tally": "who? verb thing period per_period",
    "shop": "thing price extra extra_price place",
    "amount": "who? stuff units group gain lose place count per_group",
    "length": "who? stuff units product count per_group",
    "trip": "who? verb units time speed stops",
    "growth": "thing size units time? count per_period?",
    "plot": "thing units side",
    "box": "thing units side",
    "time": "who? activities count",
    "temperature": "place count",
}
KINDS = tuple(FIELDS)


@dataclass(frozen=True)
class Noun:
    """A noun phrase in both numbers. `preposition` goes with what holds things: "in" a crate, "at" a meal."""

    one: str
    many: str
    preposition: str = ""


@dataclass(frozen=True)
class Scene:
    """One scene about `topic`. A field that its `kind` lacks is empty. A `spare` scene is only loosely about it."""

    kind: str
    topic: str
    doing: str = ""
    who: str = ""
    thing: Noun | None = None
    extra: Noun | None = None
    product: Noun | None = None
    group: Noun | None = None
    period: Noun | None = None
    stuff: str = ""
    kinds: tuple[str, ...] = ()
    activities: tuple[str, ...] = ()
    stops: tuple[str, ...] = ()
    place: str = ""
    gain: str = ""
    lose: str = ""
    stay: str = ""
    arrive: str = ""
    leave: str = ""
    verb: str = ""
    size: str = ""
    units: tuple[str, ...] = ()
    time: str = ""
    count: Range | None = None
    per_group: Range | None = None
    per_period: Range | None = None
    price: Range | None = None
    extra_price: Range | None = None
    speed: Range | None = None
    side: Range | None = None
    spare: bool = False

    def unit(self, system: str) -> str:
        """The scene's unit, singular, in the "metric" or "us" system; "" if it measures nothing."""
        return self.units[SYSTEMS.index(system)] if self.units else ""

    @property
    def nouns(self) -> tuple[Noun, ...]:
        return tuple(noun for noun in (self.thing, self.extra, self.product, self.group, self.period) if noun)

    @property
    def phrases(self) -> list[str]:
        """Everything that the scene names, apart from its verbs and units."""
        forms = [form for noun in self.nouns for form in (noun.one, noun.many)]
        named = (self.doing, self.who, self.stuff, self.place, *forms, *self.kinds, *self.activities, *self.stops)
        return [phrase for phrase in named if phrase]

    def with_word(self, old: str, new: str) -> "Scene":
        """The scene with one word replaced wherever it stands."""

        def swap(value: Any) -> Any:
            if isinstance(value, Noun):
                return replace(value, one=swap(value.one), many=swap(value.many))
            if isinstance(value, tuple):
                return tuple(map(swap, value))
            if not isinstance(value, str):
                return value
            return re.sub(rf"\ban? (?={old})", f"{article_for(new.split()[0])} ", value).replace(old, new)

        return replace(self, **{name: swap(getattr(self, name)) for name in field_names(self.kind)})


@dataclass(frozen=True)
class Theme:
    """`subject` is the name as it reads after "about", where that is not the name itself: "the zoo"."""

    name: str
    synonyms: tuple[str, ...]
    scenes: tuple[Scene, ...]
    subject: str = ""


def field_names(kind: str) -> list[str]:
    return ["doing", *(name.rstrip("?") for name in FIELDS[kind].split())]
