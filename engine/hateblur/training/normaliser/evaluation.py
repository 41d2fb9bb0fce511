"""Measures a normaliser on annotated posts and on Vietnamese stripped of its accents."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate

from hateblur.normalise import Normaliser
from hateblur.normalise.letters import unaccented
from hateblur.normalise.nonstandard import CONFIDENT
from hateblur.normalise.sentence import Sentence
from hateblur.training.normaliser.sources import Post


def rewritten(normaliser: Normaliser, post: Post) -> Iterator[tuple[int, str, str, str]]:
    """Each word's place, the word, what became of it and its correction; clean-up is left out."""
    result = normaliser(" ".join(word for word, _ in post))
    start, done = 0, 0
    for place, (word, gold) in enumerate(post):
        first, last = result.to_normalised(start, start + len(word))
        if re.search(r"[^\W_]", word) and not re.match(r"[@#]|http|RT$", word):
            yield place, word.lower(), result.text[max(first, done) : last].lower().strip(), gold.lower()
        start, done = start + len(word) + 1, last


def undecided_words(normaliser: Normaliser, post: Post) -> Iterator[tuple[Sentence, dict[int, int]]]:
    """Each sentence, and for each of its undecided tokens that is a whole word, its place in the post."""
    starts = accumulate((len(word) + 1 for word, _ in post), initial=0)
    places = {(start, start + len(post[i][0])): i for i, start in zip(range(len(post)), starts, strict=False)}
    for sentence in normaliser.reader.sentences(" ".join(word for word, _ in post)):
        spans = {index: sentence.span(index) for index in normaliser.apply_rules(sentence)}
        yield sentence, {index: places[span] for index, span in spans.items() if span in places}


def _f1(hits: int, predicted: int, expected: int) -> float:
    return 200 * hits / max(predicted + expected, 1)


def correction_f1(normaliser: Normaliser, posts: Iterable[Post]) -> float:
    rows = [row for post in posts for row in rewritten(normaliser, post)]
    right = sum(word != new == gold for _, word, new, gold in rows)
    return _f1(right, sum(w != new for _, w, new, _ in rows), sum(w != gold for _, w, _, gold in rows))


def detection_f1(normaliser: Normaliser, posts: Iterable[Post]) -> float:
    """Of the non-standard class: the words that a rule rewrites or the character CNN flags."""
    hits = predicted = expected = 0
    for post in posts:
        flagged = {place for place, word, new, _ in rewritten(normaliser, post) if word != new}
        for sentence, places in undecided_words(normaliser, post):
            if corrector := normaliser.corrector:
                questions = corrector.ranker.questions(sentence, list(places), least=0)
                answers = zip(places.values(), corrector.detect(list(questions.values())), strict=True)
                flagged |= {place for place, probability in answers if probability >= CONFIDENT}
        gold = {place for place, (word, form) in enumerate(post) if word.lower() != form}
        hits, predicted, expected = hits + len(flagged & gold), predicted + len(flagged), expected + len(gold)
    return _f1(hits, predicted, expected)


def accent_score(normaliser: Normaliser, texts: Iterable[str]) -> float:
    """The percentage of syllables that come back as they were written."""
    posts = ([(unaccented(w), w) for w in unicodedata.normalize("NFC", text).split()] for text in texts)
    rows = (row for post in posts for row in rewritten(normaliser, post))
    right = [new == gold for _, word, new, gold in rows if re.search(r"[^\W\d_]", word)]
    return 100 * sum(right) / max(len(right), 1)
