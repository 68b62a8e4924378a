"""Every metric for several systems side by side, as a table or JSON."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mwpgen.evaluation.correctness import is_recovered, is_verified
from mwpgen.evaluation.meteor import meteor
from mwpgen.evaluation.overlap import bleu, rouge_l
from mwpgen.evaluation.predictions import Prediction
from mwpgen.evaluation.scores import RESAMPLES, SEED, Score, mean
from mwpgen.evaluation.variety import TrainingSet, distinct_trigrams, keyword_coverage
from mwpgen.training.examples import HAN, Example, appearance_order, renamed

MODEL, RETRIEVAL, REAL = "model", "retrieval", "real problems"
METRICS = ("BLEU-4", "METEOR", "ROUGE-L", "ACC-eq", "verified", "keywords used", "novel", "distinct trigrams")

Systems = dict[str, list[Prediction]]


@dataclass(frozen=True)
class Report:
    scores: dict[str, dict[str, Score]]
    """For each system, the metrics that its rows allow."""
    signature: str

    def as_dict(self) -> dict[str, Any]:
        return {"format": 1, **dataclasses.asdict(self)}

    def as_table(self) -> str:
        lines = [["", *self.scores]]
        for metric in METRICS:
            found = [scores.get(metric) for scores in self.scores.values()]
            if any(found):
                lines.append([metric, *(f"{s.value:.3f} ({s.low:.3f}-{s.high:.3f})" if s else "-" for s in found)])
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return f"{table}\n\nIn brackets: 95% bootstrap intervals.\n{self.signature}"


def baselines(predictions: Sequence[Prediction], problems: Sequence[Example], train: TrainingSet | None) -> Systems:
    """What a model is shown beside: the nearest training problem, and the real problem itself."""

    def instead(examples: Sequence[Example]) -> list[Prediction]:
        return [
            Prediction(example.story, problem.shape, row.reference, row.keywords, problem.numbers)
            for example, problem, row in zip(examples, problems, predictions, strict=True)
        ]

    systems = {}
    if train:
        systems[RETRIEVAL] = instead(train.nearest([p.shape for p in problems], [row.keywords for row in predictions]))
    if all(problem.story for problem in problems):
        systems[REAL] = instead(problems)
    return systems


def build_report(
    systems: Systems, train: TrainingSet | None, jar: Path | None, settings: Mapping[str, object]
) -> Report:
    """Score each system. `jar` is the Java METEOR scorer, and `settings` go into the signature."""
    signature = {"n": len(next(iter(systems.values()))), **settings}
    scores: dict[str, dict[str, Score]] = {}
    for name, rows in systems.items():
        found = scores[name] = {}
        stories = [_in_story_order(row.prediction) for row in rows]
        references = [_in_story_order(row.reference) for row in rows]
        chinese = 2 * sum(bool(HAN.search(row.reference or row.prediction)) for row in rows) > len(rows)
        if all(references) and name != REAL:
            found["BLEU-4"], bleu_settings = bleu(stories, references, chinese)
            found["METEOR"], variant = meteor(stories, references, jar)
            found["ROUGE-L"] = rouge_l(stories, references)
            signature |= {"bleu": f"[{bleu_settings}]", "meteor": variant}
        if all(row.judged is not None for row in rows):
            found["ACC-eq"] = mean(list(map(is_recovered, rows)))
        if not chinese:  # the checker reads English only
            found["verified"] = mean(list(map(is_verified, rows)))
        if any(row.keywords for row in rows):
            found["keywords used"] = keyword_coverage(stories, [row.keywords for row in rows])
        if train:
            found["novel"] = train.novelty(stories)
        found["distinct trigrams"] = distinct_trigrams(stories)
    signature |= {"resamples": RESAMPLES, "bootstrap-seed": SEED}
    return Report(scores, "|".join(f"{key}:{value}" for key, value in signature.items()))


def _in_story_order(story: str) -> str:
    """Slots numbered as in the paper, so that `B + C` and `C + B` make no difference to the overlap."""
    return renamed(story, appearance_order(story))
