"""The learning rate over a stage."""

import math

WARMUP = 0.05
MAX_WARMUP_STEPS = 100


def rate_factor(step: int, steps: int, late: float) -> float:
    """A linear warm-up, then a cosine down to a fiftieth.

    `late` is the share of the time limit that is spent. The decay follows it if it is ahead of the steps,
    so that a slow machine still ends annealed.
    """
    warm = min(1.0, (step + 1) / min(MAX_WARMUP_STEPS, WARMUP * steps))
    return warm * (0.51 + 0.49 * math.cos(math.pi * max(step / steps, late)))
