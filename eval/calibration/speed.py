"""A 2PL of 20,000 pupils by 100 items, against the Python packages mirt and theta-irt.

    pip install mirt theta-irt
    OMP_NUM_THREADS=1 taskset -c 0 python -m eval.calibration.speed

The packages take turns, and are timed in CPU seconds from an array in memory. The first turn, in which JAX compiles,
is not counted. Every log-likelihood is recomputed here on one fine grid.
"""

import argparse
import json
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import numpy as np
from scipy.special import log_expit, logsumexp

from eval.calibration.simulations import plain_test
from mwpgen.measurement import Responses, calibrate

RESULTS = Path(__file__).parents[1] / "results" / "calibration-speed.json"

Fitter = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


def fitters() -> dict[str, Fitter]:
    import mirt
    import theta

    def ours(table: np.ndarray, errors: bool) -> tuple[np.ndarray, np.ndarray]:
        bank = calibrate(Responses.from_matrix(table), "2pl", errors=errors).bank
        return bank.a, bank.b

    def with_mirt(table: np.ndarray, accelerate: str) -> tuple[np.ndarray, np.ndarray]:
        fit = mirt.fit_mirt(table, "2PL", n_quadpts=61, compute_standard_errors=False, accelerate=accelerate)
        return fit.model.parameters["discrimination"], fit.model.parameters["difficulty"]

    def with_theta(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        fit = theta.fit(table, "2PL")
        return np.asarray(fit.a, float), np.asarray(fit.b, float)

    return {
        "mwpgen": lambda table: ours(table, False),
        "mwpgen, with standard errors": lambda table: ours(table, True),
        f"mirt {version('mirt')}": lambda table: with_mirt(table, "none"),
        f"mirt {version('mirt')}, SQUAREM": lambda table: with_mirt(table, "squarem"),
        f"theta-irt {version('theta-irt')}": with_theta,
    }


def loglik(table: np.ndarray, a: np.ndarray, b: np.ndarray) -> float:
    theta = np.linspace(-6, 6, 241)
    logit, prior = a[:, None] * (theta - b[:, None]), -(theta**2) / 2
    joint = table @ log_expit(logit) + (1 - table) @ log_expit(-logit) + prior - logsumexp(prior)
    return float(logsumexp(joint, axis=1).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--turns", type=int, default=3)
    turns = parser.parse_args().turns
    scores, a, b = plain_test(0, 20_000, 100)
    table, rivals = scores.astype(int), fitters()
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    estimates = {}
    for _ in range(1 + turns):
        for name, fitter in rivals.items():
            start = time.process_time()
            estimates[name] = fitter(table)
            seconds[name].append(time.process_time() - start)
    ours = np.median(seconds["mwpgen"][1:])
    results = {
        name: {
            "first_seconds": round(seconds[name][0], 2),
            "seconds": round(np.median(seconds[name][1:]), 2),
            "times_ours": round(np.median(seconds[name][1:]) / ours, 1),
            "loglik": round(loglik(scores, *found), 2),
            "rmse_a": round(np.sqrt(((found[0] - a) ** 2).mean()), 4),
            "rmse_b": round(np.sqrt(((found[1] - b) ** 2).mean()), 4),
        }
        for name, found in estimates.items()
    }
    RESULTS.write_text(json.dumps(results, indent=1) + "\n")
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
