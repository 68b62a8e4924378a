"""Rebuild the shipped weights: compose the corpus, train on it, and copy the result into the package.

Run it again to resume. It needs the `train` extra, and takes minutes on a GPU or about a day on two cores.
"""

import argparse
import os
from pathlib import Path

from mwpgen import cli
from mwpgen.files import write_atomically
from mwpgen.generation.training_record import SHIPPED
from training import corpus
from training.corpus import CORPUS

ROWS = 200_000
# Each goes on from the one before.
CONFIGS = ("shipped", "shipped-full")


def install(model: Path, stories: Path) -> None:
    """Put an adapter, and the record of what its corpus held, where the package looks for them."""
    adapter = [model / name for name in ("adapter_model.safetensors", "adapter_config.json")]
    for source in (*adapter, stories / "shapes.json", stories / "vocabulary.txt"):
        write_atomically(SHIPPED / source.name, source.read_bytes())


def main() -> int:
    argparse.ArgumentParser(prog="python -m training.rebuild", description=__doc__).parse_args()
    if not (CORPUS / "vocabulary.txt").exists():
        corpus.main(["--rows", str(ROWS), "--jobs", str(os.cpu_count() or 1)])
    for name in CONFIGS:
        if status := cli.main(["train", f"configs/{name}.toml"]):
            return status
    install(Path("runs", CONFIGS[-1], "model"), CORPUS)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
