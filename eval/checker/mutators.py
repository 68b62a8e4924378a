"""Changes to a story after which it no longer gives its equation.

Each function yields every such change of one kind. Its conditions say when the change is sure to matter,
and never depend on what the checker makes of the result.
"""

import re
from collections.abc import Callable, Iterator

from eval.checker.surface import (
    AMOUNT,
    ASKED,
    WORDINGS,
    Story,
    capitalized,
    conjugate,
    find_verb,
    people,
    splice,
    verb_forms,
)
from mwpgen.equation import Op
from mwpgen.language.nouns import plural
from mwpgen.language.verbs import inflect

Texts = Iterator[str]
FRAMES = WORDINGS["frames"]
ALL_VERBS = tuple(WORDINGS["verbs"])
WHO = r"(?P<who>[A-Z][a-z]+|he|she|the [a-z]+)"
NOW = r"(?:now|left|left over|in all|in total|altogether)"
STOCK_QUESTION = re.compile(rf"How (?:many|much) (?!more|fewer|times)[\w -]+? (?:does|did) {WHO} have {NOW}\?")
PLACE_QUESTION = re.compile(
    r"How many (?!more|fewer|times)[\w -]+? (?:are|were) (?:there now|left|[io]n the \w+ now)\?"
)
TALLY_QUESTION = re.compile(rf"How many [\w -]+? (?:does|did) {WHO} (?P<verb>\w+) (?:in all|in total|altogether)\?")
# A capacity or a goal is a bound already.
BOUNDED = re.compile(r"\b(need|want|hold|held|fit|seat|carr|least|most|about|goal|take|took)")


def verb_reversed(story: Story) -> Texts:
    if not STOCK_QUESTION.fullmatch(story.question):
        return
    for index, statement in story.numbered():
        # Whether someone else eats 2 of them or gets 2 of them, they are gone.
        if not index or re.search(r"\d of | from ", statement):
            continue
        if verb := find_verb(statement, "lose"):
            for other in ("find", "get", "win"):
                yield story.changed(index, splice(verb, inflect(other, verb_forms("lose")[verb[0]][1])))
        elif (verb := find_verb(statement, "gain")) and " more " in statement and " than " not in statement:
            for other in ("lose", "give away", "sell"):
                lost = splice(verb, inflect(other, verb_forms("gain")[verb[0]][1]))
                yield story.changed(index, lost.replace(" more ", " "))


def comparison_reversed(story: Story) -> Texts:
    pairs = {"more": "fewer", "longer": "shorter", "taller": "shorter", "older": "younger", "heavier": "lighter"}
    pairs |= {other: word for word, other in pairs.items()} | {"less": "more"}
    for word in re.finditer(rf"\b({'|'.join(pairs)})\b(?=[^.?]* than )", story.text):
        # In "more older people", the second word only describes.
        if not story.text[: word.start()].endswith(("more ", "fewer ")):
            yield splice(word, pairs[word[0]])


def people_exchanged(story: Story) -> Texts:
    """The giver becomes the receiver, or the two sides of a comparison change places."""
    for index, statement in story.numbered():
        names = people(statement)
        directed = re.search(r" (than|as many|gives|gave) ", statement) and not re.search(r" (he|she) ", statement)
        if len(names) == 2 and directed and set(names) & set(people(story.question)):
            first, second = names
            yield story.changed(index, second.join(part.replace(second, first) for part in statement.split(first)))


def person_in_question(story: Story) -> Texts:
    asked = re.search(r"\b(?:does|did|will|can) ([A-Z][a-z]+|he|she) (?!and)", story.question)
    # A question with numbers of its own may hold for anyone.
    if asked and people(story.body) and not re.search(r"\d| an? ", story.question):
        for stranger in story.unused(WORDINGS["strangers"]):
            yield story.asking(splice(asked, stranger, 1))


def person_in_statement(story: Story) -> Texts:
    """Someone else has or gains what the question's person did."""
    asked = STOCK_QUESTION.fullmatch(story.question) or TALLY_QUESTION.fullmatch(story.question)
    if not asked or people(story.body) != [asked["who"]]:
        return
    for index, statement in story.numbered():
        verb = find_verb(statement, "hold", "gain")
        subject = verb and re.search(rf"\b({asked['who']}|[Hh]e|[Ss]he)(?= {verb[0]} )", statement)
        if subject:
            for stranger in story.unused(WORDINGS["strangers"]):
                yield story.changed(index, splice(subject, stranger))


def thing_in_question(story: Story) -> Texts:
    if story.things and (asked := ASKED.search(story.question)):
        for other in story.unused(WORDINGS["things"]):
            yield story.asking(splice(asked, other, "things"))


def thing_in_statement(story: Story) -> Texts:
    if not story.things:
        return
    for index, statement in story.numbered():
        for found in re.finditer(rf"\d (?:more |fewer |of the )?({re.escape(story.things)})\b", statement):
            for other in story.unused(WORDINGS["things"]):
                yield story.changed(index, splice(found, other, 1))


def color_swapped(story: Story) -> Texts:
    for color in WORDINGS["colors"]:
        if f"many {color} " in story.question:
            for found in re.finditer(rf"(?:\d|many) ({color}) ", story.text):
                yield from (splice(found, other, 1) for other in story.unused(WORDINGS["colors"]))


def unit_swapped(story: Story) -> Texts:
    """One mention of a unit changes, where the story has another that stays. "In each of 6 weeks" only counts."""
    for unit, others in WORDINGS["units"].items():
        found = re.finditer(rf"(?:\d|[Hh]ow many)(?: more)? ({unit})\b", story.text)
        mentions = [match for match in found if not re.search(r"each of \d*$", story.text[: match.start()])]
        if len(mentions) > 1:
            yield from (splice(mention, other, 1) for mention in mentions for other in others)
    prices = [amount for amount in AMOUNT.finditer(story.text) if amount[0].startswith("$")]
    if len(prices) > 1:
        for price in prices:
            yield from (splice(price, f"{price['digits']} {other}") for other in WORDINGS["units"]["dollars"])


