"""BOBCAT's outer loop: train the response model and the policy to predict a pupil's other answers. Needs PyTorch."""

import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch

from mwpgen.measurement.adaptive import network
from mwpgen.measurement.adaptive.histories import Batch, Floats, Histories
from mwpgen.measurement.adaptive.network import Array, Learned, Recipe, Weights
from mwpgen.measurement.adaptive.rasch import fit_easiness
from mwpgen.measurement.adaptive.scoring import replay
from mwpgen.measurement.adaptive.selection import Stage, stages

CELLS = 12_000
EPOCHS, LEAST_UPDATES, CHECKS = 20, 300, 8
MODEL_RATE, POLICY_RATE = 0.01, 0.03
PENALTIES = {"easiness": 3.0, "loading": 40.0, "policy_answer": 0.1, "policy_item": 0.1, "policy_merit": 0.1}
# The policy's entropy, at each stage, as a share of that of random choice. Exposure control holds it high. Without
# control it starts high, so that no item wins by early luck, and falls over the first half of training.
CONTROLLED_SPREAD, FINAL_SPREAD = 0.8, 0.3


def influences(weights: Weights, nudge_gradient: Array, found: Array, slopes: Array, residual: Array) -> Array:
    """How much the outer loss would rise for each item, if its answer were given a little weight in the inner loop.

    Weight on an item adds the gradient of its loss to every inner step, which is what the nudge stands in for.
    """
    active = found[..., nudge_gradient.shape[-1] :] > 0
    direction = torch.cat([nudge_gradient, (nudge_gradient @ weights["hidden"]) * active], dim=-1)
    return (direction @ slopes) * residual


@contextmanager
def _repeatable() -> Iterator[None]:
    """Threads otherwise add up an item's gradients in a different order each time."""
    before = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(before)


@_repeatable()
def accumulate(weights: Weights, batch: Batch, test: Stage, entropy_weight: Floats) -> Floats:
    """Add the gradients of one batch of tests, at all their stages at once. Returns each stage's spread."""
    items, right, columns, weight = map(torch.from_numpy, (batch.items, batch.right, test.asked, test.weight))
    pupils, length = columns.shape
    seen = torch.ones(length + 1, length).tril(-1) * weight[:, None]
    answers = items.gather(1, columns), right.gather(1, columns), seen
    offered = torch.from_numpy(batch.offered).float()[:, None].repeat(1, length + 1, 1)
    offered.scatter_add_(2, columns[:, None].expand_as(seen), -seen)
    # Every answer not yet asked for is a target: five times the evidence of the held fifth, for the same work.
    targets = (offered + torch.from_numpy(batch.held)[:, None]) / (length + 1)

    nudge = torch.zeros(pupils, length + 1, len(weights["start"]), requires_grad=True)
    traits = network.fit_traits(torch, weights, *answers, nudge)
    slopes, intercepts = network.item_terms(weights, items)
    found = network.features(torch, weights, traits)
    logits = found @ slopes + intercepts
    chance = logits.detach().sigmoid()
    residual = chance - right[:, None]
    logits.backward(residual * targets)

    state = network.policy_state(torch, weights, *answers, traits.detach())
    merit = network.merits(weights, network.policy_terms(weights, items), state, chance)
    with torch.no_grad():
        # The floor keeps exp() off subnormal numbers, which are many times slower.
        log_policy = (merit + 1e4 * (offered - 1)).log_softmax(-1).clamp(min=-30)
        policy = log_policy.exp() * offered
        cost = influences(weights, nudge.grad, found, slopes, residual)
        cost += torch.from_numpy(entropy_weight)[:, None] * targets.sum(-1, keepdim=True) * log_policy
        straight_through = policy * (cost - (policy * cost).sum(-1, keepdim=True))
        most = offered.sum(-1).clamp(min=1).log().sum(0)
    merit.backward(straight_through)
    return torch.where(most > 0, -(policy * log_policy).sum((0, 2)) / most, 1.0).numpy()


def penalise(weights: Weights, share: float) -> None:
    """Add this batch's share of the L2 penalties' gradients. Easiness is drawn to its mean, the rest to zero."""
    for name, penalty in PENALTIES.items():
        values = weights[name].detach()
        weights[name].grad.add_(values - values.mean() if name == "easiness" else values, alpha=penalty * share)


def train_selector(
    training: Histories,
    validation: Histories,
    recipe: Recipe,
    seed: int,
    on_progress: Callable[[int, int], None] | None = None,
) -> Learned:
    """The checkpoint with the lowest loss on the validation pupils."""
    rng = np.random.default_rng(seed)
    # Longer tests show a pupil more clearly, and so teach more about the items.
    practice = max(recipe.length, min(2 * recipe.length, training.longest_test))
    arrays = network.initial_weights(recipe.model, fit_easiness(training, PENALTIES["easiness"]), practice, rng)
    # The tensors share the arrays' memory, so tests are played in NumPy with the current weights.
    weights = {name: torch.from_numpy(values).requires_grad_() for name, values in arrays.items()}
    fixed = ("loading", "common") if recipe.model == "irt" else ()
    policy = [name for name in weights if name.startswith("policy")]
    optimizer = torch.optim.Adam(
        [
            {"params": [weights[name] for name in weights if name not in (*policy, *fixed)], "lr": MODEL_RATE},
            {"params": [weights[name] for name in policy], "lr": POLICY_RATE * recipe.learn_policy},
        ],
        fused=True,
    )
    per_epoch = math.ceil(len(training.item) / CELLS)
    updates = recipe.updates or max(EPOCHS * per_epoch, LEAST_UPDATES)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda done: min(1, 2 * (1 - done / updates)))
    batches = itertools.chain.from_iterable(training.batches(rng, CELLS, mixed=True) for _ in itertools.count())
    final = CONTROLLED_SPREAD if recipe.exposure_control else FINAL_SPREAD
    entropy_weight, recent = np.full(practice + 1, 0.005, np.float32), 1.0
    best_loss, kept = math.inf, Learned(arrays, recipe.exposure_control)
    for done, batch in zip(range(1, updates + 1), batches, strict=False):
        *_, test = stages(Learned(arrays, recipe.learn_policy), batch, practice, rng)
        for tensor in weights.values():
            tensor.grad = None
        spread = accumulate(weights, batch, test, entropy_weight)
        penalise(weights, 1 / per_epoch)
        optimizer.step()
        schedule.step()
        wanted = final + (CONTROLLED_SPREAD - final) * max(0, 1 - 2 * done / updates)
        entropy_weight = (entropy_weight * np.exp(0.5 * (wanted - spread))).clip(1e-5, 10)
        recent += 0.2 * (spread[: recipe.length].mean() - recent)
        # A policy that has slipped below its spread predicts better, and must not be chosen for that.
        has_slipped = recipe.exposure_control and recent < wanted - 0.03
        if (updates - done) % max(1, updates // CHECKS) == 0 and not has_slipped:
            candidate = Learned({name: values.copy() for name, values in arrays.items()}, recipe.exposure_control)
            if (loss := replay(candidate, validation, range(1, recipe.length + 1), 2, seed).loss) < best_loss:
                best_loss, kept = loss, candidate
        if on_progress:
            on_progress(done, updates)
    steps = kept.weights["log_step"][: recipe.length + 1]
    return Learned(kept.weights | {"log_step": steps}, recipe.exposure_control)
