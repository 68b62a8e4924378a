"""A command's input, output and messages."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from mwpgen.errors import InputError
from mwpgen.files import replacing


def say(*lines: str) -> None:
    """Messages go to standard error, so that standard output holds only results."""
    print(*lines, sep="\n", file=sys.stderr)


def open_input(name: str) -> TextIO:
    """A file, or standard input for "-". Bytes that are not UTF-8 arrive as surrogates, to spoil one row only."""
    try:
        source = sys.stdin.fileno() if name == "-" else name
        file = open(source, "rb", closefd=name != "-")  # noqa: SIM115 (the caller closes it)
        # PowerShell's `>` writes UTF-16.
        encoding = json.detect_encoding(file.peek(4))
        return io.TextIOWrapper(file, encoding, "surrogateescape" if encoding.startswith("utf-8") else "replace")
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` once the block has ended without an error."""
    if path is None:
        yield sys.stdout
        return
    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", write_through=True)
        try:
            yield text
        finally:
            text.detach()
