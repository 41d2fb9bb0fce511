"""What annotators made of each word, and which corrections need no context."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise

import numpy as np

from hateblur.normalise.context import ASSOCIATION_UNIT, pair_symbol
from hateblur.normalise.hashed import HashedTable
from hateblur.normalise.language import EN, ES, FR, IT, LANGUAGES, VI
from hateblur.normalise.lexicon import EDITED, SWEAR, Lexicon, is_standard
from hateblur.normalise.spelling import makes_slur
from hateblur.training.normaliser.sources import Post

Counts = dict[str, Counter[str]]

FOLDS = 10
_PAIRS_KEPT = {EN: 150_000, ES: 30_000, IT: 20_000, VI: 50_000}
_WRITTEN_COUNT = 2  # a listed abbreviation weighs as much as this many annotations


@dataclass
class Annotations:
    """Everything here is keyed by language."""

    posts: Mapping[int, Sequence[Post]]
    standard: Mapping[int, Sequence[Post]]  # edited text, where no word needs correcting
    listed: Mapping[int, Mapping[str, str]]

    def tables(self, lexicon: Lexicon, without_fold: int = -1) -> tuple[list[dict[str, str]], list[Counts]]:
        """The settled corrections and the counts, for each language."""
        seen = []
        for language in range(len(LANGUAGES)):
            posts = [post for i, post in enumerate(self.posts[language]) if i % FOLDS != without_fold]
            seen.append(count_corrections(posts, self.listed[language], lexicon))
        return [settled_corrections(counts, lexicon, language) for language, counts in enumerate(seen)], seen


def written_abbreviations(language: int) -> dict[str, str]:
    """The model-written list, for what the corpora lack."""
    path = files(__package__) / "abbreviations" / f"{LANGUAGES[language]}.txt"
    rows = path.read_text("utf-8").splitlines() if path.is_file() else []
    pairs = (row.split(": ") for row in rows if not row.startswith("#"))
    return {short: full for full, shorts in pairs for short in shorts.split()}


def count_corrections(posts: Iterable[Post], listed: Mapping[str, str], lexicon: Lexicon) -> Counts:
    """Leaves out the words that nobody would think of correcting."""
    counts: Counts = defaultdict(Counter)
    for word, form in listed.items():
        counts[word][form] += _WRITTEN_COUNT
    for post in posts:
        for (written, gold), (_, following) in pairwise([*post, ("", ".")]):
            word = written.lower()
            # An empty correction merges two words.
            if gold and following and word.replace("'", "").replace("/", "").isalnum():
                counts[word][gold if _is_safe(word, gold, lexicon) else word] += 1
    return {
        word: forms
        for word, forms in counts.items()
        if forms[word] < forms.total() or not is_standard(lexicon.frequencies(word))
    }


def _is_safe(word: str, gold: str, lexicon: Lexicon) -> bool:
    """No correction makes a slur, or takes the sting out of a swear word."""
    if makes_slur(word, gold):
        return False
    return lexicon.kinds.get(word) != SWEAR or any(lexicon.kinds.get(part) for part in gold.split())


def settled_corrections(counts: Counts, lexicon: Lexicon, language: int) -> dict[str, str]:
    written, table = written_abbreviations(language), {}
    for word, forms in counts.items():
        form, count = forms.most_common(1)[0]
        is_a_word = is_standard(lexicon.frequencies(word)) and language in (EN, ES, IT)
        if word in written:
            rivals = forms.total() - forms[written[word]] - forms[word]
            mostly_kept = language == EN and form == word
            if language in (FR, VI) or not (rivals > 4 or mostly_kept or (is_a_word and forms[word])):
                table[word] = written[word]
        elif form != word and count >= max(6, 0.95 * forms.total()) and not lexicon.frequencies(word)[EDITED]:
            table[word] = form
    return table


def build_pairs(texts: Mapping[int, Iterable[Sequence[str]]]) -> HashedTable:
    """The commonest pairs of words, each with its pointwise mutual information."""
    pairs: dict[str, tuple[int]] = {}
    for language, kept in reversed(_PAIRS_KEPT.items()):
        symbols = [pair_symbol(word) for words in texts[language] for word in (*words, ".")]
        alone = Counter(symbols)
        for (left, right), count in Counter(pairwise(symbols)).most_common(kept):
            association = math.log(count * len(symbols) / (alone[left] * alone[right]))
            if count > 1:
                pairs[f"{left} {right}"] = (round(ASSOCIATION_UNIT * association),)
    return HashedTable.build(pairs.items(), 1, np.int8)
