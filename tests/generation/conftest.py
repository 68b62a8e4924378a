"""A writer that replays stories, so that the loop is tested without a model."""

import json
import random
import re

import pytest

from mwpgen.language.nouns import plural

# Stories for each kind of scene, situation and shape, with braces for the keywords of the prompt.
STORIES = {
    ("stock", "add-to", "x = B + C"): [
        "Mary has B {things}. She gets C more {things}. How many {things} does she have now?",
        "John has B {things}. Then Jane gives him C more {things}. How many {things} does John have now?",
        "At first, Tom has B {things}. Later, he gets C more. How many {things} does he have in all?",
    ],
    ("stock", "compare", "x = B - C"): [
        "Mary has B {things}. Tom has C {things}. How many more {things} does Mary have than Tom?",
    ],
    ("stock", "take-from", "x = B - C"): [
        "Mary has B {things}. She gives away C of them. How many {things} does she have left?",
        "John has B {things}. He gives C {things} to Jane. How many {things} does John have now?",
    ],
    ("stock", "add-to", "B + x = C"): [
        "Mary has B {things}. She gets some more {things}. Now she has C {things}. How many {things} did she get?",
    ],
    ("stock", "equal-groups", "x = B * C"): [
        "Mary has B {groups}. Each {group} has C {things}. How many {things} does she have?",
    ],
    ("stock", "array", "x = B * C"): [
        "There are B rows of {things}. There are C {things} in each row. How many {things} are there?",
    ],
    ("stock", "equal-groups", "x = B / C"): [
        "John shares B {things} equally among C friends. How many {things} does each friend get?",
    ],
    ("stock", "equal-groups", "x = B * C + D"): [
        "Mary has B {groups} with C {things} in each. She gets D more {things}. How many {things} does she have now?",
    ],
    ("stock", "remainder", "x = ceil ( B / C )"): [
        "Mary has B {things}. Each {group} holds C {things}. How many {groups} does she need?",
    ],
    ("shop", "equal-groups", "x = B * P"): [
        "Mary buys B {things} for P dollars each. How many dollars does she spend?",
    ],
    ("shop", "discount", "x = B * ( 1 - C % )"): [
        "The {extra} costs B dollars. It is C percent off. What is the sale price?",
    ],
    ("amount", "equal-groups", "x = B / C"): [
        "Mary has B {units} of {stuff} {place}. She divides the {stuff} equally among C {groups}. "
        "How many {units} of {stuff} are in each {group}?",
    ],
    ("amount", "take-from", "x = J - K"): [
        "Mary has J {units} of {stuff} {place}. She uses K {units} of {stuff}. How many {units} of {stuff} are left?",
    ],
    ("temperature", "signed", "x = B - C"): [
        "The temperature {place} is B degrees. It falls C degrees. What is the temperature now?",
    ],
    ("any", "add-to", "x = B + C"): [
        "The {first} has B {last}. The {first} gets C more {last}. How many {last} does the {first} have now?",
    ],
}


def words_of(kind, keywords):
    if kind == "stock":
        group = keywords[-4].partition(" ")[2]
        return {"things": keywords[-7], "group": group, "groups": plural(group)}
    if kind == "amount":
        stuff, units, group, _, _, place = keywords[-6:]
        group = group.partition(" ")[2]
        return {"stuff": stuff, "units": units, "group": group, "groups": plural(group), "place": place}
    if kind == "shop":
        return {"things": keywords[0], "extra": keywords[1]}
    return {"place": keywords[0], "first": keywords[0], "last": keywords[-1]}


class Replayer:
    name = "replay"

    def __init__(self, edit=str):
        self.edit = edit
        self.prompts = []

    def write(self, prompts, *, seed, temperature, max_tokens=120):
        self.prompts += prompts
        rng = random.Random(seed)
        return [self.edit(self.story(prompt, rng)) for prompt in prompts]

    def story(self, prompt, rng):
        scene, situation, shape = (part.strip() for part in prompt.split("|")[:3])
        kind, _, keywords = scene.partition(": ")
        stories = STORIES.get((kind, situation, shape), [""])
        words = keywords.split(", ")
        opening = f"Jane is {words.pop(0).removeprefix('while ')}. " if keywords.startswith("while ") else ""
        story = rng.choice(stories).format(**words_of(kind, words))
        return story and opening + story


@pytest.fixture(scope="session")
def replayed_model(tmp_path_factory):
    """A folder that records the replayed stories' shapes and words, as a model's does."""
    folder = tmp_path_factory.mktemp("model")
    shapes = {}
    for kind, situation, shape in STORIES:
        shapes.setdefault(shape, []).append([kind, situation])
    (folder / "shapes.json").write_text(json.dumps({"format": 1, "shapes": shapes}))
    words = set(re.findall("[a-z]+", str(list(STORIES.values())).lower())) | {"is"}
    (folder / "vocabulary.txt").write_text("\n".join(sorted(words)))
    return folder


@pytest.fixture
def replayer():
    return Replayer
