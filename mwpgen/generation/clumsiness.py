"""Finding wording that is correct and that a teacher would still rewrite."""

import re
from collections.abc import Iterator
from itertools import chain

from mwpgen.curriculum.referring import can_shorten, echoes, head, is_fixed_phrase, is_person, listed, namesakes
from mwpgen.curriculum.scenes import Scene
from mwpgen.language import nouns
from mwpgen.language.names import pronoun_for
from mwpgen.language.nouns import singular
from mwpgen.language.proofreading import sentences
from mwpgen.language.units import find_unit
from mwpgen.language.verbs import inflect

MOST_FULL_MENTIONS = 3
# "5 more minutes" and "more time" name an amount, and no occasion.
TIMES = sorted(word for word in nouns.listed("time") if word != "time" and not find_unit(word))
OCCASION = rf"\b(?:\w+day|second|third|next|{'|'.join(TIMES)})\b"
AWKWARD = {
    # "3 more on Tuesday" may be another 3, or 3 more than on Monday.
    "more in two senses": rf"\d more\b(?![^.]* than)[^.,?]*{OCCASION}|{OCCASION}[^.]*\d more\b(?![^.]* than)",
    "a pastime that may take in the other": r"\bspend (?:shopping|playing|practicing|training|working|exercising)\?",
    "then after no event": r"^[^.]* ha[sd] [^.]*\. Then \w+ (?:puts?|pours?|poured) all\b",
    "one leg or the whole trip": r"\bThen \w+ \w+ (to [\w ]+)\..*\bHow (?:far|many) [^.]* \1\?",
    "an opening told twice": r"(?:^|\. )([A-Z][a-z ]+), [^.]*\. \1,",
    "the rest told twice": r"\bthe rest\b.*\bfrom the rest\?",
    "a phrase that makes a class giggle": r"\b(?:his|her|their) (?:\d+ )?(?:balls|nuts)\b",
    "a noun that describes itself": r"\b(\w{3,}) \1e?s\b",
    "to get to have": r"\bto get to (?:have|reach)\b",
    "a verb that repeats its noun": r"\b(\w{3,})ers (?:are |were )?\1ing\b",
    "a shape that comes from nowhere": r"^\w+ (?:is|was) \w+ing [^.]*\. An? (?:rectangular|square) ",
    "a stray place": r"^[\w ]+ (?:is|was) \w+ing [^.]*\. At (?:home|work),",
    "so far in the past": r"\bSo far, \w+ had\b",
    "packs that come from nowhere": r"\. Each \w+ ha[sd] \d[^.]*\. How many [^.]* need to buy\?",
    "one cut from several pieces": r"\bEach piece \w+ [^.]* long\. [\w ,]+ cuts? off [\d./ ]+\w+\.",
    "going twice": r"\bgoing to\b.*\bgoing to\b",
    "a small one that holds more": r"small \w[^.]* h[oe]lds?[^.]*\. It h\w+ [^.]*(?:more than|as much as) an? large"
    r"|large \w[^.]* h[oe]lds?[^.]*\. It h\w+ [^.]*less than an? small"
    r"|small \w[^.]* h[oe]lds? [^.]*(?:more than|as much as) (?:an?|the) large"
    r"|large \w[^.]* h[oe]lds? [^.]*less than (?:an?|the) small",
    "a repeated phrase": r"\b(?:in|on) each and [^.?]*\b(?:in|on) each\b",
    "money in fractions": r"[$£€₹][\d ,]*\d/\d",
    "another speed": r"\banother [\d./ ]+\w+ per\b",
    "the wrong preposition": r"\bon (?:each|every) (?:group|friend|child|person)\b|\bin each friend",
    "mixed tenses": r"^[^.]*\b[Tt]here were\b.*\bHow many [^.]*\bare\b|\b(?:was|were|did)\b[^.,]*\bnow\?"
    r"|^[^.]*\bwas \w+ing\b.*\bdo(?:es)? [^.]*\?",
    "a sentence with no end": r"\b(?:is|are|was|were)\.",
    "events as things that are there": r"\bThere (?:are|were) [^.]*\bnext month\b",
    "an empty opening": r"^\w+ (?:(?:is|was) (?:at home|at work|in the [\w ]+ app)|ha[sd] \d+ minutes)\.",
    "left in two senses": r"\bleft\. How many (?![^?]*\b(?:are|were|does|did|do|will)\b)[\w ]+ left\?",
    "two sentences that start with then": r"\bThen [^.]*\. Then\b",
}
# Nobody sets out to use eggs or nails: they are what a cake or a birdhouse takes.
AIMS = re.compile(r"\bit take\b|\bto (?:use|reach)\b|\b(?:this|each) month\b")
PERSON_AS_IT = re.compile(
    r"\b(?:does|did|will|can|would) it (?!take\b|cost\b)|\b[Ii]t (?:g[ai]ves?|buys|bought|use[sd])\b"
)
MID_CAPITAL = re.compile(r"(?<=[a-z\d] )[A-Z][a-z]+")
UNPRICED = ("time", "growth", "temperature")
LONG_PERIODS = ("month", "year", "season", "summer", "winter")
TRADE = re.compile(r"\b(?:sell|sold|order|deliver|ship|borrow|gift set)")


