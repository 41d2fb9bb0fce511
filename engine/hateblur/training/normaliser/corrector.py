"""Trains the ranker and the detector on the words that the normaliser's rules leave undecided."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from hateblur.normalise import Normaliser
from hateblur.normalise.candidates import propose
from hateblur.normalise.context import fit, neighbours
from hateblur.normalise.hashed import Arrays, HashedTable
from hateblur.normalise.lexicon import Lexicon
from hateblur.normalise.nonstandard import Ranker
from hateblur.normalise.sentence import Sentence
from hateblur.normalise.vietnamese import Diacritics
from hateblur.training.normaliser.evaluation import undecided_words
from hateblur.training.normaliser.networks import MOST_CANDIDATES, Choice, train_detector, train_ranker
from hateblur.training.normaliser.replacements import FOLDS, Annotations, Counts


class Case(NamedTuple):
    sentence: Sentence
    golds: dict[int, str]  # by token


def train_corrector(
    annotations: Annotations, lexicon: Lexicon, diacritics: Diacritics, pairs: HashedTable, seed: int
) -> tuple[Arrays, bytes]:
    """Returns the ranker's weights and the detector's ONNX model."""
    # A post is read with tables that never saw it, or every word would look familiar.
    folds = []
    for fold in range(FOLDS):
        settled, seen = annotations.tables(lexicon, without_fold=fold)
        normaliser = Normaliser(lexicon, settled, seen, diacritics)
        cases = [
            Case(sentence, {index: post[place][1] for index, place in places.items()})
            for source in (annotations.posts, annotations.standard)
            for language, posts in source.items()
            for post in posts[fold::FOLDS]
            for sentence, places in undecided_words(normaliser, post)
            if places and sentence.language == language
        ]
        folds.append((seen, cases))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        weights = train_ranker(
            [
                choice
                for seen, cases in folds
                for case in cases
                for choice in _choices(case, seen, lexicon, pairs)
            ]
        )
        questions, non_standard = [], []
        for seen, cases in folds:
            ranker = Ranker(lexicon, seen, pairs, weights)
            for sentence, golds in cases:
                for index, question in ranker.questions(sentence, list(golds), least=0).items():
                    questions.append(question)
                    non_standard.append(golds[index] != sentence.tokens[index].key)
        return weights, train_detector(questions, non_standard)


def _choices(case: Case, seen: Sequence[Counts], lexicon: Lexicon, pairs: HashedTable) -> Iterator[Choice]:
    sentence, language = case.sentence, case.sentence.language
    for index, gold in case.golds.items():
        key = sentence.tokens[index].key
        if gold != key and (proposals := propose(key, seen[language].get(key, {}), lexicon, language)):
            forms = sorted(proposals, key=lambda form: (form != gold, form))[:MOST_CANDIDATES]
            left, right = neighbours(sentence, index)
            rows = [proposals[form] + fit(pairs, left, form, right) for form in forms]
            yield Choice(rows, 0 if gold in proposals else None)
