"""The errors that users are meant to read."""


class InputError(ValueError):
    """Something the user gave or must provide is wrong. The message names the cause; the CLI exits with 2."""
