"""Counts the Kneser-Ney bigram model of Vietnamese syllables."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from hateblur.normalise.hashed import HashedTable
from hateblur.normalise.letters import unaccented
from hateblur.normalise.vietnamese import BREAK, COST_UNIT, NAME, NUMBER, Diacritics, usual_tone_placement

_DISCOUNT = 0.8
_SYLLABLE = re.compile(
    r"(?:ngh?|[cgknpt]h|gi|qu|tr|[bcdghklmnprstvx])?(?:[aeiouy]{1,3})(?:ch|ng|nh|[cmnpt])?"
).fullmatch


def _is_accented(words: Sequence[str]) -> bool:
    letters = [word for word in words if word.isalpha()]
    return 2 * sum(not word.isascii() for word in letters) > len(letters)


def build_diacritics(texts: Iterable[Sequence[str]], teen_code: Mapping[str, str]) -> Diacritics:
    sentences = [
        usual_tone_placement(" ".join(teen_code.get(word, word) for word in words)).split()
        for words in texts
        if _is_accented(words)
    ]
    counts = Counter(word for words in sentences for word in words)
    totals: Counter[str] = Counter()
    for word, count in counts.items():
        totals[unaccented(word)] += count
    symbols = {word: _symbol(word, count, totals[unaccented(word)]) for word, count in counts.items()}
    bigrams = Counter(
        pair for words in sentences for pair in pairwise([BREAK, *map(symbols.__getitem__, words), BREAK])
    )
    syllables = sorted({BREAK, NUMBER, NAME, *symbols.values()})
    seen: Counter[str] = Counter()
    for (first, _), count in bigrams.items():
        seen[first] += count
    followers = Counter(first for first, _ in bigrams)
    leaders = Counter(second for _, second in bigrams)
    alone = {s: (leaders[s] + 0.1) / (len(bigrams) + 1) for s in syllables}
    unseen = {s: _DISCOUNT * followers[s] / seen[s] if seen[s] else 1 for s in syllables}
    readings = defaultdict(list)
    for syllable in syllables:
        readings[unaccented(syllable)].append(syllable)
    place = {syllable: i for group in readings.values() for i, syllable in enumerate(group)}
    pairs = (
        (
            unaccented(f"{first} {second}"),
            (
                place[first],
                place[second],
                _cost((n - _DISCOUNT) / seen[first] + unseen[first] * alone[second]),
            ),
        )
        for (first, second), n in bigrams.items()
    )
    costs = np.array([(_cost(alone[s]), _cost(unseen[s])) for s in syllables], np.uint8)
    return Diacritics(syllables, costs, HashedTable.build(pairs, 3, np.uint8))


def _symbol(word: str, count: int, count_of_all_readings: int) -> str:
    if not word[0].isalpha():
        return NUMBER if word[0].isdigit() else BREAK
    # A very rare reading of a common syllable is a typing error.
    return word if _SYLLABLE(unaccented(word)) and count >= max(2, count_of_all_readings / 2000) else NAME


def _cost(probability: float) -> int:
    return min(round(-COST_UNIT * math.log(probability)), 255)
