"""Set a bundle's calibration, thresholds and shortcuts from development data."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from hateblur.bundle import Calibration, Manifest, Stage, Thresholds
from hateblur.policy import MAX_THRESHOLD, MIN_THRESHOLD, Level
from hateblur.tokens import LANGUAGES
from hateblur.training.retrain import OWN
from hateblur_export.measure import Measurements

Calibrations = dict[str, tuple[Calibration, Calibration]]

FEWEST_OF_A_CLASS = 20
STRICT_ODDS = 1 / 3  # `strict` hides at a third of the odds that `standard` asks for
# What each shortcut may cost, as a share of the texts that the whole encoder flags.
GATE_LOSS = 0.006
EXIT_LOSS = 0.002


def calibrate(measured: Measurements) -> Calibrations:
    """Platt scaling with a bias for each language: 0.5 is even odds between abuse and its look-alikes.

    Only sources with both classes count, each class of each weighing the same.
    """
    heads = []
    for head in range(2):
        labels = measured.labels[:, head]
        weights = np.zeros(len(labels))
        for source in set(measured.source):
            sides = [(measured.source == source) & side for side in (labels <= 0.25, labels >= 0.75)]
            if min(side.sum() for side in sides) >= FEWEST_OF_A_CLASS:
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


def thresholds(
    final: np.ndarray, source: np.ndarray, false_alarms: Mapping[str, float]
) -> dict[Level, Thresholds]:
    """Even odds, or as much more as keeps every harmless source within its allowance of false alarms."""
    needed = [
        np.quantile(final[source == name].max(1), 1 - share, method="higher") + 0.001
        for name, share in false_alarms.items()
        if name in source
    ]
    standard = round(float(min(max([0.5, *needed]), MAX_THRESHOLD)), 3)
    odds = STRICT_ODDS * standard / (1 - standard)
    strict = round(odds / (1 + odds), 3)
    usual = Thresholds(standard, standard)
    return {"light": usual, "standard": usual, "strict": Thresholds(strict, strict)}


def _bar_below(values: np.ndarray, flagged: np.ndarray, language: np.ndarray, loss: float) -> float:
    """The highest bar that dismisses at most `loss` of the flagged texts, and twice that in a language."""
    parts = [(flagged, loss), *((flagged & (language == code), 2 * loss) for code in set(language))]
    return float(min(np.quantile(values[part], share, method="lower") for part, share in parts if part.any()))


def _bar_above(values: np.ndarray, wrong: np.ndarray, allowed: int, least: float) -> float:
    """The lowest bar, from `least` up, that at most `allowed` of the wrong texts pass."""
    worst = np.sort(values[wrong])[::-1]
    return float(max([least, *worst[allowed : allowed + 1]]))


def shortcuts(
    measured: Measurements, by_stage: np.ndarray, levels: Mapping[Level, Thresholds], depths: Sequence[int]
) -> tuple[float, tuple[Stage, ...]]:
    """The gate's bar and each stage's, set so that stopping early seldom changes a right verdict."""
    bar = levels["standard"].hate
    hate, flagged = by_stage[:, -1, 0] >= bar, by_stage[:, -1].max(1) >= bar
    caught = flagged & (np.nan_to_num(measured.labels).max(1) > 0.5)
    if caught.sum() < FEWEST_OF_A_CLASS:
        return -1e9, tuple(map(Stage, depths))
    allowed = int(EXIT_LOSS * flagged.sum())
    sure = (1 + bar) / 2
    stages = []
    for number, depth in enumerate(depths[:-1]):
        early_hate, early_offensive = by_stage[:, number].T
        clean_below = _bar_below(by_stage[:, number].max(1), caught, measured.language, EXIT_LOSS)
        not_hate_below = (
            min(bar * 0.8, float(np.quantile(early_hate[hate], 5 * EXIT_LOSS))) if hate.any() else 0
        )
        bars = (
            min(clean_below, max(MIN_THRESHOLD, levels["strict"].hate * 0.8)),
            _bar_above(early_hate, ~hate, allowed, sure),
            _bar_above(early_offensive, ~flagged & (early_hate < not_hate_below), allowed, sure),
            not_hate_below,
        )
        stages.append(Stage(depth, *(round(value, 4) for value in bars)))
    return round(_bar_below(measured.gate, caught, measured.language, GATE_LOSS), 3), (
        *stages,
        Stage(depths[-1]),
    )


def inherited(base: Manifest, measured: Measurements) -> Manifest:
    """A retrained bundle keeps its base's settings, but no shortcut may dismiss the abuse it has learnt."""
    by_stage = scores(measured.logits, measured.language, base.calibration).max(2)
    learnt = (measured.source == OWN) & (np.nan_to_num(measured.labels).max(1) > 0.5)
    learnt &= by_stage[:, -1] >= base.thresholds["standard"].offensive
    if not learnt.any():
        return base
    lowest = np.quantile(by_stage[learnt], 0.02, axis=0) / 2
    stages = (
        replace(stage, clean_below=min(stage.clean_below, float(bar)))
        for stage, bar in zip(base.stages, lowest, strict=True)
    )
    gate_below = min(base.gate_below, float(np.quantile(measured.gate[learnt], 0.02)) - 1)
    return replace(base, gate_below=gate_below, stages=tuple(stages))
