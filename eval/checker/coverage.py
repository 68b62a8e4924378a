"""How many stories that people wrote are verified, and how many are misread."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from eval.checker.problems import Problem
from mwpgen.checker import Check, check
from mwpgen.equation import parse_equation
from mwpgen.errors import InputError


def judge(problem: Problem) -> Check:
    """The verdict against the gold equation, or with no equation where the gold one cannot be parsed."""
    try:
        equation = parse_equation(problem.equation)
    except InputError:
        equation = None
    return attempt(problem.text, equation)


def attempt(text: str, equation: Any = None) -> Check:
    """`check`, with a crash counted and not raised."""
    try:
        return check(text, equation)
    except InputError as error:
        return Check("unreadable", str(error))
    except Exception as error:
        return Check("invalid", repr(error))


def measure(problems: list[Problem], wrong_gold: Collection[str]) -> tuple[dict[str, Any], list[str]]:
    """Totals, and a line for each misread or crash. Rows whose ids are in `wrong_gold` count nowhere."""
    kept = [problem for problem in problems if problem.id not in wrong_gold]
    verdicts: Counter[str] = Counter()
    sound = misread = 0
    faults = []
    for problem in kept:
        result = judge(problem)
        verdicts[result.verdict] += 1
        sound += result.reading is not None
        # Gold answers are floats, some of them cut short.
        is_misread = bool(result.reading and not math.isclose(result.reading.value, problem.answer, rel_tol=1e-5))
        misread += is_misread
        if is_misread or result.verdict == "invalid":
            text = " ".join(problem.text.split())
            faults.append(f"{problem.id}: {text} | gold {problem.answer:g} | {result.reason}")
    return {
        "rows": len(kept),
        "set_aside": len(problems) - len(kept),
        "verified": verdicts["verified"],
        "coverage": round(verdicts["verified"] / len(kept), 4),
        "sound": sound,
        "misread": misread,
        "misread_share": round(misread / max(sound, 1), 4),
        "crashes": verdicts["invalid"],
    }, faults


def measure_faulty(rows: Iterable[tuple[str, str]]) -> tuple[dict[str, Any], list[str]]:
    """For each of MathClean's types, how many rows are solved; and the faulty rows that are."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    faults = []
    for kind, text in rows:
        result = attempt(text)
        totals[kind].update(rows=1, solved=int(result.passed))
        if (result.passed and kind != "correct") or result.verdict == "invalid":
            faults.append(f"{kind}: {' '.join(text.split())} | {result.reason}")
    return dict(sorted(totals.items())), faults
