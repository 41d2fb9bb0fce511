"""Set a bundle's calibration and thresholds from development data."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from hateblur.bundle import Calibration, Thresholds
from hateblur.policy import MAX_THRESHOLD, Level
from hateblur.tokens import LANGUAGES
from hateblur_export.measure import Measurements

Calibrations = dict[str, tuple[Calibration, Calibration]]

FEWEST_OF_A_CLASS = 20
STRICT_ODDS = 1 / 3  # `strict` hides at a third of the odds that `standard` asks for
CANDIDATES = np.linspace(0.5, MAX_THRESHOLD, 46).round(2)


def _contrasts(source: np.ndarray, labels: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each source that has enough of both classes, its sure negatives and its sure positives."""
    for name in sorted(set(source)):
        negatives, positives = ((source == name) & side for side in (labels <= 0.25, labels >= 0.75))
        if min(negatives.sum(), positives.sum()) >= FEWEST_OF_A_CLASS:
            yield negatives, positives


def calibrate(measured: Measurements) -> Calibrations:
    """Platt scaling with a bias for each language: 0.5 is even odds between abuse and its look-alikes.

    Only sources with both classes count, each class of each weighing the same.
    """
    heads = []
    for head in range(2):
        labels = measured.labels[:, head]
        weights = np.zeros(len(labels))
        for sides in _contrasts(measured.source, labels):
            for side in sides:
                weights[side] = 100 / side.sum()
        if not (used := weights > 0).any():
            heads.append([Calibration()] * len(LANGUAGES))
            continue
        # The small scale of the language columns makes their biases shrink towards the shared one.
        features = np.column_stack(
            [measured.logits[:, -1, head], np.eye(len(LANGUAGES))[measured.language] / 3]
        )
        fit = LogisticRegression().fit(features[used], labels[used] > 0.5, weights[used])
        slope, *biases = fit.coef_[0].tolist()
        heads.append(
            [Calibration(round(slope, 4), round(bias / 3 + fit.intercept_.item(), 4)) for bias in biases]
        )
    return dict(zip(LANGUAGES, zip(*heads, strict=True), strict=True))


def scores(logits: np.ndarray, language: np.ndarray, calibration: Calibrations) -> np.ndarray:
    """Calibrated scores, from logits by text, stage and head."""
    table = np.array([[(head.slope, head.bias) for head in calibration[code]] for code in LANGUAGES])[
        language
    ]
    return np.asarray(expit(logits * table[:, None, :, 0] + table[:, None, :, 1]))


def _spared(final: np.ndarray) -> np.ndarray:
    """How many texts stay under both thresholds: by candidate for hate, then by candidate for offence."""
    hate, offensive = (final[:, head] < CANDIDATES[:, None] for head in range(2))
    return np.asarray(hate.astype(float) @ offensive.T)


def _macro_f1(negatives: np.ndarray, positives: np.ndarray) -> np.ndarray:
    spared, missed = _spared(negatives), _spared(positives)
    caught, errors = len(positives) - missed, len(negatives) - spared + missed
    return np.asarray(caught / (2 * caught + errors) + spared / (2 * spared + errors))


def thresholds(
    final: np.ndarray, measured: Measurements, false_alarms: Mapping[str, float]
) -> dict[Level, Thresholds]:
    """Harmless sources keep within their allowance of false alarms first; then the best macro-F1 wins."""
    excess, merit = np.zeros((2, len(CANDIDATES), len(CANDIDATES)))
    for name, share in false_alarms.items():
        harmless = final[measured.source == name]
        excess += np.maximum(len(harmless) - _spared(harmless) - round(share * len(harmless)), 0)
    # Hate is judged by its own score, and offence by whether anything is hidden.
    for labels, judged in zip(measured.labels.T, (final * (1, 0), final), strict=True):
        for negatives, positives in _contrasts(measured.source, labels):
            merit += _macro_f1(judged[negatives], judged[positives])
    best = np.unravel_index(np.where(excess == excess.min(), merit, -1).argmax(), merit.shape)
    standard = CANDIDATES[list(best)]
    odds = STRICT_ODDS * standard / (1 - standard)
    usual, strict = (Thresholds(*each.round(2).tolist()) for each in (standard, odds / (1 + odds)))
    return {"light": usual, "standard": usual, "strict": strict}