def find_clumsiness(text: str, scene: Scene) -> str:
    """What a teacher would reword in a story about the scene, or ""."""
    faults = (fault for fault, pattern in AWKWARD.items() if re.search(pattern, text))
    of_scene = (
        find(text, scene) for find in (_naming_faults, _role_faults, _event_faults, _trade_faults, _measure_faults)
    )
    return next(chain(faults, *of_scene), "")


def _naming_faults(text: str, scene: Scene) -> Iterator[str]:
    for noun in scene.nouns:
        full = _count(noun.one, noun.many, text)
        if full > MOST_FULL_MENTIONS and can_shorten(noun.one, scene):
            yield "a long name repeated"
        short = _count(head(noun.one), head(noun.many), re.sub(r"\b(?:its|an|the) area\b", "", text, flags=re.I))
        if is_fixed_phrase(noun.one) and short > full + namesakes(noun.one, scene):
            yield "a name cut short"
    if scene.thing and scene.kinds:
        things, kinds = re.escape(head(scene.thing.many)), "|".join(map(re.escape, scene.kinds))
        if re.search(rf"\d (?:{re.escape(scene.thing.many)}|{things}) and \d+ (?:{kinds}) ", text):
            yield "a kind beside the whole"
    written = {word for phrase in scene.phrases for word in re.findall(r"\w+", phrase)}
    if any(word not in written and word.lower() in written for word in MID_CAPITAL.findall(text)):
        yield "a stray capital"


def _role_faults(text: str, scene: Scene) -> Iterator[str]:
    """Faults in how the story speaks of an actor such as "a baker"."""
    if not scene.who:
        return
    who, is_human = re.escape(scene.who), is_person(scene.who)
    if " " in scene.who and _count(scene.who, scene.who, text) > MOST_FULL_MENTIONS:
        yield "a long name repeated"
    if scene.place and echoes(scene.place, scene.who):
        parts = (part.lower() for part in sentences(text))
        if any(scene.place.lower() in part and scene.who.lower() in part for part in parts):
            yield "a place that repeats the role"
    if (
        scene.doing
        and scene.who in text
        and (echoes(head(scene.who), scene.doing.split()[0]) or scene.who in scene.doing)
    ):
        yield "a deed that repeats the role"
    if named := re.match(rf"(\w+) (?:is|was) an? {who}\.", text):
        if not is_human:
            yield "a person who is a group or a thing"
        if head(scene.who) in listed("women" if pronoun_for(named[1].lower()) == "he" else "men"):
            yield "a role that does not suit the name"
    if is_human and re.search(rf"(?i)\b(?:at|in) the {who},", text):
        yield "a role taken for a place"
    then_it = rf"\b{who} \w+ [^.]*\d[^.]*\. (?:It|(?:Then|Next,|Later,) it) (?!h[oe]ld|is|was|took|takes)"
    deeds = [verb.split()[0] for verb in (scene.verb, scene.gain, scene.lose, "spend", "need") if verb]
    it_does = rf"\b[Ii]t (?:{'|'.join(inflect(verb, form) for verb in deeds for form in ('third', 'past'))})\b"
    if is_human and any(re.search(pattern, text) for pattern in (PERSON_AS_IT, then_it, it_does)):
        yield "a person called it"
    if re.search(rf"(?:^|\. ){who} ", text):
        yield "a role with no article"
    if "free time" in text:
        yield "free time spent at work"


