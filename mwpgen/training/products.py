"""Float32 matrix products on a CPU through oneDNN.

PyTorch gives them to MKL, which leaves AVX-512 unused on AMD's processors and so runs at half their speed.
"""

import os
from functools import cache
from typing import Any

import torch
from torch.nn import functional
from transformers.pytorch_utils import Conv1D

# Nearly every batch has a new shape, and oneDNN and its wrapper would each keep a gigabyte of plans for them.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")

# For fewer rows, or a smaller matrix, setting a product up takes longer than it saves.
_MIN_ROWS = 32
_MIN_WEIGHTS = 2**16


def linear(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    """What `torch.nn.functional.linear` gives."""
    is_large = weight.numel() >= _MIN_WEIGHTS and inputs.shape[:-1].numel() >= _MIN_ROWS
    if is_large and inputs.is_cpu and not torch.is_autocast_enabled("cpu") and _helps():
        return _Linear.apply(inputs.flatten(0, -2), weight, bias).unflatten(0, inputs.shape[:-1])
    return functional.linear(inputs, weight, bias)


class FastConv1D(Conv1D):
    """GPT-2's linear layer."""

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return linear(inputs, self.weight.T, self.bias)


def use_fast_products(network: torch.nn.Module) -> None:
    if not torch.cuda.is_available() and _helps():
        for module in network.modules():
            if isinstance(module, Conv1D):
                module.__class__ = FastConv1D


@cache
@torch.no_grad()
def _helps() -> bool:
    """The operator is private, so it is tried first: if a PyTorch drops or changes it, training is only slower."""
    inputs = torch.linspace(-1, 2, 16).reshape(4, 4)
    cases = [(inputs, inputs.T**2, inputs[0]), (inputs.T, inputs**2, None)]
    try:
        return torch.backends.cpu.get_cpu_capability() == "AVX512" and all(
            torch.allclose(_product(*case), functional.linear(*case), atol=1e-4) for case in cases
        )
    except (AttributeError, RuntimeError, TypeError):
        return False


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
        context.save_for_backward(inputs if weight.requires_grad else None, weight)
        return _product(inputs, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        (inputs, weight), wanted = context.saved_tensors, context.needs_input_grad
        of_weight = None
        if wanted[1]:
            # In the weight's own layout, which spares a transposed copy.
            of_weight = _product(gradient.T, inputs.T) if weight.is_contiguous() else _product(inputs.T, gradient.T).T
        return _product(gradient, weight.T) if wanted[0] else None, of_weight, gradient.sum(0) if wanted[2] else None


def _product(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    # The operator that `torch.compile` uses. The public way, `to_mkldnn`, copies both the inputs and the result.
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
