"""Giving a pupil a part in a story, whatever its scene."""

import re
from dataclasses import replace

from mwpgen.classroom.words import folded, section
from mwpgen.curriculum.referring import echoes, head, is_person
from mwpgen.curriculum.scenes import Scene
from mwpgen.generation.planning import Plan
from mwpgen.generation.prompt import scene_keywords
from mwpgen.language.agreement import article_for
from mwpgen.language.names import pronoun_for
from mwpgen.language.rendering import PLACEHOLDER

ACTED = ("stock", "tally", "shop", "amount", "length", "trip", "time")
OWNED = ("plot", "box", "growth")


def takes_role(scene: Scene) -> bool:
    """Whether the scene's actor is a person, such as a pirate, whom a pupil can play."""
    # Casting a pupil as a queen would be a guess at who they are.
    is_gendered = pronoun_for(head(scene.who)) or head(scene.who) in folded("casting", "gendered")
    return bool(scene.who) and is_person(scene.who) and not is_gendered


def has_part(scene: Scene) -> bool:
    """Whether a pupil acts in the scene or owns its thing, and does not merely look on."""
    return scene.kind in OWNED or (scene.kind in ACTED and (not scene.who or takes_role(scene)))


def prompt_for(plan: Plan, units: str) -> str:
    """The plan's prompt, without an actor whom the pupil will play. The model then writes about a named child."""
    if not takes_role(plan.scene):
        return plan.prompt
    return plan.prompt.replace(scene_keywords(plan.scene, units), scene_keywords(replace(plan.scene, who=""), units))


def added_words() -> set[str]:
    """The words that `cast` may add, which the model's own vocabulary need not have."""
    return {"s", "an", *re.findall("[a-z]+", " ".join(section("casting")["openings"].values()))}


def cast(story: str, plan: Plan) -> str:
    """The story with a placeholder for the pupil as its first person, or "" if it is of no use."""
    scene = plan.scene
    if person := PLACEHOLDER.search(story):
        needs_role = takes_role(scene) and not re.search(rf"{person[0]} (?:is|was) an? ", story)
        needs_role = needs_role and not echoes(scene.who, scene.place)
        return f"{person[0]} is {article_for(scene.who)} {scene.who}. {story}" if needs_role else story
    if not story or (scene.kind == "tally" and has_part(scene)):
        # The prompt named no actor, so the model made one up, as in "A gem is playing Minecraft."
        return ""
    if scene.kind in OWNED and scene.thing:
        owned, count = re.subn(
            rf"\b(?:[Aa]n?|The) (?=(?:\w+ )?{re.escape(scene.thing.one)}\b)", "Mary's ", story, count=1
        )
        if count:
            return owned
    assert plan.topic
    openings = section("casting")["openings"]
    opening: str = openings.get(scene.kind, openings["other"])
    topic = f"{article_for(plan.topic.modifier)} {plan.topic.modifier}"
    return f"{opening.format(things=scene.thing and scene.thing.many, topic=topic)} {story}"
