"""Run a passage through the gate and the encoder's stages, no further than it needs.

Each passage is a call of its own. Quantisation scales are computed from a call's whole input, so in
a batch a verdict would depend on its neighbours.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hateblur.bundle import Calibration, Manifest
from hateblur.onnx_session import open_session
from hateblur.policy import MIN_THRESHOLD
from hateblur.tokens import LANGUAGES, framed

# Part of the bundle format: stored calibrations and thresholds were fitted with these.
GATE_SURE, DOUBT_WEIGHT = 2.0, 0.5


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def elected(votes: list[float]) -> str:
    """The language that the gate's logits favour."""
    return LANGUAGES[votes.index(max(votes))]


@dataclass(slots=True)
class Output:
    """What one stage gives. Token arrays include the two framing tokens."""

    hidden: np.ndarray
    verdicts: list[float]
    tokens: np.ndarray


class Stages:
    """The ONNX files of a bundle."""

    def __init__(self, folder: Path, files: Sequence[str]) -> None:
        self.gate = open_session(folder / "gate.onnx")
        self.layers = [open_session(folder / name) for name in files]


class Trace:
    """One passage's way through the stages. A stage runs when its output is first asked for."""

    __slots__ = ("_embedded", "_outputs", "_stages", "gate", "language")

    def __init__(self, stages: Stages, ids: Sequence[int]) -> None:
        self._stages = stages
        self._embedded, logits = stages.gate.run(None, {"ids": np.array(framed(ids), np.int32)})
        self.gate, *votes = logits.tolist()
        self.language = elected(votes)
        self._outputs: list[Output] = []

    def __getitem__(self, stage: int) -> Output:
        while (done := len(self._outputs)) <= stage:
            before = self._outputs[-1].hidden if done else self._embedded
            hidden, verdicts, tokens = self._stages.layers[done].run(None, {"before": before})
            self._outputs.append(Output(hidden, verdicts.tolist(), tokens))
        return self._outputs[stage]


@dataclass(slots=True)
class Verdict:
    hate: float
    offensive: float
    output: Output | None = None  # of the stage that settled it


def doubted(logits: Sequence[float], gate: float) -> tuple[float, float]:
    """Hate and offence, lowered as far as the gate doubts them: it has seen far more ordinary text."""
    doubt = DOUBT_WEIGHT * max(GATE_SURE - gate, 0)
    return logits[0] - doubt, logits[1] - doubt


def calibrated(logits: Sequence[float], calibration: tuple[Calibration, Calibration]) -> tuple[float, float]:
    hate, offensive = calibration
    return sigmoid(hate.slope * logits[0] + hate.bias), sigmoid(offensive.slope * logits[1] + offensive.bias)


def decide(trace: Trace, manifest: Manifest) -> Verdict:
    if trace.gate < manifest.gate_below:
        # The gate only ranks: its scores are scaled to lie under any threshold that a user can set.
        score = MIN_THRESHOLD / 4 * sigmoid(trace.gate - manifest.gate_below)
        return Verdict(score, score)
    for number, stage in enumerate(manifest.stages):
        scores = calibrated(doubted(trace[number].verdicts, trace.gate), manifest.calibration[trace.language])
        if stage.settles(*scores):
            break
    return Verdict(*scores, trace[number])
