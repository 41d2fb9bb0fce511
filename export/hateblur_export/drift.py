"""Refuse a bundle whose verdicts are not those of the network that it was made from."""

import random

import numpy as np

from hateblur.bundle import Manifest
from hateblur.cascade import Stages, Trace, decide, doubted
from hateblur.errors import HateblurError
from hateblur.training.loop import predict
from hateblur.training.network import Network
from hateblur_export.measure import Measurements
from hateblur_export.tuning import scores

SAMPLE = 1500
MOST_CHANGED = 0.02
ROUNDING = 0.1


def check_drift(network: Network, stages: Stages, manifest: Manifest, measured: Measurements) -> float:
    """The share of labels that differ between the bundle, shortcuts and all, and torch at full depth."""
    chosen = random.Random(0).sample(range(len(measured.rows)), min(SAMPLE, len(measured.rows)))
    rows = [measured.rows[number] for number in chosen]
    logits = predict(network, rows, network.shape.exits[-1], exact=True)
    logits = np.array(list(map(doubted, logits, measured.gate[chosen])))[:, None]
    expected = scores(logits, measured.language[chosen], manifest.calibration)[:, 0]
    verdicts = (decide(Trace(stages, row.ids[1:-1]), manifest) for row in rows)
    served = np.array([(verdict.hate, verdict.offensive) for verdict in verdicts])
    bars = manifest.thresholds["standard"]

    def labels(found: np.ndarray) -> np.ndarray:
        return np.where(found[:, 0] >= bars.hate, 2, found[:, 1] >= bars.offensive)

    # A text that lies on a threshold changes sides through rounding alone.
    near = np.abs(served - expected).max(1) < ROUNDING
    return accepted_drift(labels(expected), np.where(near, labels(expected), labels(served)))


def accepted_drift(expected: np.ndarray, served: np.ndarray) -> float:
    changed = float((expected != served).mean())
    if changed > MOST_CHANGED:
        raise HateblurError(
            f"The quantised model drifts from the trained one: {changed:.1%} of {len(served)} verdicts "
            f"differ, and the limit is {MOST_CHANGED:.0%}. No bundle was written."
        )
    return changed
