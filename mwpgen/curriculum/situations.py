"""The situation types that a story can have."""

from mwpgen.errors import InputError

SITUATIONS = (
    *("add-to", "take-from", "put-together", "compare", "equal-groups", "array", "times-compare"),
    *("remainder", "coins", "unit-rate", "ratio", "fraction-of", "percent", "discount", "tax", "tip"),
    *("interest", "percent-change", "convert", "area", "perimeter", "volume", "signed"),
)
# The names that Cognitively Guided Instruction uses.
ALIASES = {"join": "add-to", "separate": "take-from", "part-part-whole": "put-together"}


def find_situation(text: str) -> str:
    name = "-".join(text.lower().replace("_", " ").replace("-", " ").split())
    name = ALIASES.get(name, name)
    if name not in SITUATIONS:
        raise InputError(f"'{text[:40]}' is not a situation. The situations are {', '.join(SITUATIONS)}.")
    return name
