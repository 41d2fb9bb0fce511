"""Known expressions, and where they occur in a row of words.

An entry is its words' keys with spaces between them, and `GAP` where other words may intervene:
"make _ day". Every beginning of an entry is stored too, so a search stops at the first miss.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from hateblur.normalise.hashed import HashedTable

GAP = "_"
LONGEST_GAP = 2
ENTRIES_FILE, LEMMAS_FILE = "lexicon.npz", "lemmas.json"


class Source(IntEnum):
    """Who lists an entry. The first four say how often annotators marked it where it occurred."""

    SELDOM = 0
    SOMETIMES = 1
    ONCE = 2
    USUALLY = 3
    VERBAL = 4
    WORDNET = 5
    NAME = 6
    IDIOM = 7
    ABUSIVE = 8


_WORD_FOLLOWS, _GAP_FOLLOWS = 1 << len(Source), 2 << len(Source)
_SOURCES = _WORD_FOLLOWS - 1


class Match(NamedTuple):
    entry: str
    words: tuple[int, ...]
    sources: int  # a bit for each Source


def word_key(word: str, lemmas: Mapping[str, str]) -> str:
    """What a word is looked up as: its lemma, less a final s, which covers plurals that the table lacks."""
    lower = word.lower().replace("’", "'").replace(GAP, "-")
    lemma = lemmas.get(lower, lower)
    return lemma.removesuffix("s") if len(lemma) > 3 else lemma


def with_beginnings(entries: Mapping[str, int]) -> dict[str, int]:
    """Entries with their source bits, and each beginning of one with what may follow it."""
    flags = defaultdict(int, entries)
    for entry in entries:
        keys = entry.split(" ")
        for length in range(1, len(keys)):
            if keys[length - 1] != GAP:
                flags[" ".join(keys[:length])] |= _GAP_FOLLOWS if keys[length] == GAP else _WORD_FOLLOWS
    return dict(flags)


def save_lexicon(folder: Path, lemmas: Mapping[str, str], flags: Mapping[str, int]) -> None:
    table = HashedTable.build(((entry, [bits]) for entry, bits in flags.items()), 1, np.uint16)
    np.savez_compressed(folder / ENTRIES_FILE, allow_pickle=False, **table.to_arrays("entries"))
    (folder / LEMMAS_FILE).write_text(json.dumps(lemmas, sort_keys=True))


class Lexicon:
    def __init__(self, lemmas: Mapping[str, str], flags_of: Callable[[str], int]) -> None:
        self.lemmas, self._flags_of = lemmas, flags_of

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / ENTRIES_FILE) as arrays:
            table = HashedTable.from_arrays(arrays, "entries")

        @lru_cache(4096)
        def flags_of(entry: str) -> int:
            return max(table.get(entry), default=0)

        return cls(json.loads((folder / LEMMAS_FILE).read_bytes()), flags_of)

    def matches(self, keys: Sequence[str]) -> list[Match]:
        """Every occurrence of every entry, overlapping ones too."""
        flags_of = self._flags_of
        found = []
        begun: list[tuple[str, tuple[int, ...]]] = [(key, (place,)) for place, key in enumerate(keys)]
        for entry, words in begun:  # grows as beginnings are extended
            flags = flags_of(entry)
            if flags & _SOURCES and len(words) > 1:
                found.append(Match(entry, words, flags & _SOURCES))
            after = words[-1] + 1
            if flags & _WORD_FOLLOWS and after < len(keys):
                begun.append((f"{entry} {keys[after]}", (*words, after)))
            if flags & _GAP_FOLLOWS:
                for place in range(after + 1, min(after + 1 + LONGEST_GAP, len(keys))):
                    begun.append((f"{entry} {GAP} {keys[place]}", (*words, place)))
        return found
