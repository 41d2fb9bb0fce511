"""What is a word, how common it is in each language, and which words people disguise."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hateblur.normalise.hashed import Arrays, HashedTable, pack_words, unpack_words
from hateblur.normalise.language import LANGUAGES
from hateblur.normalise.letters import unaccented

# Frequencies are tenths of a Zipf point: 30 is once in a million words, 40 ten times as often.
EDITED = len(LANGUAGES)  # after each language's frequency comes that in edited text
UNKNOWN = bytes(EDITED + 1)
LONGEST_WORD = 24
PLAIN, SENSITIVE, SWEAR = range(3)  # sensitive: typical of abusive posts, group names included
MASKING_ODDS = 22  # people mask what they may not say, so a swear word beats a far commoner plain one
_MATCHES = 8
_SEGMENT_COST = 91
_UNKNOWN_LETTER_COST = 7
_NO_VOWELS = str.maketrans("", "", "aeiou")


def is_standard(frequencies: bytes) -> bool:
    """Whether editors print the word about as often as people type it."""
    return frequencies[EDITED] > 0 and frequencies[EDITED] + 13 >= max(frequencies)


def vowelless_key(word: str) -> str:
    return "~" + word[0] + word[1:].translate(_NO_VOWELS)


def accentless_key(word: str) -> str:
    return "=" + unaccented(word)


class Lexicon:
    """Every known word's frequencies, and a smaller vocabulary that corrections may produce."""

    def __init__(
        self,
        frequencies: HashedTable,
        vocabulary: Sequence[str],
        traits: NDArray[np.uint8],
        shortened: HashedTable,
    ) -> None:
        """`traits` has a row for each vocabulary word: its frequencies, then its kind."""
        self._frequencies, self._words = frequencies, vocabulary
        self._traits, self._shortened = traits, shortened
        self.vocabulary: dict[str, int] = dict(
            zip(vocabulary, traits[:, :-1].max(axis=1).tolist(), strict=True)
        )
        self.kinds = {vocabulary[i]: int(traits[i, -1]) for i in np.flatnonzero(traits[:, -1]).tolist()}
        self._by_length: dict[int, tuple[NDArray[np.intp], NDArray[np.uint16]]] = {}

    @classmethod
    def empty(cls) -> Self:
        nothing = HashedTable.build([], 1, np.uint8)
        return cls(nothing, [], np.zeros((0, len(LANGUAGES) + 1), np.uint8), nothing)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(
            HashedTable.from_arrays(arrays, "frequencies"),
            unpack_words(arrays["vocabulary"]),
            arrays["traits"].T,
            HashedTable.from_arrays(arrays, "shortened"),
        )

    def to_arrays(self) -> Arrays:
        return {
            **self._frequencies.to_arrays("frequencies"),
            **self._shortened.to_arrays("shortened"),
            "vocabulary": pack_words(self._words),
            "traits": self._traits.T.copy(),
        }

    def frequencies(self, word: str) -> bytes:
        found = self._frequencies.get(word)
        if not found and "'" in word:  # l'homme and Ana's are as common as their longer part
            found = self._frequencies.get(max(word.split("'"), key=len))
        return bytes(found) or UNKNOWN

    def has(self, word: str) -> bool:
        return bool(self._frequencies.get(word))

    def frequency(self, word: str) -> int:
        """In the language where the word is commonest."""
        return self.vocabulary.get(word) or max(self.frequencies(word))

    def one_letter_longer(self, word: str) -> list[str]:
        """Common or sensitive words that give `word` when a letter is dropped."""
        return [longer for longer in self._expansions(word) if len(longer) == len(word) + 1]

    def with_vowels(self, word: str) -> list[str]:
        """Common English words that give `word` when vowels are dropped."""
        return [longer for longer in self._expansions(vowelless_key(word)) if len(longer) > len(word)]

    def with_accents(self, word: str) -> list[str]:
        return self._expansions(accentless_key(word))

    def _expansions(self, key: str) -> list[str]:
        return [self._words[index] for index in self._shortened.get(key)]

    def matching(self, pattern: str, language: int) -> list[str]:
        """The likeliest few words with the letters of `pattern`, where `*` is any letter."""
        indices = self._fitting(pattern)
        traits = self._traits[indices].astype(int)
        scores = traits[:, language] + MASKING_ODDS * (traits[:, -1] == SWEAR)
        return [self._words[i] for i in indices[np.argsort(-scores, kind="stable")[:_MATCHES]].tolist()]

    def frequencies_matching(self, pattern: str) -> bytes:
        """In each language, that of the commonest word with the letters of `pattern`."""
        return bytes(self._traits[self._fitting(pattern), :-1].max(axis=0, initial=0))

    def _fitting(self, pattern: str) -> NDArray[np.intp]:
        indices, letters = self._of_length(len(pattern))
        fits = np.ones(len(indices), bool)
        for position, letter in enumerate(pattern):
            if letter != "*":
                fits &= letters[position] == min(ord(letter), 0xFFFF)
        return indices[fits]

    def _of_length(self, length: int) -> tuple[NDArray[np.intp], NDArray[np.uint16]]:
        if not self._by_length:
            groups = defaultdict(list)
            for index, word in enumerate(self._words):
                groups[len(word)].append(index)
            self._by_length = {
                size: (np.array(groups[size], np.intp), self._letters(groups[size], size))
                for size in range(1, LONGEST_WORD + 1)
            }
        return self._by_length[length]

    def _letters(self, indices: list[int], length: int) -> NDArray[np.uint16]:
        joined = "".join(self._words[index] for index in indices).encode("utf-16-le")
        return np.frombuffer(joined, "<u2").reshape(-1, length).T.copy()

    def segment(self, letters: str, language: int | None = None) -> list[str]:
        """The likeliest split of lower-case letters into words; an unknown stretch stays whole.

        Given a language it weighs every known word, which is slower than using the vocabulary.
        """

        def in_language(word: str) -> int:
            frequencies = self.frequencies(word)
            return max(frequencies[language or 0], max(frequencies) - 20)

        known = self.vocabulary.get if language is None else in_language
        costs, starts = [0], [0]
        unknown_cost, unknown_start = _SEGMENT_COST, 0
        for end in range(1, len(letters) + 1):
            unknown_cost += _UNKNOWN_LETTER_COST
            best, best_start = unknown_cost, unknown_start
            for start in range(max(end - 16, 0), end):
                if frequency := known(letters[start:end]):
                    cost = costs[start] + _SEGMENT_COST - frequency
                    if end - start < 3 and frequency < 62:
                        cost += 15  # nearly any one or two letters are a word somewhere
                    if cost < best:
                        best, best_start = cost, start
            costs.append(best)
            starts.append(best_start)
            if best + _SEGMENT_COST < unknown_cost:
                unknown_cost, unknown_start = best + _SEGMENT_COST, end
        words, end = [], len(letters)
        while end:
            words.append(letters[starts[end] : end])
            end = starts[end]
        return words[::-1]
