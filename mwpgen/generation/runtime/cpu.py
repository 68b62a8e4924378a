"""Running the int8 graph on ONNX Runtime. `graph.py` describes its inputs."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from mwpgen.generation.runtime.decode import decode, sampler
from mwpgen.generation.runtime.layout import Layout
from mwpgen.generation.runtime.shortlist import word_tokens

# ONNX Runtime reports its use to Microsoft unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

# Prompts are read about this many tokens at a time, which bounds the memory that their activations take.
_TOKENS_AT_ONCE = 512
_CACHE_BYTES = 400_000_000
_MOST_SEQUENCES = 128
_MOST_THREADS = 8


class CpuEngine:
    """A loaded graph."""

    def __init__(self, folder: Path, layout: Layout, tokenizer: Tokenizer) -> None:
        self.layout = layout
        self._tokenizer = tokenizer
        if layout.shortlist:
            self._head = np.memmap(folder / "head", np.int8, "r", shape=(layout.tokens, layout.width))
            self._head_steps = np.fromfile(folder / "head_steps", np.float32)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        # The graph is already as it should be; looking for rewrites only slows the start.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Batch sizes rarely repeat, and a memory plan would be kept for each.
        options.enable_mem_pattern = False
        # Spinning threads gain little on an idle machine, and nearly halve the speed on a busy one.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])

    def sample(
        self, prompts: Sequence[list[int]], *, seed: int, temperature: float, max_tokens: int
    ) -> list[list[int]]:
        """Return up to `max_tokens` tokens after each prompt, the last being end-of-text if it came."""
        draws = np.random.default_rng(seed % 2**64).random((len(prompts), max_tokens))
        length = max(map(len, prompts)) + max_tokens
        most = min(_MOST_SEQUENCES, math.ceil(_CACHE_BYTES / (2 * self.layout.layers * self.layout.width * length)))
        size = math.ceil(len(prompts) / math.ceil(len(prompts) / most))  # even batches: a small last one is slow
        tokens = self._scored(prompts)
        # Samples of one prompt share most of their tokens, so they go into one batch.
        order = sorted(range(len(prompts)), key=prompts.__getitem__)
        samples: dict[int, list[int]] = {}
        for start in range(0, len(prompts), size):
            rows = order[start : start + size]
            batch, choose = self.batch(len(rows), length, tokens), sampler(draws[rows], temperature, tokens)
            written = decode(batch, [prompts[row] for row in rows], choose, max_tokens, self.layout.end_of_text)
            samples.update(zip(rows, written, strict=True))
        return [samples[row] for row in range(len(prompts))]

    def batch(self, slots: int, length: int, tokens: np.ndarray) -> "CpuBatch":
        """Return room for `slots` sequences of `length` tokens. With a shortlist, it scores only `tokens`."""
        layout = self.layout
        shape = (2 * layout.layers, slots, layout.heads, length, layout.width // layout.heads)
        head: dict[str, np.ndarray] = {}
        if layout.shortlist:
            head = {"head": np.ascontiguousarray(self._head[tokens].T), "head_steps": self._head_steps[tokens]}
        return CpuBatch(self._session, np.zeros(shape, np.int8), head)

    def _scored(self, prompts: Sequence[list[int]]) -> np.ndarray:
        """Return the token that each logit stands for."""
        if not self.layout.shortlist:
            return np.arange(self.layout.tokens)
        called_for = word_tokens(self._tokenizer, self._tokenizer.decode_batch(list(prompts)))
        return np.array(sorted(called_for.union(self.layout.shortlist, *prompts)))


class CpuBatch:
    """Sequences under way, one to a slot of the attention cache."""

    def __init__(self, session: onnxruntime.InferenceSession, cache: np.ndarray, head: dict[str, np.ndarray]) -> None:
        self._session, self._cache, self._head = session, cache, head
        self._lengths = np.zeros(cache.shape[1], np.int64)

    def start(self, prompts: Sequence[Sequence[int]]) -> np.ndarray:
        """Read `prompts` into the first slots, and return the logits that follow each."""
        self._lengths[: len(prompts)] = [len(prompt) for prompt in prompts]
        size = math.ceil(_TOKENS_AT_ONCE / self._lengths.max())
        parts = [self._read(first, prompts[first : first + size]) for first in range(0, len(prompts), size)]
        return np.concatenate(parts)

    def extend(self, tokens: Sequence[int]) -> np.ndarray:
        """Add one token to each of the first slots, and return the logits that follow each."""
        rows = np.arange(len(tokens))
        self._lengths[rows] += 1
        positions = self._lengths[rows] - 1
        return self._run(0, tokens=tokens, positions=positions, spread=rows[:, None], collect=rows, wanted=rows)

    def copy(self, source: int, target: int) -> None:
        """Make slot `target` hold the same sequence as slot `source`."""
        length = self._lengths[target] = self._lengths[source]
        self._cache[:, target, :, :length] = self._cache[:, source, :, :length]

    def _read(self, first: int, prompts: Sequence[Sequence[int]]) -> np.ndarray:
        # Prompts that begin alike share those tokens. Each is keyed on the one before it, as in a trie.
        nodes: dict[tuple[int, int], int] = {}
        width = max(map(len, prompts))
        spread = np.zeros((len(prompts), width), np.int64)
        wanted = []
        for row, prompt in enumerate(prompts):
            node = -1
            for position, token in enumerate(prompt):
                node = spread[row, position] = nodes.setdefault((node, token), len(nodes))
            wanted.append(node)
        collect = np.unique(spread, return_index=True)[1]
        tokens = [token for _, token in nodes]
        return self._run(first, tokens=tokens, positions=collect % width, spread=spread, collect=collect, wanted=wanted)

    def _run(self, first: int, **indexes: Sequence[int] | np.ndarray) -> np.ndarray:
        slots = slice(first, first + len(indexes["spread"]))
        inputs: dict[str, np.ndarray] = {name: np.array(value, np.int64) for name, value in indexes.items()}
        inputs["last"] = self._lengths[slots].astype(np.int32) - 1
        inputs["longest"] = np.array(self._lengths[slots].max(), np.int32)
        binding = self._session.io_binding()
        for name, value in (inputs | self._head).items():
            binding.bind_cpu_input(name, value)
        binding.bind_output("logits")
        for index, part in enumerate(self._cache[:, slots]):
            memory = onnxruntime.OrtValue.ortvalue_from_numpy(part)
            binding.bind_ortvalue_input(f"past.{index}", memory)
            binding.bind_ortvalue_output(f"present.{index}", memory)
        self._session.run_with_iobinding(binding)
        return binding.get_outputs()[0].numpy()


def _threads() -> int:
    # ONNX Runtime's own choice ignores both OMP_NUM_THREADS and the cores that the process may use.
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal():
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_THREADS)
