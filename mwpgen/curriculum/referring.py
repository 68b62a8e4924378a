"""How a story speaks of a scene's actor and things after it has named them once."""

import re
from functools import cache
from pathlib import Path

from mwpgen.curriculum.scenes import Scene
from mwpgen.language.agreement import FUNCTION_WORDS
from mwpgen.shipped import shipped_table

# "Baker" and "bakery" echo each other.
ECHO_LETTERS = 4


@cache
def listed(name: str) -> frozenset[str]:
    """One of the lists in `data/referring.toml`."""
    text = shipped_table(Path(__file__).parent / "data" / "referring.toml")[name]
    return frozenset(" ".join(entry.split()) for entry in text.split("," if "," in text else None))


def head(phrase: str) -> str:
    return phrase.rpartition(" ")[2]


def is_person(who: str) -> bool:
    """An empty `who` is a named child."""
    return not who or head(who).lower() in listed("people")


def short_role(who: str) -> str:
    return head(who) if head(who) in listed("short_roles") else who


def is_fixed_phrase(phrase: str) -> bool:
    """Whether the last word alone names something else, as in "hot dog"."""
    words = phrase.lower().split()
    return len(words) > 1 and bool({words[-1], " ".join(words[-2:])} & listed("whole"))


def namesakes(phrase: str, scene: Scene) -> int:
    """How many of the scene's other phrases hold this one's last word."""
    return sum(head(phrase) in other and phrase not in other for other in scene.phrases)


def with_whole_names(story: str, scene: Scene) -> str:
    """The story with "dream catchers" wherever the model cut that to "catchers"."""
    for noun in scene.nouns:
        if is_fixed_phrase(noun.one) and not namesakes(noun.one, scene) and head(noun.one) != "area":
            lead = noun.one.rpartition(" ")[0]
            last = f"{re.escape(head(noun.one))}|{re.escape(head(noun.many))}"
            story = re.sub(rf"(?<= )(?<!(?i:{re.escape(head(lead))}) )(?=(?:{last})\b)", f"{lead} ", story)
    return story


def can_shorten(phrase: str, scene: Scene) -> bool:
    """Whether a singular noun phrase's last word would still mean it, and nothing else in the scene."""
    words = phrase.split()
    if len(words) < 2 or not words[-1].islower() or (len(words) == 2 and words[0] in listed("pretend")):
        return False
    others = {scene.who, scene.stuff, *(noun.one for noun in scene.nouns)} - {phrase}
    return not is_fixed_phrase(phrase) and words[-1] not in map(head, others)


def short_activity(activity: str, other: str) -> str:
    """Such as "reading" for "reading comic books", and "making posters" for "making llama posters"."""
    verb, *rest = activity.split()
    if verb in listed("activities") and not other.startswith(verb):
        return verb
    if len(rest) == 2 and rest[0] not in FUNCTION_WORDS and head(other) != rest[1]:
        return f"{verb} {rest[1]}" if can_shorten(" ".join(rest).removesuffix("s"), Scene("time", "")) else activity
    return " ".join([verb, *("the" if word in ("a", "an") else word for word in rest)])


def echoes(first: str, second: str) -> bool:
    """Whether two phrases share a word or its root, as "at the cave club" and "cave guide" do."""
    one, other = (
        {word[:ECHO_LETTERS] for word in phrase.lower().split() if word not in FUNCTION_WORDS}
        for phrase in (first, second)
    )
    return bool(one & other)
