"""Saving and restoring a run in progress, as one safetensors file."""

import dataclasses
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from mwpgen.errors import InputError
from mwpgen.training.devices import enough_memory
from mwpgen.training.folders import flush_to_disk
from mwpgen.training.storage import saving

FORMAT = "1"


@dataclass
class Position:
    """How far training has come. Batches and noise follow from the seed and the step, so none is stored."""

    history: list[dict[str, float]] = field(default_factory=list)
    """A record of each finished stage."""
    step: int = 0
    seconds: float = 0.0


@dataclass(frozen=True)
class Checkpoint:
    """The file that holds a model's `parameters` and its optimiser's state. `data` names its training set."""

    path: Path
    parameters: dict[str, torch.Tensor]
    optimizer: Any
    data: str

    def save(self, position: Position) -> None:
        tensors = {f"weight/{name}": parameter.detach().cpu() for name, parameter in self.parameters.items()}
        for index, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": value.cpu() for name, value in state.items()}
        place = json.dumps(dataclasses.asdict(position))
        metadata = {"mwpgen": FORMAT, "position": place, "data": self.data, "crc32": _checksum(tensors, place)}
        draft = self.path.with_name(".checkpoint.part") / self.path.name
        with saving(self.path, draft.parent):
            save_file(tensors, draft, metadata)
            flush_to_disk(draft)
            draft.replace(self.path)

    def load(self) -> Position:
        """Restore what was saved, if anything was."""
        if not self.path.is_file():
            return Position()
        try:
            with enough_memory(), safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
                tensors = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118 (the file is not a dict)
            # The first release wrote neither a checksum nor the data's name.
            found = {"mwpgen": FORMAT, "data": self.data, "crc32": _checksum(tensors, metadata["position"])}
            if any(metadata.get(key, value) != value for key, value in found.items()):
                raise ValueError
            self._restore(tensors)
            return Position(**json.loads(metadata["position"]))
        except InputError:
            raise
        except (SafetensorError, KeyError, ValueError, TypeError, RuntimeError):
            raise InputError(
                f"{self.path} is damaged, or from another model or data set. Delete it to start again."
            ) from None

    @enough_memory()
    @torch.no_grad()
    def _restore(self, tensors: dict[str, torch.Tensor]) -> None:
        for name, parameter in self.parameters.items():
            parameter.copy_(tensors.pop(f"weight/{name}"))
        state: dict[int, dict[str, torch.Tensor]] = {}
        for key, tensor in tensors.items():
            index, name = key.split("/")
            state.setdefault(int(index), {})[name] = tensor.clone()
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": state})


def _checksum(tensors: dict[str, torch.Tensor], position: str) -> str:
    total = zlib.crc32(position.encode())
    for name in sorted(tensors):
        total = zlib.crc32(tensors[name].numpy(), zlib.crc32(name.encode(), total))
    return str(total)
