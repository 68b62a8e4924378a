"""Giving a recipe's slots their forms of number, and the letters that the model sees."""

import random
from collections.abc import Mapping, Sequence
from itertools import permutations

from mwpgen.equation import Expr, Name, names, substitute
from mwpgen.equation.algebra import fingerprint
from mwpgen.items.shapes import FORMS, SLOTS

PERCENT_LETTERS = "op"
# For each family of pattern letters, the sets of forms that one story draws from, with their weights.
STYLES: dict[str, dict[tuple[str, ...], int]] = {
    "jkmn" + PERCENT_LETTERS: {("whole",): 1},
    "abcd": {("whole",): 60, ("fraction",): 13, ("decimal",): 11, ("whole", "fraction"): 9, ("whole", "decimal"): 7},
    "qrsu": {("whole",): 62, ("decimal",): 22, ("whole", "decimal"): 16},
    "fg": {("fraction",): 1},
    "v": {("negative",): 1},
}
ALLOWED = {
    letter: {form for style in styles for form in style} for letters, styles in STYLES.items() for letter in letters
}


def draw_forms(slots: Sequence[str], rng: random.Random) -> list[str]:
    forms: dict[str, str] = {}
    for letters, styles in STYLES.items():
        if family := [slot for slot in slots if slot[0] in letters]:
            (style,) = rng.choices(list(styles), list(styles.values()))
            forms |= {slot: rng.choice(style) for slot in family}
    return [forms[slot] for slot in slots]


def letter(forms: Sequence[str]) -> list[str] | None:
    """A letter for each form, in order of use. None if a form runs out of letters."""
    if any(forms.count(form) > len(SLOTS[form]) for form in forms):
        return None
    return [SLOTS[form][forms[:index].count(form)] for index, form in enumerate(forms)]


def letters_of(shape: str) -> list[str]:
    return list(dict.fromkeys(token for token in shape.split() if token in FORMS))


def can_hold(slots: Sequence[str], letters: Sequence[str]) -> bool:
    return all(FORMS[letter] in ALLOWED[slot[0]] for slot, letter in zip(slots, letters, strict=True))


def spell(tokens: Sequence[str], letters: Mapping[str, str]) -> str:
    return " ".join(letters.get(token, token) for token in tokens)


def skeleton(tokens: Sequence[str], slots: Sequence[str]) -> str:
    """An equation without its forms of number: `x = #0 * #1`."""
    return spell(tokens, {slot: f"#{index}" for index, slot in enumerate(slots)})


def signature(expr: Expr, order: Sequence[str] = ()) -> int:
    """A number that identical expressions share, when their names are taken in `order`."""
    order = order or list(dict.fromkeys(names(expr)))
    return fingerprint(substitute(expr, {name: Name(f"#{index}") for index, name in enumerate(order)}))


def signatures(expr: Expr) -> set[int]:
    """The signatures of every expression that is identical to this one after renaming."""
    return {signature(expr, order) for order in permutations(set(names(expr)))}
