"""Proposes standard forms for a word, each with the features that rank it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import IntEnum
from operator import itemgetter

from hateblur.normalise.disguises import is_stretched
from hateblur.normalise.language import EN, ES, IT, VI
from hateblur.normalise.lexicon import EDITED, LONGEST_WORD, SWEAR, Lexicon, is_standard
from hateblur.normalise.spelling import Slip, makes_slur, slips

Seen = Mapping[str, int]  # how often annotators gave a word each form, itself included


class Source(IntEnum):
    """Continues the numbering of `Slip`."""

    EXTRA_LETTER = len(Slip)
    OTHER_LETTER = len(Slip) + 1
    NO_ACCENT = len(Slip) + 2
    NO_VOWELS = len(Slip) + 3
    NO_SPACE = len(Slip) + 4
    ENDING = len(Slip) + 5
    SOUND = len(Slip) + 6


_SOURCES = len(Slip) + len(Source)
CANDIDATE_FEATURES = _SOURCES + 16
_LEAST_FREQUENCY = 30
_RESEMBLANCES = {Source.EXTRA_LETTER, Source.OTHER_LETTER, Slip.DROPPED}

_ENDINGS = {
    EN: "in>ing in'>ing n>ing z>s nt>n't s>'s ll>'ll ve>'ve re>'re a>er ah>er as>ers az>ers",
    ES: "ao>ado aos>ados io>ido á>ada",
    IT: "a'>à e'>è e'>é i'>ì o'>ò u'>ù è>é",
}
_SOUNDS = {
    EN: "d>th f>th v>th u>o u>oo u>ou y>i i>y k>ck k>c z>s x>cks q>g ite>ight 8>ate 4>for 2>to 1>one",
    ES: "k>qu k>c q>qu x>ch x>por w>gu w>bu b>v v>b ll>y y>ll s>z s>c",
    IT: "k>ch k>c x>per x>ss",
}


def _rules(table: dict[int, str]) -> dict[int, list[list[str]]]:
    return {language: [rule.split(">") for rule in rules.split()] for language, rules in table.items()}


_ENDING_RULES, _SOUND_RULES = _rules(_ENDINGS), _rules(_SOUNDS)
_is_spelt = re.compile(r"\d?[^\W\d]+\d?[^\W\d]*'?").fullmatch


def may_be_misspelt(key: str, frequencies: bytes, language: int) -> bool:
    """Whether to look for corrections that no annotator has made."""
    return (
        language in _ENDINGS and len(key) > 2 and frequencies[language] < 52 and not is_standard(frequencies)
    )


def _generated(key: str, lexicon: Lexicon, language: int) -> Iterator[tuple[str, int]]:
    known = lexicon.vocabulary
    yield from slips(key, lexicon)
    for shorter in {key[:i] + key[i + 1 :] for i in range(len(key))}:
        if shorter in known:
            yield shorter, Source.EXTRA_LETTER
        if len(key) > 4:
            yield from ((word, Source.OTHER_LETTER) for word in lexicon.one_letter_longer(shorter))
    yield from ((word, Source.NO_VOWELS) for word in lexicon.with_vowels(key))
    if language != EN:
        yield from ((word, Source.NO_ACCENT) for word in lexicon.with_accents(key))
    for old, new in _ENDING_RULES[language]:
        if key.endswith(old) and "'" not in key[:-1]:
            form = key[: -len(old)] + new
            if form in known or ("'" in new and lexicon.has(form)):
                yield form, Source.ENDING
    for old, new in _SOUND_RULES[language]:
        if old in key and key.replace(old, new, 1) in known:
            yield key.replace(old, new, 1), Source.SOUND
    for i in range(1, len(key) - 1) if key not in lexicon.kinds else ():
        if known.get(key[:i], 0) >= (60 if i < 3 else 42) and known.get(key[i:], 0) >= 42:
            yield f"{key[:i]} {key[i:]}", Source.NO_SPACE


def propose(key: str, seen: Seen, lexicon: Lexicon, language: int) -> dict[str, list[float]]:
    """Corrections that annotators made, and words that are spelt or said like `key`."""
    written = lexicon.frequencies(key)
    sources: dict[str, set[int]] = defaultdict(set, {form: set() for form in seen})
    if (
        may_be_misspelt(key, written, language)
        and len(key) <= LONGEST_WORD
        and _is_spelt(key)
        and not is_stretched(key)
        and lexicon.kinds.get(key) != SWEAR
    ):
        for form, source in _generated(key, lexicon, language):
            sources[form].add(source)
    changes = sum(seen.values()) - seen.get(key, 0)
    proposals = {}
    for form, found_by in sources.items():
        rarest = min(map(lexicon.frequencies, form.split()), key=itemgetter(language))
        count = seen.get(form, 0)
        if form == key or makes_slur(key, form):
            continue
        if not count and rarest[language] < _LEAST_FREQUENCY:
            continue
        # A word that merely resembles a swear word, or that another language has, never becomes one.
        is_guess = not count and (found_by <= _RESEMBLANCES or max(written) >= max(written[language] + 5, 30))
        if is_guess and any(lexicon.kinds.get(word) == SWEAR for word in form.split()):
            continue
        proposals[form] = [
            *(source in found_by for source in range(_SOURCES)),
            math.log1p(count) / 2,
            count / (changes + 0.5),
            changes > 0,
            rarest[language] / 20 - 2,
            is_standard(rarest),
            rarest[EDITED] / 20 - 2,
            written[language] / 20 - 1,
            max(written) / 20 - 1,
            min(len(key), 12) / 4 - 1,
            min(len(form) - len(key), 4) / 2,
            form[0] == key[0],
            form[-1] == key[-1],
            *(language == other for other in (EN, ES, IT, VI)),
        ]
    return proposals
