"""Reading a GPT-2's weights into NumPy and merging a LoRA adapter into them."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from mwpgen.errors import InputError
from mwpgen.generation.runtime.layout import Layout
from mwpgen.generation.runtime.source import read_settings

Tensors = dict[str, np.ndarray]

# Settings that the runtime has built in. A model that differs would run, and write nonsense.
_FIXED_MODEL = {
    "model_type": "gpt2",
    "activation_function": "gelu_new",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
}
_UNSUPPORTED_LORA = ("use_dora", "alpha_pattern")
_LORA_TENSOR = re.compile(r"(h\.\d+\.(?:attn|mlp)\.c_\w+)\.lora_[AB]\.weight")


@dataclass(frozen=True)
class Gpt2:
    """A model's tensors under their `transformers` names. Linear weights are (inputs, outputs)."""

    tensors: Tensors
    layout: Layout
    epsilon: float


def read_model(folder: Path, adapter: Path | None) -> Gpt2:
    """Load the full model in `folder`, with `adapter` merged in."""
    path = folder / "config.json"
    config = read_settings(path)
    for setting, value in _FIXED_MODEL.items():
        if config.get(setting, value) != value:
            raise InputError(f"{path} has {setting} = {config[setting]}. Only GPT-2's, {value}, is supported.")
    tensors = _read_tensors(folder / "model.safetensors")
    try:
        tensors.setdefault("lm_head.weight", tensors["wte.weight"])
        positions, width = tensors["wpe.weight"].shape
        layers = sum(name.endswith(".ln_1.weight") for name in tensors)
        layout = Layout(layers, config["n_head"], width, positions, len(tensors["wte.weight"]), config["eos_token_id"])
        model = Gpt2(tensors, layout, config["layer_norm_epsilon"])
    except KeyError as error:
        raise InputError(f"{folder} is not a GPT-2: it has no {error}. Save the model again.") from None
    if layout.end_of_text not in range(layout.tokens):
        raise InputError(f"{path} has eos_token_id = {layout.end_of_text}. Set it to the end-of-text token's id.")
    if width % (8 * layout.heads):
        raise InputError(f"In {path}, n_embd / n_head is not a multiple of 8. Train with sizes for which it is.")
    if adapter is not None:
        _merge(tensors, adapter)
    if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
        raise InputError(
            f"The weights in {adapter or folder} are not all finite. Train again with a lower learning rate."
        )
    return model


def _merge(tensors: Tensors, adapter: Path) -> None:
    config = read_settings(adapter / "adapter_config.json")
    lora = _read_tensors(adapter / "adapter_model.safetensors")
    extras = [option for option in _UNSUPPORTED_LORA if config.get(option)]
    extras += [name for name in lora if not _LORA_TENSOR.fullmatch(name)]
    if extras:
        raise InputError(
            f"The adapter in {adapter} uses {extras[0]}. Only plain LoRA on c_attn, c_proj and c_fc is "
            "supported: merge it with PEFT and save the full model."
        )
    for layer in {name.partition(".lora_")[0] for name in lora}:
        try:
            down, up = lora[f"{layer}.lora_A.weight"], lora[f"{layer}.lora_B.weight"]
            rank = len(down)
            scale = config["lora_alpha"] / (math.sqrt(rank) if config.get("use_rslora") else rank)
            tensors[f"{layer}.weight"] += down.T @ (scale * up.T)
        except (KeyError, ValueError):
            raise InputError(
                f"The adapter in {adapter} does not fit its base model at {layer}. "
                "Check base_model_name_or_path and lora_alpha in its adapter_config.json."
            ) from None


def _read_tensors(path: Path) -> Tensors:
    try:
        with safe_open(path, "numpy") as file:
            return {
                name.removeprefix("base_model.model.").removeprefix("transformer."): (
                    file.get_tensor(name).astype(np.float32, copy=False)
                )
                for name in file.keys()  # noqa: SIM118 (the file is not iterable)
                if not name.endswith((".attn.bias", ".attn.masked_bias"))  # stored attention masks
            }
    except (SafetensorError, TypeError) as error:
        raise InputError(f"Cannot read {path}: {error}. Save the model again, in fp32 or fp16.") from None
