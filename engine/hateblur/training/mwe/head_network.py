"""The served head in torch, its loss, and the same network as an ONNX graph."""

import numpy as np
import onnx
import onnx.parser
import torch
from torch import Tensor, nn
from torch.nn import functional

from hateblur.mwe.chains import FIRST_STEP, LATER_STEP, OPENS, OUTPUTS, STEPS
from hateblur.mwe.words import FEATURES

WIDTH = 128
MEMORY = 80
ROLE = OUTPUTS  # a last output, which is only trained: it gives every word something to learn from
OUTSIDE, FIRST, INNER, LAST = range(4)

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
        self.role = nn.Linear(2 * MEMORY, STEPS)

    def _dropped(self, values: Tensor, share: float) -> Tensor:
        # Several times quicker than torch's own dropout on a CPU.
        return values * (torch.rand_like(values) > share) / (1 - share) if self.training else values

    def forward(self, states: Tensor, features: Tensor) -> Tensor:
        """Logits by text, word, output and step."""
        summed = self.read(self._dropped(states, 0.3)) + self.features(features)
        context, _ = self.lstm(self._dropped(functional.relu(summed), 0.2))
        context = self._dropped(context, 0.2)
        logits = torch.cat([self.output(context), self.role(context)], -1)
        return logits.reshape(*states.shape[:2], -1, STEPS)

    def loss(self, states: Tensor, features: Tensor, targets: Tensor) -> Tensor:
        """Summed over words. `targets` holds probabilities, which are all zero where nothing is known."""
        loss: Tensor = -(self(states, features).log_softmax(-1) * targets).sum()
        return loss

    @torch.no_grad()
    def targets(self, states: Tensor, features: Tensor) -> Tensor:
        """Its reading of one text, for another head to learn. A step counts as far as it is likely."""
        chances: Tensor = self.eval()(states[None], features[None])[0].softmax(-1)
        chances[:, FIRST_STEP] *= chances[:, OPENS, 1:2]
        chances[:, LATER_STEP] *= chances[:, ROLE, [INNER, LAST]].sum(1, keepdim=True)
        return chances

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
