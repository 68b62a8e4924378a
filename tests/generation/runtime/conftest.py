"""Tiny random GPT-2s, saved as the trainer saves them, and a cache of each test's own."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models

from mwpgen.generation import runtime
from mwpgen.generation.runtime.decode import decode

TOKENS = ["<unk>", "<end>", *" abcdefghijklmnopqrstuvwxyz|小明有个苹果"]
LAYERS, WIDTH, POSITIONS = 2, 32, 96
LINEAR = {"attn.c_attn": (1, 3), "attn.c_proj": (1, 1), "mlp.c_fc": (1, 4), "mlp.c_proj": (4, 1)}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MWPGEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("MWPGEN_DEVICE", "cpu")
    monkeypatch.setattr(runtime, "_writers", {})
    return tmp_path / "cache"


@pytest.fixture
def make_model(tmp_path):
    """Return a function that saves a full model in RUN/model and returns RUN. `edit` may change its tensors."""

    def make(name="run", edit=None, **settings):
        random = np.random.default_rng(0)
        tensors = {
            "wte.weight": random.normal(0, 0.3, (len(TOKENS), WIDTH)),
            "wpe.weight": random.normal(0, 0.3, (POSITIONS, WIDTH)),
        }
        for norm in ["ln_f", *(f"h.{layer}.ln_{which}" for layer in range(LAYERS) for which in (1, 2))]:
            tensors[f"{norm}.weight"] = random.normal(1, 0.1, WIDTH)
            tensors[f"{norm}.bias"] = random.normal(0, 0.1, WIDTH)
        for layer in range(LAYERS):
            for part, (inputs, outputs) in LINEAR.items():
                tensors[f"h.{layer}.{part}.weight"] = random.normal(0, 0.15, (inputs * WIDTH, outputs * WIDTH))
                tensors[f"h.{layer}.{part}.bias"] = random.normal(0, 0.1, outputs * WIDTH)
        tensors["ln_f.bias"] += 0.6 * tensors["wte.weight"][1]  # so that stories end
        if edit:
            edit(tensors)
        folder = tmp_path / name / "model"
        folder.mkdir(parents=True)
        save_file({f"transformer.{k}": v.astype(np.float32) for k, v in tensors.items()}, folder / "model.safetensors")
        config = {"model_type": "gpt2", "n_layer": LAYERS, "n_head": 2, "n_embd": WIDTH, "n_positions": POSITIONS}
        config |= {"vocab_size": len(TOKENS), "bos_token_id": 1, "eos_token_id": 1, "layer_norm_epsilon": 1e-5}
        (folder / "config.json").write_text(json.dumps(config | settings))
        tokenizer = Tokenizer(models.BPE({token: i for i, token in enumerate(TOKENS)}, [], unk_token="<unk>"))
        tokenizer.decoder = decoders.Fuse()
        tokenizer.add_special_tokens(TOKENS[:2])
        tokenizer.enable_padding(length=40)
        tokenizer.save(str(folder / "tokenizer.json"))
        return folder.parent

    return make


@pytest.fixture
def make_adapter(tmp_path):
    """Return a function that saves a LoRA adapter for `base` and returns its folder."""

    def make(base, name="adapter", seed=1, width=WIDTH, **settings):
        random = np.random.default_rng(seed)
        tensors = {}
        for layer in range(LAYERS):
            for part, (inputs, outputs) in LINEAR.items():
                stem = f"base_model.model.transformer.h.{layer}.{part}"
                tensors[f"{stem}.lora_A.weight"] = random.normal(0, 0.1, (4, inputs * width)).astype(np.float16)
                tensors[f"{stem}.lora_B.weight"] = random.normal(0, 0.1, (outputs * width, 4)).astype(np.float16)
        folder = tmp_path / name
        folder.mkdir()
        save_file(tensors, folder / "adapter_model.safetensors")
        config = {"peft_type": "LORA", "r": 4, "lora_alpha": 8, "fan_in_fan_out": True}
        config |= {"base_model_name_or_path": str(base), "target_modules": ["c_attn", "c_proj", "c_fc"]}
        (folder / "adapter_config.json").write_text(json.dumps(config | settings))
        return folder

    return make


@pytest.fixture
def forced():
    """Return a function that decodes given stories on the fast path and returns each step's log-probabilities."""

    def run(engine, prompts, stories):
        found = [[] for _ in prompts]

        def choose(logits, samples, step):
            for sample in samples:
                found[sample].append(logits - np.logaddexp.reduce(logits.astype(np.float64)))
            return [stories[sample][step] for sample in samples]

        longest = max(map(len, stories))
        batch = engine.batch(len(prompts), max(map(len, prompts)) + longest, np.arange(engine.layout.tokens))
        assert decode(batch, prompts, choose, longest, engine.layout.end_of_text) == stories
        return [np.array(steps) for steps in found]

    return run


@pytest.fixture
def launch():
    """Return a function that starts a process which prints a run's stories, between two pieces of code."""

    def start(run, before="", after="", **environment):
        script = (
            "import os, pathlib, sys\nfrom mwpgen.errors import InputError\n"
            f"from mwpgen.generation.runtime import load_writer\n{before}\n"
            "try:\n    writer = load_writer(pathlib.Path(sys.argv[1]))\n"
            "except InputError as error:\n    sys.exit(str(error))\n"
            f"print(ascii(writer.write(['a cat |'] * 4, seed=1, temperature=1)))\n{after}"
        )
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-c", script, run], env=os.environ | environment, **pipes)

    return start
