"""Writing a run's stories for test problems, and having the judge read them."""

import dataclasses
import math
from collections.abc import Sequence

import torch

from mwpgen.evaluation.predictions import Prediction
from mwpgen.training.config import KeywordMethod
from mwpgen.training.examples import SLOT, Example
from mwpgen.training.models import LanguageModel
from mwpgen.training.mwp2eq import equation_losses, read_equations
from mwpgen.training.objective import GeneratorObjective
from mwpgen.training.prompts import prompt_of
from mwpgen.training.sampling import complete

MAX_STORY_TOKENS = 128
_CHUNK = 256


@torch.no_grad()
def keywords_for(generator: GeneratorObjective, problems: Sequence[Example], method: KeywordMethod) -> list[list[str]]:
    """A problem's given keywords, or else those that `method` takes from its real story."""
    chosen: list[list[str]] = []
    for start in range(0, len(problems), _CHUNK):
        chosen += generator.keywords(problems[start : start + _CHUNK], method, range(start, len(problems))[:_CHUNK])
    pairs = zip(problems, chosen, strict=True)
    return [words if problem.keywords is None else list(problem.keywords) for problem, words in pairs]


def write_stories(
    model: LanguageModel,
    problems: Sequence[Example],
    keywords: Sequence[Sequence[str]],
    temperature: float,
    samples: int = 1,
    ranker: LanguageModel | None = None,
) -> list[Prediction]:
    """A story for each problem: one sample, or that of several whose equation `ranker` finds likeliest."""
    room = model.network.config.n_positions // 2
    prompts = [ids[-room:] for ids in model.vocabulary.encode(list(map(prompt_of, problems, keywords)))]
    stories = complete(model, [ids for ids in prompts for _ in range(samples)], MAX_STORY_TOKENS, temperature)
    if ranker:
        pairs = [Example(story, problems[n // samples].shape) for n, story in enumerate(stories)]
        losses = [
            loss if set(SLOT.findall(pair.shape)) <= set(SLOT.findall(pair.story)) else math.inf
            for pair, loss in zip(pairs, equation_losses(ranker, pairs), strict=True)
        ]
        groups = (range(start, start + samples) for start in range(0, len(stories), samples))
        stories = [stories[min(group, key=losses.__getitem__)] for group in groups]
    return [
        Prediction(story, problem.shape, problem.story, tuple(words), problem.numbers)
        for story, problem, words in zip(stories, problems, keywords, strict=True)
    ]


def judged(judge: LanguageModel, predictions: Sequence[Prediction]) -> list[Prediction]:
    shapes = read_equations(judge, [row.prediction for row in predictions])
    return [dataclasses.replace(row, judged=shape) for row, shape in zip(predictions, shapes, strict=True)]
