"""Turning an amount of one thing into another by a chain of rates: hours into miles, or pens into boxes."""

from collections.abc import Iterator
from dataclasses import dataclass

from mwpgen.checker.bookkeeping.group_sizes import links, size_of
from mwpgen.checker.facts.record import Facts, Rate
from mwpgen.checker.facts.things import Entity, Thing, in_unit, over, times
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.ledger_words import listed
from mwpgen.equation import Call, Expr

MAX_HOPS = 3


def divide(facts: Facts, total: Expr, size: Expr, per: Thing) -> Expr:
    """How many groups of `size` there are in `total`, rounded as the question asks."""
    facts.situation("equal-groups")
    count = over(total, size)
    may_round = per.unit is None or (per.unit.name in listed("calendar_units") and "whole" in facts.asks)
    if may_round and facts.asks & {"up", "down"}:
        count = Call("ceil" if "up" in facts.asks else "floor", count)
    return facts.note(count, per, rule="count")


def convert(
    facts: Facts,
    value: Expr,
    source: Thing,
    target: Thing,
    who: Entity | None = None,
    skip: Rate | None = None,
    forward_only: bool = False,
) -> Expr | None:
    """So much of `source` as so much of `target`, by the story's rates: 3 hours as miles, or 24 pens as boxes.

    With `forward_only`, rates are only multiplied by.
    """
    changes_unit = target.overlaps(source) and source.unit != target.unit
    if changes_unit and skip is None and _has_rate_between_units(facts):
        raise Unreadable(f"I cannot tell whether to convert {source.words()} to {target.words()} or to use the rate.")
    return _Conversion(facts, target, who, skip).search(value, source, forward_only, MAX_HOPS)


def _has_rate_between_units(facts: Facts) -> bool:
    """Whether a rate links two units of one dimension: "20 minutes each day"."""
    return any(per.overlaps(thing) and per.unit and per.unit != thing.unit for per, thing in links(facts))


@dataclass(frozen=True)
class _Conversion:
    """A search for a chain of rates that ends at `target`. Rates that lead straight there are tried first."""

    facts: Facts
    target: Thing
    who: Entity | None
    skip: Rate | None

    def search(self, value: Expr, source: Thing, forward_only: bool, hops: int) -> Expr | None:
        if self.target.overlaps(source):
            return in_unit(value, source, self.target)
        if hops == 0:
            return None
        for product, step in self._products(value, source):
            if (found := self.search(product, step, True, hops - 1)) is not None:
                return found
        for count, step in () if forward_only else self._quotients(value, source):
            if (found := self.search(count, step, False, hops - 1)) is not None:
                return found
        return None

    def _links(self) -> Iterator[tuple[bool, Thing, Thing]]:
        """Every link twice: first to be tried as the last hop, and then as a hop on the way."""
        for is_last in (True, False):
            for per, thing in links(self.facts):
                yield is_last, per, thing

    def _products(self, value: Expr, source: Thing) -> Iterator[tuple[Expr, Thing]]:
        """What multiplying by one rate can give: boxes as pens."""
        for is_last, per, thing in self._links():
            if self.skip and (per, thing) == (self.skip.per, self.skip.thing):
                continue
            if not per.overlaps(source) or self.target.overlaps(thing) != is_last:
                continue
            step = self.target if is_last else thing
            size = size_of(self.facts, per if per.unit else source, step, self.who, self.skip)
            if size is not None:
                self.facts.situation("equal-groups")
                yield self.facts.note(times(in_unit(value, source, per), size), step), step

    def _quotients(self, value: Expr, source: Thing) -> Iterator[tuple[Expr, Thing]]:
        """What dividing by one rate can give: pens as boxes."""
        for is_last, per, thing in self._links():
            if not thing.overlaps(source) or self.target.overlaps(per) != is_last:
                continue
            step = self.target if is_last and not per.unit else per
            size = size_of(self.facts, step, thing if thing.unit else source, self.who, self.skip)
            if size is None:
                continue
            total = in_unit(value, source, thing)
            if is_last:
                yield divide(self.facts, total, size, step), step
            else:
                yield self.facts.note(over(total, size), step, rule="plain"), step
