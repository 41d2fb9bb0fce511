"""Repairs one slip (swapped, dropped, doubled or accented letters) in a word that is not standard."""

import re
from enum import IntEnum

from hateblur.normalise.disguises import is_stretched, shortenings
from hateblur.normalise.language import EN
from hateblur.normalise.letters import in_case_of, unaccented
from hateblur.normalise.lexicon import EDITED, LONGEST_WORD, SWEAR, Lexicon, is_standard

RARE = 32  # below this frequency in the sentence's language, a word may be a slip
_has_double = re.compile(r"(.)\1").search
_SLUR = re.compile(r"nigger|negro", re.IGNORECASE)


class Slip(IntEnum):
    SWAPPED = 0
    DROPPED = 1
    DOUBLED = 2
    ACCENTED = 3


def makes_slur(written: str, replacement: str) -> bool:
    """The reclaimed spellings have no r, and no correction may give them one. None ends in `*o`."""
    return bool(_SLUR.search(replacement)) and not re.search(r"r|\*o", written, re.IGNORECASE)


def looks_like_name(word: str) -> bool:
    return word.istitle() and not word.endswith("in")  # Lookin, Talkin


def slips(key: str, lexicon: Lexicon) -> list[tuple[str, Slip]]:
    """Vocabulary words one slip away from `key`."""
    known = lexicon.vocabulary
    swaps = [key[:i] + key[i + 1] + key[i] + key[i + 2 :] for i in range(len(key) - 1)]
    found = [(word, Slip.SWAPPED) for word in swaps if word in known]
    found += [(word, Slip.DROPPED) for word in lexicon.one_letter_longer(key)]
    if _has_double(key):
        found += [(word, Slip.DOUBLED) for word in shortenings(key) if word in known]
    if not key.isascii() and unaccented(key) in known:
        found.append((unaccented(key), Slip.ACCENTED))
    return [(word, slip) for word, slip in found if word != key]


def may_be_slip(key: str, frequencies: bytes, language: int) -> bool:
    return frequencies[language] < RARE and not frequencies[EDITED] and 3 < len(key) <= LONGEST_WORD


def respell(word: str, lexicon: Lexicon, language: int, opens_sentence: bool) -> str | None:
    key = word.lower()
    frequencies = lexicon.frequencies(key)
    if not may_be_slip(key, frequencies, language) or key in lexicon.kinds or is_stretched(key):
        return None
    scored = [
        (lexicon.frequencies(form)[language] + 6 * (form in lexicon.kinds) - 6 * (slip is Slip.DROPPED), form)
        for form, slip in slips(key, lexicon)
        if slip is not Slip.ACCENTED or language == EN or not max(frequencies)
    ]
    score, best = max(scored, default=(0, ""))
    kind = lexicon.kinds.get(best)
    # A word of another language is as good a reading as a slip, and a safer one.
    needed = max(frequencies[language] + 22, max(frequencies) + 16, 30)
    if len(key) < 5 and not kind:
        needed += 16
    if word.istitle():  # perhaps a name
        if kind == SWEAR and (len(key) < 6 or max(frequencies)):
            return None
        if not opens_sentence and (kind == SWEAR or is_standard(lexicon.frequencies(best))):
            return None  # nothing else explains the capital
        needed += 4 if kind else 12
    elif word.isupper():  # perhaps an acronym
        needed += 4 if kind == SWEAR or len(key) > 5 else 30
    return in_case_of(word, best) if score >= needed else None
