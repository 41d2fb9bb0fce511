"""Set the gate's bar and each exit's, so that stopping early seldom changes a right verdict."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from hateblur.bundle import Manifest, Stage, Thresholds
from hateblur.policy import MIN_THRESHOLD, Level
from hateblur.training.retrain import OWN
from hateblur_export.measure import Measurements
from hateblur_export.tuning import FEWEST_OF_A_CLASS, scores

# What each shortcut may cost, as a share of the abuse that the whole encoder catches.
GATE_LOSS = 0.006
EXIT_LOSS = 0.002
OPEN_GATE = -1e9


def _bar_below(values: np.ndarray, flagged: np.ndarray, language: np.ndarray, loss: float) -> float:
    """The highest bar that dismisses at most `loss` of the flagged texts, and twice that in a language."""
    parts = [(flagged, loss), *((flagged & (language == code), 2 * loss) for code in set(language))]
    return float(min(np.quantile(values[part], share, method="lower") for part, share in parts if part.any()))


def _bar_above(values: np.ndarray, wrong: np.ndarray, allowed: int, least: float) -> float:
    """The lowest bar, from `least` up, that at most `allowed` of the wrong texts pass."""
    worst = np.sort(values[wrong])[::-1]
    return float(max([least, *worst[allowed : allowed + 1]]))


def gate_bar(measured: Measurements, final: np.ndarray) -> float:
    caught = measured.abusive & (final.max(1) >= 0.5)
    if caught.sum() < FEWEST_OF_A_CLASS:
        return OPEN_GATE
    return round(_bar_below(measured.gate, caught, measured.language, GATE_LOSS), 3)


def exits(
    measured: Measurements, by_stage: np.ndarray, levels: Mapping[Level, Thresholds], depths: Sequence[int]
) -> tuple[Stage, ...]:
    usual, strict = levels["standard"], levels["strict"]
    hate = by_stage[:, -1, 0] >= usual.hate
    flagged = hate | (by_stage[:, -1, 1] >= usual.offensive)
    if (caught := flagged & measured.abusive).sum() < FEWEST_OF_A_CLASS:
        return tuple(map(Stage, depths))
    allowed = int(EXIT_LOSS * flagged.sum())
    surely_clean = max(MIN_THRESHOLD, 0.8 * min(strict.hate, strict.offensive))
    stages = []
    for number, depth in enumerate(depths[:-1]):
        early_hate, early_offensive = by_stage[:, number].T
        not_hate_below = (
            min(0.8 * usual.hate, float(np.quantile(early_hate[hate], 5 * EXIT_LOSS))) if hate.any() else 0
        )
        unflagged = ~flagged & (early_hate < not_hate_below)
        bars = (
            min(_bar_below(by_stage[:, number].max(1), caught, measured.language, EXIT_LOSS), surely_clean),
            _bar_above(early_hate, ~hate, allowed, (1 + usual.hate) / 2),
            _bar_above(early_offensive, unflagged, allowed, (1 + usual.offensive) / 2),
            not_hate_below,
        )
        stages.append(Stage(depth, *(round(value, 4) for value in bars)))
    return (*stages, Stage(depths[-1]))


def inherited(base: Manifest, measured: Measurements) -> Manifest:
    """A retrained bundle keeps its base's settings, but no shortcut may dismiss the abuse it has learnt."""
    by_stage = scores(measured.logits, measured.language, base.calibration).max(2)
    learnt = (measured.source == OWN) & measured.abusive
    learnt &= by_stage[:, -1] >= 0.5
    if not learnt.any():
        return base
    lowest = np.quantile(by_stage[learnt], 0.02, axis=0) / 2
    stages = (
        replace(stage, clean_below=min(stage.clean_below, float(bar)))
        for stage, bar in zip(base.stages, lowest, strict=True)
    )
    gate_below = min(base.gate_below, float(np.quantile(measured.gate[learnt], 0.02)) - 1)
    return replace(base, gate_below=gate_below, stages=tuple(stages))
