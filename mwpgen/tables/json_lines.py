"""The rows of a JSON Lines file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mwpgen.errors import InputError
from mwpgen.files import MAX_TEXT, read_text


def json_lines(path: Path, limit: int = MAX_TEXT) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, with its line's number."""
    for number, line in enumerate(read_text(path, limit).split("\n"), 1):
        if line.strip():
            try:
                record = json.loads(line)
                if "\\ud" in line.lower():
                    json.dumps(record, ensure_ascii=False).encode()  # half of a surrogate pair is no text
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise InputError(f"{path}, line {number} is not a JSON object.")
            yield number, record