def question_dropped(story: Story) -> Texts:
    yield story.body


def question_replaced(story: Story) -> Texts:
    if story.things and people(story.body):
        for frame in FRAMES["other_question"]:
            yield story.asking(frame.format(who=people(story.body)[0], things=story.things))


def question_turned(story: Story) -> Texts:
    """To the start from the end, to the whole from one share, or to what did not happen."""
    solution = story.equation.solution
    last = solution.op if isinstance(solution, Op) else ""
    if last == "-" and (end := re.search(r"(does|did) (\w+) have left\?", story.question)):
        for start in ("at first", "to begin with", "at the start", "originally", "in the beginning"):
            yield story.asking(splice(end, f"did {end[2]} have {start}?"))
    if last == "/" and (share := re.search(r"\b(?:are|were) [io]n (each (\w+))\?", story.question)):
        yield story.asking(splice(share, f"all the {plural(share[2])}", 1))
    # The half that was not spent is as much as the half that was.
    if re.search(r"half|1/2|50%", story.text):
        return
    if verb := re.search(r"\b(?:does|did) (?:[A-Z][a-z]+|he|she)( )(?!and|not)", story.question):
        yield from (story.asking(splice(verb, word, 1)) for word in (" not ", " never "))


def sentence_dropped(story: Story) -> Texts:
    for index, _ in story.numbered():
        yield story.changed(index, "")


def _framed(story: Story, name: str) -> Texts:
    for index, statement in story.numbered():
        inner = statement[:-1]
        if not people(inner.split()[0]):
            inner = inner[0].lower() + inner[1:]
        if name == "denied" or not BOUNDED.search(statement):
            yield from (story.changed(index, capitalized(frame.format(s=inner))) for frame in FRAMES[name])


def _reworded(story: Story, name: str, *groups: str) -> Texts:
    for index, statement in story.numbered():
        if verb := find_verb(statement, *groups):
            base, form = verb_forms(*groups)[verb[0]]
            for frame in FRAMES[name]:
                words = conjugate(frame, form).format(do=inflect("do", form), base=base, verb=verb[0])
                yield story.changed(index, splice(verb, words))


def sentence_denied(story: Story) -> Texts:
    return _framed(story, "denied")


def verb_negated(story: Story) -> Texts:
    yield from _reworded(story, "negated", *ALL_VERBS)
    yield from _reworded(story, "undone", "gain", "lose")
    for index, statement in story.numbered():
        if verb := re.search(r"\b(is|are|was|were)(?= \$?\d)", statement):
            yield from (story.changed(index, splice(verb, verb[0] + word)) for word in (" not", "n't", " never"))


def sentence_doubted(story: Story) -> Texts:
    return _framed(story, "doubted")


def verb_hedged(story: Story) -> Texts:
    yield from _reworded(story, "unsure", "hold", "gain", "lose")
    # A plan is as good as a deed to a question about what will be, but not to one about what is.
    if STOCK_QUESTION.fullmatch(story.question) or TALLY_QUESTION.fullmatch(story.question):
        yield from _reworded(story, "intended", "gain", "lose")


def number_hedged(story: Story) -> Texts:
    for index, statement in story.numbered():
        if not BOUNDED.search(statement):
            for amount in AMOUNT.finditer(statement):
                for frame in FRAMES["bound"]:
                    yield story.changed(index, capitalized(splice(amount, frame.format(n=amount[0]))))


def _events(story: Story, name: str, **words: str) -> Texts:
    stranger = story.unused(WORDINGS["strangers"])[0]
    for frame in FRAMES[name]:
        event = conjugate(frame, "past" if name == "place_event" else story.form)
        event = event.format(stranger=stranger, things=story.things, **words)
        body = story.body[:-1] + event if name == "owner_clause" else f"{story.body} {capitalized(event)}"
        yield f"{body} {story.question}"


def _owner(story: Story, asked: re.Match[str]) -> str:
    """The question's person by name, or "" if a pronoun could be more than one person."""
    if asked["who"] not in ("he", "she"):
        return asked["who"]
    return names[0] if len(names := people(story.body)) == 1 else ""


def event_for_owner(story: Story) -> Texts:
    if (asked := STOCK_QUESTION.fullmatch(story.question)) and (who := _owner(story, asked)):
        if story.question.startswith("How much money"):
            yield from _events(story, "money_event", who=who)
        elif story.things and story.things not in ("cents", "dollars", "minutes", "hours", "days"):
            yield from _events(story, "owner_event", who=who)
            yield from _events(story, "owner_clause", who=who)


def event_in_place(story: Story) -> Texts:
    if story.things and PLACE_QUESTION.fullmatch(story.question):
        yield from _events(story, "place_event")


def event_in_tally(story: Story) -> Texts:
    asked = TALLY_QUESTION.fullmatch(story.question)
    if asked and story.things and asked["verb"] not in ("have", "need") and (who := _owner(story, asked)):
        yield from _events(story, "tally_event", who=who, verb=inflect(asked["verb"], story.form))


MUTATORS: tuple[Callable[[Story], Texts], ...] = (
    *(verb_reversed, comparison_reversed, people_exchanged, person_in_question, person_in_statement),
    *(thing_in_question, thing_in_statement, color_swapped, unit_swapped),
    *(question_dropped, question_replaced, question_turned),
    *(sentence_dropped, sentence_denied, verb_negated, sentence_doubted, verb_hedged, number_hedged),
    *(event_for_owner, event_in_place, event_in_tally),
)
