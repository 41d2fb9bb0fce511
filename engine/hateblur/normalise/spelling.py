"""Repairs one slip (swapped, dropped, doubled or accented letters) in a word that no language has."""

import re

from hateblur.normalise.disguises import shortenings
from hateblur.normalise.letters import in_case_of, unaccented
from hateblur.normalise.lexicon import LONGEST_WORD, SWEAR, Lexicon

RARE = 27  # below this frequency in the sentence's language, a word may be a slip
_has_double = re.compile(r"(.)\1").search
_SLUR = re.compile(r"nigger|negro", re.IGNORECASE)


def makes_slur(written: str, replacement: str) -> bool:
    """The reclaimed spellings have no final r, and no correction may give them one."""
    return bool(_SLUR.search(replacement)) and "r" not in written.lower()


def slips(key: str, lexicon: Lexicon) -> list[tuple[str, int]]:
    """Vocabulary words one slip away from `key`, each with how unlikely that slip is."""
    known = lexicon.vocabulary
    swaps = (key[:i] + key[i + 1] + key[i] + key[i + 2 :] for i in range(len(key) - 1))
    found = [(word, 0) for word in swaps if word in known]
    found += [(word, 4) for word in lexicon.one_letter_longer(key)]
    if _has_double(key):
        found += [(word, 0) for word in shortenings(key) if word in known]
    if not key.isascii() and unaccented(key) in known:
        found.append((unaccented(key), 0))
    return [(word, cost) for word, cost in found if word != key]


def respell(word: str, lexicon: Lexicon, language: int) -> str | None:
    key = word.lower()
    if not 3 < len(key) <= LONGEST_WORD or not (found := slips(key, lexicon)):
        return None
    score, best = max(
        (lexicon.frequencies(other)[language] + 8 * (other in lexicon.kinds) - cost, other)
        for other, cost in found
    )
    kind = lexicon.kinds.get(best)
    frequencies = lexicon.frequencies(key)
    # A word of another language is as good a reading as a slip, and a safer one.
    needed = max(frequencies[language] + 20, max(frequencies) + 14, 34)
    if max(frequencies) >= 36 or (len(key) < 5 and not kind):
        needed += 14
    if word.istitle():  # perhaps a name
        if kind == SWEAR and (len(key) < 6 or max(frequencies)):
            return None
        needed += 6 if kind and len(key) > 4 else 16
    return in_case_of(word, best) if score >= needed else None
