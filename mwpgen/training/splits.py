"""Turning a config's data section into training, validation and test examples."""

import hashlib
import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from mwpgen.errors import InputError
from mwpgen.training.config import Data
from mwpgen.training.examples import Example, Unusable
from mwpgen.training.folds import FOLDS, grouped_folds
from mwpgen.training.rows import EQUATION_NAMES, TEXT_NAMES, read_records, to_example
from mwpgen.training.sources import NAMED, Row

_ROWS_NAMED = 5


@dataclass(frozen=True)
class Splits:
    train: list[Example]
    valid: list[Example]
    test: list[Example]
    left_out: dict[tuple[str, str], list[int]] = field(default_factory=dict)
    """For each source and reason, the numbers of the rows that were dropped."""

    @property
    def dropped(self) -> dict[str, int]:
        """How many rows were left out, for each reason."""
        counts: Counter[str] = Counter()
        for (_, reason), rows in self.left_out.items():
            counts[reason] += len(rows)
        return dict(counts.most_common())

    def fingerprint(self) -> str:
        """Names the training set, so that a model from another fold is noticed."""
        return fingerprint(self.train)

    def prompts_fingerprint(self) -> str:
        return _digest(f"{example.situation}\t{example.keywords}" for example in self.train)

    def summary(self) -> str:
        lines = [f"{len(self.train)} training, {len(self.valid)} validation, {len(self.test)} test examples"]
        for (source, reason), rows in self.left_out.items():
            some = ", ".join(map(str, rows[:_ROWS_NAMED])) + ", ..." * (len(rows) > _ROWS_NAMED)
            where = "" if source in NAMED else f" ({source}, row{'s' * (len(rows) > 1)} {some})"
            lines.append(f"  dropped {len(rows)}: {reason}{where}")
        return "\n".join(lines)

    def as_datasets(self) -> Any:
        """The splits as a `datasets.DatasetDict`."""
        from datasets import Dataset, DatasetDict, Features, Value

        text = Value("string")
        columns = {"story": text, "shape": text, "numbers": [text], "keywords": [text], "situation": text}

        def table(examples: list[Example]) -> Any:
            cells = {name: [getattr(example, name) for example in examples] for name in columns}
            return Dataset.from_dict(cells, Features(columns))

        return DatasetDict(train=table(self.train), validation=table(self.valid), test=table(self.test))


def fingerprint(examples: Iterable[Example]) -> str:
    return _digest(f"{example.shape}\t{example.story}" for example in examples)


def _digest(lines: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]


def load_splits(data: Data, *, tidy: bool = True) -> Splits:
    """Read the data and hold out a fold, unless `data.test` names a file. No seed changes the result."""
    left_out: dict[tuple[str, str], list[int]] = {}

    def read(source: str) -> list[Example]:
        examples, dropped = _read(source, tidy)
        left_out.update({(source, reason): rows for reason, rows in dropped})
        return examples

    train = read(data.source)
    if data.test:
        test = read(data.test)
    else:
        folds = _folds(train, data)
        test = [example for example, fold in zip(train, folds, strict=True) if fold == data.fold]
        train = [example for example, fold in zip(train, folds, strict=True) if fold != data.fold]
    random.Random(0).shuffle(train)
    if data.valid:
        valid = read(data.valid)
    else:
        cut = round(len(train) * data.valid_share)
        valid, train = train[:cut], train[cut:]
    if not train:
        raise InputError(f"{data.source} has too few distinct rows: none is left to train on.")
    limit = data.limit or None
    return Splits(train[:limit], valid[:limit], test[:limit], left_out)


def _folds(examples: list[Example], data: Data) -> list[int]:
    if data.folds == "grouped":
        return grouped_folds([example.story for example in examples])
    return [n % FOLDS if example.fold is None else example.fold for n, example in enumerate(examples)]


def _read(source: str, tidy: bool) -> tuple[list[Example], list[tuple[str, list[int]]]]:
    """A source's examples, and the rows dropped for each reason, the commonest first."""
    rows: Iterable[tuple[int, Row]]
    if source in NAMED:
        rows = enumerate(NAMED[source](), 1)
    elif Path(source).suffix:
        records = read_records(Path(source), TEXT_NAMES, EQUATION_NAMES)
        rows = ((number, partial(to_example, record, tidy)) for number, record in records)
    else:
        raise InputError(f"{source!r} is not a data set. Name {', '.join(NAMED)}, or a CSV, Excel or JSONL file.")
    examples, reasons = [], defaultdict(list)
    for number, row in rows:
        try:
            examples.append(row())
        except Unusable as reason:
            reasons[str(reason)].append(number)
    dropped = sorted(reasons.items(), key=lambda item: -len(item[1]))
    if not examples:
        raise InputError(f"{source} has no usable row: {dropped[0][0] if dropped else 'it is empty'}.")
    return examples, dropped
