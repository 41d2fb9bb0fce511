from itertools import pairwise, product

import numpy as np
import pytest
import torch

from hateblur.classifier.features import Featuriser, Reader
from hateblur.classifier.taggers import best_path
from hateblur.training.papers import decision, networks, tasks
from hateblur.training.papers.branches import MweLstmBranch
from hateblur.training.papers.encoder import Trunk, trunk_of
from hateblur.training.papers.fit import collate
from hateblur.training.papers.recipe import MweLstm
from hateblur.training.papers.trainer import SERVED

WIDTHS = {"encoder": 32, "sentence": 32, "mwe-lsr": 1, "classes": 2, "rows": 10}


@pytest.mark.parametrize(
    ("recipe", "feature", "text", "expected"),
    [
        ("baseline-hate-words", "hate-words", "a Clown goose", [[0], [1], [0]]),
        ("baseline-punctuation", "punctuation", "hello ! #hello", [[0], [1]]),
        ("baseline-case", "case", "at HOME Once ToDay !", np.eye(5).tolist()),
        ("baseline-pos", "pos", "gave up hello", [[1, 0], [0, 1], [0, 0]]),
        ("baseline-emoji", "emoji", "hello😀", [[0, 0], [1, 2], [0, 0], [0, 0]]),
        ("dph-2b-lexicon", "mwe-lexicon", "my aunt gave up today", [[0], [0], [1], [1], [0]]),
        ("dph-2b-lsr", "mwe-lsr", "my aunt gave up today", [[0], [0], [1], [1], [0]]),
    ],
)
def test_a_word_feature_marks_its_words(recipe, feature, text, expected, trained, shrunk):
    folder = trained(f"papers/{recipe}", corpora=("hateval",)) / SERVED
    reader = Reader(folder)
    tokenised = reader.tokenise(reader.normalise(text).text)
    [states] = trunk_of(shrunk(f"papers/{recipe}")).states([tokenised.ids])
    assert Featuriser(folder, reader.settings)(tokenised, states)[feature].tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_finds_the_best_of_all_paths(seed):
    scores, moves = np.random.default_rng(seed).normal(size=(2, 4, 4))

    def total(path):
        return scores[range(4), path].sum() + sum(moves[step] for step in pairwise(path))

    assert tuple(best_path(scores, moves)) == max(product(range(4), repeat=4), key=total)


def test_the_third_branch_reads_only_the_words_of_expressions():
    branch = MweLstmBranch(MweLstm("mwe-lsr"), WIDTHS)
    words = torch.randn(1, 4, 32, requires_grad=True)
    branch({"encoder": words, "mwe-lsr": torch.tensor([[[0.0], [1], [0], [1]]])}).sum().backward()
    assert words.grad[0].any(1).tolist() == [False, True, False, True]


def test_both_tasks_train_the_shared_attention(shrunk):
    network = networks.build(shrunk("papers/multi-task-2-heads"), [], WIDTHS)
    network({"encoder": torch.randn(2, 4, 32), "mwe-lsr": torch.ones(2, 4, 1)})
    branch = network.branches[0]
    branch.side_loss.backward()
    assert branch.attention.project.weight.grad.any()
    assert branch.lstm.weight_ih_l0.grad is None


@pytest.mark.parametrize(
    ("picker", "alike", "unlike"), [("random", [1, 11], [2, 3, 6, 7]), ("band", [1], [2, 6])]
)
def test_a_picker_takes_its_pairs(picker, alike, unlike, shrunk):
    network = networks.build(shrunk(f"papers/sbert-{picker}-mean"), [], WIDTHS)
    before = torch.tensor([[1.0, 0, 0], [1, 2, 0], [1, 1, 1], [-1, 0, 0]])
    picked = network.picked({"label": torch.tensor([0, 0, 1, 1]), "sentence": before})
    assert [sorted(places.tolist()) for places in picked] == [alike, unlike]


def test_every_target_of_the_treebank_task_is_learnt(trained, shrunk, paper_data):
    reader = Reader(trained("papers/baseline", corpora=("hateval",)) / SERVED)
    rows = tasks.task_rows("ud", paper_data, 5, reader, Trunk(shrunk("papers/baseline").encoder))
    assert rows[0]["head"].tolist() == [tasks.UNLABELLED, 3, 3, 0, 3, 3, tasks.UNLABELLED]
    heads, batch = tasks.TaskHeads(rows, 32), collate(rows)
    assert set(heads.heads) == {"pos", "lemma", "morphology", "relation", "head"}
    optimiser = torch.optim.Adam(heads.parameters(), 0.1)
    for _ in range(30):
        optimiser.zero_grad()
        (loss := heads(batch["tokens"], batch)).backward()
        optimiser.step()
    assert loss < 0.05


@pytest.mark.parametrize("mark", ["goose", "#tag"])
def test_weights_leave_a_keyword_or_hashtag_saying_nothing(mark):
    texts = [f"a {mark}"] * 200 + ["a friend"] * 200
    labels = np.array([1] * 180 + [0] * 20 + [1] * 20 + [0] * 180)
    weights = decision.keyword_weights(texts, labels, ["goose"])
    assert np.average(labels[:200], weights=weights[:200]) == pytest.approx(0.5, abs=0.03)
