"""Fills in masked letters: `f*ck` and `s#!t`, but not `a*b` or a footnoted `word*`."""

import re
from collections.abc import Callable

from hateblur.normalise.disguises import first_reading
from hateblur.normalise.letters import has_latin
from hateblur.normalise.lexicon import LONGEST_WORD, MASKING_ODDS, SENSITIVE, SWEAR, Lexicon

Readings = tuple[tuple[int, str], ...]  # each with a score, in the units of frequency

_MASK = re.compile(r"[*#%]")
_GRAWLIX = re.compile(r"[*#%@$!]")
_LETTERS = "abcdefghijklmnopqrstuvwxyzáàçéèêíìñóòúù"
_VOWEL = re.compile(r"[aeiouy]|$")


def is_masked(word: str) -> bool:
    return bool(_MASK.search(word) and has_latin(word)) and 2 < len(word) <= LONGEST_WORD


def readings(key: str, lexicon: Lexicon, language: int) -> Readings:
    if "'" in key:
        head, _, tail = key.partition("'")
        if is_masked(head):
            return tuple((score, f"{word}'{tail}") for score, word in readings(head, lexicon, language))
        found = readings(tail, lexicon, language) if is_masked(tail) else ()
        return tuple((score, f"{head}'{word}") for score, word in found)
    stem = key.strip("*")
    least = 35 if len(stem) < 7 else 28  # a long word is seldom the start of another by chance
    if len(stem) > 3 and stem.isalpha() and lexicon.frequencies(stem)[language] >= least:
        return ()
    pattern = first_reading(_GRAWLIX.sub("*", key))
    words = lexicon.matching(pattern, language)
    shown = len(pattern) - pattern.count("*")
    least_kind = SWEAR if shown < 2 else SENSITIVE if len(pattern) == 3 else 0
    if not words and shown > 4 and pattern.count("*") == 1:  # it may be too rare for the vocabulary
        guesses = (pattern.replace("*", letter) for letter in _LETTERS)
        words = [word for word in guesses if lexicon.frequencies(word)[language]]
    if not words and len(pattern) < LONGEST_WORD:  # one star may stand for two letters
        pattern, least_kind = pattern.replace("*", "**", 1), SWEAR
        words = lexicon.matching(pattern, language)
    return tuple(
        (lexicon.frequencies(word)[language] + _odds(word, pattern, lexicon), word)
        for word in words
        if lexicon.kinds.get(word, 0) >= least_kind
    )


def _odds(word: str, pattern: str, lexicon: Lexicon) -> int:
    if lexicon.kinds.get(word) != SWEAR:
        return 3 * (word in lexicon.kinds)
    # A censor hides the first vowel, so `who*e` is "whole".
    vowel = _VOWEL.search(word)
    return MASKING_ODDS if vowel and pattern[vowel.start() : vowel.end()] == "*" else MASKING_ODDS // 3


def best_reading(found: Readings, in_context: Callable[[str], float]) -> str | None:
    if len(found) < 2:
        return found[0][1] if found else None
    return max((score + in_context(word), word) for score, word in found)[1]
