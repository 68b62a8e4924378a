"""Reading a clause that gives an amount: a plain one, one for each of something, or one in groups."""

from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.frames import Frame
from mwpgen.checker.meaning.references import References
from mwpgen.checker.statements.amounts import EACH_OR_ALL, AmountReader
from mwpgen.checker.statements.grouping import read_groups
from mwpgen.checker.statements.rates import read_rate
from mwpgen.checker.statements.recording import record
from mwpgen.checker.verdicts import Unreadable


def read_amount(frame: Frame, refs: References) -> None:
    reader = AmountReader(frame, refs)
    item, thing = reader.item, reader.thing
    if frame.kind == "fill" and frame.contents and not frame.contents_per and item.amount != "one":
        raise Unreadable(EACH_OR_ALL)
    if frame.per:
        read_rate(reader)
    elif frame.groups:
        read_groups(reader)
    elif _gives_only_contents(frame, item):
        reader.fill(thing, frame.contents).bound = False
        refs.facts.setting.append(Thing(f"{frame.verb}ing"))
    else:
        record(reader, reader.entry(thing, reader.values.of(item, thing)))


def _gives_only_contents(frame: Frame, item: Phrase) -> bool:
    """As in "she makes bracelets with 8 beads on each"."""
    is_uncounted = item.plural and not item.amount
    return is_uncounted and frame.kind in ("make", "fill") and bool(frame.contents and frame.contents_per)
