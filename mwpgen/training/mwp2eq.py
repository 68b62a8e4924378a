"""mwp2eq: a second GPT-2 that reads a story and writes its equation, token by token.

One such model supplies `L_eq` and ranks samples. Another, trained apart, is the judge of ACC-eq.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch

from mwpgen.errors import InputError
from mwpgen.training.batches import Batch, log_probabilities, to_device, token_losses
from mwpgen.training.config import Config, Mwp2eq
from mwpgen.training.examples import Example, appearance_order, meaning, renamed
from mwpgen.training.folders import CHECKPOINT, claimed
from mwpgen.training.lengths import usable
from mwpgen.training.loop import Loop
from mwpgen.training.models import LanguageModel, new_model
from mwpgen.training.sampling import complete, inference_chunks
from mwpgen.training.splits import Splits
from mwpgen.training.storage import load_model, read_note, save_model
from mwpgen.training.terms import Objective, Term
from mwpgen.training.vocabulary import Vocabulary

Role = Literal["mwp2eq", "judge"]

_MAX_EQUATION_TOKENS = 48


@lru_cache(maxsize=2**16)
def as_read(story: str, shape: str) -> Example:
    """A pair as mwp2eq sees it, with the slots named in order of appearance."""
    order = appearance_order(story)
    return Example(renamed(story, order), renamed(shape, order))


def _encoded(vocabulary: Vocabulary, pairs: Sequence[Example]) -> tuple[list[list[int]], list[list[int]]]:
    read = [as_read(pair.story, pair.shape) for pair in pairs]
    return vocabulary.continuations(p.story for p in read), vocabulary.continuations(p.shape for p in read)


class EquationObjective(Objective):
    def __init__(self, model: LanguageModel) -> None:
        super().__init__()
        self.model, self.network = model, model.network

    def forward(self, examples: Sequence[Example], seeds: Sequence[int], stage: Mwp2eq) -> dict[str, Term]:
        device = self.model.body.wte.weight.device
        stories, shapes = _encoded(self.model.vocabulary, examples)
        if not stage.story_weight:
            batch = Batch.of(stories, shapes, device)
            losses = token_losses(log_probabilities(self.model.body, batch), batch)
            return {"equation": Term(losses.sum(), len(losses), 1.0)}
        # A model with no pretraining learns the language by also predicting the story.
        pairs = list(zip(stories, shapes, strict=True))
        batch = Batch.of([story[:1] for story in stories], [story[1:] + shape for story, shape in pairs], device)
        losses = token_losses(log_probabilities(self.model.body, batch), batch)
        flags = np.concatenate([np.arange(1, len(story) + len(shape)) >= len(story) for story, shape in pairs])
        in_equation = to_device(flags, device)
        return {
            "equation": Term((losses * in_equation).sum(), int(flags.sum()), 1.0),
            "story": Term((losses * ~in_equation).sum(), int((~flags).sum()), stage.story_weight),
        }


def _spelt_alike(pairs: Sequence[Example]) -> list[Example]:
    """Give equivalent shapes their commonest spelling. To the judge, `B + C` is as good as `C + B`."""
    read = [as_read(pair.story, pair.shape) for pair in pairs]
    commonest: dict[object, str] = {}
    spelling = {
        shape: commonest.setdefault(meaning(shape) or shape, shape)
        for shape, _ in Counter(pair.shape for pair in read).most_common()
    }
    return [Example(pair.story, spelling[pair.shape]) for pair in read]


def folder_of(config: Config, role: Role) -> Path:
    return Path(getattr(config, role).path or Path(config.output, role))


def train_mwp2eq(config: Config, splits: Splits, role: Role, accelerator: Any) -> Path:
    """Train on the real pairs, unless that is done already. Return the model's folder."""
    folder = folder_of(config, role)
    if not (folder / "model").is_dir():
        with claimed(folder):
            _fit(config, splits, role, accelerator)
    if read_note(folder / "model").get("data") != splits.fingerprint():
        raise InputError(f"{folder} was trained on other data, perhaps on this test fold. Change {role}.path.")
    return folder


def _fit(config: Config, splits: Splits, role: Role, accelerator: Any) -> None:
    folder, seed = folder_of(config, role), config.seed + (1000 if role == "mwp2eq" else 2000)
    torch.manual_seed(seed)
    model = new_model(config.model, splits.train)
    pairs = [*splits.train, *splits.valid]
    pairs = _spelt_alike(pairs) if role == "judge" else pairs
    train = usable(pairs[: len(splits.train)], model, config.model.max_tokens)
    valid = usable(pairs[len(splits.train) :], model, config.model.max_tokens)
    objective = EquationObjective(model)
    history = Loop(objective, train, valid, config.trainer, seed, folder, accelerator).fit([getattr(config, role)])
    if accelerator.is_main_process:
        save_model(model, folder / "model", {"role": role, "data": splits.fingerprint(), "stages": history})
        (folder / CHECKPOINT).unlink(missing_ok=True)
    accelerator.wait_for_everyone()


def load_mwp2eq(folder: Path, role: Role, device: Any) -> LanguageModel:
    found = read_note(folder / "model").get("role")
    if found != role:
        raise InputError(f"{folder} is a {found}, not a {role}. The judge must be a model used for nothing else.")
    model = load_model(folder / "model")
    model.network.to(device).eval()
    return model


def _clipped(model: LanguageModel, stories: list[list[int]]) -> list[list[int]]:
    room = model.network.config.n_positions - 2 * _MAX_EQUATION_TOKENS
    return [story[-room:] for story in stories]


def read_equations(model: LanguageModel, stories: Sequence[str]) -> list[str]:
    """Each story's shape as the model reads it, in the story's own slot names."""
    orders = list(map(appearance_order, stories))
    contexts = _clipped(model, model.vocabulary.continuations(map(renamed, stories, orders)))
    shapes = complete(model, contexts, _MAX_EQUATION_TOKENS, temperature=0.0)
    return [
        renamed(shape, {new: old for old, new in order.items()}) for shape, order in zip(shapes, orders, strict=True)
    ]


@torch.no_grad()
def equation_losses(model: LanguageModel, pairs: Sequence[Example]) -> list[float]:
    """For each pair, minus the log-probability of its shape given its story."""
    stories, shapes = _encoded(model.vocabulary, pairs)
    stories, shapes = _clipped(model, stories), [shape[: 2 * _MAX_EQUATION_TOKENS] for shape in shapes]
    device = model.body.wte.weight.device
    totals = np.zeros(len(pairs))
    for chunk in inference_chunks(stories, device):
        batch = Batch.of([stories[n] for n in chunk], [shapes[n] for n in chunk], device)
        losses = token_losses(log_probabilities(model.body, batch), batch).cpu().numpy()
        totals[chunk] = np.add.reduceat(losses, np.cumsum([0, *(len(shapes[n]) for n in chunk[:-1])]))
    return totals.tolist()
