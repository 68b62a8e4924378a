"""The small network that turns the evidence for each possible answer into its probability.

A softmax over lists of differing lengths is not in scikit-learn, and 200 weights do not call for PyTorch.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mwpgen.measurement.tracing.menus import Floats

HIDDEN = 8
PENALTY = 7.0  # pulls towards the population's own chances, which is all that a small class gets
STEPS = 100


@dataclass(frozen=True)
class Decoder:
    """`first` has a row for each column of evidence and one for the bias. Its column 0 bypasses the hidden units."""

    first: Floats
    second: Floats

    def probabilities(self, evidence: Floats) -> Floats:
        inputs = _inputs(evidence) @ self.first
        score = evidence[:, 0] + inputs[:, 0] + np.tanh(inputs[:, 1:]) @ self.second
        weight = np.exp(score - score.max())
        return weight / weight.sum()


def fit_decoder(examples: Sequence[tuple[Floats, int]]) -> Decoder:
    """Fit to pairs of the evidence and the position of the answer that was written."""
    from scipy.optimize import minimize

    evidence = np.vstack([rows for rows, _ in examples], dtype=np.float32)
    inputs, sizes = np.ascontiguousarray(_inputs(evidence).T), np.array([len(rows) for rows, _ in examples])
    starts = np.cumsum(sizes) - sizes
    written = starts + [position for _, position in examples]

    def unpack(weights: Floats) -> tuple[Floats, Floats]:
        return weights[HIDDEN:].reshape(-1, HIDDEN + 1), weights[:HIDDEN]

    def loss(weights: Floats) -> tuple[float, Floats]:
        first, second = unpack(weights.astype(np.float32))
        layer = first.T @ inputs
        hidden = np.tanh(layer[1:])
        score = evidence[:, 0] + layer[0] + second @ hidden
        score -= np.repeat(np.maximum.reduceat(score, starts), sizes)
        # Anything smaller would be a denormal number, which is very slow to multiply.
        error = np.exp(np.maximum(score, -30))
        totals = np.add.reduceat(error, starts)
        error /= np.repeat(totals, sizes)
        error[written] -= 1
        layer[0], layer[1:] = error, (1 - hidden * hidden) * error * second[:, None]
        gradient = np.concatenate([hidden @ error, (inputs @ layer.T).ravel()])
        value = (np.log(totals) - score[written]).sum(dtype=float)
        return value + PENALTY / 2 * weights @ weights, gradient + PENALTY * weights

    start = np.random.default_rng(0).normal(0, 0.1, HIDDEN + len(inputs) * (HIDDEN + 1))
    return Decoder(*unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x))


def _inputs(evidence: np.ndarray) -> np.ndarray:
    """Log chances run from about -12 to 0; the other columns are near 0 already."""
    return np.column_stack([evidence[:, 0] / 2 + 1, evidence[:, 1:], np.ones_like(evidence[:, 0])])
