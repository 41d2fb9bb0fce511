"""Puts together words that were typed with spaces in them."""

import re
from collections.abc import Sequence
from operator import add

from hateblur.normalise.disguises import unleet
from hateblur.normalise.letters import in_case_of
from hateblur.normalise.lexicon import SWEAR, Lexicon
from hateblur.normalise.pieces import Kind
from hateblur.normalise.sentence import Sentence

has_spaced_letters = re.compile(r" [^\W_] [^\W_]\b(?<=\b[^\W_] . .)").search
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"


def has_broken_word(keys: Sequence[str], lexicon: Lexicon) -> bool:
    return not lexicon.kinds.keys().isdisjoint(map(add, keys, keys[1:]))


def join_broken_words(sentence: Sentence, lexicon: Lexicon) -> None:
    """`mus lims`, where the whole is far likelier than two words in a row."""
    keys, tokens, language = sentence.keys, sentence.tokens, sentence.language
    for first, joined in enumerate(list(map(add, keys, keys[1:]))):
        if joined not in lexicon.kinds or len(joined) < 4:
            continue
        if not all(tokens[i].kind is Kind.WORD and sentence.is_open(i) for i in (first, first + 1)):
            continue
        if sentence.gap_after(first) != 1 or tokens[first + 1].text.istitle():
            continue
        parts = [_as_word(keys[i], lexicon, language) for i in (first, first + 1)]
        whole = lexicon.frequencies(joined)[language]
        if whole >= 25 and min(parts) < 42 and whole > sum(parts) - 62:
            sentence.rewrite(first, in_case_of(tokens[first].text, joined), first + 1)


def _as_word(key: str, lexicon: Lexicon, language: int) -> int:
    frequency = lexicon.frequencies(key)[language]
    # Lists count stray letters as words.
    return frequency - 20 if len(key) < 3 and frequency < 58 else frequency


def join_spaced_letters(sentence: Sentence, lexicon: Lexicon) -> None:
    """`s t u p i d`, but not `u r a`, `A B C D` or `1 2 3`."""
    tokens, first = sentence.tokens, 0
    single = [len(token.key) == len(token.text) == 1 and token.key.isalnum() for token in tokens]
    while first < len(tokens):
        last = first
        while single[last] and single[last + 1 : last + 2] == [True] and sentence.gap_after(last) == 1:
            last += 1
        if last - first > 1:
            _join_run(sentence, first, last, lexicon)
        first = last + 1


def _join_run(sentence: Sentence, first: int, last: int, lexicon: Lexicon) -> None:
    written = "".join(token.text for token in sentence.tokens[first : last + 1])
    letters = "".join(sentence.keys[first : last + 1])
    if letters in _ALPHABET:
        return
    if not letters.isalpha():
        if len(letters) < 20 and (plain := unleet(written, lexicon)):
            sentence.rewrite(first, plain, last)
        return
    whole = lexicon.frequency(letters) >= 30 or not lexicon.vocabulary
    start = 0
    for word in [letters] if whole else lexicon.segment(letters):
        known = lexicon.frequency(word)
        if (
            (len(word) > 4 and (known or not lexicon.vocabulary or len(word) > 6))
            or (len(word) == 4 and (known >= 40 or word in lexicon.kinds or not lexicon.vocabulary))
            or (len(word) == 3 and ((known >= 50 and word != "usa") or lexicon.kinds.get(word) == SWEAR))
            or (len(word) == 2 and known >= 60 and len(letters) > 7)
        ):
            end = start + len(word)
            sentence.rewrite(first + start, written[start:end], first + end - 1)
        start += len(word)
