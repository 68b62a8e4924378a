"""Writing a calibrated GPT-2 as an int8 ONNX graph, for the CPU.

The graph takes a flat list of `tokens` at their `positions`, so that neither padding nor a prefix that
several sequences share costs a matrix product. Only attention sees sequences:

    spread   (sequence, step)  the token at each place of the right-padded batch
    collect  (token)           a place in that batch, flattened, which holds the token
    last     (sequence)        the position of each sequence's last token
    longest  ()                the length of the longest sequence, its past included
    wanted   (row of logits)   the tokens after which to predict

`past.0`, `past.1` and so on are each layer's int8 keys, then values: (sequence, head, position, unit).
They are bound to the same memory as the outputs `present.0`, `present.1`, and so grow in place.

A `narrow` graph scores only some tokens. It takes their rows of the output layer as `head` (unit, token) and
`head_steps`, and the whole layer is saved beside it under those names.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from mwpgen.generation.runtime.calibrate import Calibrated, to_int8

_WEIGHTS = "weights.bin"
_MICROSOFT = "com.microsoft"
_MICROSOFT_OPERATORS = ("FastGelu", "GroupQueryAttention", "MatMulIntegerToFloat")
_PAGE = 4096

Value = str | np.ndarray | np.generic
"""The name of a value in the graph, or a constant."""


def save(calibrated: Calibrated, folder: Path, *, narrow: bool) -> None:
    """Write model.onnx and its weights into `folder`."""
    head, steps = to_int8(calibrated.model.tensors["lm_head.weight"])
    with (folder / _WEIGHTS).open("wb") as weights:
        builder = _Builder(calibrated, weights)
        builder.add_model(("head", "head_steps") if narrow else (head.T, steps))
    declare = helper.make_tensor_value_info
    caches = range(2 * calibrated.model.layout.layers)
    inputs = [
        *(declare(name, TensorProto.INT64, [None]) for name in ("tokens", "positions", "collect", "wanted")),
        declare("spread", TensorProto.INT64, [None, None]),
        declare("last", TensorProto.INT32, [None]),
        declare("longest", TensorProto.INT32, []),
        *(declare(f"past.{index}", TensorProto.INT8, [None] * 4) for index in caches),
    ]
    if narrow:
        inputs += [declare("head", TensorProto.INT8, [None, None]), declare("head_steps", TensorProto.FLOAT, [None])]
        (folder / "head").write_bytes(head.tobytes())
        (folder / "head_steps").write_bytes(steps.tobytes())
    outputs = [
        declare("logits", TensorProto.FLOAT, [None, None]),
        *(declare(f"present.{index}", TensorProto.INT8, [None] * 4) for index in caches),
    ]
    graph = helper.make_graph(builder.nodes, "gpt2", inputs, outputs, builder.constants)
    operators = [helper.make_opsetid("", 18), helper.make_opsetid(_MICROSOFT, 1)]
    model = helper.make_model(graph, opset_imports=operators, ir_version=9)
    (folder / "model.onnx").write_bytes(model.SerializeToString())


class _Builder:
    """Collects nodes. Each method takes and returns the names of values in the graph."""

    def __init__(self, calibrated: Calibrated, weights: BinaryIO) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._model, self._cache_steps = calibrated.model, calibrated.cache_steps
        self._tensors = calibrated.model.tensors
        self._weights = weights

    def add_model(self, head: tuple[Value, Value]) -> None:
        table, steps = to_int8(self._tensors["wte.weight"])
        x = self._node("Cast", self._node("Gather", table, "tokens"), to=TensorProto.FLOAT)
        x = self._node("Mul", x, self._node("Gather", steps[:, None], "tokens"))
        x = self._node("Add", x, self._node("Gather", self._tensors["wpe.weight"], "positions"))
        for layer in range(self._model.layout.layers):
            attended = self._attention(self._norm(x, f"h.{layer}.ln_1"), layer)
            if layer == self._model.layout.layers - 1:
                # The cache is complete, so the other tokens have nothing more to give.
                x, attended = self._node("Gather", x, "wanted"), self._node("Gather", attended, "wanted")
            x = self._node("Add", x, self._linear(attended, f"h.{layer}.attn.c_proj"))
            wide = self._linear(self._norm(x, f"h.{layer}.ln_2"), f"h.{layer}.mlp.c_fc")
            x = self._node("Add", x, self._linear(self._node("FastGelu", wide), f"h.{layer}.mlp.c_proj"))
        self._product(self._norm(x, "ln_f"), *head, "logits")

    def _attention(self, x: str, layer: int) -> str:
        heads = self._model.layout.heads
        key, value = 2 * layer, 2 * layer + 1
        attended = self._node(
            "GroupQueryAttention",
            self._node("Gather", self._linear(x, f"h.{layer}.attn.c_attn"), "spread"),
            *("", "", f"past.{key}", f"past.{value}", "last", "longest", "", "", "", "", ""),
            *self._cache_steps[layer].reshape(2, heads, 1, -1),
            outputs=(f"attended.{layer}", f"present.{key}", f"present.{value}"),
            num_heads=heads,
            kv_num_heads=heads,
            k_quant_type="PER_CHANNEL",
            v_quant_type="PER_CHANNEL",
            kv_cache_bit_width=8,
        )
        flat = self._node("Reshape", attended, np.array([-1, self._model.layout.width], np.int64))
        return self._node("Gather", flat, "collect")

    def _norm(self, x: str, name: str) -> str:
        scale, shift = self._tensors[f"{name}.weight"], self._tensors[f"{name}.bias"]
        return self._node("LayerNormalization", x, scale, shift, epsilon=self._model.epsilon)

    def _linear(self, x: str, name: str) -> str:
        rows, steps = to_int8(self._tensors[f"{name}.weight"].T)
        return self._node("Add", self._product(x, rows.T, steps), self._tensors[f"{name}.bias"])

    def _product(self, x: str, weights: Value, weight_steps: Value, *outputs: str) -> str:
        # Each token gets its own scale. ONNX Runtime's dynamic quantisation has one for the whole batch,
        # which is far less exact and makes a story depend on its neighbours.
        peak = self._node("ReduceMax", self._node("Abs", x), np.array([1], np.int64))
        step, zero = np.float32(1 / 127), np.uint8(128)
        rounded = self._node("QuantizeLinear", self._node("Div", x, peak), step, zero)
        product = self._node("MatMulIntegerToFloat", rounded, weights, step, weight_steps, zero)
        return self._node("Mul", product, peak, outputs=outputs)

    def _node(self, kind: str, *inputs: Value, outputs: tuple[str, ...] = (), **options: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(np.asarray(value)) for value in inputs]
        outputs = outputs or (f"value.{len(self.nodes)}",)
        domain = _MICROSOFT if kind in _MICROSOFT_OPERATORS else ""
        self.nodes.append(helper.make_node(kind, names, outputs, domain=domain, **options))
        return outputs[0]

    def _constant(self, value: np.ndarray) -> str:
        name = f"constant.{len(self.constants)}"
        if value.nbytes < _PAGE:
            self.constants.append(numpy_helper.from_array(value, name))
            return name
        # Weights kept outside the graph are mapped into memory; inside it they are copied twice.
        self._weights.write(bytes(-self._weights.tell() % _PAGE))
        kind = helper.np_dtype_to_tensor_dtype(value.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=value.shape, data_location=TensorProto.EXTERNAL)
        for key, entry in (
            ("location", _WEIGHTS),
            ("offset", self._weights.tell()),
            ("length", value.nbytes),
        ):
            tensor.external_data.add(key=key, value=str(entry))
        self._weights.write(value.tobytes())
        self.constants.append(tensor)
        return name
