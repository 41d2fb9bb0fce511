"""Measures a normaliser on annotated posts and on Vietnamese stripped of its accents."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from hateblur.normalise import Normaliser
from hateblur.normalise.letters import unaccented
from hateblur.training.normaliser.sources import Post


def rewritten(normaliser: Normaliser, post: Post) -> Iterator[tuple[str, str, str]]:
    """Each word, what became of it and its correction; mentions, tags and links are left out."""
    result = normaliser(" ".join(word for word, _ in post))
    start, done = 0, 0
    for word, gold in post:
        first, last = result.to_normalised(start, start + len(word))
        if re.search(r"[^\W_]", word) and not re.match(r"[@#]|http|RT$", word):
            yield word.lower(), result.text[max(first, done) : last].lower().strip(), gold.lower()
        start, done = start + len(word) + 1, last


def _f1(hits: int, predicted: int, expected: int) -> float:
    return 200 * hits / max(predicted + expected, 1)


def correction_scores(normaliser: Normaliser, posts: Iterable[Post]) -> tuple[float, float]:
    """F1 of the corrections, and of which words were corrected at all."""
    triples = [triple for post in posts for triple in rewritten(normaliser, post)]
    predicted = sum(word != new for word, new, _ in triples)
    expected = sum(word != gold for word, _, gold in triples)
    right = sum(word != new == gold for word, new, gold in triples)
    noticed = sum(new != word != gold for word, new, gold in triples)
    return _f1(right, predicted, expected), _f1(noticed, predicted, expected)


def accent_score(normaliser: Normaliser, texts: Iterable[str]) -> float:
    """The percentage of syllables that come back as they were written."""
    posts = ([(unaccented(w), w) for w in unicodedata.normalize("NFC", text).split()] for text in texts)
    triples = (triple for post in posts for triple in rewritten(normaliser, post))
    right = [new == gold for word, new, gold in triples if re.search(r"[^\W\d_]", word)]
    return 100 * sum(right) / max(len(right), 1)
