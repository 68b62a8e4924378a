"""Testing whether the item models of each family are alike."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mwpgen.measurement.analysis.baseline import fit_baseline
from mwpgen.measurement.analysis.isomorphs import compare_instances
from mwpgen.measurement.analysis.keys import SuspectKey
from mwpgen.measurement.analysis.verdicts import Verdict, judge
from mwpgen.measurement.responses.data import Responses, factorize
from mwpgen.measurement.responses.layouts import constant_per

_ADVICE = "Do not let these item models stand in for each other in one quiz group."


def compare_siblings(
    responses: Responses, models: Sequence[Verdict], suspects: Sequence[SuspectKey], model: str, alpha: float
) -> tuple[Verdict, ...]:
    """The test of isomorphs one level up, with each item model in the place of an instance of its family.

    A fault that is already reported must not come back as another, so each model is taken as it would be once mended.
    """
    names, model_of = responses.model_units()
    info = {
        column: constant_per(factorize(cells), model_of, len(names)) for column, cells in responses.item_info.items()
    }
    shared = {column: cells for column, cells in info.items() if cells is not None and column != "model"}
    families = [family for family in shared.get("family", ()) if family]
    miskeyed = {suspect.item for suspect in suspects if suspect.whole_model}
    mended = {name for verdict in models if verdict.cause and verdict.cause.firm for name in verdict.cause.leaves_out}
    kept = [
        name not in mended and names[at] not in miskeyed for name, at in zip(responses.items, model_of, strict=True)
    ]
    responses = responses.select(np.array(kept)[responses.item])
    if len(set(families)) == len(families) or not len(responses):
        return ()
    upper = replace(responses, items=names, item=model_of[responses.item], item_info=shared, options={})
    verdicts = judge(upper, compare_instances(upper, fit_baseline(upper, upper.model_units()[1], model)), {}, alpha)
    return tuple(replace(verdict, proposal=_ADVICE if verdict.verdict == "differ" else "") for verdict in verdicts)
