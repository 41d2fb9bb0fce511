"""The last step before a decision: a network's logits, mixed with a linear model of n-grams and shifted."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from hateblur.classifier.features import subwords

BLEND_FILE = "blend.npz"
BUCKETS = 1 << 18


def _bucket(ngram: str) -> int:
    return zlib.crc32(ngram.encode()) % BUCKETS


@lru_cache(20_000)
def _buckets(word: str) -> tuple[int, ...]:
    return tuple(map(_bucket, (word, *subwords(word, 2))))


def ngrams(words: Sequence[str]) -> np.ndarray:
    """The buckets of the words, pairs of words, and runs of two to five letters."""
    lower = [word.lower() for word in words]
    pairs = (_bucket(" ".join(pair)) for pair in pairwise(lower))
    return np.array(sorted(set(chain(*map(_buckets, lower), pairs))))


def weighted(buckets: np.ndarray, idf: np.ndarray) -> np.ndarray:
    values: np.ndarray = idf[buckets] / np.linalg.norm(idf[buckets])
    return values


class Blend(NamedTuple):
    idf: np.ndarray
    weights: np.ndarray  # a row for each bucket
    share: np.ndarray  # the n-grams'; the network has the rest
    bias: np.ndarray

    def linear(self, words: Sequence[str]) -> np.ndarray:
        buckets = ngrams(words)
        logits: np.ndarray = weighted(buckets, self.idf) @ self.weights[buckets]
        return logits

    def __call__(self, network: np.ndarray, linear: np.ndarray) -> np.ndarray:
        logits: np.ndarray = (1 - self.share) * network + self.share * linear + self.bias
        return logits
