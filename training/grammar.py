"""Reading the sentence patterns in `patterns/`. README.md describes their format."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from mwpgen.shipped import shipped_table

FOLDER = Path(__file__).parent
FIELD = re.compile(r"\{(\w+)\}")
# Fields that only some scenes can fill, and the flag that such a scene has.
NEEDS = {"B": "named", "C": "named", "place": "placed"}
# A pattern with a verb that stays in the present cannot be part of a story in the past.
PRESENT = re.compile(r"(?i)(?<!~)\b(?:now|is|are|has|does|will|wants|must|usually)\b")


@dataclass(frozen=True)
class Condition:
    """Terms that must all hold: `a` needs the flag, `!a` needs its absence, and `a/b` needs either."""

    terms: tuple[tuple[bool, frozenset[str]], ...]

    def holds(self, flags: Set[str]) -> bool:
        return all(flags.isdisjoint(names) == negated for negated, names in self.terms)


@dataclass(frozen=True)
class Pattern:
    """One way to word a move. One that `joins` continues the sentence before it."""

    source: str
    text: str
    condition: Condition
    joins: bool


@dataclass(frozen=True)
class Move:
    """A step of a story. `maths` holds its formula, then other ways to write it; a bare question has none."""

    name: str
    maths: tuple[str, ...]
    situations: tuple[str, ...]
    marks: frozenset[str]
    condition: Condition
    patterns: tuple[Pattern, ...]


@dataclass(frozen=True)
class Grammar:
    """How stories are told in one kind of scene."""

    kind: str
    plans: dict[str, float]
    choices: dict[str, list[str]]
    moves: dict[str, Move]

    def expand(self, plan: str) -> Iterator[tuple[tuple[Move, ...], float]]:
        """Every sequence of moves that a plan allows, with its share of the plan's weight."""
        if not plan:
            yield (), 1
            return
        step, _, rest = plan.partition(" ")
        options = step.split("|") if "|" in step else self.choices.get(step)
        if options is None:
            yield from (((self.moves[step], *moves), share) for moves, share in self.expand(rest))
            return
        for option in dict.fromkeys(options):
            part = options.count(option) / len(options)
            yield from ((moves, share * part) for moves, share in self.expand(f"{option} {rest}".strip()))


def data(name: str) -> dict[str, Any]:
    """One of the files in `data/`."""
    return shipped_table(FOLDER / "data" / f"{name}.toml")


@cache
def grammars() -> tuple[Grammar, ...]:
    """One grammar for each kind of scene. Files of the same kind share their moves."""
    found: dict[str, Grammar] = {}
    for path in sorted((FOLDER / "patterns").glob("*.toml")):
        table = shipped_table(path)
        grammar = found.setdefault(table["kind"], Grammar(table["kind"], {}, {}, {}))
        grammar.plans.update(table["plans"])
        grammar.choices.update(table.get("choices", {}))
        grammar.moves.update({name: _move(grammar.kind, name, row) for name, row in table["moves"].items()})
    return tuple(found.values())


def all_patterns() -> list[Pattern]:
    return [pattern for grammar in grammars() for move in grammar.moves.values() for pattern in move.patterns]


def _move(kind: str, name: str, row: dict[str, Any]) -> Move:
    return Move(
        name,
        (row["math"], *row.get("also", ())) if "math" in row else (),
        tuple(row.get("situation", "").split()),
        frozenset(row.get("marks", "").split()),
        _condition(row.get("when", "").split()),
        tuple(_pattern(f"{kind}.{name}", line) for line in row["say"].splitlines()),
    )


def _pattern(source: str, line: str) -> Pattern:
    terms = re.findall(r"@(\S+) ", line)
    text = re.sub(r"@\S+ ", "", line)
    joins = text.startswith("+ ")
    terms += ["joinable"] * joins + [NEEDS[field] for field in FIELD.findall(text) if field in NEEDS]
    terms += ["!past"] if PRESENT.search(text) else []
    return Pattern(source, text.removeprefix("+ "), _condition(terms), joins)


def _condition(terms: list[str]) -> Condition:
    return Condition(tuple((term[0] == "!", frozenset(term.lstrip("!").split("/"))) for term in terms))
