"""The report's measures. F1, precision and recall are in percent."""

import msgspec
import numpy as np
from scipy.stats import binomtest

RESAMPLES = 1000
THRESHOLDS = np.arange(1, 20) / 20
BINS = 10

Interval = tuple[float, float]


class Cut(msgspec.Struct):
    threshold: float
    precision: float | None  # None if nothing reaches the threshold
    recall: float
    f1: float


class Bin(msgspec.Struct):
    texts: int
    mean_score: float
    share_positive: float


def confusion(
    gold: np.ndarray, predicted: np.ndarray, size: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """A row for each true class."""
    return np.bincount(gold * size + predicted, weights, size * size).reshape(size, size)


def macro_f1(matrices: np.ndarray) -> np.ndarray:
    """For each confusion matrix, the mean F1 of the classes that some text has."""
    true, found = matrices.sum(-1), matrices.sum(-2)
    by_class = 200 * matrices.diagonal(0, -2, -1) / np.maximum(true + found, 1)
    return np.asarray(by_class.sum(-1) / (true > 0).sum(-1))


def resampled_f1(gold: np.ndarray, predicted: np.ndarray, size: int) -> np.ndarray:
    """Bootstrap over texts. Gives a row for each resample, and a column for each row of `predicted`.

    Texts that share their class and all their predictions are drawn together, so size costs little.
    """
    kinds, counts = np.unique(np.vstack([gold, predicted]), axis=1, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(gold), counts / len(gold), RESAMPLES)
    return macro_f1(np.array([[confusion(kinds[0], row, size, draw) for row in kinds[1:]] for draw in draws]))


def interval(resampled: np.ndarray) -> Interval:
    low, high = np.percentile(resampled, [2.5, 97.5]).round(4).tolist()
    return low, high


def matched_pairs(only_first: int, only_second: int) -> float:
    """McNemar's exact p-value, from the numbers of texts that only one of two models gets right."""
    differing = only_first + only_second
    return float(binomtest(only_first, differing).pvalue) if differing else 1.0


def threshold_curve(positive: np.ndarray, scores: np.ndarray) -> list[Cut]:
    cuts, wanted = [], int(positive.sum())
    for threshold in THRESHOLDS.tolist():
        flagged = scores >= threshold
        hits, found = int((flagged & positive).sum()), int(flagged.sum())
        precision = round(100 * hits / found, 2) if found else None
        cuts.append(
            Cut(threshold, precision, round(100 * hits / wanted, 2), round(200 * hits / (found + wanted), 2))
        )
    return cuts


def calibration_curve(positive: np.ndarray, scores: np.ndarray) -> list[Bin]:
    """The bins that hold a text."""
    places = np.minimum(scores * BINS, BINS - 1).astype(int)
    return [
        Bin(
            int(inside.sum()),
            round(float(scores[inside].mean()), 4),
            round(float(positive[inside].mean()), 4),
        )
        for inside in (places == place for place in np.unique(places))
    ]


def calibration_error(bins: list[Bin]) -> float:
    """The mean distance, in points, between a text's score and the share of positives in its bin."""
    gaps = [abs(each.mean_score - each.share_positive) for each in bins]
    return round(100 * float(np.average(gaps, weights=[each.texts for each in bins])), 2)
