"""The writer that `load_writer` returns: text in and out, around an engine that samples tokens."""

import math
import os
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from tokenizers import Tokenizer

from mwpgen.errors import InputError
from mwpgen.generation.runtime.cache import cached
from mwpgen.generation.runtime.cpu import CpuEngine
from mwpgen.generation.runtime.layout import Layout, read_layout
from mwpgen.generation.runtime.source import Source


class Engine(Protocol):
    """A converted model on one kind of device."""

    layout: Layout

    def sample(
        self, prompts: Sequence[list[int]], *, seed: int, temperature: float, max_tokens: int
    ) -> list[list[int]]: ...


class FastWriter:
    """An engine and its tokenizer."""

    def __init__(self, name: str, engine: Engine, tokenizer: Tokenizer) -> None:
        self.name, self.engine, self.tokenizer = name, engine, tokenizer
        # One call already uses every core, and two at once would need twice the memory.
        self._writing = threading.Lock()

    def write(self, prompts: Sequence[str], *, seed: int, temperature: float, max_tokens: int = 120) -> list[str]:
        """Return one stripped continuation per prompt, in order; "" for one that does not end in time."""
        if not 0 <= temperature < math.inf:
            raise InputError(f"The temperature is {temperature}. Give a number from 0 up, such as 0.7.")
        if max_tokens < 1:
            raise InputError(f"max_tokens is {max_tokens}. Give 1 or more.")
        if not prompts:
            return []
        encoded = [self._encode(prompt) for prompt in prompts]
        room = min(max_tokens, self.engine.layout.positions - max(map(len, encoded)))
        with self._writing:
            samples = self.engine.sample(encoded, seed=seed, temperature=temperature, max_tokens=room)
        return [self._decode(tokens) for tokens in samples]

    def _encode(self, prompt: str) -> list[int]:
        try:
            tokens = self.tokenizer.encode(prompt, add_special_tokens=False).ids
        except TypeError:  # a lone surrogate, which is how Python keeps an undecodable argument
            raise InputError(f"The prompt {prompt!a} is not valid text. Give it as UTF-8.") from None
        most = self.engine.layout.positions - 1
        if not 1 <= len(tokens) <= most:
            raise InputError(f"A prompt has {len(tokens)} tokens. This model takes from 1 to {most}.")
        return tokens

    def _decode(self, tokens: list[int]) -> str:
        if tokens[-1:] != [self.engine.layout.end_of_text]:
            return ""
        # An unknown-word token stays visible: without it the story would say something else.
        return self.tokenizer.decode(tokens[:-1], skip_special_tokens=False).strip()


def open_writer(source: Source) -> FastWriter:
    """Return a writer for `source`, on the GPU if there is one that works."""
    device = os.environ.get("MWPGEN_DEVICE", "").lower() or "auto"
    if device not in ("auto", "cpu"):
        raise InputError(f"MWPGEN_DEVICE is {device}. Set it to cpu, or to auto to use a GPU if there is one.")
    if device == "auto":
        try:
            from mwpgen.generation.runtime import cuda

            if cuda.has_gpu():
                folder = converted(source, "cuda")
                return FastWriter(source.name, cuda.CudaEngine(folder, read_layout(folder)), _tokenizer(folder))
        except (ImportError, RuntimeError) as error:
            print(f"Using the CPU, as CUDA failed: {error}. MWPGEN_DEVICE=cpu skips this try.", file=sys.stderr)
    folder = converted(source, "cpu")
    tokenizer = _tokenizer(folder)
    return FastWriter(source.name, CpuEngine(folder, read_layout(folder), tokenizer), tokenizer)


def converted(source: Source, device: str) -> Path:
    """Return the cache folder that holds `source` for `device`, converting it first if need be."""

    def build(folder: Path) -> None:
        # Imported here so that later runs load neither the converters nor the hub's client.
        from mwpgen.generation.runtime.convert import convert

        convert(source, device, folder)

    return cached(f"{source.key}-{device}", build)


def _tokenizer(folder: Path) -> Tokenizer:
    return Tokenizer.from_file(str(folder / "tokenizer.json"))
