"""BLEU-4 and ROUGE-L: how much of the reference a story repeats."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics import BLEU

from mwpgen.evaluation.scores import Score, bootstrap, mean
from mwpgen.training.folds import words


def bleu(stories: Sequence[str], references: Sequence[str], chinese: bool) -> tuple[Score, str]:
    """Lower-cased corpus BLEU, on characters for Chinese, and sacrebleu's signature for it."""
    # Only the counts of each story are used, and effective order does not change them.
    metric = BLEU(lowercase=True, tokenize="zh" if chinese else "13a", effective_order=True)
    each = [metric.sentence_score(story, [reference]) for story, reference in zip(stories, references, strict=True)]

    def corpus(sums: np.ndarray) -> list[float]:
        rows = sums.astype(int).tolist()
        return [BLEU.compute_bleu(row[:4], row[4:8], row[8], row[9], "exp").score / 100 for row in rows]

    score = bootstrap([[*one.counts, *one.totals, one.sys_len, one.ref_len] for one in each], corpus)
    return score, str(metric.get_signature()).replace("eff:yes", "eff:no").replace("|", ",")


def rouge_l(stories: Sequence[str], references: Sequence[str]) -> Score:
    """The mean F1 of the longest common subsequence, on words or Chinese characters, without stemming."""
    pairs = zip(map(words, stories), map(words, references), strict=True)
    return mean([2 * common_length(first, second) / max(1, len(first) + len(second)) for first, second in pairs])


def common_length(first: Sequence[str], second: Sequence[str]) -> int:
    """The length of the longest common subsequence, with a row of the usual table held in one integer."""
    positions: dict[str, int] = {}
    for n, word in enumerate(first):
        positions[word] = positions.get(word, 0) | 1 << n
    row = full = (1 << len(first)) - 1
    for word in second:
        matches = row & positions.get(word, 0)
        row = ((row + matches) | (row - matches)) & full
    return len(first) - row.bit_count()
