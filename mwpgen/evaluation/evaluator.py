"""Evaluating under one config: its test fold, its training set and its judge."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import torch

from mwpgen.errors import InputError
from mwpgen.evaluation.generate import judged, keywords_for, write_stories
from mwpgen.evaluation.predictions import Prediction
from mwpgen.evaluation.report import Systems
from mwpgen.evaluation.variety import TrainingSet
from mwpgen.generation.runtime.source import sha256
from mwpgen.training.config import Config
from mwpgen.training.devices import enough_memory, start_accelerator
from mwpgen.training.examples import Example
from mwpgen.training.generator import load_generator
from mwpgen.training.models import LanguageModel
from mwpgen.training.mwp2eq import Role, folder_of, load_mwp2eq, train_mwp2eq
from mwpgen.training.objective import GeneratorObjective
from mwpgen.training.record import splits_of
from mwpgen.training.storage import read_note


class Evaluator:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.accelerator = start_accelerator(config.trainer)
        self.splits = splits_of(config)
        self.training_set = TrainingSet(self.splits.train)

    @cached_property
    def generator(self) -> GeneratorObjective:
        folder = Path(self.config.output)
        if read_note(folder / "model").get("data") != self.splits.fingerprint():
            raise InputError(
                f"{folder} was trained on other data, perhaps on this test fold. Restore its data and data settings."
            )
        return load_generator(folder, self.config, self.splits).to(self.accelerator.device)

    @cached_property
    def judge(self) -> LanguageModel:
        return self._reader("judge")

    def _reader(self, role: Role) -> LanguageModel:
        folder = train_mwp2eq(self.config, self.splits, role, self.accelerator)
        return load_mwp2eq(folder, role, self.accelerator.device)

    @enough_memory()
    def predict(self, problems: Sequence[Example], best_of: int = 1, seed: int = 1) -> list[Prediction]:
        """The run's stories. The best of several is chosen by mwp2eq, never by the judge."""
        if not problems:
            raise InputError("The test fold is empty. Name a file of test problems with --set data.test=FILE.")
        generator = self.generator
        ranker = self._reader("mwp2eq") if best_of > 1 else None
        keywords = keywords_for(generator, problems, self.config.stages[-1].keywords)
        temperature = self._temperature(best_of)
        torch.manual_seed(seed)
        with self.accelerator.autocast():
            return write_stories(generator.model, problems, keywords, temperature, best_of, ranker)

    def _temperature(self, best_of: int) -> float:
        sampling = self.config.sampling
        return sampling.best_of_temperature if best_of > 1 else sampling.temperature

    def sampling_settings(self, best_of: int) -> dict[str, object]:
        """What decides the stories, for a report's signature."""
        keywords = {"keywords": self.config.stages[-1].keywords, "rho": self.config.loss.rho}
        return {**keywords, "best-of": best_of, "temperature": self._temperature(best_of)}

    @enough_memory()
    def judged(self, systems: Systems) -> Systems:
        judge = self.judge
        with self.accelerator.autocast():
            return {name: judged(judge, rows) for name, rows in systems.items()}

    def judge_hash(self) -> str:
        return sha256(folder_of(self.config, "judge") / "model" / "model.safetensors")[:12]
