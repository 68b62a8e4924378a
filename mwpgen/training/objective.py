"""The generator's loss: `L_LM + alpha L_eq + beta L_c`."""

from collections.abc import Sequence
from itertools import accumulate, compress

import numpy as np
import torch

from mwpgen.training.batches import Batch, Ids, log_probabilities, padded, to_device, token_losses
from mwpgen.training.config import KeywordMethod, Loss, Stage
from mwpgen.training.consistency import Consistency
from mwpgen.training.examples import Example
from mwpgen.training.keywords import Baselines, best, candidates
from mwpgen.training.models import LanguageModel
from mwpgen.training.prompts import prompt_of
from mwpgen.training.selector import Selector
from mwpgen.training.terms import Objective, Term


class GeneratorObjective(Objective):
    def __init__(self, model: LanguageModel, loss: Loss, baselines: Baselines) -> None:
        super().__init__()
        self.model, self.loss, self.baselines = model, loss, baselines
        self.network = model.network
        self.selector = Selector(model.body.wte.embedding_dim, loss.rho)
        self.consistency: Consistency | None = None
        self._word_ids: dict[str, Ids] = {}

    def forward(self, examples: Sequence[Example], seeds: Sequence[int], stage: Stage) -> dict[str, Term]:
        body, vocabulary = self.model.body, self.model.vocabulary
        device = body.wte.weight.device
        stories = vocabulary.continuations(example.story for example in examples)
        terms, embeddings = {}, None
        if stage.keywords == "selector":
            words = [candidates(example) for example in examples]
            logits = self._logits(stories, words)
            chances = logits.sigmoid()
            kept = _drawn(words, seeds, chances.tolist())
            prompts, owners = self._prompts_with_owners(examples, words, kept)
            batch = Batch.of(prompts, stories, device)
            # Straight through: a drawn word's embeddings are multiplied by 1, with its chance's gradient.
            gates = torch.cat([1 + (chances - chances.detach()), chances.new_ones(1)])
            owned = padded([*owners, [len(chances)] * batch.ids.shape[1]], len(chances))[:-1]
            scales = gates.index_select(0, to_device(owned.ravel(), device)).view(*owned.shape, 1)
            embeddings = body.wte(batch.ids) * scales
            terms["L_c"] = Term(self.selector.divergence(logits).sum(), len(logits), self.loss.beta)
            terms["kept"] = Term(chances.detach().sum(), len(logits), 0.0)
        else:
            chosen = self.keywords(examples, stage.keywords, seeds)
            batch = Batch.of(vocabulary.encode(list(map(prompt_of, examples, chosen))), stories, device)
        log_probs = log_probabilities(body, batch, embeddings)
        terms["L_LM"] = Term(token_losses(log_probs, batch).sum(), len(batch.targets), 1.0)
        if stage.alpha:
            assert self.consistency is not None
            losses = self.consistency(log_probs, examples, stories)
            terms["L_eq"] = Term(losses.sum(), len(losses), stage.alpha)
        return terms

    def keywords(self, examples: Sequence[Example], method: KeywordMethod, seeds: Sequence[int]) -> list[list[str]]:
        """Each example's keywords. Here the selector does not draw: it takes its likeliest words."""
        if method == "tfidf":
            return [self.baselines.tfidf(example, self.loss.rho) for example in examples]
        if method == "nouns":
            return [self.baselines.nouns(example) for example in examples]
        words = [candidates(example) for example in examples]
        if method == "all":
            return list(map(list, words))
        if method == "random":
            kept = _drawn(words, seeds, [self.loss.rho] * sum(map(len, words)))
            return [list(compress(row, flags)) for row, flags in zip(words, kept, strict=True)]
        stories = self.model.vocabulary.continuations(example.story for example in examples)
        scores = self._logits(stories, words).tolist()
        return [best(row, scores[start:], self.loss.rho) for row, start in zip(words, _starts(words), strict=True)]

    def _logits(self, stories: Sequence[Ids], words: Sequence[Sequence[str]]) -> torch.Tensor:
        fresh = list({word for row in words for word in row if word not in self._word_ids})
        self._word_ids.update(zip(fresh, self.model.vocabulary.encode([f" {word}" for word in fresh]), strict=True))
        ids = [[self._word_ids[word] for word in row] for row in words]
        return self.selector(self.model.body.wte.weight, stories, ids)

    def _prompts_with_owners(
        self, examples: Sequence[Example], words: Sequence[Sequence[str]], kept: Sequence[np.ndarray]
    ) -> tuple[list[Ids], list[Ids]]:
        """The prompts' tokens, and for each the index of the word it spells, or the number of words."""
        rows = list(zip(examples, words, kept, strict=True))
        texts = [prompt_of(example, list(compress(row, flags))) for example, row, flags in rows]
        encodings = self.model.vocabulary.tokenizer.encode_batch(texts, add_special_tokens=False)
        nobody = sum(map(len, words))
        owners: list[Ids] = []
        for (_, row, flags), text, encoding, first in zip(rows, texts, encodings, _starts(words), strict=True):
            by_character, end = [nobody] * len(text), 0
            for n, word in compress(enumerate(row), flags):
                if (start := text.find(word, end)) >= 0:
                    end = start + len(word)
                    by_character[start:end] = [first + n] * len(word)
            owners.append([by_character[stop - 1] for _, stop in encoding.offsets])
        return [encoding.ids for encoding in encodings], owners


def _starts(words: Sequence[Sequence[str]]) -> list[int]:
    return [0, *accumulate(map(len, words))][:-1]


def _drawn(words: Sequence[Sequence[str]], seeds: Sequence[int], chances: Sequence[float]) -> list[np.ndarray]:
    """Bernoulli draws. Each example has its own seed, so the number of processes changes nothing."""
    return [
        np.random.default_rng(seed).random(len(row)) < np.array(chances[start : start + len(row)])
        for row, seed, start in zip(words, seeds, _starts(words), strict=True)
    ]
