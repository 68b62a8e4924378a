"""The learned keyword selector, and its prior."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from mwpgen.training.batches import Ids, padded, to_device

_WIDTH = 64


class Selector(nn.Module):
    """Gives each candidate word its odds of being a keyword, from attention over the story's embeddings."""

    def __init__(self, width: int, rho: float) -> None:
        super().__init__()
        self.rho = rho
        self.query, self.key, self.value = (nn.Linear(width, _WIDTH) for _ in range(3))
        self.score = nn.Linear(2 * _WIDTH, 1)
        # Training starts from the prior.
        nn.init.normal_(self.score.weight, std=0.01)
        nn.init.constant_(self.score.bias, math.log(rho / (1 - rho)))

    def forward(self, embeddings: torch.Tensor, stories: Sequence[Ids], words: Sequence[Sequence[Ids]]) -> torch.Tensor:
        """The logits of all stories' words, end to end. A word is the mean of its tokens' embeddings."""
        device, most = embeddings.device, max(1, *map(len, words))
        story_ids = to_device(padded(stories, -1), device)
        word_ids = to_device(padded([ids for row in words for ids in [*row, *[[]] * (most - len(row))]], -1), device)
        real = np.flatnonzero(np.arange(most) < np.array([len(row) for row in words])[:, None])

        def embedded(ids: torch.Tensor) -> torch.Tensor:
            # Detached, so that the prior does not pull on the generator.
            vectors = functional.embedding(ids.clamp(min=0), embeddings.detach())
            return functional.layer_norm(vectors, vectors.shape[-1:]) * (ids >= 0)[..., None]

        with torch.autocast(device.type, enabled=False):
            story = embedded(story_ids)
            means = embedded(word_ids).sum(1) / (word_ids >= 0).sum(1, keepdim=True).clamp(min=1)
            queries = self.query(means.view(len(words), most, -1))
            weights = queries @ self.key(story).transpose(1, 2) / math.sqrt(_WIDTH)
            context = weights.masked_fill((story_ids < 0)[:, None], -math.inf).softmax(-1) @ self.value(story)
            logits = self.score(torch.cat([queries, context], -1).tanh())
        return logits.flatten().index_select(0, to_device(real, device))

    def divergence(self, logits: torch.Tensor) -> torch.Tensor:
        """`L_c` for each word: the KL divergence of its Bernoulli from Bernoulli(rho)."""
        chance = logits.sigmoid()
        kept = functional.logsigmoid(logits) - math.log(self.rho)
        dropped = functional.logsigmoid(-logits) - math.log(1 - self.rho)
        return chance * kept + (1 - chance) * dropped
