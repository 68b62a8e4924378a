"""What the training loop asks of an objective."""

from typing import NamedTuple

import torch


class Term(NamedTuple):
    """A part of the loss: a sum over `size` things, whose mean has this weight."""

    total: torch.Tensor
    size: int
    weight: float


class Objective(torch.nn.Module):
    """Maps examples, a seed for each, and the stage to a dict of `Term`s."""
