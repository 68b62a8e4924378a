"""Finding a model's files and naming them by their content, without reading the network."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mwpgen.errors import InputError
from mwpgen.files import MIB, read_text

SHIPPED = Path(__file__).parent.parent / "weights"
ADAPTER_FILES = ("adapter_model.safetensors", "adapter_config.json")
MODEL_FILES = ("model.safetensors", "config.json", "tokenizer.json")


@dataclass(frozen=True)
class Source:
    """A full model, or a base model and the LoRA adapter to merge into it."""

    name: str
    key: str
    """Changes whenever a file that affects the output does."""
    base: Path | str
    """A folder, or a Hugging Face id."""
    adapter: Path | None
    vocabulary: str
    """The words of its corpus, if it lists them in vocabulary.txt."""


def find_source(model: Path | None) -> Source:
    """Identify the model in a training run's folder; `None` is the shipped adapter."""
    folder = SHIPPED if model is None else Path(model)
    words = folder / "vocabulary.txt"
    vocabulary = read_text(words) if words.is_file() else ""
    if (folder / "model").is_dir():
        folder /= "model"
    if (folder / "adapter_config.json").is_file():
        digests = _digests(folder, ADAPTER_FILES)
        base = _base_of(folder)
        base_digests = _digests(base, MODEL_FILES) if isinstance(base, Path) else []
        key = _key(*digests, *base_digests, vocabulary)
        return Source(f"{Path(base).name}+{digests[0][:8]}", key, base, folder, vocabulary)
    if (folder / "config.json").is_file():
        digests = _digests(folder, MODEL_FILES)
        return Source(f"full+{digests[0][:8]}", _key(*digests, vocabulary), folder, None, vocabulary)
    if model is None:
        raise InputError(f"The shipped adapter is missing from {SHIPPED}. Install mwpgen again.")
    raise InputError(
        f"There is no model in {model}. Give a folder that `mwpgen train` wrote: "
        "it, or its model/ folder, holds adapter_config.json or config.json."
    )


def sha256(path: Path) -> str:
    """Return a file's SHA-256 in hex."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_settings(path: Path) -> dict[str, Any]:
    """Return the JSON object in a model's configuration file."""
    try:
        return dict(json.loads(read_text(path, MIB)).items())
    except (json.JSONDecodeError, AttributeError, RecursionError):
        raise InputError(f"{path} is not a JSON object. Save the model again.") from None


def _base_of(adapter: Path) -> Path | str:
    config = adapter / "adapter_config.json"
    base = read_settings(config).get("base_model_name_or_path")
    if not base or not isinstance(base, str):
        raise InputError(f"{config} names no base model. Set its base_model_name_or_path.")
    # The shipped adapter must not pick up a folder that happens to share its base's name.
    return Path(base) if adapter != SHIPPED and Path(base).is_dir() else base


def _digests(folder: Path, names: tuple[str, ...]) -> list[str]:
    try:
        return [sha256(folder / name) for name in names]
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename}: {error.strerror}. The model needs {', '.join(names)}."
        ) from None


def _key(*parts: str) -> str:
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]
