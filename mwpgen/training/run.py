"""A training run from config to finished folder. All that can be refused without PyTorch is refused first."""

import sys
from pathlib import Path

from mwpgen.training.config import Config
from mwpgen.training.folders import claimed, is_main_process
from mwpgen.training.record import check_record, splits_of, write_record


def train(config: Config) -> Path:
    """Train, or finish training, the run in `config.output`. Return the folder of its model."""
    folder, splits = Path(config.output), splits_of(config)
    check_record(config, splits)
    is_trained = (folder / "model").is_dir()
    if is_main_process():
        print(f"{folder} is already trained." if is_trained else splits.summary(), file=sys.stderr)
    if not is_trained:
        with claimed(folder):
            if is_main_process():
                write_record(config, splits)
            from mwpgen.training.generator import train_generator

            train_generator(config, splits)
    return folder / "model"
