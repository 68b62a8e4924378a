"""Accuracy, AUC and exposure of each selector on Eedi and ASSISTments, beside BOBCAT's published table.

    python eval/adaptive.py ../shared/data/responses

Pupils are cut into five folds. Settings were chosen on the validation pupils of split 0, who are the test pupils of
split 1, so that split is left out. Each finished run is kept under runs/adaptive, and a second call resumes.

ASSISTments holds some pupils twice, under two ids. One record of each is kept.
"""

import argparse
import json
import pickle
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import numpy as np
from scipy import sparse

from mwpgen.files import write_atomically
from mwpgen.measurement.adaptive.classical import Classical, fit_bank
from mwpgen.measurement.adaptive.histories import Flags, Histories
from mwpgen.measurement.adaptive.network import Recipe
from mwpgen.measurement.adaptive.rasch import tune_rasch
from mwpgen.measurement.adaptive.scoring import Score, pooled, score
from mwpgen.measurement.adaptive.selection import Selector
from mwpgen.tables import read_table

ROOT = Path(__file__).resolve().parent.parent
LENGTHS, SPLITS, SEED = (1, 3, 5, 10), (0, 2, 3, 4), 221
DRAWS = {"eedi": 5, "assistments2009": 10}
BASELINE = "IRT-Active"
CLASSICAL = {
    "2PL, random": ("random", False),
    "2PL, most informative": ("informative", False),
    "2PL, most informative, controlled": ("informative", True),
}
LEARNED = {
    "BiIRT-Active": Recipe("irt", exposure_control=False, learn_policy=False),
    "BiIRT-Approx": Recipe("irt", exposure_control=False),
    "BiNN-Approx": Recipe("neural", exposure_control=False),
    "BiIRT-Approx, controlled": Recipe("irt"),
    "BiNN-Approx, controlled": Recipe("neural"),
}
PUBLISHED = {
    "eedi": {
        "IRT-Active": (63.75, 65.25, 66.41, 68.04),
        "BiIRT-Active": (64.83, 66.42, 67.35, 68.99),
        "BiIRT-Approx": (65.30, 67.23, 68.23, 69.47),
        "BiNN-Approx": (65.65, 67.79, 68.82, 70.04),
    },
    "assistments2009": {
        "IRT-Active": (66.19, 68.75, 69.87, 71.04),
        "BiIRT-Active": (68.69, 69.54, 69.79, 70.66),
        "BiIRT-Approx": (69.17, 70.21, 70.41, 71.14),
        "BiNN-Approx": (68.00, 68.73, 69.03, 69.75),
    },
}


def columns(path: Path, *names: str) -> np.ndarray:
    table = read_table(path, names)
    return np.array([table.column(table.require(name)) for name in names]).astype(int)


def load(folder: Path) -> Histories:
    """First attempts, by pupils who have at least 20."""
    if folder.name == "eedi":
        new, old = columns(folder / "preprocessed_questions.csv", "new_question_id", "OldQuestionId")
        triples = columns(folder / "test_triples.csv", "student_id", "question_id", "correct")
        # This file numbers its pupils and questions afresh.
        triples[0] += 10**6
        triples[1] = old[np.argsort(new)][triples[1]]
        files = (folder / f"test_{part}_task_4_more_splits.csv" for part in ("public", "private"))
        pupil, item, right = np.hstack(
            [*(columns(file, "UserId", "QuestionId", "IsCorrect") for file in files), triples]
        )
    else:
        pupil, item, right = columns(folder / "log.csv", "person", "item", "correct")
    ids, item = np.unique(item, return_inverse=True)
    histories = Histories.of(pupil, item, right, len(ids))
    return histories.among(histories.lengths >= 20)


