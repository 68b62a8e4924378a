"""The writer's contract, on both engines. CTranslate2 runs on the CPU here, standing in for a GPU."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from mwpgen.errors import InputError
from mwpgen.generation.runtime import cpu, cuda, load_writer, source
from mwpgen.generation.runtime.source import sha256

PROMPTS = ["a cat |", "a cat |", "the big dog |", "x", "小明有苹果 |", "a cat sat |"] * 3


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.delenv("MWPGEN_DEVICE")
    monkeypatch.setattr(cuda, "has_gpu", lambda: True)


@pytest.fixture(params=[cpu.CpuEngine, cuda.CudaEngine])
def writer(request, make_model, monkeypatch):
    if request.param is not cpu.CpuEngine:
        request.getfixturevalue("gpu")
        monkeypatch.setattr(cuda, "CudaEngine", partial(cuda.CudaEngine, device="cpu"))
    writer = load_writer(make_model())
    assert isinstance(writer.engine, request.param)
    return writer


def test_a_seed_gives_the_same_stories_again_and_from_threads(writer):
    def write(seed):
        return writer.write(PROMPTS, seed=seed, temperature=1)

    seeds = [1, 2, -1, 2**32 - 1, 10**30]
    expected = [write(seed) for seed in seeds]
    assert len({tuple(stories) for stories in expected}) == len(seeds)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(write, seeds * 2)) == expected * 2


def test_repeated_prompts_get_their_own_stripped_stories(writer):
    stories = writer.write(["a cat |"] * 40, seed=1, temperature=1)
    assert len(set(stories)) > 20
    assert all(story == story.strip() and "<end>" not in story for story in stories)


def test_a_sample_does_not_depend_on_its_neighbours(writer):
    sample = partial(writer.engine.sample, seed=0, temperature=0, max_tokens=6)
    prompts = [writer.tokenizer.encode(prompt).ids for prompt in PROMPTS[:6]]
    together = sample(prompts)
    assert together == [sample([prompt])[0] for prompt in prompts]
    assert max(map(len, together)) == 6


def test_a_story_that_does_not_end_in_time_is_empty(writer):
    stories = writer.write(PROMPTS * 8, seed=1, temperature=1, max_tokens=4)
    assert {len(writer.tokenizer.encode(story).ids) for story in stories} == {0, 1, 2, 3}


def test_stories_stop_at_the_models_last_position(writer):
    assert writer.write(["a" * 95, "b"], seed=1, temperature=1) == ["", ""]


def test_no_prompts_give_no_stories(writer):
    assert writer.write([], seed=1, temperature=1) == []


def test_splitting_into_batches_changes_nothing(make_model, monkeypatch):
    write = partial(load_writer(make_model()).write, PROMPTS, seed=3, temperature=1)
    whole = write()
    monkeypatch.setattr(cpu, "_MOST_SEQUENCES", 5)
    monkeypatch.setattr(cpu, "_TOKENS_AT_ONCE", 20)
    assert write() == whole


@pytest.mark.parametrize(
    ("prompt", "options", "message"),
    [
        ("", {}, "0 tokens"),
        ("a" * 96, {}, "from 1 to 95"),
        ("caf\udce9", {}, "UTF-8"),
        ("a", {"temperature": -1}, "temperature"),
        ("a", {"temperature": float("nan")}, "temperature"),
        ("a", {"max_tokens": 0}, "max_tokens"),
    ],
)
def test_bad_requests_are_refused(make_model, prompt, options, message):
    with pytest.raises(InputError, match=message):
        load_writer(make_model()).write([prompt], **{"seed": 1, "temperature": 1} | options)


def test_the_cpu_takes_over_when_cuda_fails(make_model, gpu, monkeypatch, capsys):
    def fail(*_):
        raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")

    monkeypatch.setattr(cuda.ctranslate2, "Generator", fail)
    assert any(load_writer(make_model()).write(PROMPTS, seed=1, temperature=1))
    assert "Using the CPU, as CUDA failed: Library libcublas" in capsys.readouterr().err


def test_a_writer_is_loaded_once_and_named_after_its_weights(make_model, make_adapter):
    run = make_model()
    assert load_writer(run) is load_writer(run / "model")
    adapter = make_adapter(run / "model")
    first = load_writer(adapter)
    assert first.name == f"model+{sha256(adapter / 'adapter_model.safetensors')[:8]}"
    shutil.rmtree(adapter)
    second = load_writer(make_adapter(run / "model", seed=2))
    assert second.write(PROMPTS, seed=1, temperature=1) != first.write(PROMPTS, seed=1, temperature=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model_type": "llama"}, "model_type = llama"),
        ({"eos_token_id": 50256}, "eos_token_id = 50256"),
        ({"n_head": 8}, "multiple of 8"),
        ({"edit": lambda tensors: tensors.pop("wpe.weight")}, "no 'wpe.weight'"),
        ({"edit": lambda tensors: tensors["ln_f.bias"].fill(np.nan)}, "not all finite"),
    ],
)
def test_unusable_models_are_refused(make_model, options, message):
    with pytest.raises(InputError, match=message):
        load_writer(make_model(**options))


@pytest.mark.parametrize(
    ("options", "message"),
    [({"use_dora": True}, "use_dora"), ({"width": 16}, "does not fit"), ({"base_model_name_or_path": None}, "no base")],
)
def test_unusable_adapters_are_refused(make_model, make_adapter, options, message):
    with pytest.raises(InputError, match=message):
        load_writer(make_adapter(make_model() / "model", **options))


@pytest.mark.parametrize("name", source.MODEL_FILES)
def test_a_damaged_or_missing_file_is_named(make_model, name):
    run = make_model()
    path = run / "model" / name
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InputError, match=name):
        load_writer(run)
    path.unlink()
    with pytest.raises(InputError, match=name):
        load_writer(run)
