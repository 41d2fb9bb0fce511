from itertools import combinations

import numpy as np
import onnxruntime
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from hateblur.mwe import MweTagger
from hateblur.mwe.chains import FIRST_STEP, OPENS, without_clashes
from hateblur.mwe.words import FEATURES
from hateblur.normalise import Normaliser
from hateblur.tokens import framed
from hateblur.training.batches import Encoder
from hateblur.training.mwe import FrozenEncoder, Teacher, train_mwe_head
from hateblur.training.mwe.head_network import Head
from hateblur.training.network import Network, Shape


@pytest.fixture(scope="module")
def trained(mwe_corpora, word_tokenizer, tiny_bert, encoder_folder, tmp_path_factory):
    """The figures, and a function from a text to its expressions' words."""
    torch.manual_seed(0)
    network, out = Network(Shape(tiny_bert, (1,), 1, 400)), tmp_path_factory.mktemp("head")
    encode = Encoder(Normaliser(), word_tokenizer, 400)
    teacher = Teacher(FrozenEncoder(str(encoder_folder)), ["we gave up today", "Ben ate warm soup"] * 5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hateblur.training.mwe.head.BATCH_WORDS", 40)  # or so few words make too few steps
        figures = train_mwe_head(mwe_corpora, out, encode=encode, network=network, seed=0, teacher=teacher)
    tagger = MweTagger.load(out)

    @torch.inference_mode()
    def tag(text):
        encoding = word_tokenizer.encode(text)
        hidden = network.read(torch.tensor([framed(encoding.ids)]), 1).hidden[0, 1:-1].numpy()
        return tagger(text, encoding.offsets, hidden)

    return figures, tag


def expressions(trained, text):
    return [" ".join(text[start:end] for start, end in mwe) for mwe in trained[1](text)]


def test_the_head_learns_expressions_with_and_without_gaps(trained):
    assert trained[0]["mwe_f1"] > 90
    assert expressions(trained, "Ben took a long walk today") == ["took walk"]
    assert expressions(trained, "we gave up early") == ["gave up"]
    assert expressions(trained, "she ate warm soup again") == []


def test_an_abusive_idiom_is_always_tagged_but_never_across_sentences(trained):
    assert "piece of trash" in expressions(trained, "you are a piece of trash")
    assert "piece of Trash" not in expressions(trained, "That is what I want a piece of\nTrash is collected")


@settings(max_examples=60)
@given(
    text=st.text(max_size=40) | st.lists(st.sampled_from(["gave ", "up", " ", "'s", ".", "\n"])).map("".join)
)
def test_expressions_are_ordered_parts_of_the_text_and_share_none(trained, text):
    found = trained[1](text)
    assert all(len(mwe) > 1 and list(mwe) == sorted(mwe) for mwe in found)
    parts = sorted(part for mwe in found for part in mwe)
    assert all(0 <= start < end <= len(text) for start, end in parts)
    assert all(first[1] <= second[0] for first, second in combinations(parts, 2))


def test_one_expression_may_lie_in_the_gap_of_another_but_not_cross_it():
    assert without_clashes([(0, 3), (2, 4), (3, 5), (1, 2)]) == [(0, 3), (1, 2)]


def test_a_teachers_steps_weigh_as_much_as_their_expression_is_likely():
    torch.manual_seed(0)
    targets = Head(8).targets(torch.randn(6, 8), torch.rand(6, FEATURES))
    torch.testing.assert_close(targets[:, OPENS].sum(1), torch.ones(6))
    torch.testing.assert_close(targets[:, FIRST_STEP].sum(1), targets[:, OPENS, 1])


def test_the_onnx_graph_is_the_torch_network():
    torch.manual_seed(0)
    head, states, features = Head(8).eval(), torch.randn(6, 8), torch.rand(6, FEATURES)
    session = onnxruntime.InferenceSession(head.as_onnx().SerializeToString())
    (served,) = session.run(None, {"states": states.numpy(), "features": features.numpy()})
    expected = head(states[None], features[None])[0, :, :-1].softmax(-1)
    np.testing.assert_allclose(served, expected.detach().numpy(), atol=1e-5)
