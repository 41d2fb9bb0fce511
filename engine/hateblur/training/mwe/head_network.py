"""The served head in torch, its loss, and the same network as an ONNX graph."""

import numpy as np
import onnx
import onnx.parser
import torch
from torch import Tensor, nn
from torch.nn import functional

from hateblur.mwe.chains import OUTPUTS, STEPS
from hateblur.mwe.words import FEATURES

WIDTH = 128
MEMORY = 80
IGNORED = -100  # a target that is not known

_GRAPH = f"""
<ir_version: 8, opset_import: ["" : 18]>
head (float[words, width] states, float[words, {FEATURES}] features)
=> (float[words, {OUTPUTS}, {STEPS}] out) {{
    read = Gemm <transB = 1> (states, read_weight, read_bias)
    summed = Gemm <transB = 1> (features, feature_weight, read)
    active = Relu (summed)
    as_batch = Constant <value_ints = [0, 1, -1]> ()
    batch = Reshape (active, as_batch)
    both_ways = LSTM <direction = "bidirectional", hidden_size = {MEMORY}> (batch, W, R, B)
    as_rows = Constant <value_ints = [0, -1]> ()
    context = Reshape (both_ways, as_rows)
    logits = Gemm <transB = 1> (context, output_weight, output_bias)
    as_steps = Constant <value_ints = [0, {OUTPUTS}, {STEPS}]> ()
    steps = Reshape (logits, as_steps)
    out = Softmax (steps)
}}
"""


class Head(nn.Module):
    """Takes batches of texts that have the same number of words."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.read = nn.Linear(width, WIDTH)
        self.features = nn.Linear(FEATURES, WIDTH, bias=False)
        nn.init.normal_(self.features.weight, std=0.3)
        self.lstm = nn.LSTM(WIDTH, MEMORY, batch_first=True, bidirectional=True)
        self.output = nn.Linear(2 * MEMORY, OUTPUTS * STEPS)
        self.role = nn.Linear(2 * MEMORY, 4)  # only trained: it gives every word something to learn from
        self.noise = 0.3

    def _dropped(self, values: Tensor, share: float) -> Tensor:
        # Several times quicker than torch's own dropout on a CPU.
        return values * (torch.rand_like(values) > share) / (1 - share) if self.training else values

    def forward(self, states: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        summed = self.read(self._dropped(states, self.noise)) + self.features(features)
        context, _ = self.lstm(self._dropped(functional.relu(summed), 0.2))
        context = self._dropped(context, 0.2)
        return self.output(context).unflatten(-1, (OUTPUTS, STEPS)), self.role(context)

    def loss(self, states: Tensor, features: Tensor, targets: Tensor) -> Tensor:
        """Summed over words. `targets` has a column for each output, then one for the role."""
        steps, roles = self(states, features)
        logits = torch.cat([steps, roles[:, :, None]], 2)
        return functional.cross_entropy(
            logits.flatten(0, 2), targets.flatten(), ignore_index=IGNORED, reduction="sum"
        )

    def as_onnx(self) -> onnx.ModelProto:
        state = {name: tensor.numpy() for name, tensor in self.state_dict().items()}

        def gates(name: str) -> np.ndarray:
            """Both directions, from torch's order of gates to ONNX's."""
            both = np.stack([state[f"lstm.{name}_l0"], state[f"lstm.{name}_l0_reverse"]])
            enter, forget, cell, leave = np.split(both, 4, axis=1)
            return np.concatenate([enter, leave, forget, cell], axis=1)

        weights = {
            "read_weight": state["read.weight"],
            "read_bias": state["read.bias"],
            "feature_weight": state["features.weight"],
            "W": gates("weight_ih"),
            "R": gates("weight_hh"),
            "B": np.concatenate([gates("bias_ih"), gates("bias_hh")], axis=1),
            "output_weight": state["output.weight"],
            "output_bias": state["output.bias"],
        }
        model = onnx.parser.parse_model(_GRAPH)
        model.graph.initializer.extend(
            onnx.numpy_helper.from_array(value, name) for name, value in weights.items()
        )
        return model
