"""BOBCAT's gradients, and what it learns."""

import numpy as np
import pytest

from mwpgen.measurement.adaptive import compare_selectors, load_test, network, save_test, train_test

torch = pytest.importorskip("torch")
bilevel = pytest.importorskip("mwpgen.measurement.adaptive.bilevel")
cross_entropy = torch.nn.functional.binary_cross_entropy_with_logits


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(bilevel, "LEAST_UPDATES", 60)
    monkeypatch.setattr(bilevel, "CELLS", 5000)


def small_case(model):
    rng = np.random.default_rng(0)
    arrays = network.initial_weights(model, rng.normal(size=9), 9, rng)
    weights = {name: torch.tensor(values, dtype=torch.float64) for name, values in arrays.items()}
    weights["log_step"][:] = -3
    return weights, torch.arange(9)[None], torch.tensor([[1.0, 1, 0, 1, 0, 1, 1, 1, 0]], dtype=torch.float64)


def logits(weights, items, traits):
    slopes, intercepts = network.item_terms(weights, items)
    return network.features(torch, weights, traits) @ slopes + intercepts


@pytest.mark.parametrize("model", ["irt", "neural"])
def test_the_inner_loop_is_gradient_descent_in_both_libraries(model):
    weights, items, right = small_case(model)
    traits = weights["start"][None, None].clone().requires_grad_()
    for _ in range(network.INNER_STEPS):
        loss = cross_entropy(logits(weights, items, traits), right[None], reduction="sum")
        traits = traits - np.exp(-3) * torch.autograd.grad(loss, traits)[0]
    seen = torch.ones_like(right[None])
    assert torch.allclose(network.fit_traits(torch, weights, items, right, seen), traits)
    arrays = {name: values.numpy() for name, values in weights.items()}
    assert np.allclose(network.fit_traits(np, arrays, items.numpy(), right.numpy(), seen.numpy()), traits.detach())


@pytest.mark.parametrize("model", ["irt", "neural"])
def test_influences_approximate_the_exact_gradient_through_the_inner_loop(model):
    weights, items, right = small_case(model)
    seen = (torch.arange(9) < 2).double()[None, None].requires_grad_()
    nudge = torch.zeros(1, 1, len(weights["start"]), dtype=torch.float64, requires_grad=True)
    traits = network.fit_traits(torch, weights, items, right, seen, nudge)
    found = logits(weights, items, traits)
    cross_entropy(found[..., 5:], right[None, :, 5:]).backward()
    terms = network.features(torch, weights, traits), network.item_terms(weights, items)[0], found.sigmoid() - right
    influence = bilevel.influences(weights, nudge.grad, *terms)
    assert (influence - seen.grad).norm() < 0.15 * seen.grad.norm()


def test_the_policy_learns_which_items_tell_most_and_control_spreads_it(simulated):
    selectors, options = ["irt-active", "bobcat-irt", "bobcat-neural"], {"lengths": [3], "folds": 1}
    free = compare_selectors(simulated, selectors, exposure_control=False, **options)
    controlled = compare_selectors(simulated, selectors[2:], **options)["bobcat-neural"][3]
    for name in selectors[1:]:
        assert free[name][3].auc.value > free["irt-active"][3].auc.value + 0.01
    assert controlled.overlap < 0.6 * free["bobcat-neural"][3].overlap


def test_training_is_repeatable_and_survives_its_file(simulated, tmp_path):
    test, again = (train_test(simulated, length=2)[0] for _ in range(2))
    save_test(again, tmp_path / "t.safetensors")
    found = load_test(tmp_path / "t.safetensors")
    assert all(np.array_equal(values, found.selector.weights[name]) for name, values in test.selector.weights.items())
    assert (found.selector.length, found.selector.exposure_control, found.bank.items) == (2, True, test.bank.items)
    sharp = [found.bank.items.index(f"m{at}") for at in range(0, 40, 4)]
    assert found.selector.weights["policy_merit"][sharp].mean() > found.selector.weights["policy_merit"].mean() + 0.3
