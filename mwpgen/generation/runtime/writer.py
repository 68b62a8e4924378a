"""The writer that `load_writer` returns: text in and out, around an engine that samples tokens."""

import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from mwpgen.generation.runtime import ct2
from mwpgen.generation.runtime.cache import cached
from mwpgen.generation.runtime.download import fetch_base
from mwpgen.generation.runtime.quantize import balance
from mwpgen.generation.runtime.source import Source
from mwpgen.generation.runtime.weights import read_model


class FastWriter:
    """A converted model and its tokenizer."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._end = int(json.loads((folder / "config.json").read_text())["eos_token"])
        self._engine = ct2.Engine(folder, "cpu")

    def write(
        self, prompts: Sequence[str], *, seed: int, temperature: float, max_tokens: int = 120
    ) -> list[str]:
        """Return one stripped continuation per prompt, in order; "" for one that does not end in time."""
        if not prompts:
            return []
        encoded = [self._tokenizer.encode(prompt, add_special_tokens=False).ids for prompt in prompts]
        samples = self._engine.sample(encoded, seed=seed, temperature=temperature, max_tokens=max_tokens)
        return [
            self._tokenizer.decode(ids[:-1]).strip() if ids[-1:] == [self._end] else "" for ids in samples
        ]


def open_writer(source: Source) -> FastWriter:
    """Return a writer for `source`, converting it first if the cache lacks it."""

    def build(folder: Path) -> None:
        print("Preparing the language model. This happens once.", file=sys.stderr)
        base = source.base if isinstance(source.base, Path) else fetch_base(source.base)
        shutil.copyfile(base / "tokenizer.json", folder / "tokenizer.json")
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        ct2.save(balance(read_model(base, source.adapter), tokenizer), folder)

    return FastWriter(source.name, cached(f"{source.key}-ct2", build))
