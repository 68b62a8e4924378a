"""`run.json`: the settings and data that a run folder belongs to."""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.files import MIB, read_text, write_atomically
from mwpgen.training.config import Config, from_table
from mwpgen.training.folders import has_progress
from mwpgen.training.splits import Splits, load_splits

FORMAT = 2
RECORD = "run.json"

# These do not decide what the generator learns, so they may change when a run resumes.
_FREE = ("output", "trainer", "judge", "sampling")


@dataclass(frozen=True)
class Record:
    """`data` names the training stories and `prompts` their keywords, which format 1 did not record."""

    format: int
    data: str
    config: Config
    prompts: str = ""


def config_of(folder: Path, overrides: Sequence[str] = ()) -> Config:
    """The config that a run was trained with."""
    return from_table({**dataclasses.asdict(_read(folder).config), "output": str(folder)}, overrides)


def splits_of(config: Config) -> Splits:
    """The config's data. A run of format 1 gets the rows that it had, so that its test fold stays unseen."""
    folder = Path(config.output)
    return load_splits(config.data, tidy=not (_is_started(folder) and _read(folder).format == 1))


def write_record(config: Config, splits: Splits) -> None:
    folder = Path(config.output)
    version = _read(folder).format if _is_started(folder) else FORMAT
    record = Record(version, splits.fingerprint(), config, splits.prompts_fingerprint())
    write_atomically(folder / RECORD, json.dumps(dataclasses.asdict(record), indent=2))


def check_record(config: Config, splits: Splits) -> None:
    """Refuse to mix a run with what another config, or other data, has trained in its folder."""
    folder = Path(config.output)
    if not (folder / RECORD).exists() and not has_progress(folder):
        return
    before = _read(folder)
    if not _is_started(folder):
        return
    names = [item.name for item in dataclasses.fields(Config) if item.name not in _FREE]
    changed = [name for name in names if getattr(before.config, name) != getattr(config, name)]
    if changed or before.data != splits.fingerprint() or before.prompts not in ("", splits.prompts_fingerprint()):
        what = f"other settings for {', '.join(changed)}" if changed else "other data"
        raise InputError(f"{folder} holds a run with {what}. Choose another folder with -o, or delete it.")


def _is_started(folder: Path) -> bool:
    """A run that failed before it saved anything, as with too large a batch, may start again with other settings."""
    return (folder / RECORD).is_file() and (has_progress(folder) or has_progress(folder / "mwp2eq"))


def _read(folder: Path) -> Record:
    path = folder / RECORD
    if not path.is_file():
        raise InputError(f"{folder} is not a training run: it has no {RECORD}.")
    text = read_text(path, MIB)
    try:
        table = json.loads(text)
        if table["format"] in (1, FORMAT):
            return Record(**{**table, "config": from_table(table["config"])})
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise InputError(f"{path} is damaged, or from a later version of mwpgen. Restore it, or train in another folder.")
