"""Builds the lexicon from wordfreq's lists and the corpora's own counts."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import wordfreq

from hateblur.normalise.disguises import is_stretched
from hateblur.normalise.hashed import HashedTable, key_hash
from hateblur.normalise.language import EN, ES, FR, IT, LANGUAGES, OTHER, VI
from hateblur.normalise.letters import has_latin, has_other_script, unaccented
from hateblur.normalise.lexicon import (
    EDITED,
    LONGEST_WORD,
    SENSITIVE,
    SWEAR,
    Lexicon,
    accentless_key,
    vowelless_key,
)
from hateblur.training.normaliser.sources import Sources, words_of

# The least frequency at which a word is known, may be a correction, and is looked for one letter short.
_KNOWN = {EN: 20, ES: 24, IT: 24, FR: 24, VI: 30, OTHER: 36}
_VOCABULARY = {EN: 30, ES: 39, IT: 39, FR: 39, VI: 44}
_SHORTENED = {EN: 37, ES: 47, IT: 47, FR: 47}
_OTHER_LANGUAGES = "ca cs da de fi fil hu id nb nl pl pt ro sh sv tr"
_LEAST_COUNT = 4

_LOWER_CASE = re.compile(r"(?<![\w'’-])[a-zà-ỹ]+(?:'[a-z]+)?(?![\w'’-])")

Frequencies = dict[str, list[int]]


def _listed(language: str, least: int) -> Iterator[tuple[str, int]]:
    size = "small" if least >= 30 else "large"
    for centibels, words in enumerate(wordfreq.get_frequency_list(language, size)):
        frequency = round((900 - centibels) / 10)
        if frequency < least:
            return
        yield from ((word, frequency) for word in words if _is_latin_word(word))


def _is_latin_word(word: str) -> bool:
    return len(word) <= LONGEST_WORD and bool(has_latin(word)) and not has_other_script(word)


def _counted(texts: Iterable[Sequence[str]], least: int) -> dict[str, int]:
    counts = Counter(word for words in texts for word in words)
    total = max(counts.total(), 200_000)  # a few sentences say little about how common a word is
    return {
        word: round(10 * (9 + math.log10(count / total)))
        for word, count in counts.items()
        if count >= least
        and word.replace("'", "").isalpha()
        and _is_latin_word(word)
        and not is_stretched(word)
    }


def build_lexicon(
    sources: Sources,
    tokenised: Mapping[str, Sequence[Sequence[str]]],
    extra_texts: Mapping[str, Sequence[str]],
    swear_words: set[str],
) -> Lexicon:
    frequencies: Frequencies = defaultdict(lambda: [0] * (EDITED + 1))
    kinds: dict[str, int] = {}

    def note(word: str, language: int, frequency: int) -> None:
        row = frequencies[word]
        row[language] = max(row[language], frequency)

    for code in _OTHER_LANGUAGES.split():
        for word, frequency in _listed(code, _KNOWN[OTHER]):
            note(word, OTHER, frequency - 3)  # the best of many languages overstates any one
    for language, code in enumerate(LANGUAGES[:OTHER]):
        general = dict(_listed(code, _KNOWN[language]))
        posts = tokenised.get(code, [])
        abusive = _counted((w for w, e in zip(posts, sources.texts[code], strict=True) if e.abusive), 5)
        written = _counted(map(words_of, extra_texts.get(code, [])), 1)
        known = {word: frequency - 6 for word, frequency in _counted(posts, _LEAST_COUNT).items()}
        for word, frequency in general.items():
            known[word] = max(frequency, known.get(word, 0))
        # Lower-case uses only, so that names and acronyms do not make `im` or `dm` standard.
        edited = _counted((_LOWER_CASE.findall(text) for text in sources.edited[code]), 1)
        for word, frequency in edited.items():
            if word in known or (language != EN and language != VI):
                note(word, language, min(frequency, _KNOWN[language]))
                if language != VI or known[word] >= 40:
                    note(word, EDITED, min(frequency, known.get(word, 0) or _KNOWN[language]))
        if language == EN:
            for form, stem in ((stem + ending, stem) for stem in edited for ending in ("s", "ed", "ly")):
                if (
                    len(stem) > 4
                    and form not in edited
                    and 24 <= general.get(form, 0) <= general.get(stem, 0) < 52
                ):
                    note(form, EDITED, general[form])
        for word in written:
            known[word] = max(30, known.get(word, 0))
        for word, frequency in known.items():
            note(word, language, frequency)
            if not word.isascii():  # people leave accents out
                note(unaccented(word), language, frequency - (2 if language == VI else 10))
        if language != VI:
            typical = [w for w, f in abusive.items() if 24 <= general.get(w, 0) <= f - 5]
            typical += [w for w, f in written.items() if len(w) > 4 and general.get(w, 0) <= max(f, 57) - 3]
            kinds |= dict.fromkeys((word for word in typical if word[2:] and word.isalpha()), SENSITIVE)
    for word in _with_inflections(swear_words, frequencies):
        kinds[word] = SWEAR
        if max(frequencies[word]) < 26:
            note(word, int(np.argmax(frequencies[word])), 26)
    return _pack(frequencies, kinds)


def _with_inflections(swear_words: set[str], frequencies: Frequencies) -> Iterator[str]:
    for word in sorted(swear_words):
        if word.isalpha() and len(word) > 2 and _is_latin_word(word):
            yield word
            stem = frequencies.get(word, [0])[EN]
            forms = (word + ending for ending in ("s", "es", "ed", "er", "ers", "ing") if len(word) > 3)
            yield from (form for form in forms if 25 <= frequencies.get(form, [0])[EN] <= stem + 3)


def _pack(frequencies: Frequencies, kinds: dict[str, int]) -> Lexicon:
    def reaches(word: str, least: dict[int, int]) -> bool:
        row = frequencies[word]
        return word in kinds or any(row[language] >= least[language] for language in least)

    vocabulary = sorted(
        word
        for word in frequencies
        if word.isalpha() and reaches(word, _VOCABULARY) and not is_stretched(word)
    )
    shortened = {
        (word[:i] + word[i + 1 :], (index,))
        for index, word in enumerate(vocabulary)
        if len(word) > 4 and reaches(word, _SHORTENED)
        for i in range(len(word))
    }
    for index, word in enumerate(vocabulary):
        row = frequencies[word]
        if row[EN] >= 46 and len(word) > 3:
            shortened.add((vowelless_key(word), (index,)))
        if not word.isascii() and max(row[ES], row[IT]) >= _VOCABULARY[ES]:
            shortened.add((accentless_key(word), (index,)))
    # Of two words that share a hash, the commoner keeps it.
    rows = {key_hash(row[0]): row for row in sorted(frequencies.items(), key=lambda row: max(row[1]))}
    return Lexicon(
        HashedTable.build(rows.values(), EDITED + 1, np.uint8),
        vocabulary,
        np.array([[*frequencies[word][:EDITED], kinds.get(word, 0)] for word in vocabulary], np.uint8),
        HashedTable.build(shortened, 1, np.min_scalar_type(len(vocabulary)).type),
    )
