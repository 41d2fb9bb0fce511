"""Puts together words that were typed with spaces in them."""

import re
from collections.abc import Sequence
from itertools import groupby
from operator import add

from hateblur.normalise.disguises import unleet
from hateblur.normalise.letters import in_case_of
from hateblur.normalise.lexicon import LONGEST_WORD, SWEAR, Lexicon
from hateblur.normalise.pieces import Kind
from hateblur.normalise.sentence import Chunk, Sentence

has_spaced_letters = re.compile(r" [^\W_] [^\W_]\b(?<=\b[^\W_] . .)").search
# The first and last letters may carry an elision: `l'e u r o p a`, `d o e s n't`.
_is_letter = re.compile(r"[^\W_]").fullmatch
_ends_in_letter = re.compile(r"(?:(?:[cdjlmnst]|qu|un|\w{1,3}ll)')?[^\W_]").fullmatch
_starts_with_letter = re.compile(r"[^\W_](?:'(?:[dmst]|ll|re|ve))?").fullmatch
_LONGEST_RUN = 80
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"


def has_broken_word(chunks: Sequence[Chunk], lexicon: Lexicon, language: int) -> bool:
    keys = [chunk.key for chunk in chunks]
    joined = list(map(add, keys, keys[1:]))
    return not lexicon.vocabulary.keys().isdisjoint(joined) and any(
        len(word) > 3 and word in lexicon.vocabulary and _is_broken(keys[i], keys[i + 1], lexicon, language)
        for i, word in enumerate(joined)
    )


def join_broken_words(sentence: Sentence, lexicon: Lexicon) -> None:
    keys, tokens = sentence.keys, sentence.tokens
    for first, joined in enumerate(list(map(add, keys, keys[1:]))):
        if (
            joined in lexicon.vocabulary
            and all(tokens[i].kind is Kind.WORD and sentence.is_open(i) for i in (first, first + 1))
            and sentence.gap_after(first) == 1
            and (tokens[first + 1].text.islower() or (tokens[first].text + tokens[first + 1].text).isupper())
            and _is_broken(keys[first], keys[first + 1], lexicon, sentence.language)
        ):
            sentence.rewrite(first, in_case_of(tokens[first].text, joined), first + 1)


def _is_broken(left: str, right: str, lexicon: Lexicon, language: int) -> bool:
    """`mus lims`, where the whole is far likelier than two words in a row."""
    if not left or not right or left == right or len(left + right) < 4:
        return False
    parts = _as_word(left, lexicon, language), _as_word(right, lexicon, language)
    if min(parts) >= 42:
        return False
    whole = lexicon.frequencies(left + right)[language]
    return whole >= 25 and whole > sum(parts) - (58 if left + right in lexicon.kinds else 36)


def _as_word(key: str, lexicon: Lexicon, language: int) -> int:
    frequency = lexicon.frequencies(key)[language]
    # Lists count stray letters as words.
    return frequency - 20 if len(key) < 3 and frequency < 58 else frequency


def join_spaced_letters(sentence: Sentence, lexicon: Lexicon) -> None:
    """`s t u p i d`, but not `u r a`, `A B C D` or `1 2 3`."""
    tokens, first = sentence.tokens, 0
    while first < len(tokens):
        last = first
        while (
            last + 1 < len(tokens)
            and (_is_letter if last > first else _ends_in_letter)(tokens[last].key)
            and _starts_with_letter(tokens[last + 1].key)
            and sentence.gap_after(last) == 1
        ):
            last += 1
        if last - first > 1:
            _join_run(sentence, first, last, lexicon)
        first = last + 1


def _join_run(sentence: Sentence, first: int, last: int, lexicon: Lexicon) -> None:
    texts = [token.text for token in sentence.tokens[first : last + 1]]
    keys = sentence.keys[first : last + 1]
    letters = "".join([keys[0][-1], *keys[1:-1], keys[-1][0]])
    if letters in _ALPHABET:
        return
    if not letters.isalpha():
        if len(letters) < LONGEST_WORD and (plain := unleet("".join(texts), lexicon)):
            sentence.rewrite(first, plain, last)
            return
        for is_digit, group in groupby(range(first, last + 1), lambda i: keys[i - first].isdigit()):
            if not is_digit and 2 < len(run := list(group)) < len(keys):  # `5 y e a r s`
                _join_run(sentence, run[0], run[-1], lexicon)
        return
    if lexicon.vocabulary:
        words = lexicon.segment(letters, sentence.language if len(letters) < _LONGEST_RUN else None)
        spells_something = len(letters) > 6 or any(_is_spelt_out(word, letters, lexicon) for word in words)
        if not spells_something:  # its parts may be words by chance, as in `c a l l e s`
            words, spells_something = [letters], _is_spelt_out(letters, letters, lexicon)
    else:
        words, spells_something = [letters], len(letters) > 3
    start = 0
    for word in words if spells_something else ():
        end = start + len(word)
        if len(word) > 1:
            sentence.rewrite(first + start, "".join(texts[start:end]), first + end - 1)
        start = end


def _is_spelt_out(word: str, run: str, lexicon: Lexicon) -> bool:
    if len(word) == 3:
        return lexicon.kinds.get(word) == SWEAR or (word == run != "usa" and lexicon.frequency(word) >= 48)
    return len(word) > 3 and (word in lexicon.kinds or lexicon.frequency(word) >= (20 if word[4:] else 38))
