import pytest

from hateblur.training.mwe.corpora import Sentence
from hateblur.training.mwe.measures import by_familiarity, f1_scores


def test_the_worked_example_of_the_thesis():
    """Zampieri 2023, table 3.7: the prediction misses "of" in "went out of their way"."""
    text = "They went out of their way to take care of my cat ."
    sentence = Sentence(text.split(), [(1, 2, 3, 5), (7, 8, 9)])
    scores = f1_scores([sentence], [[(1, 2, 5), (7, 8, 9)]])
    expected = {"precision": 50, "recall": 50, "mwe_f1": 50, "token_f1": 92.3, "link_f1": 66.7}
    assert scores == pytest.approx(expected, abs=0.05)


def test_finding_nothing_scores_nothing():
    assert set(f1_scores([Sentence(["give", "up"], [(0, 1)])], [[]]).values()) == {0}


def test_expressions_are_split_by_how_they_occur_in_training():
    training = [Sentence(["have", "surgery"], [(0, 1)])]
    test = [
        Sentence(text.split(), [(0, 1)]) for text in ("Have surgery", "had surgery", "hot dog", "ice cream")
    ]
    figures = by_familiarity(test, [[(0, 1)], [], [(0, 1)], []], training, {"had": "have"})
    assert figures == pytest.approx(
        {"identical_f1": 100, "variant_f1": 0, "unseen_f1": 200 / 3}
        | {"identical_share": 25, "variant_share": 25, "unseen_share": 50}
    )
