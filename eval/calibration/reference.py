"""Our fits beside R's mirt and lme4, and the published estimates for the matrix-reasoning clones."""

from pathlib import Path
from typing import Any

import numpy as np

from mwpgen.measurement import calibrate, read_responses
from mwpgen.tables import read_table

DATA_SETS = ("lsat6", "lsat7", "sat12", "fraction_subtraction", "mathexam14w", "probability_isomorphs", "timss2007_g8")


def compare(data: Path, name: str, model: str) -> dict[str, Any]:
    """Our log-likelihood less mirt's, and the largest gaps in parameters and, as a share, in standard errors."""
    ours = calibrate(read_responses(data / name / "responses.csv"), model)
    [fit] = _rows(data / "reference" / "mirt_fits.csv", data=name, model=model.upper())
    rows = _rows(data / name / "mirt_params.csv", model=model.upper())
    theirs = {key: np.array([float(row[key] or "nan") for row in rows]) for key in ("a", "b", "c", "sea", "sed")}
    errors = ours.bank.se_b / theirs["sed"] if model == "1pl" else ours.bank.se_a / theirs["sea"]
    return {
        "converged": ours.converged,
        "loglik": ours.loglik - float(fit["loglik"]),
        **{key: np.abs(getattr(ours.bank, key) - theirs[key]).max() for key in "abc"},
        "se_relative": np.abs(errors - 1).max(),
    }


def clones(data: Path) -> dict[str, Any]:
    """The SDs of difficulty between and within the families of mars_clones."""
    responses = read_responses(data / "mars_clones" / "log.csv")
    fits = {model: calibrate(responses, model, guessing=c).families for model, c in (("1pl", 0), ("2pl", 0.25))}
    ours = {
        model: {"between": vars(fit.between["difficulty"]), "within": vars(fit.within["difficulty"])}
        for model, fit in fits.items()
    }
    rows = _rows(data / "reference" / "lme4_fits.csv", data="mars_clones/log.csv", method="logit Laplace")
    lme4 = {row["term"]: abs(float(row["value"])) ** 0.5 for row in rows}
    rows = _rows(data / "mars_clones" / "published_item_params.csv")
    b = np.array([float(row["beta"]) for row in rows]).reshape(-1, 6)
    within = b.var(axis=1, ddof=1).mean()
    return {
        "1pl": ours["1pl"] | {"ability": fits["1pl"].models.sd},
        "lme4": {"between": lme4["var_family"], "within": lme4["var_item"], "ability": lme4["var_person"]},
        "2pl with c = 0.25": ours["2pl"],
        "published, of the posterior means of beta": {
            "between": (b.mean(axis=1).var(ddof=1) - within / 6) ** 0.5,
            "within": within**0.5,
        },
    }


def _rows(path: Path, **wanted: str) -> list[dict[str, str]]:
    return [row for row in read_table(path).records() if wanted.items() <= row.items()]
