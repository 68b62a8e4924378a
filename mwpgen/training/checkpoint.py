"""Saving and restoring a run in progress, as one safetensors file."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from mwpgen.errors import InputError

FORMAT = "1"


@dataclass
class Position:
    """How far training has come. Batches and noise follow from the seed and the step, so none is stored."""

    history: list[dict[str, float]] = field(default_factory=list)
    """A record of each finished stage."""
    step: int = 0
    seconds: float = 0.0


def save_checkpoint(path: Path, parameters: dict[str, torch.Tensor], optimizer: Any, position: Position) -> None:
    tensors = {f"weight/{name}": parameter.detach() for name, parameter in parameters.items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    scratch = path.with_suffix(".part")
    save_file(tensors, scratch, {"mwpgen": FORMAT, "position": json.dumps(dataclasses.asdict(position))})
    scratch.replace(path)


def load_checkpoint(path: Path, parameters: dict[str, torch.Tensor], optimizer: Any) -> Position:
    if not path.is_file():
        return Position()
    state: dict[int, dict[str, torch.Tensor]] = {}
    try:
        with safe_open(path, "pt") as file, torch.no_grad():
            metadata = file.metadata() or {}
            if metadata.get("mwpgen") != FORMAT:
                raise InputError(f"{path} is from another version of mwpgen. Delete it to start again.")
            for key in file.keys():  # noqa: SIM118 (the file is not a dict)
                owner, name = key.split("/")
                if owner == "weight":
                    parameters[name].copy_(file.get_tensor(key))
                else:
                    state.setdefault(int(owner), {})[name] = file.get_tensor(key).clone()
    except (SafetensorError, KeyError, RuntimeError):
        raise InputError(f"{path} is damaged, or from another model. Delete it to start again.") from None
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
    return Position(**json.loads(metadata["position"]))
