"""The network as ONNX graphs for one passage: the gate, then one graph for each stage.

The graphs are written node by node, because that yields ONNX Runtime's fused kernels on every
version, and keeps torch's names on the weights so that they load back.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from hateblur.training.network import Network
from hateblur.training.restore import SCALE

WORDS = "encoder.embeddings.word_embeddings.weight"
# Products of 8-bit weights overflow in x86 kernels without VNNI. Those of 7-bit weights cannot.
MATRIX_LIMIT = 63
LEAST_PEAK = 0.5
FUSED = "com.microsoft"


def quantised(matrix: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Integers and a scale for each row."""
    scales = np.maximum(np.abs(matrix).max(1), 1e-9) / limit
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)


class _Graph:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: dict[str, np.ndarray] = {}

    def op(self, kind: str, *inputs: str | np.ndarray, domain: str = "", **attributes: Any) -> str:
        names = [i if isinstance(i, str) else self.constant(f"c{len(self._constants)}", i) for i in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def constant(self, name: str, value: np.ndarray | None = None) -> str:
        self._constants[name] = self.weights[name] if value is None else value
        return name

    def linear(self, name: str, features: str) -> str:
        weight = self.constant(f"{name}.weight", self.weights[f"{name}.weight"].T)
        return self.op("Add", self.op("MatMul", features, weight), self.constant(f"{name}.bias"))

    def int8_linear(self, name: str, features: str, *, per_token: bool = False) -> str:
        """A call's activations share one scale. `per_token` keeps one token's outliers from setting it."""
        integers, scales = quantised(self.weights[f"{name}.weight"], MATRIX_LIMIT)
        weight = self.constant(f"{name}.weight", integers.T), self.constant(f"{name}.weight{SCALE}", scales)
        bias = self.constant(f"{name}.bias")
        if not per_token:
            return self.op("DynamicQuantizeMatMul", features, *weight, "", bias, domain=FUSED)
        peaks = self.op("Max", self.op("ReduceMax", features, _ints(-1)), np.array(LEAST_PEAK, np.float32))
        product = self.op("DynamicQuantizeMatMul", self.op("Div", features, peaks), *weight, domain=FUSED)
        return self.op("Add", self.op("Mul", product, peaks), bias)

    def norm_weights(self, name: str) -> tuple[str, str]:
        return self.constant(f"{name}.weight"), self.constant(f"{name}.bias")

    def pooled(self, features: str) -> str:
        parts = (self.op(kind, features, _ints(0), keepdims=0) for kind in ("ReduceMean", "ReduceMax"))
        return self.op("Concat", *parts, axis=0)

    def model(self, source: onnx.ValueInfoProto, outputs: Mapping[str, str]) -> onnx.ModelProto:
        self._nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            self._nodes,
            "hateblur",
            [source],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            [numpy_helper.from_array(np.ascontiguousarray(v), name) for name, v in self._constants.items()],
        )
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)


def _ints(*values: int) -> np.ndarray:
    return np.array(values, np.int64)


def _weights(network: Network) -> dict[str, np.ndarray]:
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


def gate_graph(network: Network) -> onnx.ModelProto:
    """Token ids to their embeddings, which the first stage takes, and the gate's logits."""
    graph = _Graph(_weights(network))
    integers, scales = quantised(graph.weights[WORDS], 127)
    rows = graph.op("Cast", graph.op("Gather", graph.constant(WORDS, integers), "ids"), to=TensorProto.FLOAT)
    embedded = graph.op(
        "Mul", rows, graph.op("Gather", graph.constant(WORDS + SCALE, scales[:, None]), "ids")
    )
    normed = graph.op("LayerNormalization", embedded, np.ones(integers.shape[1], np.float32))
    features = graph.linear("gate.project", normed)
    for number in range(len(network.gate.mixers)):
        before, after = (graph.op("Pad", features, _ints(shift, 0, -shift, 0)) for shift in (1, -1))
        mixed = graph.linear(f"gate.mixers.{number}", graph.op("Concat", before, features, after, axis=1))
        features = graph.op("Add", features, graph.op("Relu", mixed))
    logits = graph.linear("gate.output", graph.pooled(features))
    source = helper.make_tensor_value_info("ids", TensorProto.INT32, ["tokens"])
    return graph.model(source, {"embedded": embedded, "logits": logits})


def stage_graph(network: Network, layers: Sequence[int]) -> onnx.ModelProto:
    """Some encoder layers, counted from 0, and the exit that follows them."""
    graph = _Graph(_weights(network))
    config = network.encoder.config
    hidden = graph.op("Unsqueeze", "before", _ints(0))
    if layers[0] == 0:
        table = graph.constant("encoder.embeddings.position_embeddings.weight")
        positions = graph.op("Slice", table, _ints(0), graph.op("Shape", "before", end=1))
        kind = graph.op("Gather", graph.constant("encoder.embeddings.token_type_embeddings.weight"), _ints(0))
        summed = graph.op("Add", graph.op("Add", hidden, positions), kind)
        norm = graph.norm_weights("encoder.embeddings.LayerNorm")
        hidden = graph.op("LayerNormalization", summed, *norm, epsilon=config.layer_norm_eps)

    def add_and_norm(name: str, update: str, before: str) -> str:
        norm = graph.norm_weights(f"{name}.LayerNorm")
        return graph.op(
            "LayerNormalization", graph.op("Add", update, before), *norm, epsilon=config.layer_norm_eps
        )

    for name in (f"encoder.encoder.layer.{layer}" for layer in layers):
        parts = (
            graph.int8_linear(f"{name}.attention.self.{part}", hidden) for part in ("query", "key", "value")
        )
        attended = graph.op("MultiHeadAttention", *parts, num_heads=config.num_attention_heads, domain=FUSED)
        update = graph.int8_linear(f"{name}.attention.output.dense", attended)
        hidden = add_and_norm(f"{name}.attention.output", update, hidden)
        wide = graph.int8_linear(f"{name}.intermediate.dense", hidden, per_token=True)
        update = graph.int8_linear(
            f"{name}.output.dense", graph.op("Gelu", wide, domain=FUSED), per_token=True
        )
        hidden = add_and_norm(f"{name}.output", update, hidden)

    hidden = graph.op("Squeeze", hidden, _ints(0))
    head = f"exits.{layers[-1] + 1}"
    features = graph.op("Relu", graph.linear(f"{head}.features", hidden))
    outputs = {
        "hidden": hidden,
        "verdicts": graph.linear(f"{head}.verdicts", graph.pooled(features)),
        "tokens": graph.linear(f"{head}.tokens", features),
    }
    return graph.model(
        helper.make_tensor_value_info("before", TensorProto.FLOAT, ["tokens", config.hidden_size]), outputs
    )
