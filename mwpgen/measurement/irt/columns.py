"""A calibration as plain columns and figures, for its files and for the reports."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.irt import priors
from mwpgen.measurement.irt.bank import FORMAT, VERSION
from mwpgen.measurement.irt.calibration import Calibration
from mwpgen.measurement.responses.data import Floats, Responses, ratio

SCALINGS = (1.0, 1.7)

Columns = dict[str, list[Any]]


def summary(calibration: Calibration, scaling: float) -> dict[str, Any]:
    """The contents of fit.json."""
    responses, families = calibration.responses, calibration.families
    persons = int(np.count_nonzero(responses.per_person()))
    steadied = "estimated with prior" in calibration.status
    deviance = math.nan if steadied or calibration.pooled else -2 * calibration.loglik
    return {
        "format": FORMAT,
        "version": VERSION,
        "model": calibration.model,
        "scaling": _checked(scaling),
        "curve": f"P = c + (1 - c) / (1 + exp(-{'' if scaling == 1 else f'{scaling} '}a (theta - b)))",
        "loglik": calibration.loglik,
        "parameters": calibration.parameters,
        "aic": deviance + 2 * calibration.parameters,
        "bic": deviance + math.log(persons) * calibration.parameters,
        "converged": calibration.converged,
        "mean": calibration.bank.mean,
        "sd": calibration.bank.sd,
        "reliability": calibration.reliability,
        "persons": persons,
        "items": len(responses.items),
        "responses": len(responses),
        "anchors": calibration.status.count("anchor"),
        "prior": priors.DESCRIPTION if steadied else None,
        "pooled": calibration.pooled,
        "standard_errors": calibration.errors,
        "families": families
        and {
            "models": len(families.models),
            "converged": families.estimates.fit.converged,
            "within": {name: asdict(spread) for name, spread in families.within.items()},
            "between": {name: asdict(spread) for name, spread in families.between.items()},
        },
        "warnings": list(calibration.warnings),
    }


def item_columns(calibration: Calibration, scaling: float) -> Columns:
    bank, responses = calibration.bank, calibration.responses
    total = responses.per_item()
    columns: Columns = {
        "item": list(bank.items),
        **_numbers(a=bank.a / _checked(scaling), b=bank.b, c=bank.c),
        **_numbers(se_a=bank.se_a / scaling, se_b=bank.se_b, se_c=bank.se_c),
        "scaling": [scaling] * len(bank),
        "n": total.astype(int).tolist(),
        **_numbers(p=ratio(responses.per_item(responses.correct), total)),
        "status": list(calibration.status),
        **_numbers(seconds=mean_seconds(responses)),
    }
    return columns | {f"item_{name}" if name in columns else name: list(values) for name, values in bank.info.items()}


def model_columns(calibration: Calibration, scaling: float) -> Columns:
    if (families := calibration.families) is None:
        return {}
    models = families.models
    return {
        "model": list(models.items),
        "family": list(models.info["family"]),
        **_numbers(a=models.a / scaling, b=models.b, c=models.c, se_b=families.se_b, sd_within=families.sd_within),
        **_numbers(sd_new=models.se_b, se_a=models.se_a / scaling, se_c=models.se_c),
        "spread": ["measured" if measured else "assumed" for measured in families.measured],
        "instances": families.instances.tolist(),
        "n": families.answers.tolist(),
        "scaling": [scaling] * len(models),
    }


def mean_seconds(responses: Responses) -> Floats:
    if responses.seconds is None:
        return np.full(len(responses.items), np.nan)
    return ratio(responses.per_item(np.nan_to_num(responses.seconds)), responses.per_item(~np.isnan(responses.seconds)))


def rows_of(columns: Columns) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def ability_columns(calibration: Calibration) -> Columns:
    responses, abilities = calibration.responses, calibration.abilities
    return {
        "person": list(responses.persons),
        **_numbers(theta=abilities.theta, se=abilities.se),
        "n": responses.per_person().astype(int).tolist(),
        "correct": responses.per_person(responses.correct).astype(int).tolist(),
    }


def _checked(scaling: float) -> float:
    if scaling not in SCALINGS:
        raise InputError(f"The scaling is 1 for the logistic metric, or 1.7, and not {scaling}.")
    return scaling


def _numbers(**columns: Floats) -> Columns:
    return {
        name: [value if math.isfinite(value) else None for value in (np.round(values, 6) + 0).tolist()]
        for name, values in columns.items()
    }
