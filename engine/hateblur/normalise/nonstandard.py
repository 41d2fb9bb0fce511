"""Corrects non-standard words: detect them, propose standard forms, rank those in context."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hateblur.normalise.candidates import CANDIDATE_FEATURES, Seen, propose
from hateblur.normalise.context import ASSOCIATION_UNIT, PAIR_FEATURES, fit, neighbours, observe, style_of
from hateblur.normalise.hashed import Arrays, HashedTable
from hateblur.normalise.lexicon import Lexicon, is_standard
from hateblur.normalise.sentence import Sentence
from hateblur.onnx_session import open_session

_SHORTLIST = 3
_CACHED_WORDS = 4096
_BATCH = 256  # bounds the detector's memory on a text that is one endless sentence
CONFIDENT = 0.42  # the least probability that a word is non-standard and its correction right
_FREQUENCY_PER_ASSOCIATION = 10 / math.log(10) / ASSOCIATION_UNIT
_SURE_TO_MEET = 116
_NO_CORRECTION = [0.0] * (CANDIDATE_FEATURES + PAIR_FEATURES + 1)


class Candidate(NamedTuple):
    score: float  # out of context, against 0 for "none of these"
    form: str
    features: Sequence[float]


class Question(NamedTuple):
    """One row of the detector's input, and the correction that rides on its answer."""

    characters: list[int]
    window: list[int]
    features: list[float]
    form: str
    probability: float  # that `form` is right if the word is non-standard


class Ranker:
    def __init__(
        self, lexicon: Lexicon, seen: Sequence[Mapping[str, Seen]], pairs: HashedTable, weights: Arrays
    ) -> None:
        """`seen` holds, for each language, what annotators made of each word."""
        self.seen, self._lexicon, self._pairs = seen, lexicon, pairs
        self._hidden, self._bias, self._output = (weights[name] for name in ("hidden", "bias", "output"))
        self._context: list[float] = weights["context"].tolist()
        self.shortlist = lru_cache(_CACHED_WORDS)(self._shortlist)

    def _shortlist(self, key: str, language: int) -> tuple[Candidate, ...]:
        """The best few candidates; none if all are so doubtful that no context would help."""
        proposals = propose(key, self.seen[language].get(key, {}), self._lexicon, language)
        if not proposals:
            return ()
        features = np.array(list(proposals.values()), np.float32)
        scores = np.maximum(features @ self._hidden + self._bias, 0) @ self._output
        best = sorted(map(Candidate, scores.tolist(), proposals, proposals.values()), reverse=True)
        return tuple(c for c in best[:_SHORTLIST] if c.score > max(best[0].score - 4, -2))

    def affinity(self, sentence: Sentence, index: int, word: str) -> float:
        """How much likelier its neighbours make `word` at this place, in the units of frequency."""
        left, right = neighbours(sentence, index)
        own, total = self._lexicon.frequencies(word)[sentence.language], 0.0
        for neighbour, pair in ((left, f"{left} {word}"), (right, f"{word} {right}")):
            if association := self._pairs.get(pair):
                total += association[0] * _FREQUENCY_PER_ASSOCIATION
            else:  # two common words would have met by chance
                total += min(_SURE_TO_MEET - own - self._lexicon.frequencies(neighbour)[sentence.language], 0)
        return total

    def best(self, sentence: Sentence, index: int) -> tuple[str, float, list[float]]:
        """The likeliest correction in context, its probability and its features."""
        candidates = self.shortlist(sentence.tokens[index].key, sentence.language)
        if not candidates:
            return "", 0, _NO_CORRECTION
        left, right = neighbours(sentence, index)
        fits = [fit(self._pairs, left, candidate.form, right) for candidate in candidates]
        odds = [
            math.exp(candidate.score + sum(map(float.__mul__, self._context, map(float, in_context))))
            for candidate, in_context in zip(candidates, fits, strict=True)
        ]
        best = odds.index(max(odds))
        probability = odds[best] / (1 + sum(odds))
        return candidates[best].form, probability, [*candidates[best].features, *fits[best], probability]

    def is_warranted(self, sentence: Sentence, index: int, form: str) -> bool:
        """A standard word gains an apostrophe only before a word known to follow that: not in `ill today`."""
        token = sentence.tokens[index]
        if form.replace("'", "") != token.key or not is_standard(token.frequencies):
            return True
        right = neighbours(sentence, index)[1]
        return right != "." and bool(self._pairs.get(f"{form} {right}"))

    def questions(self, sentence: Sentence, indices: Sequence[int], least: float) -> dict[int, Question]:
        """One for each word whose best correction has at least the probability `least`."""
        questions: dict[int, Question] = {}
        style: list[float] = []
        for index in indices:
            form, probability, of_correction = self.best(sentence, index)
            if probability >= least:
                key = sentence.tokens[index].key
                style = style or style_of(sentence)
                word = observe(sentence, index, self.seen[sentence.language].get(key, {}), style)
                left, right = neighbours(sentence, index)
                features = word.features + fit(self._pairs, left, key, right) + of_correction
                questions[index] = Question(word.characters, word.window, features, form, probability)
        return questions


def detector_inputs(questions: Sequence[Question]) -> Arrays:
    return {
        "characters": np.array([question.characters for question in questions], np.int64),
        "window": np.array([question.window for question in questions], np.int64),
        "features": np.array([question.features for question in questions], np.float32),
    }


class Corrector:
    def __init__(self, ranker: Ranker, detector: Path) -> None:
        """`detector` is the character CNN, as an ONNX model."""
        self.ranker, self._detector = ranker, open_session(detector)

    def detect(self, questions: Sequence[Question]) -> list[float]:
        """The probability that each word is non-standard."""
        probabilities = []
        for start in range(0, len(questions), _BATCH):
            inputs = detector_inputs(questions[start : start + _BATCH])
            probabilities += self._detector.run(None, inputs)[0].tolist()
        return probabilities

    def corrections(self, sentence: Sentence, indices: Sequence[int]) -> dict[int, str]:
        """The detector is the dear part, so it sees only words that have a likely correction."""
        questions = self.ranker.questions(sentence, indices, CONFIDENT)
        questions = {i: q for i, q in questions.items() if self.ranker.is_warranted(sentence, i, q.form)}
        if not questions:
            return {}
        answers = zip(questions.items(), self.detect(list(questions.values())), strict=True)
        return {index: q.form for (index, q), detected in answers if detected * q.probability >= CONFIDENT}
