"""Making, loading and saving GPT-2 models, whole or with a LoRA adapter."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, GPT2Config, GPT2LMHeadModel

from mwpgen.errors import InputError
from mwpgen.files import read_text
from mwpgen.training.config import SCRATCH, Model
from mwpgen.training.examples import Example
from mwpgen.training.prompts import prompt_of
from mwpgen.training.vocabulary import Vocabulary, character_vocabulary, pretrained_vocabulary

ADAPTER_CONFIG = "adapter_config.json"
SCRATCH_POSITIONS = 1024


@dataclass(frozen=True)
class LanguageModel:
    network: Any
    """A `GPT2LMHeadModel`, or a `PeftModel` around one."""
    vocabulary: Vocabulary

    @property
    def body(self) -> Any:
        """The transformer without its output layer, which is tied to `body.wte`."""
        return self.network.transformer


def new_model(settings: Model, train: Sequence[Example]) -> LanguageModel:
    """The base model, untouched. From scratch, its vocabulary is the characters of `train`."""
    if settings.base != SCRATCH:
        return _pretrained(settings.base, settings.dropout)
    vocabulary = character_vocabulary(prompt_of(example, example.keywords or ()) + example.story for example in train)
    config = GPT2Config(
        vocab_size=vocabulary.size,
        n_positions=SCRATCH_POSITIONS,
        n_layer=settings.layers,
        n_embd=settings.width,
        n_head=settings.width // (64 if settings.width % 64 == 0 else 16),
        bos_token_id=vocabulary.end,
        eos_token_id=vocabulary.end,
        **_dropouts(settings.dropout),
    )
    return LanguageModel(_with_fused_gelu(GPT2LMHeadModel(config)), vocabulary)


def with_lora(model: LanguageModel, rank: int) -> LanguageModel:
    from peft import LoraConfig, get_peft_model

    config = LoraConfig(
        r=rank,
        lora_alpha=2 * rank,
        target_modules=["c_attn", "c_proj", "c_fc"],
        fan_in_fan_out=True,
        task_type="CAUSAL_LM",
    )
    return LanguageModel(_without_upcasts(get_peft_model(model.network, config)), model.vocabulary)


def load_model(folder: Path, dropout: float = 0.0, base: str = "") -> LanguageModel:
    """Read what `save_model` wrote, ready to train on. `base` replaces the one that an adapter names."""
    if not (folder / ADAPTER_CONFIG).is_file():
        if not (folder / "config.json").is_file():
            raise InputError(f"{folder} holds no trained model. Finish `mwpgen train` first.")
        return _pretrained(str(folder), dropout)
    from peft import PeftModel

    base = base or json.loads(read_text(folder / ADAPTER_CONFIG))["base_model_name_or_path"]
    model = _pretrained(base, dropout)
    network = PeftModel.from_pretrained(model.network, str(folder), is_trainable=True, torch_device="cpu")
    return LanguageModel(_without_upcasts(network), model.vocabulary)


def save_model(model: LanguageModel, folder: Path, note: dict[str, Any]) -> None:
    """Write the model and `mwpgen.json`, a note on its training. The folder appears whole or not at all."""
    scratch = folder.with_name(f".{folder.name}.part")
    shutil.rmtree(scratch, ignore_errors=True)
    if hasattr(model.network, "peft_config"):
        # Left to decide about the embeddings, PEFT would ask the Hub.
        model.network.save_pretrained(str(scratch), save_embedding_layers=False)
        (scratch / "README.md").unlink(missing_ok=True)
        weights = scratch / "adapter_model.safetensors"
        halved = {name: tensor.half() for name, tensor in load_file(weights).items()}
        save_file(halved, weights, metadata={"format": "pt"})
    else:
        model.network.save_pretrained(str(scratch))
        model.vocabulary.tokenizer.save(str(scratch / "tokenizer.json"))
    (scratch / "mwpgen.json").write_text(json.dumps({"format": 1, **note}, indent=2))
    scratch.rename(folder)


def read_note(folder: Path) -> dict[str, Any]:
    if not (folder / "mwpgen.json").is_file():
        raise InputError(f"{folder} holds no trained model. Finish `mwpgen train` first.")
    note: dict[str, Any] = json.loads(read_text(folder / "mwpgen.json"))
    return note


def _pretrained(name: str, dropout: float) -> LanguageModel:
    vocabulary = pretrained_vocabulary(name)
    try:
        config = AutoConfig.from_pretrained(name)
        if config.model_type != "gpt2" or not config.tie_word_embeddings:
            raise ValueError("it must have the GPT-2 architecture, with tied embeddings")
        config.update(_dropouts(dropout))
        network = GPT2LMHeadModel.from_pretrained(name, config=config, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot load the model {name}: {str(error).splitlines()[0]}") from None
    return LanguageModel(_with_fused_gelu(network), vocabulary)


def _dropouts(rate: float) -> dict[str, Any]:
    # Dropout inside attention would rule out the fused attention kernel on a CPU.
    return {"embd_pdrop": rate, "resid_pdrop": rate, "attn_pdrop": 0.0}


def _with_fused_gelu(network: Any) -> Any:
    """GPT-2's activation, as one kernel instead of eight."""
    if network.config.activation_function == "gelu_new":
        for block in network.transformer.h:
            block.mlp.act = torch.nn.GELU(approximate="tanh")
    return network


def _without_upcasts(network: Any) -> Any:
    """Stop PEFT from copying each input to float32, which autocast would only copy back."""
    for module in network.modules():
        if hasattr(module, "lora_A"):
            module.cast_input_dtype_enabled = False
    return network
