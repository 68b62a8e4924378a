"""Finding the row of column names below any titles, comments and empty rows."""

from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

from mwpgen.tables.table import fold

SEARCHED_ROWS = 60

Grid = Sequence[Sequence[str]]


class Header(NamedTuple):
    """`matches` counts the expected names in the row."""

    row: int
    matches: int


def find_header(grid: Grid, expect: frozenset[str]) -> Header | None:
    """The row with most of the `expect`ed names, or else the first that is as full as the rows of data."""
    filled = {at: count for at, row in enumerate(grid[:SEARCHED_ROWS]) if (count := sum(map(bool, row)))}
    if not filled:
        return None
    matches = {at: len(expect.intersection(map(fold, set(grid[at])))) if expect else 0 for at in filled}
    # Of two lone cells, such as "Students" above "Name", the upper is a title.
    # A label such as "Name:" belongs to a title too.
    is_plain = {at: not grid[at][0].endswith(":") for at in filled}
    best = max(filled, key=lambda at: (matches[at], is_plain[at], filled[at] > 1, -at if filled[at] > 1 else at))
    usual = max(median_low(filled.values()), min(2, max(filled.values())))
    # R and pandas leave the name of the first column empty.
    left = min(next(column for column, cell in enumerate(grid[at]) if cell) for at in filled)
    full = [at for at, count in filled.items() if count + (not grid[at][left]) >= usual]
    first = next((at for at in full if not grid[at][0].startswith("# ")), full[0])
    if not matches[best]:
        return Header(first, 0)
    titles_a_wider_table = filled[best] == 1 and best < first and not matches[first] and usual > 2
    return Header(first, 0) if titles_a_wider_table else Header(best, matches[best])
