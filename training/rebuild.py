"""Rebuild the shipped weights: compose the corpus, train on it, and copy the result into the package.

Run it again to resume. It needs the `train` extra.
"""

import argparse
import os
from pathlib import Path

from mwpgen import cli
from mwpgen.files import write_atomically
from mwpgen.generation.training_record import SHIPPED
from training import corpus

CORPUS = Path("runs/corpus")


def install(model: Path, stories: Path) -> None:
    """Put an adapter, and the record of what its corpus held, where the package looks for them."""
    adapter = [model / name for name in ("adapter_model.safetensors", "adapter_config.json")]
    for source in (*adapter, stories / "shapes.json", stories / "vocabulary.txt"):
        write_atomically(SHIPPED / source.name, source.read_bytes())


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m training.rebuild", description=__doc__)
    parser.add_argument("--config", type=Path, default=Path("configs/shipped-cpu.toml"), help="(default: %(default)s)")
    parser.add_argument("--rows", type=int, default=20_000, help="stories to compose (default: %(default)s)")
    args = parser.parse_args()
    if not (CORPUS / "vocabulary.txt").exists():
        corpus.main(["--rows", str(args.rows), "--out", str(CORPUS), "--jobs", str(os.cpu_count() or 1)])
    run = Path("runs") / args.config.stem
    status = cli.main(["train", str(args.config), "-o", str(run)])
    if status == 0:
        install(run / "model", CORPUS)
    return status


if __name__ == "__main__":
    raise SystemExit(main())
