"""How large a table may be."""

from dataclasses import dataclass

from mwpgen.errors import InputError
from mwpgen.files import MIB


@dataclass(frozen=True)
class Limits:
    """`size` is in bytes."""

    size: int = 256 * MIB
    rows: int = 5_000_000
    columns: int = 100_000
    cells: int = 50_000_000

    def check(self, source: str, *, size: int = 0, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
        if size > self.size:
            raise InputError(f"{source} is too large: the limit is {self.size / MIB:g} MiB.")
        for what, found, most in (
            ("rows", rows, self.rows),
            ("columns", columns, self.columns),
            ("cells", cells, self.cells),
        ):
            if found > most:
                raise InputError(f"{source} is too large: the limit is {most:,} {what}.")


USUAL = Limits()
