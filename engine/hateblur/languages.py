"""Recognise text in a language that we do not support, where the model could only guess."""

import regex

from hateblur.normalise.language import OTHER, elect, votes_for
from hateblur.normalise.lexicon import Lexicon

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+")
_LATIN = regex.compile(r"\p{Latin}")
_FEWEST_WORDS = 4


def is_unsupported(text: str, lexicon: Lexicon) -> bool:
    """Doubt counts as supported: short, misspelt or mixed text is still read."""
    words = _WORD.findall(text.lower())
    if words and not _LATIN.search(text):
        return True
    if len(words) < _FEWEST_WORDS:
        return False
    frequencies = [lexicon.frequencies(word) for word in words]
    known = max(sum(map(bool, language)) for language in list(zip(*frequencies, strict=True))[:OTHER])
    elected = elect(sum(map(votes_for, frequencies)))
    return known / len(words) < (0.8 if elected == OTHER else 0.34)
