"""A passage as the head sees it: words, their tokens, and what the lower-casing encoder cannot tell."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from enum import IntEnum

import numpy as np

from hateblur.mwe.lexicon import Lexicon, Match, Source, word_key
from hateblur.results import Range
from hateblur.segments import sentences

# English clitics are words of their own, as in the annotated corpora: "do|n't", "Valentine|'s".
_WORD = re.compile(
    r"\w{1,6}(?=n['’]t\b)|n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|\w[\w\u0300-\u036f]*(?:[-*.&/]+\w+)*|[^\w\s]+",
    re.IGNORECASE,
)
_LONGEST_KEY = 40


class Shape(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    UPPER = 2
    INITIAL = 3
    MIXED = 4
    NUMBER = 5
    SYMBOL = 6


# The columns of the features. A capital means less in a title, or in a text that shouts.
_STYLES = 4
_STYLED_SHAPE = len(Shape)
_OPENS_SENTENCE = _STYLED_SHAPE + _STYLES * len(Shape)
_FOLLOWS_DROPPED = _OPENS_SENTENCE + 1
_MATCHED = _FOLLOWS_DROPPED + 1
_FIRST, _FIRST_BEFORE_GAP, _INNER, _LAST, _LAST_AFTER_GAP, _IN_GAP = _ROLES = range(6)
FEATURES = _MATCHED + len(Source) * len(_ROLES)


def split(text: str) -> list[str]:
    return _WORD.findall(text)


def _shape(word: str) -> Shape:
    if word.islower():
        return Shape.LOWER
    if word.isupper():
        return Shape.UPPER if len(word) > 1 else Shape.INITIAL
    if word.istitle():
        return Shape.CAPITALISED
    if word[0].isalpha():
        return Shape.MIXED
    return Shape.NUMBER if word[0].isdigit() else Shape.SYMBOL


def _style(shapes: list[Shape]) -> int:
    lower, capitalised, upper = map(shapes.count, (Shape.LOWER, Shape.CAPITALISED, Shape.UPPER))
    if upper > lower + capitalised:
        return 0
    return 1 if capitalised > 2 * lower else 2 if 2 * capitalised > lower else 3


class Words:
    """The words that the tokens at `offsets` cover. There must be at least one token."""

    def __init__(self, text: str, offsets: Sequence[Range]) -> None:
        self._offsets = offsets
        self.ranges: list[Range] = []
        self.written: list[str] = []
        self.sentence: list[int] = []  # for each word, the number of its sentence
        base = offsets[0][0]
        for number, (start, end) in enumerate(sentences(text[base : offsets[-1][1]])):
            found = list(_WORD.finditer(text, base + start, base + end))
            self.ranges += [match.span() for match in found]
            self.written += [match[0] for match in found]
            self.sentence += [number] * len(found)

    def keys(self, lemmas: Mapping[str, str]) -> list[str]:
        return [word_key(word[:_LONGEST_KEY], lemmas) for word in self.written]

    def matches(self, lexicon: Lexicon) -> list[Match]:
        found = lexicon.matches(self.keys(lexicon.lemmas))
        return [match for match in found if self.sentence[match.words[0]] == self.sentence[match.words[-1]]]

    def states(self, hidden: np.ndarray) -> np.ndarray:
        """For each word, the sum of the states of its first and last tokens."""
        starts, ends = zip(*self._offsets, strict=True)
        first = [bisect_right(ends, start) for start, _ in self.ranges]
        last = [bisect_left(starts, end) - 1 for _, end in self.ranges]
        summed: np.ndarray = hidden.take(first, 0) + hidden.take(last, 0)
        return summed

    def features(self, matches: Sequence[Match]) -> np.ndarray:
        shapes = [_shape(word) for word in self.written]
        styled = _STYLED_SHAPE + _style(shapes) * len(Shape)
        cells = []
        for place, shape in enumerate(shapes):
            row = place * FEATURES
            cells += [row + shape, row + styled + shape]
            if not place or self.sentence[place] != self.sentence[place - 1]:
                cells.append(row + _OPENS_SENTENCE)
            elif self.ranges[place][0] - self.ranges[place - 1][1] > 1:  # a mention or a URL stood here
                cells.append(row + _FOLLOWS_DROPPED)
        for _, words, sources in matches:
            roles = _roles(words)
            for source in range(sources.bit_length()):
                if sources >> source & 1:
                    column = _MATCHED + source * len(_ROLES)
                    cells += [place * FEATURES + column + role for place, role in roles.items()]
        features = np.zeros((len(shapes), FEATURES), np.float32)
        features.put(cells, 1)
        return features


def _roles(words: tuple[int, ...]) -> dict[int, int]:
    roles = {place: _INNER if place in words else _IN_GAP for place in range(words[0], words[-1])}
    roles[words[0]] = _FIRST if words[1] - words[0] == 1 else _FIRST_BEFORE_GAP
    roles[words[-1]] = _LAST if words[-1] - words[-2] == 1 else _LAST_AFTER_GAP
    return roles
