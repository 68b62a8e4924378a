"""How a story's numbers must stand to each other to be believable."""

import re
from collections.abc import Iterator, Mapping

from mwpgen.equation import Expr, Name
from mwpgen.items.drawing import Span

SIDE = re.compile(r"\b(?:(?P<long>long|length)|(?P<wide>wide|width)|(?P<tall>tall|high|height))\b")
SIZE = re.compile(r"\b(large|small)\b")
LONGEST_TO_SHORTEST = 4


def sides(clauses: Mapping[str, str], question: str, answer: Expr) -> dict[str, Expr]:
    """A shape's sides by name, from the clause of each length. The answer is one if the question asks for it."""
    found: dict[str, Expr] = {}
    for slot, clause in clauses.items():
        named = SIDE.search(clause)
        name = named.lastgroup if named and named.lastgroup not in found else slot
        found[name or slot] = Name(slot)
    if asked := SIDE.search(question):
        found.setdefault(asked.lastgroup or "", answer)
    return found


def shapely(named: Mapping[str, Expr], least_longest: float, is_building: bool) -> Iterator[tuple[Expr, Span]]:
    """A rectangle is longer than it is wide, is no sliver, and is not small all round. A building is low."""
    if not named:
        return
    first = named.get("long") or next(iter(named.values()))
    yield first, Span(low=least_longest)
    for name, side in named.items():
        if side != first:
            yield first / side, Span((1.3 if is_building else 0.7) * (name == "tall"), LONGEST_TO_SHORTEST)
            if name != "tall" and len(named) == 2 + ("tall" in named):
                yield first - side, Span(low=0)


def triangle(slots: list[str], perimeter: Expr) -> Iterator[tuple[Expr, Span]]:
    return ((Name(slot) / perimeter, Span(0.15, 0.45)) for slot in slots)


def large_over_small(clauses: Mapping[str, str]) -> Iterator[tuple[Expr, Span]]:
    """What a large one holds or needs is more than a small one does."""
    sized = {found[0]: Name(slot) for slot, clause in clauses.items() if len(found := SIZE.findall(clause)) == 1}
    if len(sized) == 2:
        yield sized["large"] - sized["small"], Span(low=0)
        yield sized["large"] / sized["small"], Span(high=6)
