"""A training run from config to finished folder."""

import dataclasses
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save

from mwpgen.errors import InputError
from mwpgen.files import read_text, write_atomically
from mwpgen.training.config import Config, from_table
from mwpgen.training.consistency import Consistency
from mwpgen.training.devices import start_accelerator
from mwpgen.training.keywords import Baselines
from mwpgen.training.lengths import usable
from mwpgen.training.loop import Loop
from mwpgen.training.models import load_model, new_model, read_note, save_model, with_lora
from mwpgen.training.mwp2eq import load_mwp2eq, train_mwp2eq
from mwpgen.training.objective import GeneratorObjective
from mwpgen.training.splits import Splits, load_splits

FORMAT = 1
RECORD = "run.json"
SELECTOR = "selector.safetensors"

# These do not decide what the generator learns, so they may change when a run resumes.
_FREE = ("output", "trainer", "judge", "sampling")


def train(config: Config) -> Path:
    """Train, or finish training, the run in `config.output`. Return the folder of its model."""
    folder, accelerator = Path(config.output), start_accelerator(config.trainer)
    say = _say if accelerator.is_main_process else lambda message: None
    splits = load_splits(config.data)
    _check_folder(folder, config, splits)
    if (folder / "model").is_dir():
        say(f"{folder} is already trained.")
        return folder / "model"
    say(splits.summary())

    torch.manual_seed(config.seed)
    objective = _starting_point(config, splits)
    examples = usable(splits.train, objective.model, config.model.max_tokens)
    valid = usable(splits.valid, objective.model, config.model.max_tokens)
    if not examples.examples:
        raise InputError(f"Every example is longer than {config.model.max_tokens} tokens. Raise model.max_tokens.")
    dropped = dict(splits.dropped)
    if too_long := len(splits.train) - len(examples.examples):
        dropped["longer than model.max_tokens"] = too_long
        say(f"  dropped {too_long} training examples: longer than model.max_tokens")
    if accelerator.is_main_process:
        record = {"format": FORMAT, "data": splits.fingerprint(), "config": dataclasses.asdict(config)}
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
        write_atomically(folder / RECORD, json.dumps(record, indent=2))
    accelerator.wait_for_everyone()

    if any(stage.alpha for stage in config.stages):
        mwp2eq = load_mwp2eq(train_mwp2eq(config, splits, "mwp2eq", accelerator), "mwp2eq", accelerator.device)
        if mwp2eq.vocabulary.tokenizer.get_vocab() != objective.model.vocabulary.tokenizer.get_vocab():
            raise InputError("mwp2eq and the generator have different vocabularies. Give them the same model.base.")
        objective.consistency = Consistency(mwp2eq, examples.tokens, config.loss)
    history = Loop(objective, examples, valid, config.trainer, config.seed, folder, accelerator).fit(config.stages)
    if accelerator.is_main_process:
        write_atomically(folder / SELECTOR, save(objective.selector.state_dict()))
        note = {"role": "generator", "data": splits.fingerprint(), "examples": len(examples.examples)}
        save_model(objective.model, folder / "model", {**note, "dropped": dropped, "stages": history})
        (folder / "checkpoint.safetensors").unlink(missing_ok=True)
    accelerator.wait_for_everyone()
    return folder / "model"


def config_of(folder: Path, overrides: Sequence[str] = ()) -> Config:
    """The config that a run was trained with."""
    return from_table({**_record(folder)["config"], "output": str(folder)}, overrides)


def load_generator(folder: Path, config: Config, splits: Splits) -> GeneratorObjective:
    """A finished run's generator and selector."""
    model = load_model(folder / "model", config.model.dropout, config.model.base)
    objective = GeneratorObjective(model, config.loss, Baselines(splits.train))
    if any(stage.keywords == "selector" for stage in config_of(folder).stages):
        objective.selector.load_state_dict(load_file(folder / SELECTOR))
    return objective


def _starting_point(config: Config, splits: Splits) -> GeneratorObjective:
    if config.model.start:
        if read_note(Path(config.model.start, "model")).get("data") != splits.fingerprint():
            _say(f"Note: {config.model.start} was trained on other data. Make sure that it held no test problems.")
        return load_generator(Path(config.model.start), config, splits)
    model = new_model(config.model, splits.train)
    if config.model.lora_rank:
        model = with_lora(model, config.model.lora_rank)
    return GeneratorObjective(model, config.loss, Baselines(splits.train))


def _record(folder: Path) -> dict[str, Any]:
    if not (folder / RECORD).is_file():
        raise InputError(f"{folder} is not a training run: it has no {RECORD}.")
    try:
        record: dict[str, Any] = json.loads(read_text(folder / RECORD))
        if record["format"] == FORMAT:
            return record
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{folder / RECORD} is damaged, or from another version of mwpgen.")


def _check_folder(folder: Path, config: Config, splits: Splits) -> None:
    """Refuse to mix a run with what another config, or other data, left in its folder."""
    if not (folder / RECORD).is_file() and not (folder / "model").exists():
        return
    before = config_of(folder)
    names = [item.name for item in dataclasses.fields(Config) if item.name not in _FREE]
    changed = [name for name in names if getattr(before, name) != getattr(config, name)]
    if changed or _record(folder)["data"] != splits.fingerprint():
        what = f"other settings for {', '.join(changed)}" if changed else "other data"
        raise InputError(f"{folder} holds a run with {what}. Choose another folder with -o, or delete it.")


def _say(message: str) -> None:
    print(message, file=sys.stderr)
