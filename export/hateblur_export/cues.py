"""Choose how near to the worst word another must score to be blamed too."""

from collections.abc import Iterable

import numpy as np

from hateblur.ranges import joined
from hateblur.reading import Model, Reading, standing_out
from hateblur.results import Range
from hateblur.training.batches import Encoder
from hateblur.training.examples import Example

CANDIDATES = np.arange(0.3, 0.9, 0.05).round(2).tolist()


def _characters(ranges: Iterable[Range]) -> set[int]:
    return {at for start, end in ranges for at in range(start, end)}


def cue_share(model: Model, encode: Encoder, examples: Iterable[Example]) -> float:
    """The candidate with the best mean character F1 on the texts whose cue words are marked."""
    totals = np.zeros(len(CANDIDATES))
    for example in examples:
        normalised = encode.normaliser(example.text)
        encoding = encode.tokenizer.encode(normalised.text)
        if not example.cues or not 0 < len(encoding) <= encode.window:
            continue
        gold = _characters(example.cues)
        words = Reading(model, normalised.text, encoding.ids, encoding.offsets).word_scores()
        for number, share in enumerate(CANDIDATES):
            cues = joined(standing_out(words, share), normalised.text)
            found = _characters(normalised.to_source(*cue) for cue in cues)
            totals[number] += 2 * len(gold & found) / (len(gold) + len(found))
    return float(CANDIDATES[totals.argmax()]) if totals.any() else 0.5
