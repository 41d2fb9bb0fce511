"""The papers' corpora with their own labels and splits. The product's readers relabel them."""

import csv
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sklearn.model_selection import train_test_split

from hateblur.training.corpora.reading import lines, table

Rows = list[tuple[str, int]]  # a text and its class
Splits = tuple[Rows, Rows, Rows]  # training, development, test

TWO, THREE = ("clean", "hate"), ("clean", "offensive", "hate")
CROSS_LINGUAL_SIZES = (1618, 173, 800)
# HatEval does not say whom a tweet is about. One with none of these words is taken to be about women.
_IMMIGRANTS = re.compile(
    r"migra|migrac|refug|illegal|ilegal|deport|border|wall|send ?them|daca|invasion|asylum|musl|islam"
    r"|\bmor[oa]s?\b|suda[ck]a|negrat|[áa]rabe|sahar|papeles|indocument|patera|valla|concertina|ceuta|panchit",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Corpus:
    folder: str
    read: Callable[[Path], Splits]
    classes: tuple[str, ...] = TWO
    language: str = "en"
    tested_on: dict[str, str] = field(default_factory=dict)  # a test set's name to its corpus, if not itself
    keeps_leaks: bool = False  # trains on test texts that the official training split repeats


def _stratified(rows: Rows, held_out: float) -> Splits:
    def parted(rows: Rows, share: float) -> list[Rows]:
        labels = [label for _, label in rows]
        return list(train_test_split(rows, test_size=share, stratify=labels, random_state=0))

    training, rest = parted(rows, held_out)
    development, test = parted(rest, 0.5)
    return training, development, test


def _three(read: Callable[[str], Rows], *names: str) -> Splits:
    training, development, test = map(read, names)
    return training, development, test


def _columns(path: Path, text: str, label: str) -> Rows:
    return [(row[text], int(row[label])) for row in table(path)]


def labelled_lines(folder: Path, split: str) -> Rows:
    texts, labels = (lines(folder / f"{split}_{kind}.txt") for kind in ("text", "labels"))
    return list(zip(texts, map(int, labels), strict=True))


def _davidson(folder: Path) -> Splits:
    rows = _columns(folder / "labeled_data.csv", "tweet", "class")
    return _stratified([(text, 2 - label) for text, label in rows], 0.4)


def _waseem(folder: Path) -> Splits:
    rows = (row for row in table(folder / "twitter_parsed_dataset.csv") if row["Annotation"])
    return _stratified([(row["Text"], int(row["Annotation"] != "none")) for row in rows], 0.2)


def _founta(folder: Path) -> Splits:
    names = ("train_20000_rs1", "dev_500", "test_2000")
    return _three(lambda name: _columns(folder / f"{name}.csv", "text", "label"), *names)


def _hateval(folder: Path) -> Splits:
    return _three(partial(labelled_lines, folder), "train", "val", "test")


def _vihsd(folder: Path) -> Splits:
    return _three(
        lambda name: _columns(folder / f"{name}.csv", "free_text", "label_id"), "train", "dev", "test"
    )


def _sampled(language: str, target: str, folder: Path) -> Splits:
    """Riabi et al. cut every corpus to one size."""
    if language == "en":
        splits = _hateval(folder)
    elif language == "es":
        rows = _columns(folder / "bas19_es.csv", "text", "HS")
        splits = rows[500:5000], rows[:500], rows[5000:]
    elif target == "women":
        posts = table(folder / "AMI2020_training_raw.tsv", quoting=csv.QUOTE_NONE)
        splits = _stratified([(row["text"], int(row["misogynous"])) for row in posts], 0.4)
    else:
        splits = _stratified(_columns(folder / "san20_it.csv", "text", "hs"), 0.4)

    def cut(rows: Rows, size: int) -> Rows:
        if language != "it":
            rows = [row for row in rows if bool(_IMMIGRANTS.search(row[0])) == (target == "immigrants")]
        return random.Random(0).sample(rows, min(size, len(rows)))

    training, development, test = map(cut, splits, CROSS_LINGUAL_SIZES)
    return training, development, test


def _cross_lingual(target: str, italian: str) -> dict[str, Corpus]:
    folders = {"en": "hateval", "es": "hateval-es", "it": italian}
    return {
        f"{source} {target}": Corpus(
            folder,
            partial(_sampled, source, target),
            language=source,
            tested_on={f"{source}->{other} {target}": f"{other} {target}" for other in folders},
        )
        for source, folder in folders.items()
    }


CORPORA = {
    "davidson": Corpus("davidson", _davidson, THREE),
    "founta": Corpus("founta-binary", _founta),
    "hateval": Corpus("hateval", _hateval),
    "vihsd": Corpus("vihsd", _vihsd, THREE, "vi", keeps_leaks=True),
    "waseem": Corpus("waseem", _waseem),
    **_cross_lingual("immigrants", "haspeede2020"),
    **_cross_lingual("women", "ami2020"),
}


def read(name: str, data: Path) -> Splits:
    return CORPORA[name].read(data / CORPORA[name].folder)


def hateval_keywords(data: Path) -> list[str]:
    """The words of the searches that collected HatEval."""
    listed = lines(data / "hateval-es" / "keyword_set.md")
    return sorted(
        {word for line in listed if line.startswith("- ") for word in line.split() if len(word) > 2}
    )


def davidson_votes(data: Path) -> dict[str, list[int]]:
    """For each tweet, how many annotators chose each class."""
    columns = ("neither", "offensive_language", "hate_speech")
    rows = table(data / "davidson" / "labeled_data.csv")
    return {row["tweet"]: [int(row[column]) for column in columns] for row in rows}
