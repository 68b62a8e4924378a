"""GPT-2 models to train: pretrained or from scratch, whole or with a LoRA adapter."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, GPT2Config, GPT2LMHeadModel

from mwpgen.errors import InputError
from mwpgen.generation.runtime.download import GPT2_NAMES, fetch_base
from mwpgen.training.config import SCRATCH, Model
from mwpgen.training.examples import Example
from mwpgen.training.products import use_fast_products
from mwpgen.training.prompts import prompt_of
from mwpgen.training.vocabulary import Vocabulary, character_vocabulary, pretrained_vocabulary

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
        return pretrained(settings.base, settings.dropout)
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
    return LanguageModel(_sped_up(GPT2LMHeadModel(config)), vocabulary)


def with_lora(model: LanguageModel, rank: int) -> LanguageModel:
    from peft import LoraConfig, get_peft_model

    config = LoraConfig(
        r=rank,
        lora_alpha=2 * rank,
        target_modules=["c_attn", "c_proj", "c_fc"],
        fan_in_fan_out=True,
        task_type="CAUSAL_LM",
    )
    return LanguageModel(without_upcasts(get_peft_model(model.network, config)), model.vocabulary)


def located(name: str) -> str:
    """Where a model is loaded from. GPT-2 is the checked copy that `mwpgen generate` uses, so it works offline."""
    return str(fetch_base(name)) if name in GPT2_NAMES and not Path(name).is_dir() else name


def pretrained(name: str, dropout: float) -> LanguageModel:
    """The model in a folder or on the Hub."""
    place = located(name)
    vocabulary = pretrained_vocabulary(place)
    try:
        config = AutoConfig.from_pretrained(place)
        if config.model_type != "gpt2" or not config.tie_word_embeddings:
            raise ValueError("it must have the GPT-2 architecture, with tied embeddings.")
        config.update(_dropouts(dropout))
        network, report = GPT2LMHeadModel.from_pretrained(
            place, config=config, dtype=torch.float32, output_loading_info=True, ignore_mismatched_sizes=True
        )
        # The library would fill these with noise.
        if report["missing_keys"] or report["mismatched_keys"]:
            raise ValueError("its weights do not fit its config.json.")
    except (OSError, ValueError, TypeError, SafetensorError) as error:
        raise InputError(f"Cannot load the model {name}: {str(error).splitlines()[0]}") from None
    # An adapter records this as its base.
    network.name_or_path = name
    return LanguageModel(_sped_up(network), vocabulary)


def _dropouts(rate: float) -> dict[str, Any]:
    # Dropout inside attention would rule out the fused attention kernel on a CPU.
    return {"embd_pdrop": rate, "resid_pdrop": rate, "attn_pdrop": 0.0}


def _sped_up(network: Any) -> Any:
    use_fast_products(network)
    # GPT-2's activation, as one kernel instead of eight.
    if network.config.activation_function == "gelu_new":
        for block in network.transformer.h:
            block.mlp.act = torch.nn.GELU(approximate="tanh")
    return network


def without_upcasts(network: Any) -> Any:
    """Stop PEFT from copying each input to float32, which autocast would only copy back."""
    for module in network.modules():
        if hasattr(module, "lora_A"):
            module.cast_input_dtype_enabled = False
    return network
