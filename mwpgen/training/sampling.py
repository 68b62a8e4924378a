"""Batched decoding with a PyTorch model, for evaluation."""

from collections.abc import Sequence
from typing import Any

import torch

from mwpgen.training.batches import Ids, output_layer, padded, to_device
from mwpgen.training.models import LanguageModel
from mwpgen.training.products import linear

# Finished rows are dropped this often. Looking at every step would make Python wait for the GPU.
_SWEEP = 8


def inference_chunks(rows: Sequence[Ids], device: Any) -> list[list[int]]:
    """The rows' indices, in batches of like length."""
    size = 512 if device.type == "cuda" else 64
    order = sorted(range(len(rows)), key=lambda n: len(rows[n]))
    return [order[start : start + size] for start in range(0, len(order), size)]


@torch.no_grad()
def complete(model: LanguageModel, contexts: Sequence[Ids], limit: int, temperature: float) -> list[str]:
    """Continue each context for up to `limit` tokens, greedily if `temperature` is 0."""
    model.network.eval()
    results: list[Ids] = [[] for _ in contexts]
    for chunk in inference_chunks(contexts, model.body.wte.weight.device):
        rows = _decode(model, [contexts[n] for n in chunk], limit, temperature)
        for n, row in zip(chunk, rows, strict=True):
            row = [*row[len(contexts[n]) :][:limit], model.vocabulary.end]
            results[n] = row[: row.index(model.vocabulary.end)]
    return model.vocabulary.decode(results)


def _decode(model: LanguageModel, contexts: Sequence[Ids], limit: int, temperature: float) -> list[list[int]]:
    """All rows advance together, and one still inside its context is fed from it: no padding, no mask."""
    body, end = model.body, model.vocabulary.end
    device = body.wte.weight.device
    first = min(map(len, contexts))
    width = min(max(map(len, contexts)) + limit, model.network.config.n_positions)
    tokens = to_device(padded([*(row[:width] for row in contexts), [-1] * width], -1)[:-1], device)
    live = torch.arange(len(contexts), device=device)
    done = torch.zeros(len(contexts), dtype=torch.bool, device=device)
    head, cache, inputs = output_layer(body), None, tokens[:, :first]
    for position in range(first, width):
        output = body(inputs, cache, use_cache=True)
        cache = output.past_key_values
        logits = linear(output.last_hidden_state[:, -1], *head).float()
        if temperature:
            chosen = torch.multinomial((logits / temperature).softmax(-1), 1).squeeze(1)
        else:
            chosen = logits.argmax(-1)
        given = tokens[live, position]
        done |= (given < 0) & (chosen == end)
        inputs = torch.where(given < 0, chosen, given)[:, None]
        tokens[live, position] = inputs[:, 0]
        if position % _SWEEP == 0:
            going = (~done).nonzero().squeeze(1)
            if not len(going):
                break
            live, done, inputs = live[going], done[going], inputs[going]
            cache.batch_select_indices(going)
    return tokens.masked_fill(tokens < 0, end).tolist()
