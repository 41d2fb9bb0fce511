"""From a finished run to a bundle."""

import shutil
import tempfile
from itertools import chain, pairwise
from pathlib import Path

import msgspec
import onnx

from hateblur.bundle import MANIFEST, Manifest, Stage, checksum, files_in
from hateblur.cascade import Stages
from hateblur.errors import HateblurError
from hateblur.reading import Model
from hateblur.training.network import Network, Shape
from hateblur.training.recipe import Retraining
from hateblur.training.run import Run
from hateblur_export import shortcuts, tuning
from hateblur_export.card import CARD, model_card, paper_card
from hateblur_export.classifier import paper_of, write_classifier
from hateblur_export.cues import cue_share
from hateblur_export.drift import check_drift
from hateblur_export.graphs import gate_graph, stage_graph
from hateblur_export.measure import Measurements, measure


def export(run: Run, out: Path, *, overwrite: bool = False) -> float:
    """Write the bundle whole or not at all. Returns the share of verdicts that differ from torch's."""
    if out.exists() and any(out.iterdir()) and not (overwrite and (out / MANIFEST).exists()):
        raise HateblurError(f"{out} is not empty. Choose another folder; --overwrite replaces only a bundle.")
    paper = paper_of(run)
    card = paper_card(paper) if paper else model_card(run)  # refuses a run that is no classifier's
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".export-") as scratch:
        folder = Path(scratch) / "bundle"
        manifest, drift = write_classifier(run, paper, folder) if paper else write_cascade(run, folder)
        seal(folder, manifest)
        # Outside the checksums, so that its owner can add to it.
        (folder / CARD).write_text(card, "utf-8")
        if out.exists():
            out.rename(Path(scratch) / "replaced")
        folder.rename(out)
    return drift


def write_cascade(run: Run, folder: Path) -> tuple[Manifest, float]:
    network = run.network()
    stages = write_models(run, network, folder)
    measured = measure(stages, run.encoder(), run.examples("development"))
    manifest = tuned(run, network.shape, measured, folder)
    return manifest, check_drift(network, stages, manifest, measured)


def write_models(run: Run, network: Network, folder: Path) -> Stages:
    folder.mkdir()
    onnx.save(gate_graph(network), folder / "gate.onnx")
    for first, depth in pairwise((0, *network.shape.exits)):
        onnx.save(stage_graph(network, range(first, depth)), folder / Stage(depth).file)
    for name in ("normaliser", "mwe"):
        shutil.copytree(run / name, folder / name)
    for name in ("tokenizer.json", "replay.json", "corpora.json"):
        shutil.copyfile(run / name, folder / name)
    (folder / "shape.json").write_bytes(msgspec.json.encode(network.shape))
    return Stages(folder, [Stage(depth).file for depth in network.shape.exits])


def tuned(run: Run, shape: Shape, measured: Measurements, folder: Path) -> Manifest:
    recipe = run.recipe()
    if isinstance(recipe, Retraining):
        return msgspec.structs.replace(shortcuts.inherited(recipe.base, measured), name=recipe.name)
    calibration = tuning.calibrate(measured)
    scores = tuning.scores(measured.logits, measured.language, calibration)
    gate_below = shortcuts.gate_bar(measured, scores[:, -1])
    gated = scores[:, -1] * (measured.gate >= gate_below)[:, None]
    thresholds = tuning.thresholds(gated, measured, recipe.false_alarms)
    manifest = Manifest(
        name=recipe.name,
        window=shape.window,
        word_depth=shape.word_depth,
        gate_below=gate_below,
        stages=shortcuts.exits(measured, scores, thresholds, shape.exits),
        calibration=calibration,
        thresholds=thresholds,
        cue_share=0.5,
    )
    marked = (example for example in chain(*run.examples("development").values()) if example.cues)
    best = cue_share(Model(folder, manifest), run.encoder(), marked)
    return msgspec.structs.replace(manifest, cue_share=best)


def seal(folder: Path, manifest: Manifest) -> None:
    sealed = msgspec.structs.replace(
        manifest, files={name: checksum(folder / name) for name in files_in(folder)}
    )
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(sealed)) + b"\n")
