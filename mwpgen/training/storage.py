"""A trained model's folder: saving it whole, and loading it again."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from mwpgen.errors import InputError
from mwpgen.generation.runtime.source import ADAPTER_FILES, read_settings
from mwpgen.training.devices import enough_memory
from mwpgen.training.folders import flush_to_disk
from mwpgen.training.models import LanguageModel, pretrained, without_upcasts

NOTE = "mwpgen.json"
_ADAPTER, _ADAPTER_CONFIG = ADAPTER_FILES


def save_model(model: LanguageModel, folder: Path, note: dict[str, Any]) -> None:
    """Write the model and a note on its training. The folder appears whole or not at all."""
    scratch = folder.with_name(f".{folder.name}.part")
    with saving(folder, scratch):
        if hasattr(model.network, "peft_config"):
            # Left to decide about the embeddings, PEFT would ask the Hub.
            model.network.save_pretrained(str(scratch), save_embedding_layers=False)
            (scratch / "README.md").unlink(missing_ok=True)
            halved = {name: tensor.half() for name, tensor in load_file(scratch / _ADAPTER).items()}
            save_file(halved, scratch / _ADAPTER, metadata={"format": "pt"})
        else:
            model.network.save_pretrained(str(scratch))
            (scratch / "tokenizer.json").write_text(model.vocabulary.tokenizer.to_str(), encoding="utf-8")
        (scratch / NOTE).write_text(json.dumps({"format": 1, **note}, indent=2))
        for path in scratch.iterdir():
            # safetensors makes its files private, which would keep colleagues from a shared run.
            shutil.copymode(scratch / NOTE, path)
            flush_to_disk(path)
        scratch.rename(folder)


@contextmanager
def saving(path: Path, scratch: Path) -> Iterator[None]:
    """Lend an empty `scratch` folder in which to prepare `path`. Its fixed name clears what a killed try left."""
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        scratch.mkdir()
        yield
    except (OSError, SafetensorError) as error:
        cause = getattr(error, "strerror", None) or str(error).rpartition(": ")[2]
        raise InputError(
            f"Cannot save {path}: {cause}. Make room, and run the same command to go on from the last checkpoint."
        ) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def load_model(folder: Path, dropout: float = 0.0, base: str = "") -> LanguageModel:
    """Read what `save_model` wrote, ready to train on. `base` replaces the one that an adapter names."""
    if not (folder / _ADAPTER_CONFIG).is_file():
        _require(folder, "config.json")
        return pretrained(str(folder), dropout)
    from peft import PeftModel

    # PEFT would look on the Hub for a file that is missing.
    _require(folder, _ADAPTER)
    model = pretrained(base or str(read_settings(folder / _ADAPTER_CONFIG).get("base_model_name_or_path")), dropout)
    with undamaged(folder):
        network = PeftModel.from_pretrained(model.network, str(folder), is_trainable=True, torch_device="cpu")
    return LanguageModel(without_upcasts(network), model.vocabulary)


def read_note(folder: Path) -> dict[str, Any]:
    _require(folder, NOTE)
    return read_settings(folder / NOTE)


@contextmanager
def undamaged(path: Path) -> Iterator[None]:
    """Name `path` if a library fails to load it."""
    try:
        with enough_memory():
            yield
    except InputError:
        raise
    except (OSError, SafetensorError, ValueError, LookupError, TypeError, RuntimeError):
        raise InputError(f"{path} is missing, damaged or from another model. Restore it, or train again.") from None


def _require(folder: Path, name: str) -> None:
    if not folder.is_dir():
        raise InputError(f"{folder} holds no trained model. Finish `mwpgen train` first.")
    if not (folder / name).is_file():
        raise InputError(f"{folder} has no {name}. Restore it, or train again.")
