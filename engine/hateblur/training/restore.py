"""Load a bundle's weights back into torch, from the very ONNX files that it serves."""

import msgspec
import numpy as np
import onnx
import torch
from onnx import numpy_helper

from hateblur.bundle import Bundle
from hateblur.errors import HateblurError
from hateblur.training.network import Network, Shape

SCALE = ".scale"  # a quantised weight's scales are stored under its name with this ending


def restore(bundle: Bundle) -> Network:
    network = Network(msgspec.json.decode((bundle / "shape.json").read_bytes(), type=Shape))
    stored = {
        tensor.name: numpy_helper.to_array(tensor)
        for name in ("gate.onnx", *(stage.file for stage in bundle.manifest.stages))
        for tensor in onnx.load(bundle / name, load_external_data=False).graph.initializer
    }
    weights = {}
    for name in network.state_dict().keys() & stored.keys():
        values = stored[name].astype(np.float32) * stored.get(name + SCALE, np.float32(1))
        # ONNX multiplies by a linear layer's matrix from the other side.
        is_linear = isinstance(network.get_submodule(name.rpartition(".")[0]), torch.nn.Linear)
        weights[name] = torch.tensor(values.T if is_linear else values)
    # The MWE tags only shape the encoder during training: the served tagger has its own head.
    if missing := [
        n for n in network.load_state_dict(weights, strict=False).missing_keys if "mwe_tags" not in n
    ]:
        raise HateblurError(f"The bundle {bundle.folder} has no weights for {missing[0]}")
    return network.eval()
