"""Decoding on an NVIDIA GPU with CTranslate2. The plain ONNX Runtime has no CUDA."""

import threading
from collections.abc import Sequence
from pathlib import Path

import ctranslate2

from mwpgen.generation.runtime.layout import Layout

_BATCH = 128
# CTranslate2 has one seed for the whole process.
_seeding = threading.Lock()


def has_gpu() -> bool:
    """Say whether the driver offers a GPU. Its other libraries may still be missing."""
    return ctranslate2.get_cuda_device_count() > 0


class CudaEngine:
    """A converted model. Raises `RuntimeError` if it cannot run on `device`."""

    def __init__(self, folder: Path, layout: Layout, device: str = "cuda") -> None:
        self.layout = layout
        self._folder, self._device = folder, device
        # cuBLAS is loaded at the first product, so only a real step shows that it is there.
        self.sample([[layout.end_of_text]], seed=0, temperature=0, max_tokens=1)

    def sample(
        self, prompts: Sequence[list[int]], *, seed: int, temperature: float, max_tokens: int
    ) -> list[list[int]]:
        """Return up to `max_tokens` tokens after each prompt, the last being end-of-text if it came."""
        with _seeding:
            # A worker thread reads the seed only once, so each call needs a new generator and its new thread.
            # The largest seed would mean "no seed".
            ctranslate2.set_random_seed(seed % (2**32 - 1))
            generator = ctranslate2.Generator(str(self._folder), self._device)
            batches = (prompts[start : start + _BATCH] for start in range(0, len(prompts), _BATCH))
            return [tokens for batch in batches for tokens in _continue(generator, batch, temperature, max_tokens)]


def _continue(
    generator: ctranslate2.Generator, prompts: Sequence[list[int]], temperature: float, max_tokens: int
) -> list[list[int]]:
    results = generator.generate_batch(
        [[str(token) for token in prompt] for prompt in prompts],
        max_length=max(map(len, prompts)) + max_tokens,
        include_prompt_in_result=True,
        return_end_token=True,
        sampling_topk=0 if temperature else 1,
        sampling_temperature=temperature or 1,
    )
    return [
        result.sequences_ids[0][len(prompt) :][:max_tokens] for result, prompt in zip(results, prompts, strict=True)
    ]
