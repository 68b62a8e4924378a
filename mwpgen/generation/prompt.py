"""The prompt that the model is trained on and continues."""

from collections.abc import Iterable

from mwpgen.curriculum.scenes import Noun, Scene, field_names
from mwpgen.language.nouns import plural

# The kind of scene for keywords that are not a whole scene.
LOOSE = "any"
DOING = "while "


def prompt_text(keywords: str, shape: str, situation: str = "") -> str:
    """Such as `plot: garden, meters | area | x = B * C |`. The story follows after one space."""
    return f"{keywords} | {situation or LOOSE} | {shape} |"


def scene_keywords(scene: Scene, units: str = "us") -> str:
    """Such as `stock: pirate, coins, gold, silver, in chest, dig up, spend, on the island`."""
    return f"{scene.kind}: {', '.join(scene_words(scene, units))}"


def loose_keywords(words: Iterable[str]) -> str:
    """Keywords that are not a whole scene, in any order: `any: coins, pirate`."""
    return f"{LOOSE}: {', '.join(words)}"


def scene_words(scene: Scene, units: str = "us") -> list[str]:
    """A scene's phrases in the order of its fields. What is counted is plural; what holds it is singular."""
    found: list[str] = []
    for name in field_names(scene.kind):
        value = getattr(scene, name)
        if name == "doing":
            found += [DOING + value] if value else []
        elif name == "units":
            found.append(plural(scene.unit(units)))
        elif isinstance(value, Noun):
            found.append(
                value.many if is_plural_field(scene.kind, name) else f"{value.preposition} {value.one}".strip()
            )
        elif name in ("kinds", "activities", "stops"):
            found += value
        elif value and isinstance(value, str):
            found.append(value)
    return found


def is_plural_field(kind: str, name: str) -> bool:
    """Whether a prompt gives this noun of a scene in the plural."""
    return name in ("thing", "product") and kind not in ("growth", "plot", "box")
