"""A training run's settings: read from TOML, overridden from the command line, and validated."""

import dataclasses
import difflib
import math
import re
import tomllib
import typing
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from mwpgen.errors import InputError
from mwpgen.files import MIB, read_text

SCRATCH = "scratch"
# The size of the largest GPT-2.
_MAX_WEIGHTS = 12 * 48 * 1600**2
_QUOTES = " Put text in straight quotes, and a Windows path in single ones: 'C:\\data\\rows.csv'."

KeywordMethod = Literal["tfidf", "nouns", "selector", "random", "all"]


def _within(default: float, low: float, high: float = math.inf) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class Data:
    source: str = ""
    valid: str = ""
    test: str = ""
    folds: Literal["usual", "grouped"] = "usual"
    fold: int = _within(0, 0, 4)
    valid_share: float = _within(0.03, 0, 0.5)
    limit: int = _within(0, 0)


@dataclass(frozen=True)
class Model:
    base: str = "openai-community/gpt2"
    start: str = ""
    lora_rank: int = _within(0, 0, 256)
    dropout: float = _within(0.1, 0, 0.9)
    max_tokens: int = _within(192, 16, 1024)
    layers: int = _within(6, 1, 48)
    width: int = _within(384, 16, 4096)


@dataclass(frozen=True)
class Loss:
    rho: float = _within(0.6, 0.01, 0.99)
    beta: float = _within(0.05, 0)
    relaxation: Literal["gumbel", "softmax"] = "gumbel"
    temperature: float = _within(1.0, 0.01)


@dataclass(frozen=True)
class Schedule:
    epochs: float = _within(1.0, 0.0001)
    batch_size: int = _within(32, 1)
    learning_rate: float = _within(2e-4, 0, 1)
    seconds: float = _within(0.0, 0)


@dataclass(frozen=True)
class Stage(Schedule):
    keywords: KeywordMethod = "tfidf"
    alpha: float = _within(0.0, 0)


@dataclass(frozen=True)
class Mwp2eq(Schedule):
    path: str = ""
    story_weight: float = _within(0.0, 0)


@dataclass(frozen=True)
class Trainer:
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    weight_decay: float = _within(0.01, 0, 1)
    checkpoint_every: int = _within(500, 1)
    validate_every: int = _within(200, 1)
    gpu_share: float = _within(1.0, 0.01, 1)


@dataclass(frozen=True)
class Sampling:
    temperature: float = _within(0.5, 0, 10)
    best_of_temperature: float = _within(0.9, 0, 10)


@dataclass(frozen=True)
class Config:
    output: str = ""
    seed: int = _within(1, 0, 2**31)
    data: Data = Data()
    model: Model = Model()
    loss: Loss = Loss()
    stages: tuple[Stage, ...] = (Stage(),)
    mwp2eq: Mwp2eq = Mwp2eq()
    judge: Mwp2eq = Mwp2eq()
    trainer: Trainer = Trainer()
    sampling: Sampling = Sampling()


def load_config(path: Path, overrides: Sequence[str] = ()) -> Config:
    """Read a TOML config. Each override is `section.key=value`, as in `stages.0.epochs=3`."""
    text = read_text(path, MIB)
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = _QUOTES if re.search(r"[\\“”‘’]", text) or "Invalid value" in str(error) else ""
        raise InputError(f"{path} is not valid TOML: {error}.{hint}") from None
    table.setdefault("output", f"runs/{path.stem}")
    table.setdefault("stages", [{}])
    has_judge = "judge" in table
    for override in overrides:
        _override(table, override)
    # Unless it has its own section, the judge is trained as mwp2eq is, but it is never the same model.
    if not has_judge and all(isinstance(table.setdefault(name, {}), dict) for name in ("mwp2eq", "judge")):
        table["judge"] = {**table["mwp2eq"], "path": "", **table["judge"]}
    return from_table(table)


def from_table(table: dict[str, Any], overrides: Sequence[str] = ()) -> Config:
    for override in overrides:
        _override(table, override)
    config: Config = _build(Config, table, "")
    if not config.data.source:
        raise InputError("Set data.source to a named data set, such as mawps, or to a CSV, Excel or JSONL file.")
    if config.model.base == SCRATCH and config.model.lora_rank:
        raise InputError("LoRA needs a pretrained base. Set model.lora_rank = 0 to train from scratch.")
    if config.model.width % 16:
        raise InputError("model.width must be a multiple of 16.")
    if 12 * config.model.layers * config.model.width**2 > _MAX_WEIGHTS:
        raise InputError("model.layers and model.width are past the limit, which is the size of 48 layers of 1,600.")
    return config


def _override(table: dict[str, Any], override: str) -> None:
    name, equals, text = override.partition("=")
    *sections, key = name.strip().split(".")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        value = text
    if not equals:
        raise InputError(f"--set {override} has no value. Write it as in --set stages.0.epochs=3.")
    try:
        node: Any = table
        for section in sections:
            node = node[int(section)] if isinstance(node, list | tuple) else node.setdefault(section, {})
        node[key] = value
    except (ValueError, IndexError, TypeError, AttributeError):
        raise InputError(
            f"--set {override} names no setting. Write it as in --set model.base=FOLDER, "
            "or --set stages.0.epochs=3 for the first stage."
        ) from None


def _build(kind: Any, table: Any, prefix: str) -> Any:
    if not isinstance(table, dict):
        raise InputError(f"{prefix[:-1]} must be a table of settings, not {table!r}.")
    fields = {item.name: item for item in dataclasses.fields(kind)}
    values = {}
    for key, value in table.items():
        if key not in fields:
            close = difflib.get_close_matches(key, fields, n=1)
            hint = f"Did you mean {prefix}{close[0]}?" if close else f"Choose from {', '.join(fields)}."
            raise InputError(f"{prefix}{key} is not a setting. {hint}")
        values[key] = _checked(fields[key], value, prefix + key)
    return kind(**values)


def _checked(item: dataclasses.Field[Any], value: Any, name: str) -> Any:
    kind: Any = item.type
    if dataclasses.is_dataclass(kind):
        return _build(kind, value, f"{name}.")
    if typing.get_origin(kind) is tuple:
        if not isinstance(value, list | tuple) or not value:
            raise InputError(f"{name} must be one or more [[{name}]] tables.")
        return tuple(_build(Stage, stage, f"{name}.{n}.") for n, stage in enumerate(value))
    if typing.get_origin(kind) is Literal:
        if value not in typing.get_args(kind):
            raise InputError(f"{name} must be one of {', '.join(typing.get_args(kind))}, not {value!r}.")
        return value
    if type(value) is not kind and (kind, type(value)) != (float, int):
        wanted = {int: "a whole number", float: "a number", str: "text in quotes"}[kind]
        raise InputError(f"{name} must be {wanted}, not {value!r}.")
    if kind is str and re.search(r"[\x00-\x1f]", value):
        raise InputError(f"{name} has a control character, as a backslash makes in double quotes.{_QUOTES}")
    if "range" in item.metadata:
        low, high = item.metadata["range"]
        if not (low <= value <= min(high, 2**63)):
            limits = f"at least {low}, and finite" if high == math.inf else f"from {low} to {high}"
            raise InputError(f"{name} must be {limits}, not {value}.")
    return kind(value)
