from functools import cache

import msgspec
import pytest
import torch
from paper_corpora import VOCABULARY, write_corpora
from transformers import BertConfig, BertModel, BertTokenizer

from hateblur.training import systems
from hateblur.training.papers import corpora
from hateblur.training.run import Run


@pytest.fixture(autouse=True)
def _small_and_shared(tmp_path_factory, monkeypatch, _own_data_folder):
    """One cache serves all these tests, so that the LSR tagger is trained once."""
    monkeypatch.setenv("HATEBLUR_HOME", str(tmp_path_factory.getbasetemp() / "papers-home"))
    monkeypatch.setattr(corpora, "CROSS_LINGUAL_SIZES", (80, 20, 20))


@pytest.fixture(scope="session")
def paper_data(tmp_path_factory):
    data = tmp_path_factory.mktemp("papers")
    write_corpora(data)
    return data


@pytest.fixture(scope="session")
def shrunk(tmp_path_factory):
    """A shipped recipe with a tiny untrained encoder, and steps that suit one."""
    folder = tmp_path_factory.mktemp("encoder")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *VOCABULARY]
    BertTokenizer({token: number for number, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 3}
    model = BertModel(BertConfig(vocab_size=len(tokens), initializer_range=0.1, **sizes))
    model.embeddings.position_embeddings.weight.data *= 0.2
    model.embeddings.token_type_embeddings.weight.data *= 0  # it would make all texts look alike
    model.save_pretrained(folder)

    def shrink(name, **changes):
        small = {"encoder": str(folder), "seeds": (1,), "epochs": 4, "rate": 0.01, "batch_tokens": 150}
        return msgspec.structs.replace(systems.load_recipe(name), **small | {"task_rows": 5} | changes)

    return shrink


@pytest.fixture(scope="session")
def trained(shrunk, paper_data, tmp_path_factory):
    @cache
    def train(name, **changes):
        run = Run(tmp_path_factory.mktemp("run"))
        systems.train(shrunk(name, **changes), paper_data, run)
        return run

    return train
