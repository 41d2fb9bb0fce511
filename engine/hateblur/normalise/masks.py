"""Fills in masked letters: `f*ck` and `s#!t`, but not `a*b` or a footnoted `word*`."""

import re
from collections.abc import Callable
from itertools import product
from string import ascii_lowercase

from hateblur.normalise.disguises import first_reading
from hateblur.normalise.letters import has_latin
from hateblur.normalise.lexicon import LONGEST_WORD, MASKING_ODDS, SENSITIVE, SWEAR, Lexicon

Readings = tuple[tuple[int, str], ...]  # each with a score, in the units of frequency

_MASK = re.compile(r"[*#%]")
_GRAWLIX = re.compile(r"[*#%@$!]")
_JOINT = re.compile(r"(['./-])")
_ACCENTED = "áàçéèêíìñóòúù"
_SENSITIVE_ODDS = 8
_VOWEL = re.compile(r"[aeiouy]|$")


def is_masked(word: str) -> bool:
    return bool(_MASK.search(word) and has_latin(word)) and 2 < len(word) <= LONGEST_WORD


def pattern_of(key: str) -> str:
    return first_reading(_GRAWLIX.sub("*", key))


def readings(key: str, lexicon: Lexicon, language: int) -> Readings:
    if len(parts := _JOINT.split(key)) > 1:  # l'h*mme, anti-r*cist
        found = [
            max(readings(part, lexicon, language) if is_masked(part) else (), default=(0, part))
            for part in parts
        ]
        return ((0, "".join(word for _, word in found)),) if any(score for score, _ in found) else ()
    stem = key.strip("*")
    least = 35 if len(stem) < 7 else 28  # a long word is seldom the start of another by chance
    if len(stem) > 3 and stem.isalpha() and lexicon.frequencies(stem)[language] >= least:
        return ()
    pattern = pattern_of(key)
    words = lexicon.matching(pattern, language)
    shown = len(pattern) - pattern.count("*")
    least_kind = SWEAR if shown < 2 else SENSITIVE if len(pattern) == 3 else 0
    if shown > 3 and not any(lexicon.frequencies(word)[language] for word in words):
        words += _rare_words(pattern, lexicon, language)
    if not words and len(pattern) < LONGEST_WORD:  # one star may stand for two letters
        pattern, least_kind = pattern.replace("*", "**", 1), SWEAR
        words = lexicon.matching(pattern, language)
    return tuple(
        (lexicon.frequencies(word)[language] + _odds(word, pattern, lexicon), word)
        for word in words
        if lexicon.kinds.get(word, 0) >= least_kind
    )


def _rare_words(pattern: str, lexicon: Lexicon, language: int) -> list[str]:
    """Words outside the vocabulary are stored as hashes, so each filling has to be tried."""
    head, stars, tail = pattern.partition("**" if "**" in pattern else "*")
    if "*" in head + tail:
        return []
    fillings = product(ascii_lowercase, repeat=2) if stars == "**" else ascii_lowercase + _ACCENTED
    guesses = (head + "".join(letters) + tail for letters in fillings)
    return [word for word in filter(lexicon.has, guesses) if lexicon.frequencies(word)[language]]


def _odds(word: str, pattern: str, lexicon: Lexicon) -> int:
    if lexicon.kinds.get(word) != SWEAR:
        return _SENSITIVE_ODDS * (word in lexicon.kinds)
    # A censor hides the first vowel, so `who*e` is "whole".
    vowel = _VOWEL.search(word)
    return MASKING_ODDS if vowel and pattern[vowel.start() : vowel.end()] == "*" else MASKING_ODDS // 3


def best_reading(found: Readings, in_context: Callable[[str], float]) -> str | None:
    if len(found) < 2:
        return found[0][1] if found else None
    return max((score + in_context(word), word) for score, word in found)[1]
