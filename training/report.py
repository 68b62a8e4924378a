"""How often the checker verifies each pattern's stories, with a failing example of each."""

import random
from collections import Counter
from collections.abc import Iterator

from training.composer import compose, is_proved, prove
from training.grammar import Pattern, all_patterns


def report(rows: int, seed: int) -> Iterator[str]:
    """The lines of the report: patterns that ever failed, the worst first, then the totals."""
    rng = random.Random(seed)
    tried: Counter[Pattern] = Counter()
    passed: Counter[Pattern] = Counter()
    examples: dict[Pattern, str] = {}
    verified = 0
    for _ in range(rows):
        draft = compose(rng)
        filled = prove(draft, rng)
        tried.update(set(draft.patterns))
        if is_proved(filled):
            passed.update(set(draft.patterns))
            verified += 1
        elif filled:
            reason = f"{filled.check.verdict}: {filled.fault or filled.check.reason}"
            examples |= dict.fromkeys(draft.patterns, f"{filled.text}\n     {filled.equation}  {reason}")
        else:
            examples |= dict.fromkeys(draft.patterns, f"{draft.story}\n     {draft.shape}  no numbers fit")
    for pattern in sorted(examples, key=lambda pattern: (passed[pattern] / tried[pattern], -tried[pattern])):
        yield f"{passed[pattern]}/{tried[pattern]} {pattern.source}: {pattern.text}\n     {examples[pattern]}"
    yield f"{verified} of {rows} stories verified."
    yield f"Of {len(all_patterns())} patterns, {len(tried)} were drawn and {len(passed)} were in a verified story."
