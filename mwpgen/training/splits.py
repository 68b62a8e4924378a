"""Turning a config's data section into training, validation and test examples."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from mwpgen.errors import InputError
from mwpgen.training.config import Data
from mwpgen.training.examples import Example, Unusable
from mwpgen.training.folds import FOLDS, grouped_folds
from mwpgen.training.sources import NAMED, Row
from mwpgen.training.tables import read_records, to_example


@dataclass(frozen=True)
class Splits:
    train: list[Example]
    valid: list[Example]
    test: list[Example]
    dropped: dict[str, int]
    """How many rows were left out, for each reason."""

    def fingerprint(self) -> str:
        """Names the training set, so that a model from another fold is noticed."""
        rows = "\n".join(f"{example.shape}\t{example.story}" for example in self.train)
        return hashlib.sha256(rows.encode()).hexdigest()[:12]

    def summary(self) -> str:
        lines = [f"{len(self.train)} training, {len(self.valid)} validation, {len(self.test)} test examples"]
        return "\n".join(lines + [f"  dropped {count}: {reason}" for reason, count in self.dropped.items()])

    def as_datasets(self) -> Any:
        """The splits as a `datasets.DatasetDict`."""
        from datasets import Dataset, DatasetDict, Features, Value

        text = Value("string")
        columns = {"story": text, "shape": text, "numbers": [text], "keywords": [text], "situation": text}

        def table(examples: list[Example]) -> Any:
            cells = {name: [getattr(example, name) for example in examples] for name in columns}
            return Dataset.from_dict(cells, Features(columns))

        return DatasetDict(train=table(self.train), validation=table(self.valid), test=table(self.test))


def load_splits(data: Data) -> Splits:
    """Read the data and hold out a fold, unless `data.test` names a file. No seed changes the result."""
    dropped: Counter[str] = Counter()
    train = _read(data.source, dropped)
    if data.test:
        test = _read(data.test, dropped)
    else:
        folds = _folds(train, data)
        test = [example for example, fold in zip(train, folds, strict=True) if fold == data.fold]
        train = [example for example, fold in zip(train, folds, strict=True) if fold != data.fold]
    random.Random(0).shuffle(train)
    if data.valid:
        valid = _read(data.valid, dropped)
    else:
        cut = round(len(train) * data.valid_share)
        valid, train = train[:cut], train[cut:]
    if not train:
        raise InputError(f"{data.source} has too few distinct rows: none is left to train on.")
    limit = data.limit or None
    return Splits(train[:limit], valid[:limit], test[:limit], dict(dropped.most_common()))


def _folds(examples: list[Example], data: Data) -> list[int]:
    if data.folds == "grouped":
        return grouped_folds([example.story for example in examples])
    return [n % FOLDS if example.fold is None else example.fold for n, example in enumerate(examples)]


def _read(source: str, dropped: Counter[str]) -> list[Example]:
    rows: Iterable[Row]
    if source in NAMED:
        rows = NAMED[source]()
    elif Path(source).suffix:
        rows = (partial(to_example, record) for record in read_records(Path(source), ("equation", "shape")))
    else:
        raise InputError(f"{source!r} is not a data set. Name {', '.join(NAMED)}, or a CSV or JSONL file.")
    examples, reasons = [], Counter[str]()
    for row in rows:
        try:
            examples.append(row())
        except Unusable as reason:
            reasons[str(reason)] += 1
    if not examples:
        cause = reasons.most_common(1)[0][0] if reasons else "it is empty"
        raise InputError(f"{source} has no usable row: {cause}.")
    dropped.update(reasons)
    return examples
