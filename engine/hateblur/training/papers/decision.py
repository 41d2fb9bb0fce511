"""What our best recipes add to the papers' systems. None of it reads a test split."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from hateblur.classifier.blend import BUCKETS, Blend, ngrams, weighted

SHARES = (0.0, 0.2, 0.35, 0.5, 0.65, 0.8)
COMMON_HASHTAG = 10  # texts
SHIFTS = np.arange(-3, 3.1, 0.2)


def keyword_weights(texts: Sequence[str], labels: np.ndarray, keywords: Sequence[str]) -> np.ndarray:
    """Overlap weights, under which a text's keywords and hashtags say nothing of its label."""
    hashtags = CountVectorizer(token_pattern=r"#\w+", binary=True).fit_transform(
        f"{text} #any" for text in texts
    )
    found = csr_array([[float(word in text) for word in keywords] for text in map(str.lower, texts)])
    marks = hstack([found, hashtags[:, hashtags.getnnz(0) >= COMMON_HASHTAG]])
    chances = LogisticRegression(C=3, max_iter=300).fit(marks, labels).predict_proba(marks)
    weights: np.ndarray = np.bincount(labels)[labels] * (1 - chances[np.arange(len(labels)), labels])
    weights /= weights.mean()
    return weights


def fit_ngrams(texts: Sequence[list[str]], labels: np.ndarray, weights: np.ndarray, classes: int) -> Blend:
    buckets = list(map(ngrams, texts))
    columns = np.concatenate(buckets)
    idf = (np.log((1 + len(texts)) / (1 + np.bincount(columns, minlength=BUCKETS))) + 1).astype(np.float32)
    used, columns = np.unique(columns, return_inverse=True)
    starts = np.cumsum([0, *map(len, buckets)])
    matrix = csr_array((np.concatenate([weighted(each, idf) for each in buckets]), columns, starts))
    fitted = LogisticRegression(C=3, class_weight="balanced", fit_intercept=False, max_iter=200).fit(
        matrix, labels, weights
    )
    table = np.zeros((BUCKETS, classes), np.float32)
    table[used, -len(fitted.coef_) :] = fitted.coef_.T  # with two classes there is one row
    return Blend(idf, table, np.array(0.0), np.zeros(classes))


def tune(
    blend: Blend, network: np.ndarray, linear: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> Blend:
    """The share and shifts with the best macro-F1, made smooth so that no single text decides."""
    gold = np.eye(len(blend.bias))[labels] * weights[:, None]

    def smooth_f1(candidate: Blend) -> float:
        chosen = softmax(6 * candidate(network, linear), 1)
        return float((2 * (gold * chosen).sum(0) / (gold.sum(0) + weights @ chosen)).mean())

    shifts = [np.array([0, *rest]) for rest in product(SHIFTS, repeat=len(blend.bias) - 1)]
    return max((blend._replace(share=np.array(s), bias=b) for s in SHARES for b in shifts), key=smooth_f1)
