"""People's names and their pronouns."""

from functools import cache

from mwpgen.language.resources import load, words


def names_for(pronoun: str) -> list[str]:
    """The names that generated stories use with "she" or with "he"."""
    return words(load("names")[pronoun])


@cache
def _pronouns() -> dict[str, str]:
    return {
        name.lower(): pronoun
        for pronoun in ("she", "he")
        for key in (pronoun, f"also_{pronoun}", f"{pronoun}_nouns")
        for name in words(load("names")[key])
    }


def pronoun_for(word: str) -> str:
    """The usual pronoun for a lower-case name, title or kinship noun; "" if there is none."""
    return _pronouns().get(word, "")
