"""Verified problems a second: mwpgen's runtime against batched `transformers.generate` in fp32.

Both sides use the same weights, loop, checker, cores and temperature. The baseline
gets a model that is already merged, a KV cache, and batches sorted by length. Each measurement is a process of
its own, so that its peak memory is its own. Run it on an idle Linux or macOS machine.
"""

import argparse
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mwpgen.files import write_atomically
from mwpgen.generation import runtime
from mwpgen.generation.runtime.source import find_source

EQUATION, TOPIC = "x = a * b - c", "dinosaurs"
SIDES = ("mwpgen", "transformers")


class TransformersWriter:
    """The baseline."""

    name = "transformers-fp32"

    def __init__(self, merged: Path, batch_size: int) -> None:
        import transformers

        self._network = transformers.GPT2LMHeadModel.from_pretrained(merged, dtype="float32").eval()
        self._end = self._network.config.eos_token_id
        self._tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(merged / "tokenizer.json"))
        self._tokenizer.pad_token_id, self._tokenizer.padding_side = self._end, "left"
        self._batch_size = batch_size

    def write(self, prompts: Sequence[str], *, seed: int, temperature: float, max_tokens: int = 120) -> list[str]:
        import torch

        torch.manual_seed(seed % 2**63)
        stories = [""] * len(prompts)
        order = sorted(range(len(prompts)), key=lambda index: len(prompts[index]))
        for start in range(0, len(order), self._batch_size):
            indexes = order[start : start + self._batch_size]
            texts = [prompts[index] for index in indexes]
            batch = self._tokenizer(texts, padding=True, add_special_tokens=False, return_tensors="pt")
            with torch.inference_mode():
                rows = self._network.generate(
                    batch.input_ids,
                    attention_mask=batch.attention_mask,
                    do_sample=True,
                    temperature=temperature,
                    top_k=None,
                    max_new_tokens=max_tokens,
                    pad_token_id=self._end,
                    use_cache=True,
                )
            for index, row in zip(indexes, rows[:, batch.input_ids.shape[1] :].tolist(), strict=True):
                if self._end in row:
                    stories[index] = self._tokenizer.decode(row[: row.index(self._end)]).strip()
        return stories


class CountingWriter:
    """Counts a writer's samples and its time, which sets both apart from the checker's."""

    def __init__(self, writer: runtime.Writer) -> None:
        self.name, self._writer = writer.name, writer
        self.samples, self.seconds = 0, 0.0

    def write(self, prompts: Sequence[str], **options: Any) -> list[str]:
        start = time.perf_counter()
        stories = self._writer.write(prompts, **options)
        self.seconds += time.perf_counter() - start
        self.samples += len(prompts)
        return stories


def prepare(args: argparse.Namespace) -> None:
    """Do each side's one-time work: fill mwpgen's cache, and save the merged model for the baseline."""
    import shutil

    import peft
    import transformers

    from mwpgen.generation.runtime.download import fetch_base

    runtime.load_writer(args.model)
    source = find_source(args.model)
    base = source.base if isinstance(source.base, Path) else fetch_base(source.base)
    network = transformers.GPT2LMHeadModel.from_pretrained(base, dtype="float32")
    if source.adapter:
        network = peft.PeftModel.from_pretrained(network, source.adapter).merge_and_unload()
    network.save_pretrained(args.merged)
    shutil.copyfile(base / "tokenizer.json", args.merged / "tokenizer.json")


def writer_of(args: argparse.Namespace) -> runtime.Writer:
    if args.side == "mwpgen":
        return runtime.load_writer(args.model)
    return TransformersWriter(args.merged, args.batch_size)


def many(args: argparse.Namespace) -> None:
    """Print the cost of `args.problems` problems, once the model is loaded and warm."""
    from mwpgen.generation import generate

    loaded = writer_of(args)
    loaded.write(["warm up"], seed=0, temperature=1, max_tokens=2)
    writer = CountingWriter(loaded)
    start, cpu_start = time.perf_counter(), time.process_time()
    problems = len(
        generate(EQUATION, topic=TOPIC, n=args.problems, seed=args.seed, model=args.model, writer=writer).problems
    )
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    cost = {"seconds": seconds, "cpu_seconds": cpu_seconds, "writer_seconds": writer.seconds}
    print(json.dumps({"problems": problems, "samples": writer.samples, "per_second": problems / seconds, **cost}))