def _trade_faults(text: str, scene: Scene) -> Iterator[str]:
    if scene.price and scene.thing and head(scene.thing.one) in listed("services") and TRADE.search(text):
        yield "a service sold as goods"
    group = (
        scene.group if scene.kind == "stock" and scene.group and head(scene.group.one) not in listed("packs") else None
    )
    if group and re.search(rf"How many {re.escape(group.many)} .* buy\?", text):
        yield "buying what is not sold"
    if (scene.kind in UNPRICED or head(scene.stuff) in listed("free_stuff")) and re.search("[$£€₹]", text):
        yield "a price for what is not sold"


def _measure_faults(text: str, scene: Scene) -> Iterator[str]:
    if scene.kind == "amount":
        units = map(find_unit, [*scene.units, *map(singular, re.findall(r"\d (?:more )?(\w+)", text))])
        if {"mass", "volume"} <= {unit.dimension for unit in units if unit}:
            yield "a liquid weighed, or a solid poured"
    for larger, count, smaller in re.findall(r"\d (\w+) and (\d+) (\w+)", text):
        big, small = find_unit(singular(larger)), find_unit(singular(smaller))
        if big and small and big.dimension == small.dimension and small.size < big.size <= int(count) * small.size:
            yield "a measure that should be carried"


def _event_faults(text: str, scene: Scene) -> Iterator[str]:
    if scene.lose:
        loses = "|".join(inflect(scene.lose, form) for form in ("third", "past"))
        first = re.search(rf"\b(?:({loses})|gives|gave) (another \d|[\d,]+ more\b(?![^.]* than))?", text)
        if first and first[1] and first[2]:
            yield "more of what has not happened"
    if scene.kind in ("stock", "amount", "length") and scene.gain != "grow" and re.search(r"\bgr[oe]ws? \w* ?\d", text):
        yield "a verb from another scene"
    if scene.kind == "growth" and not scene.time and re.search(r"\bgr[oe]w", text):
        yield "a verb from another scene"
    if scene.kind == "crowd" and scene.group and head(scene.group.one) not in listed("heaps"):
        formed = rf"\bform(?:ed)? [^.?]*{re.escape(scene.group.many)}|{re.escape(scene.group.many)} [^.?]*\bform\?"
        if re.search(formed, text):
            yield "forming what is only filled"
    rival = re.search(r"\b(?:as far as|farther than) an? ([a-z ]+)", text)
    if scene.kind == "trip" and rival and head(scene.who) not in rival[1]:
        yield "an invented traveller"
    if scene.kind == "tally" and scene.period and scene.period.one in LONG_PERIODS and re.search(r"\wday\b", text):
        yield "a month's work in a day"
    if scene.verb == "use" and AIMS.search(text):
        yield "an aim that nobody has"
    for activity in scene.activities:
        if re.search(
            rf"{re.escape(activity)}(?: and(?: \d+ \w+)?|\. Then [^.]*\d minutes) {re.escape(activity)}", text
        ):
            yield "an activity told twice"


def _count(one: str, many: str, text: str) -> int:
    return len(re.findall(rf"(?i)\b(?:{re.escape(one)}|{re.escape(many)})\b", text))
