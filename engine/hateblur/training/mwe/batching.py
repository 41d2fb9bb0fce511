"""Batches without padding, which lets an LSTM take its fast path on a CPU."""

import random
from collections import defaultdict
from collections.abc import Sequence

from torch import Tensor

Row = tuple[Tensor, ...]  # each tensor has an entry for each word


def equal_length_batches(rows: Sequence[Row], words: int, rng: random.Random) -> list[list[Row]]:
    """Shuffled batches of up to about `words` words, each of rows of one length."""
    by_length = defaultdict(list)
    for row in rng.sample(rows, len(rows)):
        by_length[len(row[0])].append(row)
    batches = []
    for length, alike in by_length.items():
        size = max(words // length, 1)
        batches += [alike[start : start + size] for start in range(0, len(alike), size)]
    return rng.sample(batches, len(batches))
