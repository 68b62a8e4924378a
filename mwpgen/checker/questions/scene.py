"""Guards against a question about a person, place or time that the story never spoke of."""

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.facts import wording
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.facts.times import is_when
from mwpgen.checker.meaning.asking import story_things
from mwpgen.checker.questions.question import Question
from mwpgen.checker.verdicts import Flawed
from mwpgen.checker.words.question_words import ALWAYS_KNOWN
from mwpgen.language import nouns


def require_known_agent(question: Question) -> None:
    """In a story that says whose its amounts are, the person asked about must have one."""
    agent, facts = question.frame.agent, question.facts
    if agent and _is_plural_of_one(question, agent):
        raise Flawed(f"The story does not say how many {agent.label.removeprefix('the ')} there are.")
    if agent is None or not _is_particular(agent):
        return
    roles = [who for entry in facts.entries for who in (entry.agent, entry.other, entry.place)]
    roles += [rate.agent for rate in facts.rates] + [stock.holder for stock in facts.stocks]
    known = [who for who in roles if who]
    if any(_is_particular(who) for who in known) and not any(who.includes(agent) for who in known):
        raise Flawed(f"The story gives no amount for {wording.as_object(agent)}.")


def _is_plural_of_one(question: Question, agent: Entity) -> bool:
    """True of "the dogs", in a story of "a dog"."""
    alike = [who for who in question.known if who.head == agent.head]
    is_new = agent.plural and agent.head and agent.head not in question.facts.counted
    return bool(is_new) and len(alike) == 1 and not alike[0].plural


def _is_particular(who: Entity) -> bool:
    """True of "Ana" and "her brother", but not of "the baker"."""
    return who.is_name or who.owner is not None


def require_nothing_new(question: Question) -> None:
    agent, tags = question.frame.agent, question.frame.tags
    things = _mentioned(question)
    heads = {thing.head or thing.noun for thing in things} | {"", *ALWAYS_KNOWN}
    heads |= {category for head in heads for category in nouns.categories(head)}
    people = (agent.members or (agent,)) if agent else ()
    times = [tag for tag in tags if is_when(tag) and tag.modifiers]
    strangers = [who.label for who in people if who.head not in heads]
    strangers += [tag.label for tag in tags if tag.head not in heads and not tag.head.endswith("ing")]
    strangers += [time.label for time in times if not any(time.covers(thing) for thing in things)]
    if strangers:
        raise Flawed(f'The story says nothing about "{strangers[0]}".')


def _mentioned(question: Question) -> list[Thing]:
    """Every noun of the statements."""
    facts = question.facts
    counted = story_things(facts)
    return [
        *facts.setting,
        *counted,
        *(thing.stuff for thing in counted if thing.stuff),
        *(thing for entry in facts.entries for thing in (entry.thing, *entry.tags)),
        *(tag for rate in facts.rates for tag in rate.tags),
        *(ledger.as_thing(facts, entity) for entity in question.known),
    ]
