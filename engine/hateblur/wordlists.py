"""Find listed words and phrases in normalised text: whole words, in any letter case."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import regex

from hateblur.results import Range

_WORD = regex.compile(r"\w+")


def _folded(word: str) -> str:
    return word.lower() if word.isascii() else unicodedata.normalize("NFC", word.casefold())


class WordList:
    """Time grows with the text, not with the list."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._phrases = {tuple(map(_folded, _WORD.findall(entry))) for entry in entries} - {()}
        self._lengths: dict[str, set[int]] = {}
        for phrase in self._phrases:
            self._lengths.setdefault(phrase[0], set()).add(len(phrase))

    def find(self, text: str) -> list[Range]:
        if not self._phrases:
            return []
        matches = list(_WORD.finditer(text))
        words = tuple(_folded(match[0]) for match in matches)
        return [
            (matches[first].start(), matches[first + length - 1].end())
            for first, word in enumerate(words)
            for length in self._lengths.get(word, ())
            if first + length <= len(words) and words[first : first + length] in self._phrases
        ]


@cache
def swear_words() -> WordList:
    lists = (Path(__file__).parent / "profanity").glob("*.txt")
    return WordList(line for path in lists for line in path.read_text("utf-8").splitlines())
