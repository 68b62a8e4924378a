"""Choosing the device and precision, for one process or many."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from accelerate import Accelerator, DistributedDataParallelKwargs

from mwpgen.errors import InputError
from mwpgen.training.config import Trainer


def start_accelerator(settings: Trainer) -> Any:
    gpu = torch.cuda.is_available()
    native = gpu and torch.cuda.is_bf16_supported(including_emulation=False)
    bf16 = settings.precision == "bf16" or (settings.precision == "auto" and native)
    accelerator = Accelerator(
        cpu=not gpu,
        mixed_precision="bf16" if bf16 else "no",
        # The selector rests in stages that choose keywords another way.
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )
    if gpu:
        # cuDNN builds a new attention plan for each shape, and nearly every batch has a new one.
        torch.backends.cuda.enable_cudnn_sdp(False)
        torch.cuda.set_per_process_memory_fraction(float(settings.gpu_share))
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return accelerator


@contextmanager
def enough_memory() -> Iterator[None]:
    """Explain PyTorch's failure to allocate, which on a CPU has no class of its own."""
    try:
        yield
    except RuntimeError as error:
        if not re.search("allocate memory|out of memory|not enough memory|bad_alloc|create a primitive", str(error)):
            raise
        raise InputError(
            "There is not enough memory for the model and its batches. Lower batch_size, or set model.lora_rank."
        ) from None
