"""Run the experiments of Wang, Lan and Baraniuk (2021) on one fold, and print the table for the docs.

    python eval/paper.py --jobs 16 --minutes 7.5   on a GPU with 80 GB
    python eval/paper.py --cpu                     with the CPU-sized configs, in hours
    python eval/paper.py --report                  score what has been written so far

Run it again to resume. Everything that --report needs is gathered in RESULTS/paper.json.gz as it appears.
"""

import argparse
import dataclasses
import gzip
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from mwpgen.errors import InputError  # noqa: E402
from mwpgen.files import write_atomically  # noqa: E402
from mwpgen.training.config import SCRATCH, Config, load_config  # noqa: E402

BUNDLE = "paper.json.gz"
BEST_OF = 16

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
# The paper's BLEU-4, METEOR, ROUGE-L and ACC-eq for the nearest of its rows.
PAPER = {
    "mawps/plain": ".504 / .391 / .664 / .512",
    "mawps/selector": ".491 / - / - / .500",
    "mawps/eq": ".522 / - / - / .527",
    "mawps/full": ".596 / .427 / .715 / .557",
    "mawps/softmax": ".308 / - / - / .555",
    "mawps/nouns": ".504 / - / - / .512",
    "mawps/real problems": "- / - / - / .755",
    "math23k/full": ".282 / .297 / .512 / .477",
    "math23k/real problems": "- / - / - / .672",
    "arithmetic/full": ".338 / .322 / .567 / .453",
    "arithmetic/real problems": "- / - / - / .769",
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


def supervise(args: argparse.Namespace) -> int:
    """Run up to --jobs jobs at once. One that fails is tried once more, and the others go on."""
    started = time.monotonic()
    threads = str(max(1, min(os.cpu_count() or 1, 16) // args.jobs))
    environment = os.environ | {
        "OMP_NUM_THREADS": threads,
        "RAYON_NUM_THREADS": threads,
        "OMP_WAIT_POLICY": "passive",
    }
    environment |= {"CUDA_VISIBLE_DEVICES": ""} if args.cpu else {}
    waiting = [job for job in plan() if job.family in args.only and not (args.output / job.name / "done").exists()]
    for job in waiting:
        (args.output / job.name).mkdir(parents=True, exist_ok=True)
        (args.output / job.name / "failed").unlink(missing_ok=True)
    running: dict[Job, subprocess.Popen[bytes]] = {}
    retried, failed, gathered = set(), 0, None
    try:
        while (waiting or running) and not 0 < 60 * args.minutes < time.monotonic() - started:
            training = {j.name for j in (*waiting, *running) if not (args.output / j.name / "model").is_dir()}
            for job in [job for job in waiting if training.isdisjoint(job.behind)][: args.jobs - len(running)]:
                waiting.remove(job)
                with (args.output / job.name / "log.txt").open("ab") as log:
                    command = [sys.executable, __file__, *sys.argv[1:], "--work", job.name]
                    running[job] = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
            time.sleep(0.5)
            for job in [job for job, process in running.items() if process.poll() is not None]:
                folder, status = args.output / job.name, running.pop(job).returncode
                last = (folder / "log.txt").read_text(errors="replace").strip().rpartition("\n")[2]
                outcome = "FAILED" if status else "done"
                print(f"{time.monotonic() - started:4.0f} s  {job.name} {outcome}: {last}", file=sys.stderr)
                if status and job not in retried:
                    retried.add(job)
                    waiting.insert(0, job)
                else:
                    (folder / ("failed" if status else "done")).touch()
                    failed += bool(status)
            gathered = gather(args, gathered)
    finally:
        for job, process in running.items():
            process.kill()
            process.wait()
            print(f"{job.name} was stopped. Run the same command to go on.", file=sys.stderr)
        gather(args, None)
    return 1 if failed or waiting or running else 0


def gather(args: argparse.Namespace, before: object) -> object:
    """Bundle the results and the logs, if a result has changed since `before`."""
    files = {job.name: path for job in plan() if (path := args.output / job.name / "result.json").exists()}
    state = [path.stat().st_mtime_ns for path in files.values()]
    if state != before:
        bundle = {
            "format": 1,
            "results": {name: json.loads(path.read_bytes()) for name, path in files.items()},
        }
        write_atomically(args.results / BUNDLE, gzip.compress(json.dumps(bundle, ensure_ascii=False).encode(), 6))
        logs = (f"== {p.parent}\n{p.read_text(errors='replace')}" for p in sorted(args.output.glob("*/*/log.txt")))
        write_atomically(args.results / "paper.log", "\n".join(logs))
    return state


def make_tiny_base(args: argparse.Namespace) -> None:
    """An untrained GPT-2 of one layer, with the base's tokenizer."""
    from transformers import GPT2Config, GPT2LMHeadModel

    from mwpgen.training.vocabulary import pretrained_vocabulary

    GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=1)).save_pretrained(args.output / "tiny")
    pretrained_vocabulary(args.base).tokenizer.save(str(args.output / "tiny" / "tokenizer.json"))


def report(args: argparse.Namespace) -> None:
    from mwpgen.evaluation.meteor import find_jar
    from mwpgen.evaluation.predictions import Prediction
    from mwpgen.evaluation.report import METRICS, MODEL, build_report
    from mwpgen.evaluation.variety import TrainingSet
    from mwpgen.training.config import from_table
    from mwpgen.training.splits import load_splits

    if not (args.results / BUNDLE).is_file():
        raise InputError(f"{args.results / BUNDLE} is missing. Run the experiments, or name its folder with --results.")
    results = json.loads(gzip.decompress((args.results / BUNDLE).read_bytes()))["results"]
    scores = {}
    for family, (title, _, _) in FAMILIES.items():
        found = {part: results[name] for part in BRANCHES if (name := f"{family}/{part}") in results}
        if not found or family not in args.only:
            continue
        systems: dict[str, list[Prediction]] = {}
        for wanted in (True, False):  # the branches first, then what the full model is shown beside
            for part, result in found.items():
                for name, rows in result["systems"].items():
                    if (name == MODEL) == wanted:
                        systems[part if wanted else name] = [Prediction(**row) for row in rows]
        first = next(iter(found.values()))
        splits = load_splits(from_table(first["config"]).data)
        scored = build_report(systems, TrainingSet(splits.train), find_jar(), {"device": first["device"]})
        scores[family] = scored.as_dict()
        print(f"### {title}\n\n| | Keywords | {' | '.join(METRICS)} | Paper |\n{'|---' * (len(METRICS) + 3)}|")
        for name, row in scored.scores.items():
            cells = [f"{s.value:.3f} ±{(s.high - s.low) / 2:.3f}" if (s := row.get(m)) else "" for m in METRICS]
            keywords = sum(len(one.keywords) for one in systems[name]) / len(systems[name])
            label = BRANCHES[name][0] if name in BRANCHES else name
            print(f"| {label} | {keywords:.1f} | {' | '.join(cells)} | {PAPER.get(f'{family}/{name}', '')} |")
        print(f"\n{first['splits']}\n\n`{scored.signature}`\n")
        trainings = {part: stages for result in found.values() for part, stages in result["training"].items()}
        for part, stages in trainings.items():
            for stage in stages:
                if stage["steps"] < stage["planned_steps"]:
                    print(f"The time limit cut {part} to {stage['steps']} of {stage['planned_steps']} steps.\n")
    write_atomically(args.results / "paper-scores.json", json.dumps(scores, indent=1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--base", default="openai-community/gpt2", help="GPT-2's name or folder")
    parser.add_argument("--jobs", type=int, default=1, help="processes at once")
    parser.add_argument("--minutes", type=float, default=0, help="fit the training into this time, and stop then")
    parser.add_argument("--only", nargs="+", choices=FAMILIES, default=list(FAMILIES), help="data sets to run")
    parser.add_argument("--cpu", action="store_true", help="use the CPU-sized configs, and no GPU")
    parser.add_argument("--smoke", action="store_true", help="tiny models and data, to test the machinery")
    parser.add_argument("--output", type=Path, help="the folder for the runs (default: runs/paper)")
    parser.add_argument("--results", type=Path, help="the folder for the results and logs (default: --output)")
    parser.add_argument("--report", action="store_true", help="score the results and print the tables")
    parser.add_argument("--work", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.jobs < 1 or args.minutes < 0:
        parser.error("--jobs must be at least 1, and --minutes cannot be negative")
    args.output = args.output or Path("runs", "paper" + "-cpu" * args.cpu + "-smoke" * args.smoke)
    args.results = args.results or args.output
    try:
        if args.work:
            work(next(job for job in plan() if job.name == args.work), args)
        elif args.report:
            report(args)
        else:
            args.results.mkdir(parents=True, exist_ok=True)
            if args.smoke and not (args.output / "tiny" / "tokenizer.json").exists():
                make_tiny_base(args)
            return supervise(args)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
