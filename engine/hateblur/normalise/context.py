"""Describes a word in its sentence, for the detector and the ranker."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from hateblur.normalise.candidates import Seen
from hateblur.normalise.hashed import HashedTable, key_hash
from hateblur.normalise.language import EN, ES, IT, VI
from hateblur.normalise.lexicon import EDITED, is_standard
from hateblur.normalise.pieces import Kind
from hateblur.normalise.sentence import Sentence, Token

WORD_WIDTH, CHARACTERS, WORD_IDS, WINDOW = 14, 256, 2048, 5
PAIR_FEATURES, WORD_FEATURES = 4, 23
ASSOCIATION_UNIT = 2  # associations are stored in halves of a natural logarithm
_COMMON = 52  # rarer words share one embedding for each frequency band


class Observation(NamedTuple):
    """What the detector reads of one word, besides its best correction's features."""

    characters: list[int]
    window: list[int]
    features: list[float]


def pair_symbol(word: str) -> str:
    return word if word[:1].isalpha() else "0" if word[:1].isdigit() else "."


def neighbours(sentence: Sentence, index: int) -> tuple[str, str]:
    keys = sentence.keys
    left = keys[index - 1].rpartition(" ")[2] if index else ""
    right = keys[index + 1].partition(" ")[0] if index + 1 < len(keys) else ""
    return pair_symbol(left), pair_symbol(right)


def fit(pairs: HashedTable, left: str, form: str, right: str) -> list[float]:
    """Whether `form` has been seen after `left` and before `right`, and how much more than by chance."""
    before = pairs.get(f"{left} {pair_symbol(form.partition(' ')[0])}")
    after = pairs.get(f"{pair_symbol(form.rpartition(' ')[2])} {right}")
    scale = 3 * ASSOCIATION_UNIT
    return [bool(before), before[0] / scale if before else 0, bool(after), after[0] / scale if after else 0]


def style_of(sentence: Sentence) -> list[float]:
    """How informal, foreign or capitalised the whole sentence is."""
    language = sentence.language
    words = unusual = foreign = capitals = titles = 0
    for token in sentence.tokens:
        if token.kind is Kind.WORD:
            words += 1
            unusual += not is_standard(token.frequencies)
            foreign += token.frequencies[language] < 30
            if not token.text.islower():
                capitals += token.text.isupper()
                titles += token.text.istitle()
    social = len(sentence.rewrites) + sum(token.changed for token in sentence.tokens)
    closed = sentence.tokens[0].text.istitle() and sentence.keys[-1] == "."
    shares = (count / (words + 1) for count in (unusual, foreign, capitals, titles))
    return [*shares, min(social, 3) / 2, closed, min(words, 30) / 15 - 1]


def _word_id(token: Token, language: int) -> int:
    if token.kind is Kind.FIXED or token.frequencies[language] >= _COMMON:
        return 16 + key_hash(token.key) % (WORD_IDS - 16)
    return 1 + token.frequencies[language] // 10 + 7 * token.text.istitle()


def observe(sentence: Sentence, index: int, seen: Seen, style: Sequence[float]) -> Observation:
    tokens, language = sentence.tokens, sentence.language
    token = tokens[index]
    key, frequencies = token.key, token.frequencies
    spelt = key if len(key) <= WORD_WIDTH - 2 else key[:6] + key[8 - WORD_WIDTH :]
    characters = [1, *(3 + ord(letter) % (CHARACTERS - 3) for letter in spelt), 2]
    places = range(index - WINDOW // 2, index + WINDOW // 2 + 1)
    kept = seen.get(key, 0)
    changed = sum(seen.values()) - kept
    return Observation(
        characters + [0] * (WORD_WIDTH - len(characters)),
        [_word_id(tokens[i], language) if 0 <= i < len(tokens) else 0 for i in places],
        [
            math.log1p(changed),
            math.log1p(kept),
            2 * (changed - kept) / (changed + kept + 0.5),
            frequencies[language] / 20 - 1,
            frequencies[language] == 0,
            (max(frequencies) - frequencies[language]) / 15,
            frequencies[EDITED] / 20,
            is_standard(frequencies),
            min(len(key), 12) / 4 - 1,
            token.text.isupper(),
            token.text.istitle(),
            token.changed,
            *(language == other for other in (EN, ES, IT, VI)),
            *style,
        ],
    )
