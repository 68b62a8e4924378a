"""The training loop, shared by the generator and mwp2eq."""

import math
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from mwpgen.errors import InputError
from mwpgen.training.batches import epoch_batches
from mwpgen.training.checkpoint import Checkpoint, Position
from mwpgen.training.config import Schedule, Trainer
from mwpgen.training.curves import Curves
from mwpgen.training.folders import CHECKPOINT
from mwpgen.training.lengths import Measured
from mwpgen.training.rates import rate_factor
from mwpgen.training.splits import fingerprint
from mwpgen.training.stopping import held_interrupts
from mwpgen.training.terms import Objective, Term

LOG_EVERY = 20
MAX_VALID = 1024
# The most work that a kill can lose, however slow the steps.
CHECKPOINT_SECONDS = 300


class Loop:
    """Trains an objective in `folder`, from the checkpoint there if it has one."""

    def __init__(
        self,
        objective: Objective,
        train: Measured,
        valid: Measured,
        settings: Trainer,
        seed: int,
        folder: Path,
        accelerator: Any,
    ) -> None:
        self.objective, self.train, self.valid = objective.to(accelerator.device), train, valid
        self.settings, self.seed, self.folder, self.accelerator = settings, seed, folder, accelerator
        self.parameters = {name: p for name, p in objective.named_parameters() if p.requires_grad}
        matrices = [p for p in self.parameters.values() if p.ndim > 1]
        vectors = [p for p in self.parameters.values() if p.ndim <= 1]
        groups = [{"params": matrices}, {"params": vectors, "weight_decay": 0.0}]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True)
        self.checkpoint = Checkpoint(folder / CHECKPOINT, self.parameters, self.optimizer, fingerprint(train.examples))
        self.position, self.saved_at = self.checkpoint.load(), time.monotonic()
        self.prepared = accelerator.prepare(objective)
        self.log = Curves(folder / "logs", self.steps_in_all + 1) if accelerator.is_main_process else None
        if self.log and self.steps_in_all:
            print(f"{folder}: resuming after step {self.steps_in_all}", file=sys.stderr)

    @property
    def steps_in_all(self) -> int:
        return self.position.step + sum(int(stage["steps"]) for stage in self.position.history)

    def fit(self, stages: Sequence[Schedule]) -> list[dict[str, float]]:
        """Train through the stages, and return a record of each."""
        smallest = min(len(self.train.examples), *(stage.batch_size for stage in stages))
        try:
            if not smallest:
                raise InputError("Every example is longer than model.max_tokens. Raise it.")
            if smallest < self.accelerator.num_processes:
                raise InputError("A batch has fewer examples than there are processes. Raise batch_size.")
            with held_interrupts() as stop:
                while len(self.position.history) < len(stages):
                    self._run_stage(stages[len(self.position.history)], len(stages), stop)
                if stop.is_set():
                    self._stop()
        finally:
            self.accelerator.free_memory()
        return self.position.history

    def _run_stage(self, stage: Schedule, stages: int, stop: threading.Event) -> None:
        position, size = self.position, min(stage.batch_size, len(self.train.examples))
        steps = max(1, round(stage.epochs * (len(self.train.examples) // size)))
        title = f"{self.folder} stage {len(position.history) + 1}/{stages}"
        pause = 0.2 if sys.stderr.isatty() else 15.0
        with tqdm(
            desc=title, total=steps, initial=position.step, disable=not self.log, mininterval=pause, maxinterval=pause
        ) as bar:
            is_stopped = self._run_steps(stage, size, steps, bar, stop)
        if is_stopped:
            self._stop()
        losses = self._validate(stage)
        if self.log:
            shown = "".join(f", {name} {value:.4f}" for name, value in losses.items())
            cut = f" of {steps} (time limit)" if position.step < steps else ""
            print(f"{title}: {position.step} steps{cut} in {position.seconds:.0f} s{shown}", file=sys.stderr)
        record = {
            "steps": position.step,
            "planned_steps": steps,
            "seconds": round(position.seconds, 4),
            **losses,
        }
        self.position = Position([*position.history, record])

    def _run_steps(self, stage: Schedule, size: int, steps: int, bar: tqdm, stop: threading.Event) -> bool:
        """Take the stage's remaining steps. Return whether `stop` cut them short."""
        position, number = self.position, len(self.position.history)
        started, batches = time.monotonic() - position.seconds, None
        self.prepared.train()
        while position.step < steps and (late := position.seconds / (stage.seconds or math.inf)) < 1:
            epoch, index = divmod(position.step, len(self.train.examples) // size)
            if batches is None or index == 0:
                batches = epoch_batches(self.train.lengths, size, (self.seed, number, epoch))
            rate = stage.learning_rate * rate_factor(position.step, steps, late)
            for group in self.optimizer.param_groups:
                group["lr"] = rate
            terms = self._step(batches[index], stage)
            position.step += 1
            # All processes must agree on the time, and stop after the same step.
            seconds, stopping = self._summed([time.monotonic() - started, stop.is_set()])
            position.seconds = seconds / self.accelerator.num_processes
            if position.step % LOG_EVERY == 0 or position.step == steps:
                means = {name: term.total.item() / max(1, term.size) for name, term in terms.items()}
                self._record("train", {**means, "learning_rate": rate})
                bar.set_postfix(means, refresh=False)
            bar.update()
            if stopping:
                return True
            if position.step % self.settings.validate_every == 0 and position.step < steps:
                self._validate(stage)
            is_due = time.monotonic() - self.saved_at > CHECKPOINT_SECONDS
            if is_due or self.steps_in_all % self.settings.checkpoint_every == 0:
                self._save()
        return False

    def _save(self) -> None:
        if self.log:
            self.checkpoint.save(self.position)
        self.saved_at = time.monotonic()

    def _stop(self) -> None:
        self._save()
        if self.log:
            print(f"{self.folder}: saved after step {self.steps_in_all}. The same command goes on.", file=sys.stderr)
        # The launcher would kill the process that is saving if another ended first.
        self.accelerator.wait_for_everyone()
        raise KeyboardInterrupt

    def _step(self, batch: np.ndarray, stage: Schedule) -> dict[str, Term]:
        rank, processes = self.accelerator.process_index, self.accelerator.num_processes
        random = np.random.default_rng((self.seed, self.steps_in_all))
        seeds = random.integers(2**62, size=len(batch))[rank::processes].tolist()
        torch.manual_seed(int(random.integers(2**62)) + rank)
        terms: dict[str, Term] = self.prepared([self.train.examples[n] for n in batch[rank::processes]], seeds, stage)
        # Means are over the whole batch, and the processes' gradients are averaged: many give what one gives.
        counts = self._summed([term.size for term in terms.values()])
        loss = sum(
            term.total * (term.weight * processes / max(1, count))
            for term, count in zip(terms.values(), counts, strict=True)
        )
        self.accelerator.backward(loss)
        torch.nn.utils.clip_grad_norm_(list(self.parameters.values()), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return terms

    def _summed(self, values: list[float]) -> list[float]:
        if self.accelerator.num_processes == 1:
            return values
        tensor = torch.tensor(values, dtype=torch.float32, device=self.accelerator.device)
        summed: list[float] = self.accelerator.reduce(tensor, "sum").tolist()
        return summed

    @torch.no_grad()
    def _validate(self, stage: Schedule) -> dict[str, float]:
        if not self.log:
            return {}
        self.objective.eval()
        torch.manual_seed(self.seed)
        order = np.argsort(self.valid.lengths[:MAX_VALID], kind="stable").tolist()
        sums: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
        for start in range(0, len(order), stage.batch_size):
            chunk = order[start : start + stage.batch_size]
            for name, term in self.objective([self.valid.examples[n] for n in chunk], chunk, stage).items():
                sums[name] += (term.total.item(), term.size)
        self.objective.train()
        means = {name: float(total / max(1, count)) for name, (total, count) in sums.items()}
        self._record("valid", means)
        return {f"valid {name}": round(value, 5) for name, value in means.items()}

    def _record(self, split: str, values: dict[str, float]) -> None:
        if not all(map(math.isfinite, values.values())):
            raise InputError(
                f"Training diverged by step {self.steps_in_all}. Lower learning_rate and use a new output."
            )
        if self.log:
            self.log.add(split, values, self.steps_in_all)
