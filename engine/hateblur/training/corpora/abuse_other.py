"""Spanish, Italian, French and Vietnamese corpora of abuse, with their labels mapped to ours."""

import csv
import json
from pathlib import Path

import openpyxl

from hateblur.training.corpora.reading import PROBABLY_NOT, Reader, Rows, named, runs, table, unmasked
from hateblur.training.examples import Example, Split, hashed_split
from hateblur.training.templates import names_group


def hateval_es(folder: Path) -> Rows:
    for number, row in enumerate(table(folder / "bas19_es.csv")):
        split: Split = "dev" if number < 500 else "train" if number < 5000 else "test"
        yield split, Example(row["text"], "es", float(row["HS"]), 1 if row["AG"] == "1" else None)


def offendes(folder: Path) -> Rows:
    labels = {"OFP": (None, 1), "OFG": (None, 1), "NOE": (0, PROBABLY_NOT), "NO": (0, 0)}
    for split, name in named("training", None, "test"):
        for row in table(folder / f"{name}_set.tsv"):
            example = Example(row["comment"], "es", *labels[row["label"]])
            yield hashed_split(example.text, 0.06) if split == "train" else split, example


def exist(folder: Path) -> Rows:
    # Its "sexist" takes in posts that report sexism, so only the other side is sure.
    for split, name in named("training", None, "test"):
        for row in table(folder / f"EXIST2021_{name}.tsv"):
            if row["language"] == "es" and row["task1"] == "non-sexist":
                yield split, Example(row["text"], "es", hate=0)
            elif row["language"] == "es" and row["task2"] == "misogyny-non-sexual-violence":
                yield split, Example(row["text"], "es", hate=0.8)


def _italian(text: str, label: str) -> Example:
    return Example(unmasked(text), "it", float(label), PROBABLY_NOT if label == "0" else None)


def haspeede2020(folder: Path) -> Rows:
    for row in table(folder / "san20_it.csv"):
        split = "test" if row["split"] == "test" else hashed_split(row["text"], 0.08)
        yield split, _italian(row["text"], row["hs"])


def haspeede2018(folder: Path) -> Rows:
    # Its tweets are in the 2020 corpus. The Facebook labels count insults as hate.
    for row in table(
        folder / "haspeede_FB-train.tsv", fieldnames=["id", "text", "hs"], quoting=csv.QUOTE_NONE
    ):
        text, label = row["text"], float(row["hs"])
        hate = label if not label or names_group(text, "it") else None
        yield hashed_split(text, 0.1), Example(text, "it", hate, label)


def ami(folder: Path) -> Rows:
    for row in table(folder / "AMI2020_training_raw.tsv", quoting=csv.QUOTE_NONE):
        label = float(row["misogynous"])
        yield hashed_split(row["text"], 0.06), Example(row["text"], "it", label * 0.8, label or PROBABLY_NOT)


def ftr(folder: Path) -> Rows:
    for row in table(folder / "FTR_new_labels.csv"):
        yield hashed_split(row["tweet"], 0.1), Example(row["tweet"], "fr", hate=float(row["label"]) * 0.8)


def mlma_fr(folder: Path) -> Rows:
    # Tweets found by their slurs, with noisy labels: soft targets.
    for row in table(folder / "fr_dataset.csv"):
        if "normal" not in row["sentiment"]:
            yield hashed_split(row["tweet"], 0.05), Example(unmasked(row["tweet"]), "fr", offensive=0.75)
        elif row["sentiment"] == "normal":
            yield hashed_split(row["tweet"], 0.05), Example(unmasked(row["tweet"]), "fr", 0, 0.3)


def cyberaggression(folder: Path) -> Rows:
    for path in sorted((folder / "majority_vote").iterdir()):
        header, *rows = openpyxl.load_workbook(path, read_only=True).worksheets[0].values
        for row in (dict(zip(header, cells, strict=False)) for cells in rows):
            text = str(row.get("TEXT") or "")
            if row.get("HATE") == "OAG":
                yield hashed_split(text, 0.1), Example(text, "fr", offensive=0.85)
            elif row.get("HATE") == "NAG":
                yield hashed_split(text, 0.1), Example(text, "fr", 0, 0)


def vihsd(folder: Path) -> Rows:
    # Label 1 is swearing at nobody; label 2 is an attack on a group or on a person.
    for split, name in named("train", "dev", "test"):
        for row in table(folder / f"{name}.csv"):
            text = row["free_text"]
            if row["label_id"] == "2":
                yield split, Example(text, "vi", None if names_group(text, "vi") else PROBABLY_NOT, 1)
            else:
                yield split, Example(text, "vi", 0, 0.45 if row["label_id"] == "1" else 0)


def vihos(folder: Path) -> Rows:
    for split, name in named("train", "dev", "test"):
        for row in table(folder / f"{name}.csv"):
            if cues := runs(json.loads(row["index_spans"])):
                yield split, Example(row["content"], "vi", cues=cues)


READERS: dict[str, Reader] = {
    "ami2020": ami,
    "cyberagression-large": cyberaggression,
    "exist2021": exist,
    "ftr": ftr,
    "haspeede2018": haspeede2018,
    "haspeede2020": haspeede2020,
    "hateval-es": hateval_es,
    "mlma-fr": mlma_fr,
    "offendes": offendes,
    "vihos": vihos,
    "vihsd": vihsd,
}
