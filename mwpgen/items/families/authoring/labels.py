"""Saying what a new model's answer and each of its steps count."""

import re

from mwpgen.checker import Reading
from mwpgen.equation import Expr
from mwpgen.items.families.parsed import Parsed
from mwpgen.items.families.wording import singular_phrase
from mwpgen.items.families.working import told_steps, worked_steps
from mwpgen.language.currencies import CURRENCIES
from mwpgen.language.nouns import plural
from mwpgen.language.proofreading import sentences


def guess_unit(text: str) -> str | None:
    """A first guess, for the author to correct."""
    question = sentences(text)[-1]
    if asked := re.search(r"(?i)\bhow many (?:more |fewer )?([a-z]+s)\b", question):
        return asked[1]
    currency = next((currency for currency in CURRENCIES if currency.symbol in text), None)
    return (
        f"{currency.name}s" if currency and not re.search(r"(?i)how (?:many|long|far)|percent|rate", question) else None
    )


def solution_for(parsed: Parsed, reading: Reading | None, thing: str) -> tuple[str, ...]:
    """The worked steps, with the checker's word for what each result counts."""
    steps: list[Expr] = [*told_steps(parsed.key, parsed.spelled)]
    labels = {parsed.key: reading.unit} if reading else {parsed.key: parsed.model.unit or ""}
    if reading and len(reading.steps) == len(steps):
        labels = {step: re.split(r"\d ?", line)[-1] for step, line in zip(steps, reading.steps, strict=True)} | labels
    results = {}
    for step, label in labels.items():
        many = plural(label) if label and singular_phrase(label) == label and " of " not in label else label
        symbol = next(
            (c.symbol for c in CURRENCIES if many in (f"{c.name}s", f"{c.symbol}s") and c.symbol in parsed.model.stem),
            "",
        )
        if label in ("percent", "%") or label.startswith("times"):
            results[step] = "{}" + ("%" if label in ("percent", "%") else f" {label}") * (step == parsed.key)
        else:
            results[step] = (
                symbol + "{}" if symbol else f"{{}} {'{thing}' if thing and many == thing else many}".strip()
            )
    return worked_steps(parsed.key, parsed.spelled, results)