def distinct(histories: Histories) -> Flags:
    """False for the shorter of any two records that agree on nearly all of it, mistakes and successes alike."""
    shape = len(histories.lengths), histories.n_items
    right, wrong = (
        sparse.csr_array((part, (histories.pupil, histories.item)), shape)
        for part in (histories.right, 1 - histories.right)
    )
    both_right, both_wrong, common = ((part @ part.T).toarray() for part in (right, wrong, right + wrong))
    lengths, rank = histories.lengths, np.argsort(np.argsort(histories.lengths, kind="stable"))
    is_copy = (common >= 0.8 * lengths[:, None]) & (both_right + both_wrong >= 0.96 * common)
    # Two pupils who get almost everything right agree by chance.
    is_copy &= (np.minimum(both_right, both_wrong) >= 8) & (rank[:, None] < rank)
    return ~is_copy.any(axis=1)


def fitted(method: str, training: Histories, validation: Histories) -> Selector:
    if method in LEARNED:
        # Only this needs PyTorch.
        from mwpgen.measurement.adaptive.bilevel import train_selector

        return train_selector(training, validation, LEARNED[method], SEED)
    if method in CLASSICAL:
        return Classical(fit_bank(training), *CLASSICAL[method])
    return tune_rasch(training, validation, max(LENGTHS), SEED)


def run(name: str, histories: Histories, pupils: Flags, method: str, split: int) -> tuple[dict[int, Score], float]:
    """A split's scores, and the CPU seconds that fitting took."""
    kept = ROOT / "runs" / "adaptive" / f"{name} {method} {split}.pickle"
    if not kept.exists():
        training, validation, test = histories.split(split, SEED, pupils)
        start = time.process_time()
        selector = fitted(method, training, validation)
        seconds = time.process_time() - start
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(kept, pickle.dumps((score(selector, test, LENGTHS, DRAWS[name], SEED), seconds)))
    return pickle.loads(kept.read_bytes())


def show(name: str, results: dict) -> None:
    def cells(method: str, figure: str) -> str:
        rows = results[method]["lengths"].values()
        return " | ".join(f"{100 * row[figure]:.1f} ± {100 * row[figure + '_margin']:.1f}" for row in rows)

    print(f"\n{name}: accuracy after {LENGTHS}, gain at 5, published accuracy")
    for method, result in results.items():
        published = " / ".join(f"{value:.1f}" for value in result["published"])
        five = result["lengths"][5]
        gain = f"{100 * five['gain']:+.2f} ± {100 * five['gain_margin']:.2f}"
        print(f"| {method} | {cells(method, 'accuracy')} | {gain} | {published} |")
    print(f"\n{name}: AUC after {LENGTHS}; overlap, top exposure and chi-square at 5; CPU seconds to fit")
    for method, result in results.items():
        five = result["lengths"][5]
        exposure = f"{100 * five['overlap']:.1f} | {100 * five['top_exposure']:.0f} | {five['chi_square']:.2f}"
        print(f"| {method} | {cells(method, 'auc')} | {exposure} | {result['cpu_seconds']:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds eedi/ and assistments2009/")
    parser.add_argument("--only", nargs="+", default=list(DRAWS), choices=DRAWS, help="the other keeps its results")
    args = parser.parse_args()
    target = ROOT / "eval" / "results" / "adaptive.json"
    everything = json.loads(target.read_text()) if target.exists() else {}
    for name in args.only:
        histories = load(args.data / name)
        pupils = distinct(histories) if name == "assistments2009" else histories.lengths > 0
        runs = {
            method: [run(name, histories, pupils, method, split) for split in SPLITS]
            for method in (BASELINE, *CLASSICAL, *LEARNED)
        }
        means = {method: {n: pooled([one[0][n] for one in each]) for n in LENGTHS} for method, each in runs.items()}
        results = {
            method: {
                "lengths": {n: means[method][n].as_dict(means[BASELINE][n]) for n in LENGTHS},
                "published": PUBLISHED[name].get(method, ()),
                "cpu_seconds": round(float(np.mean([one[1] for one in runs[method]])), 1),
            }
            for method in runs
        }
        everything[name] = {"pupils": int(pupils.sum()), "answers": int(histories.lengths @ pupils), "methods": results}
        show(name, results)
    write_atomically(target, json.dumps(everything, indent=1) + "\n")


if __name__ == "__main__":
    main()
