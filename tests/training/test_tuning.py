import numpy as np

from hateblur_export.measure import Measurements
from hateblur_export.tuning import thresholds


def tuned(rows, false_alarms):
    """Each row is a source, its two labels, its two scores and how often it occurs."""
    *columns, counts = zip(*rows, strict=True)
    source, labels, final = (np.repeat(column, counts, 0) for column in columns)
    unused = np.zeros(len(source))
    return thresholds(final, Measurements([], source, labels, unused, unused, unused), false_alarms)


POSTS = [
    ("posts", (1, 1), (0.7, 0.2), 30),
    ("posts", (0, 1), (0.6, 0.9), 30),
    ("posts", (0, 0), (0.1, 0.8), 30),
]


def test_each_threshold_falls_between_its_own_classes():
    levels = tuned(POSTS, {})
    assert 0.6 < levels["standard"].hate <= 0.7
    assert 0.8 < levels["standard"].offensive <= 0.9
    assert levels["strict"].hate < levels["standard"].hate


def test_harmless_text_comes_before_catching_hate():
    news = [("news", (0, 0), (0.0, 0.0), 98), ("news", (0, 0), (0.75, 0.0), 2)]
    assert tuned(POSTS + news, {"news": 0.01})["standard"].hate > 0.75
    assert tuned(POSTS + news, {"news": 0.02})["standard"].hate <= 0.7
