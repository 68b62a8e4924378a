"""Training the story writer and its keyword selector, and loading them again."""

import sys
from pathlib import Path

import torch
from safetensors.torch import load_file, save

from mwpgen.errors import InputError
from mwpgen.files import write_atomically
from mwpgen.generation.runtime.source import SHIPPED
from mwpgen.training.config import Config
from mwpgen.training.consistency import Consistency
from mwpgen.training.devices import enough_memory, start_accelerator
from mwpgen.training.folders import CHECKPOINT
from mwpgen.training.keywords import Baselines
from mwpgen.training.lengths import usable
from mwpgen.training.loop import Loop
from mwpgen.training.models import new_model, with_lora
from mwpgen.training.mwp2eq import load_mwp2eq, train_mwp2eq
from mwpgen.training.objective import GeneratorObjective
from mwpgen.training.record import config_of
from mwpgen.training.splits import Splits
from mwpgen.training.storage import load_model, read_note, save_model, undamaged

SELECTOR = "selector.safetensors"


@enough_memory()
def train_generator(config: Config, splits: Splits) -> None:
    folder, accelerator = Path(config.output), start_accelerator(config.trainer)
    torch.manual_seed(config.seed)
    objective = _starting_point(config, splits)
    examples = usable(splits.train, objective.model, config.model.max_tokens)
    valid = usable(splits.valid, objective.model, config.model.max_tokens)
    dropped = dict(splits.dropped)
    if too_long := len(splits.train) - len(examples.examples):
        dropped["longer than model.max_tokens"] = too_long
        accelerator.print(f"  dropped {too_long} training examples: longer than model.max_tokens", file=sys.stderr)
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
        (folder / CHECKPOINT).unlink(missing_ok=True)
    accelerator.wait_for_everyone()


def load_generator(folder: Path, config: Config, splits: Splits) -> GeneratorObjective:
    """A finished run's generator and selector."""
    model = load_model(folder / "model", config.model.dropout, config.model.base)
    objective = GeneratorObjective(model, config.loss, Baselines(splits.train))
    if any(stage.keywords == "selector" for stage in config_of(folder).stages):
        with undamaged(folder / SELECTOR):
            objective.selector.load_state_dict(load_file(folder / SELECTOR))
    return objective


def _starting_point(config: Config, splits: Splits) -> GeneratorObjective:
    start = config.model.start
    if start == "shipped" and not Path(start).is_dir():
        model = load_model(SHIPPED, config.model.dropout, config.model.base)
    elif start:
        if read_note(Path(start, "model")).get("data") != splits.fingerprint():
            print(f"Note: {start} was trained on other data. Make sure that it held no test problems.", file=sys.stderr)
        return load_generator(Path(start), config, splits)
    else:
        model = new_model(config.model, splits.train)
        if config.model.lora_rank:
            model = with_lora(model, config.model.lora_rank)
    return GeneratorObjective(model, config.loss, Baselines(splits.train))
