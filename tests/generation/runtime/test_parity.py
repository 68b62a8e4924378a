"""The int8 engines predict what PyTorch does in fp32."""

import random
from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest

from mwpgen.curriculum.theme_files import shipped_themes
from mwpgen.generation.prompt import prompt_text, scene_keywords
from mwpgen.generation.runtime import convert, cuda, load_writer
from mwpgen.generation.runtime.calibrate import calibrate, to_int8
from mwpgen.generation.runtime.download import GPT2, fetch_base
from mwpgen.generation.runtime.source import SHIPPED, find_source
from mwpgen.generation.runtime.writer import converted

torch = pytest.importorskip("torch")
peft = pytest.importorskip("peft")
transformers = pytest.importorskip("transformers")

TINY_PROMPTS = ["a cat |", "a cat |", "a cat sat |", "the big dog |", "x", "小明有苹果 |"] * 4


def shipped_prompts():
    scenes = [scene for theme in shipped_themes() for scene in theme.scenes if scene.kind == "stock"]
    shapes = cycle(["x = B + C", "x = B - C", "x = B * C", "x = B / C", "x = B * C - D"])
    return [prompt_text(scene_keywords(scene), next(shapes)) for scene in random.Random(0).sample(scenes, 48)]


def samples(writer, prompts):
    encoded = [writer.tokenizer.encode(prompt).ids for prompt in prompts]
    stories = writer.engine.sample(encoded, seed=1, temperature=1, max_tokens=80)
    return encoded, stories


def reference(base, adapter, prompts, stories):
    network = transformers.GPT2LMHeadModel.from_pretrained(base, dtype=torch.float32)
    network = (peft.PeftModel.from_pretrained(network, adapter).merge_and_unload() if adapter else network).eval()
    with torch.inference_mode():
        return [
            network(torch.tensor([prompt + story[:-1]])).logits[0, len(prompt) - 1 :].log_softmax(-1).numpy()
            for prompt, story in zip(prompts, stories, strict=True)
        ]


def losses(steps, stories):
    return -np.concatenate([each[np.arange(len(story)), story] for each, story in zip(steps, stories, strict=True)])


def divergence(exact, fast):
    exact, fast = np.concatenate(exact), np.concatenate(fast)
    return (np.exp(exact) * (exact - fast)).sum(axis=1).mean()


def ctranslate2_losses(run, prompts, stories):
    """Return the loss of each story token under the weights that a GPU gets."""
    generator = cuda.ctranslate2.Generator(str(converted(find_source(run), "cuda")))
    texts = [[str(token) for token in prompt + story] for prompt, story in zip(prompts, stories, strict=True)]
    scores = generator.score_batch(texts, max_batch_size=4)
    return -np.concatenate([score.log_probs[-len(story) :] for score, story in zip(scores, stories, strict=True)])


def plant_large_unit(tensors):
    """Give the model GPT-2's flaw: one last hidden unit near 300, which every token's weights share."""
    tensors["ln_f.bias"][0] = 300
    tensors["wte.weight"][:, 0] = 0.3


@pytest.mark.parametrize(
    ("edit", "lora"), [(None, None), (plant_large_unit, None), (None, {}), (None, {"use_rslora": True})]
)
def test_tiny_models_match(make_model, make_adapter, forced, edit, lora):
    base = make_model(edit=edit) / "model"
    adapter = None if lora is None else make_adapter(base, **lora)
    writer = load_writer(adapter or base)
    prompts, stories = samples(writer, TINY_PROMPTS)
    exact = reference(base, adapter, prompts, stories)
    assert divergence(exact, forced(writer.engine, prompts, stories)) < 0.005
    assert np.abs(ctranslate2_losses(adapter or base, prompts, stories) - losses(exact, stories)).mean() < 0.07


def test_the_large_unit_ruins_a_model_that_is_not_rescaled(make_model, forced, monkeypatch):
    monkeypatch.setattr(convert, "calibrate", lambda model, tokens: replace(calibrate(model, tokens), model=model))
    base = make_model(edit=plant_large_unit) / "model"
    writer = load_writer(base)
    prompts, stories = samples(writer, TINY_PROMPTS)
    assert divergence(reference(base, None, prompts, stories), forced(writer.engine, prompts, stories)) > 0.1


def test_no_pair_of_weights_can_overflow_16_bits():
    weights = to_int8(np.random.default_rng(0).normal(size=(500, 64)).astype(np.float32))[0].astype(int)
    assert 255 * np.abs(weights[:, 0::2] + weights[:, 1::2]).max() < 2**15


@pytest.mark.skipif(not (SHIPPED / "adapter_model.safetensors").exists(), reason="no adapter is shipped")
def test_the_shipped_adapters_loss_is_within_2_percent(forced):
    assert find_source(None).base == GPT2
    writer = load_writer()
    prompts, stories = samples(writer, shipped_prompts())
    exact = losses(reference(fetch_base(GPT2), SHIPPED, prompts, stories), stories).mean()
    cpu = losses(forced(writer.engine, prompts, stories), stories).mean()
    gpu = ctranslate2_losses(None, prompts, stories).mean()
    print(f"\nLoss: PyTorch {exact:.4f}, the CPU's engine {cpu:.4f}, the GPU's weights {gpu:.4f}")
    assert (cpu, gpu) == pytest.approx((exact, exact), rel=0.02)
