"""How often the model's stories verify, whether requests are met, and how varied the problems are."""

import json
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mwpgen.curriculum.catalog import Catalog
from mwpgen.curriculum.standards import standards
from mwpgen.generation import Generation, generate
from mwpgen.language.rendering import PLACEHOLDER

EQUATIONS = ("a+b", "a-b", "a*b", "a/b", "a+x=c", "a+b-c", "(a-b)/c", "a*(b+c)", "a*b-c", "a*b+c*d")
TOPICS = (
    *("dinosaurs", "soccer", "space", "pizza", "horses", "pirates"),
    *("music", "robots", "camping", "minecraft", "penguins", "lighthouses"),
)
HELD_OUT = tomllib.loads((Path(__file__).parents[2] / "training" / "data" / "held-out.toml").read_text())


def grid() -> list[Generation]:
    """Five problems for each equation on each topic."""
    pairs = [(equation, topic) for equation in EQUATIONS for topic in TOPICS]
    return [generate(equation, topic=topic, n=5, seed=seed) for seed, (equation, topic) in enumerate(pairs, 3000)]


def every_standard() -> list[Generation]:
    topics = [name for name in Catalog().names if name not in HELD_OUT["themes"]][::5]
    return [generate(standard=row.id, topic=topics[seed], n=10, seed=seed) for seed, row in enumerate(standards())]


def held_out_themes() -> list[Generation]:
    return [
        generate(EQUATIONS[seed % len(EQUATIONS)], topic=topic, n=5, seed=seed)
        for seed, topic in enumerate(HELD_OUT["themes"])
    ]


def held_out_shapes() -> list[Generation]:
    equations = [shape.lower() for shape in HELD_OUT["shapes"]]
    return [generate(text, topic=TOPICS[seed], n=5, seed=seed, max_samples=40) for seed, text in enumerate(equations)]


def summary(results: list[Generation]) -> dict[str, Any]:
    samples = [sample for result in results for sample in result.samples]
    return {
        "requests": len(results),
        "met": sum(result.complete for result in results),
        "samples": len(samples),
        "verified_share": round(sum(sample.verdict == "verified" for sample in samples) / len(samples), 3),
    }


def masked(story: str) -> str:
    """A story with slots, without its names and pronouns."""
    return re.sub(r"(?i)\b(?:she|he|her|him|his)\b", "_", PLACEHOLDER.sub("_", story))


def delivered(results: Iterable[Generation]) -> list[str]:
    return [masked(sample.story) for result in results for sample in result.samples if not sample.rejection]


def variety() -> dict[str, int]:
    """Of 50 problems for one request, how many differ in more than names and numbers."""
    requests = {"x = a * b - c": "dinosaurs", "x = a + b": "soccer"}
    return {
        f"{equation}, {topic}": len(set(delivered([generate(equation, topic=topic, n=50, seed=1)])))
        for equation, topic in requests.items()
    }


def repeats(results: list[Generation], corpus: Path) -> dict[str, int]:
    """How many delivered problems are a training story, once names and numbers are masked."""
    with corpus.open(encoding="utf-8") as lines:
        trained = {masked(json.loads(line)["story"]) for line in lines}
    stories = delivered(results)
    return {"problems": len(stories), "in_corpus": sum(story in trained for story in stories)}
