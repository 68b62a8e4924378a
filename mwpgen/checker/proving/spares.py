"""Whether a number that the answer leaves out is plainly about something else."""

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.facts.record import Entry, Facts, Rate
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.proving import charges
from mwpgen.checker.proving.kinds import may_be_the_same
from mwpgen.checker.verdicts import Quantity
from mwpgen.checker.words.question_words import FEES
from mwpgen.checker.words.statement_words import NOUNS
from mwpgen.equation import Number, names, walk
from mwpgen.language import nouns
from mwpgen.language.units import find_unit


def entries_with(facts: Facts, quantity: Quantity) -> list[Entry]:
    """The entries that were read together with this number."""
    return [e for e in facts.entries if facts.times[quantity.at] in (e.time, e.told) and "implied" not in e.flags]


def is_spare(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """Whether a number that the answer does not need is clearly not meant to be needed."""
    entries = entries_with(facts, quantity)
    if quantity.role == "rate":
        return _is_idle_rate(facts, quantity, used)
    if quantity.role == "factor":
        return bool(entries) and all(entry.kind == "part" for entry in entries) and "rest" not in facts.asks
    if quantity.role in ("difference", "size") or _is_redundant(facts, quantity):
        return True
    if charges.may_change_total(facts, quantity) or _may_scale(facts, quantity, used):
        return False
    if not any(_same_measure(quantity.thing, noun) for noun in _in_play(facts, used)):
        return _is_other_thing(facts, quantity, used)
    if not entries or "rest" in facts.asks:
        return False
    if _may_count_repeats(facts, quantity, used):
        return False
    others = [entry for other in used for entry in entries_with(facts, other)]
    return all(_is_excluded(facts, entry, others) for entry in entries)


def _may_count_repeats(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """Whether the number is of what a rate in the answer is for: "drives 60 miles an hour ... stops for 1 hour"."""
    if "deeds" not in facts.asks or (facts.asked and _same_measure(quantity.thing, facts.asked.noun)):
        return False
    if facts.given and not any(entry.kind == "do" for entry in entries_with(facts, quantity)):
        return False
    is_own = any(not _is_someone_elses(facts, entry) for entry in entries_with(facts, quantity))
    return is_own and any(other.per and _same_measure(quantity.thing, other.per) for other in used)


def _may_scale(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """As the 250 may, in "A car uses 4 gallons to go 100 miles. Ana drives 250 miles", if the answer has the 4."""
    times = {facts.times[other.at] for other in used} - {facts.times[quantity.at]}
    samples = (rate for rate in facts.rates if rate.total and rate.time in times and not rate.size.is_used)
    return any(rate.kind in ("consume", "need") and _same_measure(quantity.thing, rate.per.noun) for rate in samples)


def _in_play(facts: Facts, used: list[Quantity]) -> set[str]:
    """The nouns that the answer has to do with."""
    return {noun for other in used for noun in (other.thing, other.per)} | {facts.asked.noun if facts.asked else ""}


def _same_measure(noun: str, other: str) -> bool:
    first, second = find_unit(noun), find_unit(other)
    if first and second:
        return first.dimension == second.dimension
    return noun == other


def _is_redundant(facts: Facts, quantity: Quantity) -> bool:
    """Whether the number stands in an equation that has already been checked against the others."""
    return any(
        isinstance(node, Number) and node.at == quantity.at
        for left, right, _ in facts.equations
        if facts.compared or not (names(left) or names(right))
        for node in (*walk(left), *walk(right))
    )


def _is_other_thing(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """A count of something else is idle, unless it is in the question's "if" or may be one of the asked kind."""
    if quantity.at in facts.conditions and "than" not in facts.asks:
        return False
    comes_or_goes = any(entry.kind in ("arrive", "leave") for entry in entries_with(facts, quantity))
    if comes_or_goes and any(entry.kind == "part" for entry in facts.entries):
        return False  # people who leave may empty seats
    actors = {rate.agent.head for rate in facts.rates if rate.agent}
    if nouns.canonical(quantity.thing) in actors or _may_be_grouped_too(facts, quantity, used):
        return False
    if _has_one_described(facts, quantity, used) or _counts_packs_of_asked(facts, quantity):
        return False
    if any("of one" in entry.flags or _is_further_pack(facts, entry) for entry in entries_with(facts, quantity)):
        return False
    if facts.asked is None or not _is_broad(facts.asked) or find_unit(quantity.thing):
        return True
    kinds = nouns.categories(nouns.canonical(quantity.thing))
    counts_by_that_name = any(other.thing == facts.asked.noun for other in used)
    return bool(kinds) and facts.asked.head not in kinds and counts_by_that_name


def _counts_packs_of_asked(facts: Facts, quantity: Quantity) -> bool:
    """As "4 trays of rolls" does, where the question is about rolls."""
    stuffs = (entry.thing.stuff for entry in entries_with(facts, quantity))
    return any(stuff and facts.asked and facts.asked.overlaps(stuff) for stuff in stuffs)


def _is_further_pack(facts: Facts, entry: Entry) -> bool:
    """As in "She has 24 pens. She gets 2 more boxes", where no boxes came before."""
    is_first = not any(other.time < entry.time and other.thing.overlaps(entry.thing) for other in facts.entries)
    return "more" in entry.flags and entry.thing.head in NOUNS["packs"] and is_first


def _has_one_described(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """As in "He fills 4 bags. He puts 6 rolls in a bag", where the one bag may stand for each."""
    head = nouns.canonical(quantity.thing)
    holders = {who for other in used for entry in entries_with(facts, other) for who in (entry.agent, entry.place)}
    return sum(who.head == head and not who.plural for who in holders if who) == 1


def _may_be_grouped_too(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    """As the trucks may, in "6 cars and 3 trucks. Each car has 4 wheels. How many wheels are there?"."""
    rates = [other for other in used if other.role == "rate"]
    head, heads = nouns.canonical(quantity.thing), {nouns.canonical(noun) for r in rates for noun in (r.thing, r.per)}
    asked = facts.asked.head if facts.asked else ""
    return any(_are_of_one_sort(head, other) for other in heads - {asked} - facts.mentioned)


def _are_of_one_sort(noun: str, other: str) -> bool:
    return {noun, other} <= nouns.listed("container") or bool(nouns.categories(noun) & nouns.categories(other))


def _is_broad(asked: Thing) -> bool:
    """True of "animals", which may take in a noun that the lexicon lacks."""
    return nouns.is_category(asked.head) and not asked.modifiers


def _is_idle_rate(facts: Facts, quantity: Quantity, used: list[Quantity]) -> bool:
    if prices := [rate for rate in facts.rates if rate.kind == "cost" and rate.time == facts.times[quantity.at]]:
        return _is_idle_price(facts, prices[0], used)
    head = nouns.canonical(quantity.thing)
    if any(rate.agent and rate.agent.head == head for rate in facts.rates):
        return False
    has_sibling = any(other.role == "rate" and other.per == quantity.per for other in used)
    in_play = _in_play(facts, used)
    if any(entry.place and entry.place.head == head for other in used for entry in entries_with(facts, other)):
        return False
    if quantity.thing not in in_play:
        is_only_spare = "stock" not in facts.asks and len(facts.quantities) <= len(used) + 1
        return has_sibling or is_only_spare or quantity.per not in in_play
    asks_for_one_kind = facts.asked is not None and bool(facts.asked.modifiers)
    if has_sibling and ("than" in facts.asks or asks_for_one_kind):
        return True
    entries = entries_with(facts, quantity)
    return bool(entries) and all(_is_someone_elses(facts, entry) for entry in entries)


def _is_idle_price(facts: Facts, price: Rate, used: list[Quantity]) -> bool:
    """Whether the price is just one on a list, of something that the question leaves out."""
    asked, goods, times = facts.asked, price.per, {facts.times[other.at] for other in used}
    if charges.may_be_charged(facts, price, [r for r in facts.rates if r.kind == "cost" and r.time in times]):
        return False
    if goods.head in FEES or goods.head in facts.mentioned:
        return asked is not None and not asked.is_money and not any(other.role == "rate" for other in used)
    if asked is None or not asked.is_money:
        uses_price = any(rate.kind == "cost" and rate.per.noun in _in_play(facts, used) for rate in facts.rates)
        return uses_price or not any(_same_measure(other.thing, "dollar") for other in used)
    if "than" not in facts.asks and any(other.per == goods.noun for other in used) and _is_bought(facts, goods):
        return False  # a second price for the same goods, such as shipping
    if facts.given or facts.asks & {"names goods", "than"}:
        return True
    return any(entry.kind in ("buy", "sell") for entry in facts.entries)


def _is_bought(facts: Facts, goods: Thing) -> bool:
    return any(entry.kind == "buy" and goods.overlaps(entry.thing) for entry in facts.entries)


def _is_excluded(facts: Facts, entry: Entry, others: list[Entry]) -> bool:
    """Whether the question clearly leaves out this entry, though it counts the same noun."""
    if entry.kind == "part" or "than" in facts.asks:
        return True
    if entry.kind == "goal":
        asked = facts.asked
        is_measured = asked and asked.unit and asked.head and entry.thing.head and not nouns.is_category(asked.head)
        return bool(is_measured) and all(other.thing.head != entry.thing.head for other in others)
    if "start" in facts.asks and entry.kind != "hold" and all(_is_opening_stock(other) for other in others):
        return True
    if any(ledger.is_sample(facts, stock) for stock in facts.stocks if stock.holder is entry.agent):
        return False
    if _carries_asked(facts, entry):
        return False
    if "more" in entry.flags and any(other.verb == entry.verb for other in others):
        return _is_someone_elses(facts, entry)
    if facts.asked and may_be_the_same(facts, facts.asked, entry.thing):
        return False
    kinds = [other.thing for other in others] + ([facts.asked] if facts.asked else [])
    if "deeds" in facts.asks or not any(kind.overlaps(entry.thing) for kind in kinds):
        return True
    return _is_elsewhere(facts, entry) or _is_someone_elses(facts, entry)


def _carries_asked(facts: Facts, entry: Entry) -> bool:
    """As in "A bus takes her 5 miles" and "Her dad drives her 5 miles", where the question is how far she goes."""
    names_her = facts.whose is not None and any(tag.head == facts.whose.head for tag in entry.tags)
    is_ride = entry.thing.dimension == "length" and entry.kind in ("take", "travel")
    return is_ride and (names_her or "owned" in entry.flags)


def _is_opening_stock(entry: Entry) -> bool:
    return entry.kind == "hold" and not entry.flags & {"now", "left"}


def _is_elsewhere(facts: Facts, entry: Entry) -> bool:
    """Whether the question is about one place, and the entry about what another holds."""
    if facts.where is None or entry.kind != "hold":
        return False
    holders = [holder for holder in (entry.place, entry.agent) if holder]
    return bool(holders) and facts.where not in holders


def _is_someone_elses(facts: Facts, entry: Entry) -> bool:
    """Whether the question is about one owner, and the entry about another who keeps a stock apart."""
    whose, agent = facts.whose, entry.agent
    if whose is None or agent is None:
        return False
    if whose.includes(agent) or whose.includes(entry.other) or (agent.owner is whose and entry.verb == "be"):
        return False
    if entry.rate and "deeds" in facts.asks:
        return True
    is_person = agent.is_name or bool(agent.pronoun)
    if not (is_person or entry.kind == "hold" or "deeds" in facts.asks):
        return False
    own = [move for stock in facts.stocks if stock.holder is agent for move in stock.moves]
    return entry.kind in ("do", "travel") or any(move.sign >= 0 for move in own)
