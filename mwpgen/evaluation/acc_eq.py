"""ACC-eq as a metric of the `evaluate` library. Build it directly: `evaluate.load` needs a network."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import datasets
import evaluate

from mwpgen.evaluation.correctness import is_recovered
from mwpgen.evaluation.generate import judged
from mwpgen.evaluation.predictions import Prediction, slotted
from mwpgen.training.mwp2eq import load_mwp2eq


class AccEq(evaluate.Metric):
    """`AccEq("runs/mawps/judge").compute(predictions=stories, references=equations)`"""

    def __init__(self, judge: str | Path, device: str = "cpu", **options: Any) -> None:
        self.judge = load_mwp2eq(Path(judge), "judge", device)
        super().__init__(**options)

    def _info(self) -> Any:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="The share of stories from which a judge recovers the equation.",
            citation="Wang, Lan and Baraniuk, EMNLP 2021",
            inputs_description="predictions are stories and references are equations, with numbers or slots.",
            features=datasets.Features({"predictions": text, "references": text}),
        )

    def _compute(self, predictions: Sequence[str], references: Sequence[str]) -> dict[str, float]:
        rows = [Prediction(pair.story, pair.shape) for pair in map(slotted, predictions, references)]
        return {"acc_eq": sum(map(is_recovered, judged(self.judge, rows))) / len(rows)}
