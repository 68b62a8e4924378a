"""Scenes for topics that have no theme but belong to a class, such as birds, fruit or countries.

A file in `classes/` is a theme whose scenes say TOPIC for a member as it reads before a noun, and TOPICS as it reads
after "about". It lists its `members`, and in `also` the classes whose scenes it shares. A member of a `counted` class
is a singular noun. "Viking/the Vikings" gives both forms. The members and the scenes are model-written.
"""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from mwpgen.curriculum.catalog import topic_key
from mwpgen.curriculum.scenes import Scene
from mwpgen.curriculum.theme_files import parse_theme
from mwpgen.language.nouns import plural
from mwpgen.shipped import shipped_header, shipped_table

FOLDER = Path(__file__).parent / "classes"
ANY_TOPIC = Path(__file__).parent / "data" / "any-topic.toml"
HEADER = ("also", "counted", "members")


@dataclass(frozen=True)
class Member:
    """A topic in its class, as it reads before a noun and after "about"."""

    class_name: str
    modifier: str
    subject: str


@cache
def members() -> dict[str, Member]:
    """Every member, by its topic key."""
    found = {}
    for path in sorted(FOLDER.glob("*.toml")):
        header = shipped_header(path)
        for entry in filter(None, (" ".join(text.split()) for text in header.get("members", "").split(","))):
            one, _, subject = entry.partition("/")
            subject = subject or (plural(one) if header["counted"] else one)
            member = Member(path.stem, one.removeprefix("the "), subject)
            found[topic_key(one if header["counted"] else subject)] = found[topic_key(subject)] = member
    return found


def class_scenes(name: str, member: Member) -> tuple[Scene, ...]:
    """The scenes of a member's class, for the topic called `name`."""
    own = FOLDER / f"{member.class_name}.toml"
    paths = [own, *(FOLDER / f"{other}.toml" for other in shipped_table(own).get("also", ()))]
    return tuple(scene for path in paths for scene in scenes_about(path, name, member.modifier, member.subject))


@lru_cache(maxsize=128)
def scenes_about(path: Path, name: str, modifier: str, subject: str) -> tuple[Scene, ...]:
    """The scenes of one file, for one topic."""
    scenes = (replace(scene, topic=name) for scene in _scenes(path))
    return tuple(scene.with_word("TOPICS", subject).with_word("TOPIC", modifier) for scene in scenes)


@cache
def _scenes(path: Path) -> tuple[Scene, ...]:
    return parse_theme(
        path.stem, {key: value for key, value in shipped_table(path).items() if key not in HEADER}
    ).scenes
