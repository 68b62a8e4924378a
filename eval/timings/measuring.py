"""Calibrating, analysing, predicting, assembling, adapting and tracing, on simulated pupils."""

import contextlib
import io
import shutil
from collections.abc import Callable
from pathlib import Path

from eval.cycle import EXAMPLE, FAMILIES, export_forms, sit, write_answers
from eval.timings.cases import Case, Job
from mwpgen.classroom.forms import save_forms
from mwpgen.items.families import load_family
from mwpgen.measurement import Responses, analyze, calibrate, read_responses, save_analysis, save_calibration
from mwpgen.measurement.adaptive import LiveTest, compare_selectors, measure_exposure, read_calibration
from mwpgen.measurement.assembly import assemble, estimate_mastery, read_objectives
from mwpgen.measurement.prediction import fit_predictor, read_items
from mwpgen.measurement.stability import fit_stability, read_scores, simulate_scores
from mwpgen.measurement.tracing import histories_of, make_task, predict_next
from mwpgen.tables import write_csv

ANSWERS = ["answers.csv", "--items", "forms.csv", "--typed"]
NEXT = "Ana has 61 pears. She sells 27 pears. How many pears are left?"


def pretest(pupils: int, seed: int, folder: Path, per_family: int = 12) -> Callable[[], Responses]:
    """Write the answers to four forms. Returns the way to read them."""
    with contextlib.redirect_stderr(io.StringIO()):
        rows = export_forms(folder / "forms.csv", seed, per_family)
    write_answers(folder / "answers.csv", list(sit(rows, pupils, seed)))
    return lambda: read_responses(folder / "answers.csv", items=folder / "forms.csv", typed=True)


def calibrating(size: int, seed: int, folder: Path) -> Job:
    read = pretest(size, seed, folder)
    return Job(["calibrate", *ANSWERS], lambda: save_calibration(calibrate(read()), folder / "fit"))


def analysing(size: int, seed: int, folder: Path) -> Job:
    read = pretest(size, seed, folder)
    return Job(["analyze", *ANSWERS], lambda: save_analysis(analyze(read()), folder / "report.html"))


def predicting(size: int, seed: int, folder: Path) -> Job:
    save_calibration(calibrate(pretest(200, seed, folder, size // 8)(), "1pl"), folder / "fit")
    return Job(
        ["predict", "fit", "forms.csv"],
        lambda: fit_predictor(read_items(folder / "fit")[0]).predict(read_items(folder / "forms.csv", new=True)[0]),
    )


def tracing(size: int, seed: int, folder: Path) -> Job:
    read = pretest(size, seed, folder)
    return Job(["trace", *ANSWERS, "--next", NEXT], lambda: predict_next(histories_of(read()), [make_task(NEXT)]))


def comparing(size: int, seed: int, folder: Path) -> Job:
    read, selectors = pretest(size, seed, folder), ["random", "informative"]
    return Job(["adapt", "evaluate", *ANSWERS, "--selectors", *selectors], lambda: compare_selectors(read(), selectors))


def exposing(size: int, seed: int, folder: Path) -> Job:
    read = pretest(size, seed, folder)
    return Job(["adapt", "exposure", *ANSWERS], lambda: measure_exposure(read()))


def sitting(size: int, seed: int, folder: Path) -> Job:
    """The command waits for a pupil, so only Python is timed."""
    save_calibration(calibrate(pretest(200, seed, folder)()), folder / "fit")

    def sit_test() -> None:
        families, bank = list(map(load_family, FAMILIES)), read_calibration(folder / "fit")
        test = LiveTest(families, bank, "Ana", length=size, log=folder / "log.csv", seed=seed)
        while problem := test.next_problem():
            test.answer(problem.answer)

    return Job(None, sit_test)


def steadying(size: int, seed: int, folder: Path) -> Job:
    scores = simulate_scores(people=size, seed=seed)
    rows = zip(scores.person, scores.level or (), scores.instance or (), scores.score, strict=True)
    write_csv(folder / "scores.csv", ["person", "level", "instance", "score"], rows)
    return Job(["stability", "scores.csv"], lambda: fit_stability(read_scores(folder / "scores.csv")[0]))


def assembling(size: int, seed: int, folder: Path, marked: bool = False) -> Job:
    shutil.copytree(EXAMPLE.parent, folder / "examples")
    pupils, table = [f"Pupil {at}" for at in range(size)], folder / "examples" / "objectives.csv"
    write_csv(folder / "class.csv", ["name"], ([name] for name in pupils))
    if not marked:
        words = f"assemble forms {table.relative_to(folder)} --forms 3 --minutes 15 --roster class.csv --seed {seed}"
        return Job(
            [*words.split(), "-o", "test.xml"],
            lambda: save_forms(assemble(read_objectives(table)[0], 3, 15, pupils=pupils, seed=seed), folder / "b.xml"),
        )
    test = assemble(read_objectives(table)[0], 3, 15, pupils=pupils, seed=seed)
    save_forms(test, folder / "test.xml")
    answers = ((seat.pupil, item) for seat in test.plan.seats for item in test.plan.forms[seat.form])
    write_csv(
        folder / "marks.csv", ["student", "item", "correct"], ((*row, at % 3 % 2) for at, row in enumerate(answers))
    )
    return Job(
        ["assemble", "mastery", "test.plan.json", "marks.csv"],
        lambda: estimate_mastery(test.plan, read_responses(folder / "marks.csv")),
    )


CASES = [
    Case("calibrate", 400, "pupils", calibrating),
    Case("analyze", 400, "pupils", analysing),
    Case("stability", 100, "people", steadying),
    Case("predict", 48, "items", predicting),
    Case("assemble forms", 30, "pupils", assembling),
    Case("assemble mastery", 30, "pupils", lambda size, seed, folder: assembling(size, seed, folder, marked=True)),
    Case("adapt run", 10, "questions", sitting),
    Case("adapt evaluate", 400, "pupils", comparing),
    Case("adapt exposure", 400, "pupils", exposing),
    Case("trace", 30, "pupils", tracing),
]
