"""The figures of a report. Its JSON file is these structures, and its page shows them."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, pstdev

import msgspec
import numpy as np

from hateblur.training.evaluation import metrics
from hateblur.training.evaluation.metrics import Interval
from hateblur.training.evaluation.predictions import Predictions
from hateblur.training.evaluation.sets import LabelledSet

WORST_ERRORS = 20
RISK = 0.05


class Score(msgspec.Struct):
    """The median over seeds, with its 95% interval."""

    texts: int
    macro_f1: float
    interval: Interval


class Curves(msgspec.Struct):
    positive: str
    thresholds: list[metrics.Cut]
    calibration: list[metrics.Bin]
    calibration_error: float


class Mistake(msgspec.Struct):
    text: str
    language: str
    gold: str
    predicted: str
    gold_probability: float


class ModelFigures(msgspec.Struct):
    """The fields after `shown_seed` describe that one, the median seed."""

    model: str
    score: Score
    by_language: dict[str, Score]
    by_seed: dict[int, float]
    shown_seed: int
    confusion: list[list[int]]
    curves: list[Curves]
    worst_errors: list[Mistake]


class Comparison(msgspec.Struct):
    """Of two models' median seeds. `difference` is the model's macro-F1 less the baseline's."""

    model: str
    baseline: str
    difference: float
    interval: Interval
    only_model_right: int
    only_baseline_right: int
    p_value: float
    significant: bool


class SetFigures(msgspec.Struct):
    name: str
    classes: dict[str, int]  # with their numbers of texts
    models: list[ModelFigures]
    comparisons: list[Comparison]


class TaggerFigures(msgspec.Struct):
    model: str
    tagger: str
    seeds: int
    mean: dict[str, float]
    deviation: dict[str, float]


class Report(msgspec.Struct):
    sets: list[SetFigures]
    taggers: list[TaggerFigures]


def set_figures(test: LabelledSet, answers: Mapping[str, Sequence[Predictions]]) -> SetFigures:
    """Each later model is compared with the first."""
    models, shown = [], []
    for name, seeds in answers.items():
        ranked = sorted(seeds, key=_macro_f1)
        shown.append((name, ranked[(len(ranked) - 1) // 2]))
        models.append(_model_figures(name, test, seeds, shown[-1][1]))
    counts = {name: test.gold.count(number) for number, name in enumerate(test.classes)}
    return SetFigures(test.name, counts, models, [_compare(*other, *shown[0]) for other in shown[1:]])


def tagger_figures(model: str, tagger: str, trials: Sequence[Mapping[str, float]]) -> TaggerFigures:
    mean, deviation = (
        {measure: round(combine([trial[measure] for trial in trials]), 4) for measure in trials[0]}
        for combine in (fmean, pstdev)
    )
    return TaggerFigures(model, tagger, len(trials), mean, deviation)


def _confusion(answers: Predictions) -> np.ndarray:
    return metrics.confusion(np.array(answers.gold), np.array(answers.predicted), len(answers.classes))


def _macro_f1(answers: Predictions) -> float:
    return float(metrics.macro_f1(_confusion(answers)))


def _model_figures(
    name: str, test: LabelledSet, seeds: Sequence[Predictions], shown: Predictions
) -> ModelFigures:
    gold, predicted, size = (
        np.array(test.gold),
        np.array([seed.predicted for seed in seeds]),
        len(test.classes),
    )

    def score(rows: np.ndarray | slice) -> Score:
        true, found = gold[rows], predicted[:, rows]
        by_seed = metrics.macro_f1(np.array([metrics.confusion(true, seed, size) for seed in found]))
        resampled = np.median(metrics.resampled_f1(true, found, size), axis=1)
        return Score(len(true), round(float(np.median(by_seed)), 4), metrics.interval(resampled))

    return ModelFigures(
        name,
        score(slice(None)),
        {code: score(np.array(test.languages) == code) for code in sorted(set(test.languages))},
        {seed.seed: round(_macro_f1(seed), 4) for seed in seeds},
        shown.seed,
        _confusion(shown).tolist(),
        list(_curves(shown)),
        _worst_errors(shown),
    )


def _curves(answers: Predictions) -> Iterator[Curves]:
    """For each class together with the worse ones, which is what a threshold hides."""
    for least in sorted(set(answers.gold) - {0}):
        positive = np.array(answers.gold) >= least
        scores = np.array(answers.probabilities)[:, least:].sum(1).round(6)
        bins = metrics.calibration_curve(positive, scores)
        name = " or ".join(answers.classes[least:])
        yield Curves(name, metrics.threshold_curve(positive, scores), bins, metrics.calibration_error(bins))


def _worst_errors(answers: Predictions) -> list[Mistake]:
    rows = zip(
        answers.texts, answers.languages, answers.gold, answers.predicted, answers.probabilities, strict=True
    )
    mistakes = [
        Mistake(text, language, answers.classes[gold], answers.classes[found], round(chances[gold], 4))
        for text, language, gold, found, chances in rows
        if gold != found
    ]
    return sorted(mistakes, key=lambda mistake: mistake.gold_probability)[:WORST_ERRORS]


def _compare(model: str, ours: Predictions, baseline: str, theirs: Predictions) -> Comparison:
    gold, predicted = np.array(ours.gold), np.array([ours.predicted, theirs.predicted])
    right = predicted == gold
    only_ours, only_theirs = (right & ~right[::-1]).sum(1).tolist()
    resampled = metrics.resampled_f1(gold, predicted, len(ours.classes))
    p_value = metrics.matched_pairs(only_ours, only_theirs)
    return Comparison(
        model,
        baseline,
        round(_macro_f1(ours) - _macro_f1(theirs), 4),
        metrics.interval(resampled[:, 0] - resampled[:, 1]),
        only_ours,
        only_theirs,
        p_value,
        p_value < RISK,
    )
