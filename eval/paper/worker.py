"""One job: training a model, and writing and judging its stories."""

import argparse
import dataclasses
import json
import sys
import time
from pathlib import Path

from eval.paper.plan import BRANCHES, Job, config_for
from mwpgen.files import write_atomically

BEST_OF = 16


def work(job: Job, args: argparse.Namespace) -> None:
    """Do one job. Its process starts early and imports its libraries while it waits for the others."""
    import torch

    from mwpgen.evaluation.evaluator import Evaluator
    from mwpgen.evaluation.report import MODEL, baselines
    from mwpgen.training.mwp2eq import train_mwp2eq
    from mwpgen.training.run import train
    from mwpgen.training.storage import read_note

    home, config = args.output / job.family, config_for(job, args)
    if job.part in BRANCHES:
        wait_for(home / "trunk")
        wait_for(home / "mwp2eq")
    if job.part == "trunk":
        train(config)
        return
    evaluator = Evaluator(config)
    if job.part not in BRANCHES:
        train_mwp2eq(config, evaluator.splits, job.part, evaluator.accelerator)
        return
    train(config)
    torch.cuda.empty_cache()
    problems = evaluator.splits.test
    systems = {MODEL: evaluator.predict(problems)}

    def publish() -> None:
        result = {
            "device": torch.cuda.get_device_name() if torch.cuda.is_available() else "CPU",
            "config": dataclasses.asdict(config),
            "splits": evaluator.splits.summary(),
            "training": {
                part: read_note(home / part / "model")["stages"]
                for part in ("trunk", job.part, "mwp2eq", "judge")
                if (home / part / "model").is_dir()
            },
            "systems": {name: list(map(dataclasses.asdict, rows)) for name, rows in systems.items()},
        }
        write_atomically(home / job.part / "result.json", json.dumps(result, ensure_ascii=False))

    publish()
    torch.cuda.empty_cache()
    if job.part == "full":
        systems |= baselines(systems[MODEL], problems, evaluator.training_set)
    if job.part == "full" and job.family != "math23k":
        systems[f"best of {BEST_OF}"] = evaluator.predict(problems, 2 if args.smoke else BEST_OF)
        publish()
    torch.cuda.empty_cache()
    wait_for(home / "judge")
    systems = evaluator.judged(systems)
    publish()


def wait_for(folder: Path) -> None:
    while not (folder / "model").is_dir():
        if (folder / "failed").exists():
            sys.exit(f"{folder} failed, and this job needs it.")
        time.sleep(0.25)
