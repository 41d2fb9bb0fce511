"""From the run of a paper's recipe to the files of its bundle."""

import random
import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from safetensors.torch import load_file
from torch import Tensor, nn

from hateblur.bundle import Manifest, Thresholds
from hateblur.classifier.features import WINDOW, Featuriser, Reader
from hateblur.classifier.model import ENCODER_FILE, NETWORK_FILE, Classifier
from hateblur.training.papers import PaperRecipe, networks
from hateblur.training.papers.encoder import trunk_of
from hateblur.training.papers.tables import to_onnx
from hateblur.training.papers.trainer import SERVED, Kept
from hateblur.training.run import Run
from hateblur_export.drift import SAMPLE, accepted_drift
from hateblur_export.graphs import quantised

OWN_DECISION, STRICT = Thresholds(0.5, 0.5), Thresholds(0.35, 0.35)
SMALLEST_QUANTISED = 100_000  # weights


class _Positional(nn.Module):
    def __init__(self, network: nn.Module, names: Sequence[str]) -> None:
        super().__init__()
        self.network, self._names = network, names

    def forward(self, *inputs: Tensor) -> Tensor:
        logits: Tensor = self.network(dict(zip(self._names, inputs, strict=True)))
        return logits


def with_int8_weights(graph: bytes) -> onnx.ModelProto:
    """Only the weights: these networks never learnt to bear rounded activations, which flip verdicts."""
    model = onnx.load_from_string(graph)
    stored = {tensor.name: tensor for tensor in model.graph.initializer if len(tensor.dims) == 2}
    nodes = []
    for node in model.graph.node:
        lookup = node.op_type == "Gather"
        tensor = (
            stored.pop(node.input[0 if lookup else 1], None) if lookup or node.op_type == "MatMul" else None
        )
        if tensor is None or np.prod(tensor.dims) < SMALLEST_QUANTISED:
            nodes.append(node)
            continue
        name, weights = tensor.name, numpy_helper.to_array(tensor)
        integers, scales = quantised(weights, 127)
        tensor.CopyFrom(numpy_helper.from_array(integers, f"{name}.int8"))
        model.graph.initializer.append(numpy_helper.from_array(scales[:, None], f"{name}.scale"))
        parts = [f"{name}.int8", f"{name}.scale"]
        if lookup:  # an embedding table stays small in memory too
            nodes += [helper.make_node("Gather", [part, node.input[1]], [f"{part}.rows"]) for part in parts]
            parts = [f"{part}.rows" for part in parts]
        nodes.append(helper.make_node("Cast", parts[:1], [f"{name}.float"], to=TensorProto.FLOAT))
        nodes.append(helper.make_node("Mul", [f"{name}.float", parts[1]], node.output if lookup else [name]))
        nodes += [] if lookup else [node]
    rebuilt = helper.make_graph(
        nodes, "hateblur", model.graph.input, model.graph.output, model.graph.initializer
    )
    return helper.make_model(rebuilt, opset_imports=model.opset_import, ir_version=model.ir_version)


def paper_of(run: Run) -> PaperRecipe | None:
    try:
        return msgspec.json.decode((run / "recipe.json").read_bytes(), type=PaperRecipe)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def write_classifier(run: Run, recipe: PaperRecipe, folder: Path) -> tuple[Manifest, float]:
    """Returns the manifest, and the share of development verdicts that differ from torch's."""
    weights = load_file(run.weights())
    kept = msgspec.json.decode((run / "kept.json").read_bytes(), type=Kept)
    shutil.copytree(run / SERVED, folder)
    trunk, reader = trunk_of(recipe), Reader(folder)
    network = networks.build(recipe, trunk.top, kept.widths)
    network.load_state_dict(weights)

    sample = reader.of_words(["any", "few", "words"])
    onnx.save(with_int8_weights(to_onnx(trunk, {"ids": torch.tensor([sample.ids])})), folder / ENCODER_FILE)
    row = Featuriser(folder, reader.settings)(sample, np.zeros((len(sample.ids), trunk.width), np.float32))
    inputs = {name: torch.from_numpy(value[None]) for name, value in row.items()}
    graph = to_onnx(_Positional(network, list(inputs)), inputs)
    # Nearest neighbours lie too close together for their vectors to be rounded.
    onnx.save(
        onnx.load_from_string(graph) if recipe.objective else with_int8_weights(graph), folder / NETWORK_FILE
    )

    manifest = Manifest(
        name=recipe.name,
        window=WINDOW,
        word_depth=0,
        gate_below=0,
        stages=(),
        calibration={},
        thresholds={"light": OWN_DECISION, "standard": OWN_DECISION, "strict": STRICT},
        cue_share=1,
    )
    served = Classifier(folder, manifest)
    chosen = random.Random(0).sample(range(len(kept.texts)), min(SAMPLE, len(kept.texts)))
    found = [served.logits(served.normaliser(kept.texts[number]).text).argmax() for number in chosen]
    return manifest, accepted_drift(np.array(kept.predicted)[chosen], np.array(found))
