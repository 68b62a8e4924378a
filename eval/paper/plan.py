"""The models that the experiments train, their order and their configs."""

import argparse
import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mwpgen.training.config import SCRATCH, Config, load_config

ROOT = Path(__file__).resolve().parents[2]
BUNDLE = "paper.json.gz"

# Each data set's title, config and overrides, most important first.
FAMILIES = {
    "mawps": ("MAWPS", "mawps", []),
    "math23k": ("Math23K", "math23k", []),
    "grouped": ("MAWPS, leak-free fold", "mawps", ["data.folds=grouped"]),
    "arithmetic": ("Arithmetic", "arithmetic", []),
}
# Each branch's title, its keywords, and whether it has L_eq.
BRANCHES = {
    "plain": ("plain fine-tuning", "tfidf", False),
    "selector": ("with the selector", "selector", False),
    "eq": ("with L_eq", "tfidf", True),
    "full": ("with both", "selector", True),
    "softmax": ("both, plain softmax", "selector", True),
    "nouns": ("plain, nouns and pronouns", "nouns", False),
}
# The share of --minutes that each part may train for. One that runs out of time still ends annealed.
SHARES = {
    "mawps": {"judge": 0.5, "mwp2eq": 0.33, "trunk": 0.35, "branch": 0.1},
    "math23k": {"judge": 0.66, "mwp2eq": 0.48, "trunk": 0.5, "branch": 0.08},
    "grouped": {"judge": 0.5, "mwp2eq": 0.33, "trunk": 0.35, "branch": 0.1},
    "arithmetic": {"judge": 0.25, "mwp2eq": 0.15, "trunk": 0.17, "branch": 0.06},
}


@dataclass(frozen=True)
class Job:
    family: str
    part: str
    behind: tuple[str, ...] = ()
    """Jobs that must have finished training before this one starts, to leave it room in the GPU's memory."""

    @property
    def name(self) -> str:
        return f"{self.family}/{self.part}"


def plan() -> list[Job]:
    """Every job, most important first, and each after those that it builds on."""
    roots, first = ("trunk", "mwp2eq", "judge"), ("mawps", "math23k", "grouped")
    jobs = [Job(family, part) for family in first for part in roots]
    jobs += [Job(family, "full") for family in first]
    jobs += [Job("mawps", part) for part in ("plain", "selector", "eq")]
    jobs += [Job("arithmetic", part, ("mawps/plain", "mawps/selector")) for part in (*roots, "full")]
    return jobs + [Job("mawps", part, ("mawps/full", "arithmetic/trunk")) for part in ("softmax", "nouns")]


def config_for(job: Job, args: argparse.Namespace) -> Config:
    _, name, overrides = FAMILIES[job.family]
    home = args.output / job.family
    config = load_config(ROOT / "configs" / f"{name}{'-cpu' if args.cpu else ''}.toml", overrides)
    replace = dataclasses.replace

    def sized(schedule: Any, part: str) -> Any:
        if args.smoke:
            schedule = replace(schedule, epochs=1.0, batch_size=8)
        return replace(schedule, seconds=60 * args.minutes * SHARES[job.family][part])

    model, stages, loss = config.model, [sized(config.stages[0], "trunk")], config.loss
    if model.base != SCRATCH:
        model = replace(model, base=str(args.output / "tiny") if args.smoke else args.base)
    if job.part in BRANCHES:
        _, keywords, with_eq = BRANCHES[job.part]
        model = replace(model, start=str(home / "trunk"))
        stages = [replace(sized(s, "branch"), keywords=keywords, alpha=s.alpha * with_eq) for s in config.stages[1:]]
        loss = replace(loss, relaxation="softmax" if job.part == "softmax" else "gumbel")
    return replace(
        config,
        output=str(home / job.part),
        data=replace(config.data, limit=16) if args.smoke else config.data,
        model=replace(model, layers=1, width=32) if args.smoke else model,
        loss=loss,
        stages=tuple(stages),
        mwp2eq=replace(sized(config.mwp2eq, "mwp2eq"), path=str(home / "mwp2eq")),
        judge=replace(sized(config.judge, "judge"), path=str(home / "judge")),
        # Processes that share a GPU must hand back the memory that they have cached.
        trainer=replace(config.trainer, gpu_share=max(0.15, 1 / args.jobs), checkpoint_every=100 if args.cpu else 2000),
    )
