"""Restores Vietnamese diacritics: the likeliest syllables under a bigram model."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hateblur.normalise.hashed import Arrays, HashedTable, pack_words, unpack_words
from hateblur.normalise.language import VI
from hateblur.normalise.letters import in_case_of, unaccented
from hateblur.normalise.pieces import Kind
from hateblur.normalise.sentence import Sentence

BREAK, NUMBER, NAME = "<s>", "<n>", "<w>"  # stand for punctuation, numbers and unknown words
COST_UNIT = 8  # costs are eighths of a natural logarithm

_LATE_TONE = re.compile(r"(?:o[àáảãạèéẻẽẹ]|(?<!q)u[ỳýỷỹỵ])\b")
_TONED = {"a": "àáảãạ", "e": "èéẻẽẹ", "y": "ỳýỷỹỵ", "o": "òóỏõọ", "u": "ùúủũụ"}


def _move_tone(match: re.Match[str]) -> str:
    glide, vowel = match[0][0], unaccented(match[0][1])
    return _TONED[glide][_TONED[vowel].index(match[0][1])] + vowel


def usual_tone_placement(text: str) -> str:
    """`hoà` and `hòa` are one syllable; the second is the commoner spelling."""
    return _LATE_TONE.sub(_move_tone, text)


def lacks_accents(sentence: Sentence) -> bool:
    """About four syllables in five have an accent, when the writer types them."""
    plain = [token.key.isascii() for token in sentence.tokens if token.frequencies[VI] >= 40]
    return 4 * sum(plain) >= 3 * len(plain)


class Diacritics:
    def __init__(self, syllables: Sequence[str], costs: NDArray[np.uint8], pairs: HashedTable):
        """`costs` holds each syllable's own cost and that of an unseen successor.

        `pairs` maps two unaccented syllables to rows of: which reading of the first, which of
        the second, and the cost of the second after the first.
        """
        self._syllables, self._costs, self._pairs = syllables, costs, pairs
        readings = defaultdict(list)
        for syllable, (cost, backoff) in zip(syllables, costs.tolist(), strict=True):
            readings[unaccented(syllable)].append((syllable, cost, backoff))
        self._readings: dict[str, list[tuple[str, int, int]]] = dict(readings)
        self._known = frozenset(syllables)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        pairs = HashedTable.from_arrays(arrays, "pairs")
        return cls(unpack_words(arrays["syllables"]), arrays["costs"], pairs)

    def to_arrays(self) -> Arrays:
        syllables = pack_words(self._syllables)
        return {"syllables": syllables, "costs": self._costs, **self._pairs.to_arrays("pairs")}

    def is_syllable(self, key: str) -> bool:
        """Whether it is one, with or without its accents."""
        return key in self._readings or key in self._known

    def restore(self, sentence: Sentence) -> None:
        keys, tokens = sentence.keys, sentence.tokens
        bare = [
            i
            for i, key in enumerate(keys)
            if key in self._readings
            and (tokens[i].kind is Kind.MASKED or (tokens[i].kind <= Kind.PART and sentence.is_open(i)))
        ]
        if not lacks_accents(sentence):
            # The writer types accents, so a syllable that can stand without any is meant so.
            bare = [i for i in bare if keys[i] not in self._known]
        if not bare:
            return
        words, free = [BREAK], {}
        open_to_change = set(bare)
        for index, key in enumerate(keys):
            if index in open_to_change:
                free[len(words)] = index
                words.append(key)
            else:
                words += map(self._symbol, usual_tone_placement(key).split())
        best = self.decode([*words, BREAK], free.keys())
        for position, index in free.items():
            if best[position] != keys[index]:
                sentence.rewrite(index, in_case_of(tokens[index].text, best[position]))

    def _symbol(self, word: str) -> str:
        if word in self._known:
            return word
        return NUMBER if word[0].isdigit() else NAME if word[0].isalpha() else BREAK

    def decode(self, words: Sequence[str], free: Container[int]) -> list[str]:
        """Viterbi search; only the words at the `free` positions may change."""
        previous, before = words[0], self._readings[words[0]]
        totals, trail = [0], []
        for position in range(1, len(words)):
            word = words[position]
            bare = word if word.isascii() else unaccented(word)
            readings = self._readings[bare]
            floor, origin = min((totals[i] + before[i][2], i) for i in range(len(before)))
            new, origins = [floor + reading[1] for reading in readings], [origin] * len(readings)
            cells = iter(self._pairs.get(f"{previous} {bare}"))
            for left, right, cost in zip(cells, cells, cells, strict=True):
                # The bounds check guards against two pairs that share a hash.
                if left < len(totals) and right < len(new) and totals[left] + cost < new[right]:
                    new[right], origins[right] = totals[left] + cost, left
            if position not in free:
                new = [t if r[0] == word else t + 10_000 for t, r in zip(new, readings, strict=True)]
            trail.append((readings, origins))
            previous, before, totals = bare, readings, new
        choice, best = totals.index(min(totals)), []
        for readings, origins in reversed(trail):
            best.append(readings[choice][0])
            choice = origins[choice]
        return [words[0], *reversed(best)]
