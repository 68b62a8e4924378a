"""The losses, on tiny models."""

import pytest

torch = pytest.importorskip("torch")

from mwpgen.training.batches import Batch, log_probabilities  # noqa: E402
from mwpgen.training.config import Loss, Model, Mwp2eq, Stage  # noqa: E402
from mwpgen.training.consistency import Consistency, relaxed  # noqa: E402
from mwpgen.training.examples import Example  # noqa: E402
from mwpgen.training.keywords import Baselines  # noqa: E402
from mwpgen.training.models import new_model  # noqa: E402
from mwpgen.training.mwp2eq import EquationObjective, equation_losses, read_equations  # noqa: E402
from mwpgen.training.objective import GeneratorObjective  # noqa: E402
from mwpgen.training.prompts import prompt_of  # noqa: E402
from mwpgen.training.sampling import complete  # noqa: E402

EXAMPLES = [
    Example("Ann has B pears, finds C.", "x = B + C"),
    Example("Tom lost C of B red coins.", "x = B - C"),
    Example("Jo packs D jars, C figs, B eggs.", "x = B * C / D"),
]
SEEDS = [1, 2, 3]
GPU = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))


def tiny():
    torch.manual_seed(0)
    return new_model(Model(base="scratch", layers=1, width=32, dropout=0.0), EXAMPLES)


def descend(objective, stage, steps, names, parameters, rate=1e-2):
    """Minimise the named terms alone, and return the mean of every term at each step."""
    optimizer, means = torch.optim.Adam(parameters, rate), []
    for step in range(steps):
        terms = objective(EXAMPLES, [seed + 10 * step for seed in SEEDS], stage)
        optimizer.zero_grad()
        sum(terms[name].total / terms[name].size for name in names).backward()
        optimizer.step()
        means.append({name: term.total.item() / term.size for name, term in terms.items()})
    return means


@pytest.fixture(scope="module")
def mwp2eq():
    objective = EquationObjective(tiny())
    descend(objective, Mwp2eq(story_weight=0.5), 120, ["equation", "story"], objective.parameters())
    return objective.model


def generator(loss, mwp2eq=None):
    objective = GeneratorObjective(tiny(), loss, Baselines(EXAMPLES))
    if mwp2eq:
        objective.consistency = Consistency(mwp2eq, range(mwp2eq.vocabulary.size), loss)
    return objective


def test_mwp2eq_answers_in_the_slot_names_of_the_story(mwp2eq):
    stories = [example.story for example in EXAMPLES] + ["Tom lost B of C red coins."]
    assert read_equations(mwp2eq, stories) == [example.shape for example in EXAMPLES] + ["x = C - B"]
    right, swapped = equation_losses(mwp2eq, [EXAMPLES[1], Example(stories[-1], "x = B - C")])
    assert right < 0.5 < swapped


def test_l_eq_on_certain_tokens_is_the_loss_of_mwp2eq_on_the_text(mwp2eq):
    stories = mwp2eq.vocabulary.continuations(example.story for example in EXAMPLES)
    tokens = torch.tensor([token for story in stories for token in story])
    certain = 60.0 * (torch.nn.functional.one_hot(tokens, mwp2eq.vocabulary.size) - 1)
    losses = Consistency(mwp2eq, tokens.tolist(), Loss())(certain, EXAMPLES, stories)
    assert losses.sum().item() == pytest.approx(sum(equation_losses(mwp2eq, EXAMPLES)), abs=1e-4)


@pytest.mark.parametrize("relaxation", ["gumbel", "softmax"])
def test_l_eq_alone_moves_the_generator_and_not_mwp2eq(mwp2eq, relaxation):
    objective = generator(Loss(relaxation=relaxation), mwp2eq)
    before = mwp2eq.body.wte.weight.clone()
    means = descend(objective, Stage(alpha=1.0), 50, ["L_eq"], objective.parameters())
    assert means[-1]["L_eq"] < means[0]["L_eq"] / 2
    assert torch.equal(mwp2eq.body.wte.weight, before)


def test_the_selector_gets_gradients_from_the_language_loss_alone():
    objective = generator(Loss())
    objective(EXAMPLES, SEEDS, Stage(keywords="selector"))["L_LM"].total.backward()
    assert all(
        objective.selector.get_parameter(f"{name}.weight").grad.abs().sum() > 0
        for name in ("query", "key", "value", "score")
    )


def test_the_straight_through_gates_leave_the_loss_as_it_was():
    objective = generator(Loss())
    torch.nn.init.constant_(objective.selector.score.bias, 30.0)
    gated, plain = (objective(EXAMPLES, SEEDS, Stage(keywords=way))["L_LM"] for way in ("selector", "all"))
    assert torch.equal(gated.total, plain.total)


