"""Whether chains agree, and how many independent draws they are worth. Draws are chains by sweeps."""

import numpy as np

from mwpgen.measurement.stability.layout import Floats


def r_hat(draws: Floats) -> float:
    """Split R-hat on ranks, so that a variance's long tail does not decide it."""
    within, overall = _variances(_ranked_halves(draws))
    return float(np.sqrt(overall / within))


def effective_size(draws: Floats) -> float:
    """The draws divided by their autocorrelation time, summed while pairs of lags stay positive."""
    halves = _ranked_halves(draws)
    length = halves.shape[1]
    within, overall = _variances(halves)
    power = np.abs(np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * length)) ** 2
    covariance = np.fft.irfft(power)[:, :length].mean(axis=0) / length
    correlation = 1 - (within - covariance) / overall
    pairs = correlation[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.minimum.accumulate(pairs).clip(min=0).sum() - 1
    return float(halves.size / max(time, 1))


def _ranked_halves(draws: Floats) -> Floats:
    half = draws.shape[1] // 2
    halves = np.concatenate([draws[:, :half], draws[:, half : 2 * half]])
    return np.searchsorted(np.sort(halves, axis=None), halves) / halves.size


def _variances(chains: Floats) -> tuple[float, float]:
    within = max(float(chains.var(axis=1, ddof=1).mean()), 1e-12)
    return within, within * (1 - 1 / chains.shape[1]) + float(chains.mean(axis=1).var(ddof=1))
