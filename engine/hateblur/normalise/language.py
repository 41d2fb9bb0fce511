"""Tells a sentence's language from its words' frequencies.

A word's votes are one integer with a lane for each language, so that one addition counts them all.
"""

from collections.abc import Sequence
from struct import Struct

LANGUAGES = ("en", "es", "it", "fr", "vi", "other")
EN, ES, IT, FR, VI, OTHER = range(len(LANGUAGES))

_LANES = Struct(f"<{len(LANGUAGES)}Q")
_UNSEEN = 15  # the frequency assumed for a word that a language's list lacks
_ABOVE_UNSEEN = bytes(max(frequency - _UNSEEN, 0) for frequency in range(256))
_CONTEXT = 40  # how far the rest of the text pulls a sentence towards its language


def _pack(lanes: Sequence[int]) -> int:
    return int.from_bytes(_LANES.pack(*lanes), "little")


def votes_for(frequencies: bytes) -> int:
    return _pack(frequencies[: len(LANGUAGES)].translate(_ABOVE_UNSEEN))


# Vietnamese starts last: without accents it shares many short words with every other language.
_PRIOR = _pack([22, 12, 10, 10, 0, 8])
_PULL = [_pack([_CONTEXT * (i == j) for j in range(len(LANGUAGES))]) for i in range(len(LANGUAGES))]
FOREIGN_VOTES = _PULL[OTHER]


def elect(votes: int, context: int | None = None) -> int:
    """The likeliest language, given that of the surrounding text if there is any."""
    votes += _PRIOR if context is None else _PRIOR + _PULL[context]
    lanes = _LANES.unpack(votes.to_bytes(_LANES.size, "little"))
    return lanes.index(max(lanes))
