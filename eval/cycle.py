"""The test developer's cycle on simulated pupils: how often planted faults are found, and anything else is reported.

python -m eval.cycle              writes eval/results/cycle.json
python -m eval.cycle --example    writes the simulated files of examples/pretest
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit

from mwpgen.cli import main as mwpgen
from mwpgen.items.families import load_family
from mwpgen.measurement import analyze, join_family, read_responses, revise_family
from mwpgen.measurement.analysis.headlines import headlines
from mwpgen.measurement.stability import simulate_scores
from mwpgen.measurement.storing import json_bytes
from mwpgen.tables import read_table, write_csv

EXAMPLE = Path(__file__).parents[1] / "examples" / "pretest"
RESULTS = Path(__file__).parent / "results" / "cycle.json"
FAMILIES = [EXAMPLE / "pears.yaml", EXAMPLE / "coupons.yaml"]
PUPILS, RUNS = 400, 100

Row = dict[str, str]
Paper = tuple[str, Sequence[Row], list[int]]


def export_forms(path: Path, seed: int = 1, per_family: int = 12) -> list[Row]:
    """Four forms. Each row has the table's columns, without spaces or underscores in their names."""
    mwpgen(["export", *map(str, FAMILIES), "--forms", "4", "-n", str(per_family), "--seed", str(seed), "-o", str(path)])
    return list(read_table(path).records())


def sit(rows: Sequence[Row], pupils: int, seed: int, planted: bool = True) -> Iterator[Paper]:
    """Each pupil's name, form and answers. Planted: `figs` is a harder sibling, and `hay` is harder from $7 a bale."""
    rng = np.random.default_rng(seed)
    forms = [[row for row in rows if row["label"] == label] for label in dict.fromkeys(row["label"] for row in rows)]
    for pupil in range(pupils):
        ability, form, answers = rng.normal(), forms[pupil % len(forms)], []
        for row in form:
            a, b, key = (int(row[name]) for name in ("valuea", "valueb", "answer"))
            harder = 1.0 * (row["model"] == "figs") + 1.2 * (row["model"] == "hay" and b >= 7)
            difficulty = -0.6 * (row["family"] == "take-away") + harder * planted
            habit = a + b if row["family"] == "take-away" else a * b
            slip = habit if rng.random() < 0.4 else key + rng.choice([-2, -1, 1, 2, 10])
            answers.append(key if rng.random() < expit(1.2 * (ability - difficulty)) else abs(int(slip)))
        yield f"S{pupil + 1:03}", form, answers


def write_answers(path: Path, papers: Sequence[Paper]) -> None:
    """As a scanner or a typist gives them: by form and number."""
    header = ["student", "form", *(f"Q{row['number']}" for row in papers[0][1])]
    write_csv(path, header, ([name, form[0]["label"][-1], *answers] for name, form, answers in papers))


def one_run(folder: Path, seed: int, planted: bool) -> dict[str, bool]:
    rows = export_forms(folder / "forms.csv", seed)
    write_answers(folder / "answers.csv", list(sit(rows, PUPILS, seed, planted)))
    wrong = next(row for row in rows[seed % 48 :] + rows if row["model"] in ("pears", "shells", "charts", "kites"))
    write_csv(folder / "key.csv", ["item", "key"], [[wrong["id"], int(wrong["answer"]) + 10 * planted]])
    responses = read_responses(folder / "answers.csv", items=[folder / "forms.csv", folder / "key.csv"], typed=True)
    pears, coupons = map(load_family, FAMILIES)
    analysis = analyze(join_family(join_family(responses, pears), coupons))
    said = {one.subject for one in headlines(analysis)}
    changes = {
        change for one in (pears, coupons) for change in revise_family(one, analysis.models, analysis.families).changes
    }
    if not planted:
        return {"anything reported": bool(said), "a family changed": bool(changes)}
    # Where no instance had a price of 6, nothing shows that 6 is easy.
    easy = max(int(row["valueb"]) for row in rows if row["model"] == "hay" and int(row["valueb"]) < 7)
    constrained, dropped = (
        f"hay: Added the constraint b <= {easy}.",
        "figs: Dropped it, as it is not like its siblings.",
    )
    return {
        "wrong key found, with its answer": any(
            (k.item, k.likely) == (wrong["id"], wrong["answer"]) for k in analysis.suspect_keys
        ),
        "model with harder values found": "hay" in said,
        "its values constrained": constrained in changes,
        "harder sibling dropped": dropped in changes,
        "anything else reported": bool(said - {wrong["id"], "hay", "take-away"}),
        "any other change": bool(changes - {constrained, dropped}),
    }


def write_example(folder: Path) -> None:
    write_answers(EXAMPLE / "answers.csv", list(sit(export_forms(folder / "forms.csv"), PUPILS, 1)))
    scores = simulate_scores(people=60, instances=8)
    rows = zip(scores.person, scores.level, scores.instance, np.round(scores.score, 1).tolist(), strict=True)
    write_csv(EXAMPLE / "scores.csv", ["person", "level", "instance", "score"], (row for row in rows if row[1] != "3"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--example", action="store_true")
    with tempfile.TemporaryDirectory() as name:
        if parser.parse_args().example:
            write_example(Path(name))
            return
        results: dict[str, object] = {"runs": RUNS, "pupils": PUPILS}
        for title, planted in (("planted", True), ("sound", False)):
            counts: Counter[str] = Counter()
            for seed in range(2001, 2001 + RUNS):
                counts.update({name: int(found) for name, found in one_run(Path(name), seed, planted).items()})
            results[title] = dict(counts)
    RESULTS.write_bytes(json_bytes(results))
    print(RESULTS.read_text())


if __name__ == "__main__":
    main()
