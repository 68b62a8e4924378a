"""Drawing mutations of stories that verify, and counting those that still do."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from eval.checker.coverage import attempt
from eval.checker.mutators import MUTATORS
from eval.checker.surface import Story, as_story
from mwpgen.equation import Call, Expr, Op, evaluate, show
from mwpgen.errors import InputError
from training.composer import compose, is_proved, prove


@dataclass(frozen=True)
class Mutation:
    kind: str
    text: str
    equation: str


def composed(count: int, seed: int) -> Iterator[tuple[str, str]]:
    """The text and equation of each of `count` composed stories that is proved."""
    rng = random.Random(seed)
    for _ in range(count):
        filled = prove(compose(rng), rng)
        if filled and is_proved(filled):
            yield filled.text, filled.equation


def originals(pairs: Iterable[tuple[str, str]]) -> list[Story]:
    """The distinct stories that verify and can be mutated safely."""
    stories: dict[str, Story] = {}
    for text, equation in pairs:
        try:
            story = as_story(text, equation)
        except InputError:
            continue
        if story and not story.equation.letters and attempt(story.text, story.equation).verdict == "verified":
            stories[story.text] = story
    return list(stories.values())


def draw(stories: list[Story], per_kind: int, seed: int) -> list[Mutation]:
    """Up to `per_kind` distinct mutations of each kind."""
    rng = random.Random(seed)
    pools = [[mutation for story in stories for mutation in _other_equations(story)]]
    for mutator in MUTATORS:
        kind = mutator.__name__.replace("_", " ")
        texts = {text: story for story in stories for text in mutator(story)}
        chosen = rng.sample(list(texts), min(per_kind, len(texts)))
        pools.append([Mutation(kind, text, str(texts[text].equation)) for text in chosen])
    return [mutation for pool in pools for mutation in rng.sample(pool, min(per_kind, len(pool)))]


def _other_equations(story: Story) -> Iterator[Mutation]:
    """Another operator, or its operands exchanged. Only a new value is sure to be a new meaning: 2 + 2 is 2 * 2."""
    solution = story.equation.solution
    for other in _neighbours(solution):
        try:
            if evaluate(other) != evaluate(solution):
                yield Mutation("other operator", story.text, f"x = {show(other)}")
        except ZeroDivisionError:
            continue


def _neighbours(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Call):
        yield expr.argument
        yield from (Call(function, expr.argument) for function in ("ceil", "floor"))
        yield from (Call(expr.function, argument) for argument in _neighbours(expr.argument))
    elif isinstance(expr, Op):
        yield from (replace(expr, op=op) for op in "+-*/")
        yield Op(expr.op, expr.right, expr.left)
        yield from (replace(expr, left=left) for left in _neighbours(expr.left))
        yield from (replace(expr, right=right) for right in _neighbours(expr.right))


def measure(mutations: list[Mutation]) -> tuple[dict[str, Any], list[str]]:
    """For each kind, how many were tried, verified and crashed on; and a line for each of the last two."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    faults = []
    for mutation in mutations:
        verdict = attempt(mutation.text, mutation.equation).verdict
        for kind in ("all", mutation.kind):
            totals[kind].update(tried=1, verified=int(verdict == "verified"), crashes=int(verdict == "invalid"))
        if verdict in ("verified", "invalid"):
            faults.append(f"{mutation.kind}: {mutation.text} | {mutation.equation} | {verdict}")
    return dict(totals), faults
