import random

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

PEOPLE = ["Ana", "Ben", "they", "we", "nobody", "she"]
TIMES = ["today", "again", "there", "early", "twice"]
# Words, lemmas, the expression's places and its category.
PHRASES = [
    ("gave up", "give up", (0, 1), "V.VPC.full"),
    ("took a long walk", "take a long walk", (0, 3), "V.LVC.full"),
    ("ate hot dogs", "eat hot dog", (1, 2), "N"),
    ("ate warm soup", "eat warm soup", (), ""),
    ("saw a long film", "see a long film", (), ""),
]


def sentences(count, seed):
    """Each as rows of a word, its lemma, its number in the expression (0 outside), and the category."""
    rng = random.Random(seed)
    for words, lemmas, places, category in rng.sample(PHRASES * (count // len(PHRASES)), count):
        who, when = rng.choice(PEOPLE), rng.choice(TIMES)
        ranks = [places.index(p) + 1 if p in places else 0 for p in range(-1, len(words.split()) + 1)]
        both = (f"{who} {middle} {when}".split() for middle in (words, lemmas))
        yield list(zip(*both, ranks, strict=True)), category


def dimsum_row(number, word, lemma, rank, first, category):
    return [number, word, lemma, "X", "OBI"[rank], first if rank == 2 else 0, "", "", "ritter-1"]


def streusle_row(number, word, lemma, rank, first, category):
    lexical, tag = [("X", "O-X"), (category, f"B-{category}"), ("_", "I_")][rank]
    return [number, word, lemma, *"_" * 7, f"1:{rank}" if rank else "_", lexical, *"_" * 6, tag]


def parseme_row(number, word, lemma, rank, first, category):
    mark = ["*", f"1:{category[2:]}", "1"][rank if category.startswith("V") else 0]
    return [number, word, lemma, *"_" * 7, mark]


@pytest.fixture(scope="session")
def mwe_corpora(tmp_path_factory):
    """Invented sentences in the corpora's own formats."""
    data = tmp_path_factory.mktemp("corpora")
    files = {"wiktionary-idioms/wiktionary.txt": "spill the beans\n"}
    files["oewn-multiwords/oewn-2024-multiword-lemmas.txt"] = "bus stop\n"
    for seed, (split, count) in enumerate({"train": 60, "dev": 10, "test": 20}.items()):
        for name, cells in {
            f"dimsum16/dimsum16.{split}": dimsum_row,
            f"streusle-4.3/{split}/streusle.ud_{split}.conllulex": streusle_row,
            f"parseme-1.1-en/{split}.cupt": parseme_row,
        }.items():
            files[name] = ""
            for rows, category in sentences(count, seed):
                first = next((number for number, row in enumerate(rows, 1) if row[2]), 0)
                for number, row in enumerate(rows, 1):
                    files[name] += "\t".join(map(str, cells(number, *row, first, category))) + "\n"
                files[name] += "\n"
    for name, text in files.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_text(text, "utf-8")
    return data


@pytest.fixture(scope="session")
def word_tokenizer():
    words = sorted({*PEOPLE, *TIMES, *(word for phrase, *_ in PHRASES for word in phrase.split())})
    vocabulary = {word: number for number, word in enumerate(["<s>", "<pad>", "</s>", "<unk>", *words])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    return tokenizer


@pytest.fixture(scope="session")
def tiny_bert(word_tokenizer):
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    return sizes | {"vocab_size": word_tokenizer.get_vocab_size()}


@pytest.fixture(scope="session")
def encoder_folder(word_tokenizer, tiny_bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    copy = Tokenizer.from_str(word_tokenizer.to_str())
    PreTrainedTokenizerFast(tokenizer_object=copy, pad_token="<pad>").save_pretrained(folder)
    torch.manual_seed(0)
    BertModel(BertConfig(**tiny_bert)).save_pretrained(folder)
    return folder
