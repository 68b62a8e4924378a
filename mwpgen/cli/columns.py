"""Rows of text as aligned columns for the terminal."""

from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[str]], sides: str) -> str:
    """`sides` has "<" or ">" for each column. Control characters in users' text never reach the terminal."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths, strict=True)).rstrip()
        for row in cells
    )


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