@pytest.mark.parametrize("rho", [0.1, 0.9])
def test_rho_controls_sparsity(rho):
    objective = generator(Loss(rho=rho))
    torch.nn.init.zeros_(objective.selector.score.bias)
    means = descend(objective, Stage(keywords="selector"), 50, ["L_LM", "L_c"], objective.selector.parameters())
    assert means[0]["kept"] == pytest.approx(0.5, abs=0.05)
    assert means[-1]["kept"] == pytest.approx(rho, abs=0.08)


def test_a_story_with_no_candidate_words_is_trained_on():
    terms = generator(Loss())([Example("B and C?", "x = B + C")], [1], Stage(keywords="selector"))
    assert terms["L_c"].size == 0
    assert terms["L_LM"].total.isfinite()


@pytest.mark.parametrize("device", ["cpu", GPU])
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_mixed_precision_stays_finite_and_near_full_precision(device, dtype):
    reader = tiny()
    reader.network.to(device)
    objective = generator(Loss(temperature=0.1), reader).to(device)
    stage = Stage(keywords="selector", alpha=1.0)
    exact = objective(EXAMPLES, SEEDS, stage)["L_LM"].total.item()
    with torch.autocast(device, dtype):
        terms = objective(EXAMPLES, SEEDS, stage)
    sum(term.total for term in terms.values()).backward()
    assert all(parameter.grad.isfinite().all() for parameter in objective.parameters())
    assert terms["L_LM"].total.item() == pytest.approx(exact, rel=0.01)


def test_gumbel_softmax_draws_from_the_distribution_even_in_half_precision():
    torch.manual_seed(0)
    soft = relaxed(torch.tensor([0.7, 0.3, 0.0]).log().half().expand(20000, 3), Loss(temperature=0.1))
    assert soft.mean(0).tolist() == pytest.approx([0.7, 0.3, 0.0], abs=0.015)


def test_the_loss_is_that_of_transformers_on_the_story_only():
    objective = generator(Loss())
    vocabulary, expected = objective.model.vocabulary, 0.0
    for example, words in zip(EXAMPLES, objective.keywords(EXAMPLES, "all", SEEDS), strict=True):
        prompt, story = vocabulary.encode([prompt_of(example, words), " " + example.story])
        ids, labels = [*prompt, *story, vocabulary.end], [*[-100] * len(prompt), *story, vocabulary.end]
        loss = objective.network(torch.tensor([ids]), labels=torch.tensor([labels])).loss
        expected += loss.item() * (len(story) + 1)
    assert objective(EXAMPLES, SEEDS, Stage(keywords="all"))["L_LM"].total.item() == pytest.approx(expected)


def test_batched_decoding_matches_decoding_each_context_afresh(mwp2eq):
    contexts = mwp2eq.vocabulary.encode([" Ann", " Tom lost C of B red", " Jo packs D"])
    expected = []
    for context in contexts:
        written = []
        while len(written) < 30:
            token = log_probabilities(mwp2eq.body, Batch.of([context + written], [[0]], "cpu")).argmax().item()
            if token == mwp2eq.vocabulary.end:
                break
            written.append(token)
        expected.append(written)
    assert complete(mwp2eq, contexts, 30, temperature=0.0) == mwp2eq.vocabulary.decode(expected)


@pytest.mark.parametrize("transposed", [False, True])
def test_fast_products_give_the_same_values_and_gradients(transposed):
    from mwpgen.training.products import linear

    torch.manual_seed(0)
    tensors = [torch.randn(shape, requires_grad=True) for shape in ((3, 20, 256), (256, 256), (256,))]
    inputs, weight, bias = tensors
    results = []
    for function in (linear, torch.nn.functional.linear):
        output = function(inputs, weight.T if transposed else weight, bias)
        results.append((output, *torch.autograd.grad(output.square().mean(), tensors)))
    torch.testing.assert_close(*results, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("changed", [lambda: None, lambda inputs, weight, bias: inputs @ weight])
def test_a_pytorch_that_changes_its_private_operator_is_only_slower(monkeypatch, changed):
    from mwpgen.training import products

    monkeypatch.setattr(products, "_product", changed)
    monkeypatch.setattr(products, "_helps", products._helps.__wrapped__)
    inputs, weight = torch.randn(40, 256), torch.randn(256, 256)
    assert torch.equal(products.linear(inputs, weight), torch.nn.functional.linear(inputs, weight))
