"""Saying what a new model's answer and each of its steps count."""

import re
from collections.abc import Iterable, Mapping

from mwpgen.checker import Reading
from mwpgen.equation import Expr, Op
from mwpgen.items.families.parsed import Parsed
from mwpgen.items.families.space import example_of
from mwpgen.items.families.wording import plural_in
from mwpgen.items.families.working import told_steps, worked_steps
from mwpgen.items.families.writing import symbol_for
from mwpgen.language.currencies import CURRENCIES
from mwpgen.language.nouns import singular
from mwpgen.language.proofreading import sentences
from mwpgen.language.units import find_unit

Labels = Mapping[Expr, str]


def guess_unit(text: str) -> str | None:
    """A first guess, for the author to correct."""
    question = sentences(text)[-1]
    if asked := re.search(r"(?i)\bhow many (?:more |fewer )?([a-z]+s)\b", question):
        return asked[1]
    currency = next((currency for currency in CURRENCIES if currency.symbol in text), None)
    return (
        f"{currency.name}s" if currency and not re.search(r"(?i)how (?:many|long|far)|percent|rate", question) else None
    )


def labels_of(answer: Expr, numerals: Iterable[Expr], reading: Reading, story: str) -> dict[Expr, str]:
    """The checker's word for what each step of its answer counts, where the story has that word."""
    steps = told_steps(answer, dict.fromkeys(numerals, "{}"))
    if len(steps) != len(reading.steps):
        return {}
    told = {singular(word) for word in re.findall(r"[\w-]+", story.lower())}
    labels: dict[Expr, str] = {}
    for step, line in zip(steps, reading.steps, strict=True):
        label = re.split(r"\d ?", line)[-1]
        # The checker keeps the capital of a word that starts a sentence.
        label = label.lower() if label.lower() in story else label
        head = singular(label.partition(" of ")[0].rpartition(" ")[2]).lower()
        # 6 ÷ 9 is a ratio of readers, and not 2/3 of a reader.
        is_ratio = isinstance(step, Op) and step.op == "/" and "ratio" in reading.situations
        if (head in told or find_unit(head)) and not is_ratio:
            labels[step] = label
    return labels


def solution_for(parsed: Parsed, labels: Labels, thing: str) -> tuple[str, ...]:
    """The worked steps. A result that counts the `thing` takes its slot."""
    results = {}
    for step, label in labels.items():
        many = plural_in(parsed.model.stem, label)
        if label in ("percent", "%") or label.startswith("times"):
            results[step] = "{}" + ("%" if label in ("percent", "%") else f" {label}") * (step == parsed.key)
        elif symbol := symbol_for(label, parsed.model.stem):
            results[step] = symbol + "{}"
        else:
            results[step] = f"{{}} {'{thing}' if thing and many == thing else many}".strip()
    return worked_steps(parsed.key, parsed.spelled, results, _unlike_sums(parsed))


def _unlike_sums(parsed: Parsed) -> list[Op]:
    """The sums and differences of fractions whose denominators differ in the story."""
    example = example_of(parsed.model)
    sums = [step for step in parsed.steps if isinstance(step, Op) and step.op in ("+", "-")]
    bottoms = ({example.value(side).bottom[0] for side in (step.left, step.right)} for step in sums)
    return [
        step for step, both in zip(sums, bottoms, strict=True) if parsed.form == "fraction" and len(both - {1}) == 2
    ]
