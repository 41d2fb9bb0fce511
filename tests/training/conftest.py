import json
import random
import shutil

import pytest
import torch
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from hateblur.bundle import DEFAULT_FOLDER
from hateblur.training import systems
from hateblur.training.run import Run
from hateblur_export.export import export

PEOPLE = [
    "my aunt",
    "the driver",
    "our coach",
    "that singer",
    "your cousin",
    "the baker",
    "this clerk",
    "a neighbour",
]
PLACES = ["at work", "in town", "on the bus", "at home", "online", "at school", "in the park", "at dinner"]
TIMES = ["today", "again", "as usual", "this week", "every day", "lately"]
RECIPE = """
system = "cascade"
name = "tiny"
encoder = {encoder}
exits = [1, 2, 3]
word_depth = 1
vocabulary = 1500
window = 32
batch_tokens = 300
phases = [
  {{ name = "first", rate = [3e-3, 2e-3], mix = {{ olid = 500, "contrast/en" = 40, dimsum16 = 10 }} }},
  {{ name = "second", rate = [2e-3, 0], depth = 2, mix = {{ olid = 500 }}, hardest."olid:rest" = [40, 5] }},
]
gate = {{ mix = {{ olid = 600 }} }}
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    """Invented rows in the corpora's own formats. Whoever is called a clown is insulted."""
    data = tmp_path_factory.mktemp("corpora")
    rows = [
        (f"{who} was a {word} {where} {when}", str(int(word == "clown")))
        for who in PEOPLE
        for where in PLACES
        for when in TIMES
        for word in ("clown", "friend")
    ]
    random.Random(0).shuffle(rows)
    leaked = (rows[0][0].upper() + "!", rows[0][1])
    for name, part in {"test": rows[:40], "val": rows[40:200], "train": [leaked, *rows[200:]]}.items():
        for kind, column in zip(("text", "labels"), zip(*part, strict=True), strict=True):
            write(data / "olid" / f"{name}_{kind}.txt", "\n".join(column))

    def dimsum(number, who):
        words = [*who.split(), "gave", "up", TIMES[number % 2]]
        tags = ["O\t0", "O\t0", "B\t0", "I\t3", "O\t0"]
        return "".join(
            f"{n}\t{w}\t{w}\tX\t{t}\t\t\tritter-{number}\n"
            for n, (w, t) in enumerate(zip(words, tags, strict=True), 1)
        )

    write(data / "dimsum16" / "dimsum16.train", "\n".join(dimsum(n, who) for n, who in enumerate(PEOPLE * 3)))
    write(data / "dimsum16" / "dimsum16.test", dimsum(0, "some guest"))
    for split in ("train", "test"):
        write(data / "parseme-1.1-en" / f"{split}.cupt", "1\tHello\thello" + "\t_" * 7 + "\t*\n")
    write(data / "wiktionary-idioms" / "wiktionary.txt", "give up\n")
    write(data / "oewn-multiwords" / "oewn-2024-multiword-lemmas.txt", "bus stop\n")
    return data


@pytest.fixture(scope="session")
def recipe_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    tokenizer = Tokenizer.from_file(str(DEFAULT_FOLDER / "tokenizer.json"))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 3}
    BertModel(BertConfig(vocab_size=tokenizer.get_vocab_size(), **sizes)).save_pretrained(folder)
    write(folder / "tiny.toml", RECIPE.format(encoder=json.dumps(str(folder))))
    return folder / "tiny.toml"


@pytest.fixture(scope="session")
def tiny_run(recipe_file, corpora, tmp_path_factory):
    run = Run(tmp_path_factory.mktemp("run"))
    recipe = systems.load_recipe(str(recipe_file))
    run.claim(recipe)
    shutil.copytree(DEFAULT_FOLDER / "normaliser", run / "normaliser")  # its training has its own tests
    systems.train(recipe, corpora, run)
    return run


@pytest.fixture(scope="session")
def tiny_bundle(tiny_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "bundle"
    export(tiny_run, folder)
    return folder
