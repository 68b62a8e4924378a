"""The seed of a run: the user's, or a new one that is short enough to type again."""

import secrets

from mwpgen.errors import InputError


def choose_seed(seed: int | None) -> int:
    if not isinstance(seed, int | None):
        raise InputError(f"The seed must be a whole number, not {seed!r}.")
    return secrets.randbelow(1_000_000) if seed is None else seed
