"""Effective draws per CPU second, for the slowest parameter: mwpgen against JAGS and NumPyro.

python -m eval.stability.speed [--numpyro PYTHON]

Each runs three chains on the same simulated cross-classified study, as a process of its own, start-up included.
JAGS must be on the path, and PYTHON must have NumPyro. All have weak priors, each of the kind that suits it.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from mwpgen.measurement.stability import Components, Scores, simulate_scores
from mwpgen.measurement.stability.convergence import effective_size
from mwpgen.measurement.stability.parameters import parameters
from mwpgen.tables import write_csv

HERE = Path(__file__).resolve().parent
# The means are centred on the instances. Centred on the people, they hardly move at all.
JAGS_MODEL = """model {
  for (s in 1:n) {
    u[s, 1:3] ~ dmnorm(zero, precision)
    for (i in 1:k) { for (r in 1:3) { y[s, i, r] ~ dnorm(u[s, r] + effect[i, r], error[r]) } }
  }
  precision ~ dwish(identity, 4)
  covariance <- inverse(precision)
  for (r in 1:3) {
    mu[r] ~ dnorm(0, 1e-4)
    zero[r] <- 0
    error[r] ~ dgamma(0.01, 0.01)
    instance[r] ~ dgamma(0.01, 0.01)
    for (i in 1:k) { effect[i, r] ~ dnorm(mu[r], instance[r]) }
  }
}"""
JAGS_SWEEPS = 3000
JAGS_SCRIPT = f"""model in model.bug
data in data.R
compile, nchains(3)
initialize
update 500
monitor mu
monitor covariance
monitor instance
monitor error
update {JAGS_SWEEPS}
coda *
"""


def timed(command: list[str], folder: Path) -> tuple[float, str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def least_size(mean: np.ndarray, covariance: np.ndarray, instance: np.ndarray, error: np.ndarray) -> float:
    draws = parameters(Components(mean, covariance, instance, 0 * instance, error), "123")
    return min(map(effective_size, draws.values()))


def ours(scores: Scores, folder: Path) -> tuple[float, float]:
    rows = zip(scores.person, scores.level, scores.instance, map(str, scores.score), strict=True)
    write_csv(folder / "scores.csv", ["person", "level", "instance", "score"], rows)
    seconds, output = timed([sys.executable, "-m", "mwpgen", "stability", "scores.csv", "--format", "json"], folder)
    return seconds, min(estimate["effective_draws"] for estimate in json.loads(output)["fits"][0]["estimates"])


def jags(y: np.ndarray, folder: Path) -> tuple[float, float]:
    (folder / "model.bug").write_text(JAGS_MODEL)
    (folder / "data.R").write_text(
        f"n <- {y.shape[0]}\nk <- {y.shape[1]}\nidentity <- structure(c(1,0,0,0,1,0,0,0,1), .Dim=c(3,3))\n"
        f"y <- structure(c({','.join(map(str, y.ravel('F')))}), .Dim=c{y.shape})\n"
    )
    (folder / "script").write_text(JAGS_SCRIPT)
    seconds, _ = timed(["jags", "script"], folder)
    names = [line.split("[")[0] for line in (folder / "CODAindex.txt").read_text().splitlines()]
    chains = np.stack([np.loadtxt(folder / f"CODAchain{n}.txt")[:, 1].reshape(-1, JAGS_SWEEPS).T for n in (1, 2, 3)])
    found = {name: chains[..., np.array(names) == name] for name in names}
    covariance = found["covariance"].reshape(3, -1, 3, 3)
    return seconds, least_size(found["mu"], covariance, 1 / found["instance"], 1 / found["error"])


def numpyro(y: np.ndarray, folder: Path, python: str) -> tuple[float, float]:
    np.save(folder / "y.npy", y)
    seconds, _ = timed([python, str(HERE / "with_numpyro.py")], folder)
    return seconds, least_size(**np.load(folder / "draws.npz"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--numpyro", default=sys.executable, metavar="PYTHON")
    args = parser.parse_args()
    results = {}
    for people, instances in ((208, 3), (300, 6)):
        scores = simulate_scores(people=people, instances=instances)
        y = np.reshape(scores.score, (people, instances, 3))
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            runs = {
                "mwpgen": ours(scores, folder),
                "JAGS": jags(y, folder),
                "NumPyro": numpyro(y, folder, args.numpyro),
            }
        results[f"{y.size} scores"] = {
            tool: {"cpu seconds": round(seconds, 2), "least draws": round(size), "a second": round(size / seconds, 1)}
            for tool, (seconds, size) in runs.items()
        }
    (HERE.parent / "results/stability-speed.json").write_text(json.dumps(results, indent=1) + "\n")
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
