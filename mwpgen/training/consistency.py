"""`L_eq`: how badly a frozen mwp2eq recovers the equation from the generator's relaxed tokens."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch

from mwpgen.training.batches import Batch, Ids, log_probabilities, places, to_device, token_losses
from mwpgen.training.config import Loss
from mwpgen.training.examples import SLOTS, Example, appearance_order, renamed
from mwpgen.training.models import LanguageModel


def relaxed(log_probs: torch.Tensor, loss: Loss) -> torch.Tensor:
    """Gumbel-softmax, or plain softmax. Always float32: in half precision the noise overflows."""
    scores = log_probs.float()
    if loss.relaxation == "gumbel":
        scores = scores - (-torch.rand_like(scores).clamp_(1e-10, 1 - 1e-7).log_()).log_()
    return (scores / loss.temperature).softmax(-1)


class Consistency:
    """Not a module, so that mwp2eq stays out of the optimiser and the checkpoints, with dropout off."""

    def __init__(self, mwp2eq: LanguageModel, tokens: Iterable[int], loss: Loss) -> None:
        """`tokens` are those of the training stories. mwp2eq has read no others, so it gets no others."""
        self.mwp2eq, self.loss = mwp2eq, loss
        mwp2eq.network.eval().requires_grad_(False)
        slots = [token for spelling in mwp2eq.vocabulary.slots for token in spelling]
        table = mwp2eq.body.wte.weight
        self.known = torch.tensor([*slots, *sorted(set(tokens) - set(slots))], device=table.device)
        self.embeddings = table[self.known]

    def __call__(self, log_probs: torch.Tensor, examples: Sequence[Example], stories: Sequence[Ids]) -> torch.Tensor:
        """The loss of each equation token. `log_probs` has a teacher-forced row for each token of `stories`."""
        body, device = self.mwp2eq.body, log_probs.device
        orders = [appearance_order(example.story) for example in examples]
        shapes = (renamed(example.shape, order) for example, order in zip(examples, orders, strict=True))
        batch = Batch.of(stories, self.mwp2eq.vocabulary.continuations(shapes), device)

        # Every story token is relaxed but the end mark, which tells mwp2eq to answer.
        counts = [len(story) - 1 for story in stories]
        rows = np.delete(np.arange(len(log_probs)), np.cumsum([len(story) for story in stories]) - 1)
        known = log_probs.index_select(1, self.known).index_select(0, to_device(rows, device))
        soft = relaxed(known, self.loss)

        # mwp2eq reads slots named in order of appearance, so their probabilities change columns.
        sources = np.array([[SLOTS.index(slot) for slot in order] for order in orders], dtype=np.int64)
        columns = np.repeat(np.hstack([sources, sources + len(SLOTS)]), counts, axis=0)
        soft = torch.cat([soft.gather(1, to_device(columns, device)), soft[:, columns.shape[1] :]], 1)

        hard = body.wte(batch.ids)
        where = to_device(places([0] * len(counts), counts, hard.shape[1]), device)
        mixed = hard.flatten(0, 1).index_copy(0, where, (soft @ self.embeddings).to(hard.dtype))
        return token_losses(log_probabilities(body, batch, mixed.view_as(hard)), batch)
