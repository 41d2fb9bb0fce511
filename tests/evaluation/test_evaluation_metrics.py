import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from hateblur.training.evaluation import metrics


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1))
def test_macro_f1_is_scikit_learn_s_over_the_classes_that_occur(rows):
    gold, predicted = np.array(rows).T
    expected = 100 * f1_score(gold, predicted, average="macro", labels=np.unique(gold))
    assert metrics.macro_f1(metrics.confusion(gold, predicted, 3)) == pytest.approx(expected)


def test_the_interval_is_as_wide_as_theory_says():
    # With balanced classes and errors, macro-F1 is accuracy: 80 ± 1.96 * sqrt(0.8 * 0.2 / 1000).
    gold = np.arange(1000) % 2
    predicted = np.where(np.arange(1000) < 200, 1 - gold, gold)
    resampled = metrics.resampled_f1(gold, predicted[None], 2)
    assert metrics.interval(resampled) == pytest.approx((77.5, 82.5), abs=0.3)


@pytest.mark.parametrize(
    ("first", "second", "expected"), [(0, 0, 1), (4, 4, 1), (6, 0, 2 / 64), (1, 9, 22 / 1024)]
)
def test_matched_pairs(first, second, expected):
    assert metrics.matched_pairs(first, second) == pytest.approx(expected)


def test_curves():
    positive, scores = np.array([False, True, False, True]), np.array([0, 0.5, 0.5, 0.8])
    cuts = {cut.threshold: cut for cut in metrics.threshold_curve(positive, scores)}
    assert cuts[0.5] == metrics.Cut(0.5, precision=66.67, recall=100, f1=80)
    assert cuts[0.9] == metrics.Cut(0.9, precision=None, recall=0, f1=0)
    bins = metrics.calibration_curve(positive, scores)
    assert bins == [metrics.Bin(1, 0, 0), metrics.Bin(2, 0.5, 0.5), metrics.Bin(1, 0.8, 1)]
    assert metrics.calibration_error(bins) == 5
