"""Running the jobs side by side, and gathering their results."""

import argparse
import gzip
import json
import os
import subprocess
import sys
import time

from eval.paper.plan import BUNDLE, Job, plan
from mwpgen.files import write_atomically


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
                    command = [sys.executable, "-m", "eval.paper", *sys.argv[1:], "--work", job.name]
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

    from mwpgen.training.models import located
    from mwpgen.training.vocabulary import pretrained_vocabulary

    GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=16, n_head=1)).save_pretrained(args.output / "tiny")
    pretrained_vocabulary(located(args.base)).tokenizer.save(str(args.output / "tiny" / "tokenizer.json"))
