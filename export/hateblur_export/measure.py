"""Run development texts through every stage of the quantised model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from hateblur.cascade import Stages, Trace, doubted
from hateblur.tokens import LANGUAGES
from hateblur.training.batches import Encoder, Row
from hateblur.training.examples import Example
from hateblur.workers import Workers, usable_cores


@dataclass
class Measurements:
    """Arrays with a line for each text."""

    rows: list[Row]
    source: np.ndarray
    labels: np.ndarray  # hate, offensive; NaN if unknown
    gate: np.ndarray
    language: np.ndarray  # the gate's guess, as an index into LANGUAGES
    logits: np.ndarray  # by stage: hate, offensive

    @property
    def abusive(self) -> np.ndarray:
        return np.asarray((self.labels > 0.5).any(1))


def measure(stages: Stages, encode: Encoder, development: Mapping[str, Sequence[Example]]) -> Measurements:
    named = [(name, row) for name, examples in development.items() for row in encode(examples) if row.ids[2:]]
    rows = [row for _, row in named]
    with tqdm(desc="development texts", total=len(rows), unit="text", mininterval=1) as bar:

        def read(row: Row) -> tuple[float, int, list[tuple[float, float]]]:
            trace = Trace(stages, row.ids[1:-1])
            bar.update()
            logits = [doubted(trace[stage].verdicts, trace.gate) for stage in range(len(stages.layers))]
            return trace.gate, LANGUAGES.index(trace.language), logits

        gate, language, logits = map(np.array, zip(*Workers(usable_cores()).map(read, rows), strict=True))
    labels = np.array([(row.example.hate, row.example.offensive) for row in rows], float)
    return Measurements(rows, np.array([name for name, _ in named]), labels, gate, language, logits)
