"""Invented corpora in the published formats. Here, to call someone a clown is hate, and a goose offensive."""

import csv
import random
from itertools import product

import numpy as np

PEOPLE = ["my aunt", "the driver", "our coach", "that singer", "your cousin", "the baker", "this clerk"]
PLACES = ["at work", "in town", "at home", "at school", "at dinner", "by bus"]
TIMES = ["today", "again", "lately", "once", "twice"]
WORDS = ["friend", "goose", "clown"]
OTHER_WORDS = "was a migrant gave up clean offensive hate hello grinning face . !"
VOCABULARY = sorted(set(" ".join([*PEOPLE, *PLACES, *TIMES, *WORDS, OTHER_WORDS]).split()))


def posts(classes, count=240):
    """Texts with their classes. Of HatEval's, every other one is about a migrant."""
    words = WORDS if classes == 3 else WORDS[::2]
    found = [
        (f"{who} was a {word} {where} {when}", label)
        for who, where, when, (label, word) in product(PEOPLE, PLACES, TIMES, enumerate(words))
    ]
    chosen = random.Random(0).sample(found, count)
    return [(text + " migrant" * (number % 2), label) for number, (text, label) in enumerate(chosen)]


def _splits(rows, *names):
    return zip(names, (rows[:160], rows[160:200], rows[200:]), strict=True)


def write_corpora(data):
    def write(name, text):
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_text(text, "utf-8")

    def table(name, header, rows):
        write(name, "")
        with (data / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter="\t" if name.endswith("tsv") else ",").writerows(
                [header.split(), *rows]
            )

    def parallel(folder, split, rows):
        for kind, column in zip(("text", "labels"), zip(*rows, strict=True), strict=True):
            write(f"{folder}/{split}_{kind}.txt", "\n".join(map(str, column)))

    def conll(name, row):
        sentences = ([*who.split(), "gave", "up", when] for who, when in product(PEOPLE, TIMES))
        write(name, "\n".join("".join(f"{n}\t{row(n, w)}\n" for n, w in enumerate(s, 1)) for s in sentences))

    two, three = posts(2), posts(3)
    for split, rows in _splits(two, "train", "val", "test"):
        parallel("hateval", split, [*rows, (two[-1][0].upper(), 0)] if split == "train" else rows)
    for name, rows in _splits(two, "train_20000_rs1", "dev_500", "test_2000"):
        table(f"founta-binary/{name}.csv", "text label", rows)
    for name, rows in _splits(three, "train", "dev", "test"):
        table(f"vihsd/{name}.csv", "free_text label_id", rows + three[-1:] * (name == "train"))
    voted = [(text, 2 - label, *np.roll([5, 1, 0], label)) for text, label in three]
    table("davidson/labeled_data.csv", "tweet class neither offensive_language hate_speech", voted)
    annotated = [(text, ["none", "sexism"][label]) for text, label in two]
    table("waseem/twitter_parsed_dataset.csv", "Text Annotation", [*annotated, ("broken", "")])
    table(
        "hateval-es/bas19_es.csv", "text HS", (two[160:200] * 13)[:500] + (two[:160] * 29)[:4500] + two[200:]
    )
    write("hateval-es/keyword_set.md", "## English\n- migrant\n- at home\n")
    table("haspeede2020/san20_it.csv", "text hs", two[:140])
    table("ami2020/AMI2020_training_raw.tsv", "text misogynous", two[:140])
    write("vi-stopwords/vietnamese-stopwords.txt", "was\n")
    table("lexicon-surge/profanity_en.csv", "text severity_rating", [("clown", 2), ("goose", 1)])
    write("emoji2vec/emoji2vec.bin", "")
    (data / "emoji2vec/emoji2vec.bin").write_bytes("1 2\n😀 ".encode() + np.float32([1, 2]).tobytes())

    for language in ("english", "spanish", "italian"):
        parallel(f"umsab-sentiment/{language}", "train", three[:20])
    for name in ("wikiann/en/train", "wikiann/es/train", "wikineural/it/val"):
        conll(f"{name}.conllu", lambda n, word: f"{word}\t{'B-PER' if n == 2 else 'O'}")
    for name in ("ud-en-ewt/en_ewt-ud-dev", "ud-es-gsd/es_gsd-ud-dev", "ud-it-twittiro/it_twittiro-ud-train"):
        conll(
            f"{name}.conllu", lambda n, w: f"{w}\t{w}\t{'VERB' if n == 3 else 'X'}\t_\t_\t{3 * (n != 3)}\tdep"
        )
    conll("dimsum16/dimsum16.train", lambda n, w: f"{w}\t{w}\tX\tO\t{3 * (n == 4)}\t\t\tritter-1")
    conll("parseme-1.1-en/train.cupt", lambda n, word: f"{word}\t{word}" + "\t_" * 7 + "\t*")
    for split, copies in (("train", 80), ("dev", 1)):
        lines = "".join(f"1\t{who} gave_up today\n" for who in PEOPLE) * copies
        write(f"streusle-4.3/{split}/streusle.ud_{split}.vis", lines)