def command(args: argparse.Namespace) -> None:
    """Run the real ten-problem command, on the side's writer."""
    import runpy

    if args.side != "mwpgen":
        runtime._writers[find_source(args.model).key] = writer_of(args)
    sys.argv = ["mwpgen", "generate", EQUATION, "--topic", TOPIC, "-n", "10", "--seed", str(args.seed)]
    sys.argv += ["--format", "jsonl", *(["--model", str(args.model)] if args.model else [])]
    runpy.run_module("mwpgen", run_name="__main__")


STEPS = {"prepare": prepare, "many": many, "command": command}


def measure(step: str, side: str, merged: str, seed: int) -> tuple[list[str], dict[str, float]]:
    """Run a step in a new process. Return the lines it printed, and its time and peak memory."""
    print(f"{step}: {side}", file=sys.stderr)
    options = [*sys.argv[1:], "--step", step, "--side", side, "--merged", merged, "--seed", str(seed)]
    quiet = {"MWPGEN_DEVICE": "cpu", "TRANSFORMERS_VERBOSITY": "error", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    with tempfile.TemporaryFile("w+") as out:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, __file__, *options], stdout=out, env=os.environ | quiet)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0)
        lines = out.read().splitlines()
    # A command that gave up early must not count as a quick one.
    if status or (step == "command" and len(lines) != 10):
        sys.exit(f"The {step} step failed for {side}.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return lines, {"seconds": seconds, "cpu_seconds": usage.ru_utime + usage.ru_stime, "peak_mb": peak}


def compare(args: argparse.Namespace) -> dict[str, Any]:
    load = os.getloadavg()[0]
    bulk: dict[str, Any] = {}
    runs: dict[str, list[dict[str, float]]] = {side: [] for side in SIDES}
    with tempfile.TemporaryDirectory() as merged:
        measure("prepare", "mwpgen", merged, args.seed)
        for repeat in range(args.repeats):
            for side in SIDES:
                runs[side].append(measure("command", side, merged, args.seed + repeat)[1])
        for side in SIDES:
            lines, usage = measure("many", side, merged, args.seed)
            bulk[side] = json.loads(lines[-1]) | {"peak_mb": usage["peak_mb"]}
    ours, theirs = (statistics.median(run["seconds"] for run in runs[side]) for side in SIDES)
    baseline = bulk["transformers"]["per_second"]
    return {
        "format": 1,
        "weights": find_source(args.model).name,
        "request": {"equation": EQUATION, "topic": TOPIC, "seed": args.seed, "baseline_batch": args.batch_size},
        "machine": {"processor": platform.machine(), "cores": os.cpu_count(), "load_at_start": load},
        "versions": {name: version(name) for name in ("mwpgen", "onnxruntime", "torch", "transformers")},
        "many_problems": {"ratio": bulk["mwpgen"]["per_second"] / baseline if baseline else None, **bulk},
        "ten_problem_command": {"ratio": theirs / ours, **runs},
        "peak_mb": max(run["peak_mb"] for run in [bulk["mwpgen"], *runs["mwpgen"]]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help="a training run (default: the shipped adapter)")
    parser.add_argument("--problems", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=1, help="runs of the ten-problem command on each side")
    parser.add_argument("--batch-size", type=int, default=64, help="the baseline's")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "results" / "generation_speed.json")
    parser.add_argument("--step", choices=STEPS, help=argparse.SUPPRESS)
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    parser.add_argument("--merged", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.step:
        STEPS[args.step](args)
        return
    rounded = json.loads(json.dumps(compare(args)), parse_float=lambda text: round(float(text), 2))
    report = json.dumps(rounded, indent=2)
    print(report)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(args.output, report + "\n")


if __name__ == "__main__":
    main()
