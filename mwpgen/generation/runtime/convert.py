"""The first run's work: download the base model, merge the adapter, calibrate, and write int8."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer
from tqdm import tqdm

from mwpgen.errors import InputError
from mwpgen.files import read_text
from mwpgen.generation.runtime import cuda_format, graph
from mwpgen.generation.runtime.calibrate import calibrate
from mwpgen.generation.runtime.download import fetch_base
from mwpgen.generation.runtime.layout import write_layout
from mwpgen.generation.runtime.shortlist import corpus_tokens
from mwpgen.generation.runtime.source import Source
from mwpgen.generation.runtime.weights import read_model


def convert(source: Source, device: str, folder: Path) -> None:
    """Fill `folder` with all that `device`'s engine needs to run `source`."""
    print(f"Preparing the language model {source.name}. This happens once.", file=sys.stderr)
    base = source.base if isinstance(source.base, Path) else fetch_base(source.base)
    _check_memory(base)
    with tqdm(desc="Converting", total=3, bar_format="{l_bar}{bar:20}| {elapsed}") as progress:
        model = read_model(base, source.adapter)
        tokenizer = _read_tokenizer(base / "tokenizer.json", model.layout.tokens)
        progress.update()
        calibrated = calibrate(model, tokenizer)
        progress.update()
        layout = model.layout
        if device == "cuda":
            cuda_format.save(calibrated, folder)
        else:
            if source.vocabulary:
                shortlist = corpus_tokens(tokenizer, source.vocabulary) | {layout.end_of_text}
                layout = replace(layout, shortlist=sorted(shortlist))
            graph.save(calibrated, folder, narrow=bool(layout.shortlist))
        write_layout(layout, folder)
        (folder / "tokenizer.json").write_text(tokenizer.to_str(), encoding="utf-8")
        progress.update()


def _check_memory(base: Path) -> None:
    """Ask for the memory while a refusal can be reported: safetensors crashes or hangs when it gets none."""
    needed = 2 * (base / "model.safetensors").stat().st_size
    try:
        np.empty(needed, np.uint8)
    except MemoryError:
        raise InputError(
            f"Preparing the model needs {needed / 1e9:.1f} GB of free memory, once. "
            "Close other programs and run the command again."
        ) from None


def _read_tokenizer(path: Path, known: int) -> Tokenizer:
    text = read_text(path)
    try:
        tokenizer = Tokenizer.from_str(text)
    except Exception as error:  # the library raises nothing narrower
        raise InputError(f"{path} is not a tokenizer: {error}. Save the model again.") from None
    if tokenizer.get_vocab_size() > known:
        raise InputError(
            f"{path} has {tokenizer.get_vocab_size()} tokens, but the model knows {known}. "
            "Save the tokenizer that it was trained with."
        )
    # A trainer's settings for these are saved along with the tokenizer.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
