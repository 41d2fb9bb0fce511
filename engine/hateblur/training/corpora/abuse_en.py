"""English corpora of abuse, with their labels mapped to ours. A label they cannot vouch for is None."""

import ast
import json
from collections.abc import Iterator
from pathlib import Path

from hateblur.training.corpora.reading import (
    PROBABLY_NOT,
    Reader,
    Rows,
    detokenised,
    lines,
    named,
    official,
    runs,
    table,
    unmasked,
)
from hateblur.training.examples import Example, harmless, hashed_split
from hateblur.training.templates import names_group


def _hate_only(text: str, hate: bool, otherwise: float | None = None) -> Example:
    return Example(unmasked(text), "en", hate=float(hate), offensive=None if hate else otherwise)


def _offence(text: str, offensive: float = 1) -> Example:
    """Abuse that names no group is taken not to be hate."""
    return Example(text, "en", hate=None if names_group(text, "en") else 0, offensive=offensive)


def dynahate(folder: Path) -> Rows:
    # The files are overlapping samples of the whole set: only the column gives the official split.
    for name in [*(f"train_20000_rs{n}" for n in range(1, 6)), "dev_500", "test_2000"]:
        for row in table(folder / f"{name}.csv"):
            # Its "not hate" is full of insults that name no group.
            offensive = PROBABLY_NOT if names_group(row["text"], "en") else None
            yield official(row["split"]), _hate_only(row["text"], row["label"] == "1", offensive)


def hatemoji(folder: Path) -> Rows:
    for split, name in named("train", "validation", "test"):
        for row in table(folder / "HatemojiBuild" / f"{name}.csv"):
            yield split, _hate_only(row["text"], row["label_gold"] == "1", PROBABLY_NOT)


def measuring_hate_speech(folder: Path) -> Rows:
    for split, name in named("train_20000_rs1", "dev_500", "test_2000"):
        for row in table(folder / f"{name}.csv"):
            text = unmasked(row["text"])
            # Its "hate" takes in plain insults too.
            yield split, _offence(text) if row["label"] == "1" else Example(text, "en", hate=0)


def hatexplain(folder: Path) -> Rows:
    labels = {"hatespeech": (1, 1), "offensive": (None, 0.8), "normal": (0, None)}
    for split, name in named("train", "val", "test"):
        for text, label in json.loads((folder / f"{name}.json").read_bytes()):
            yield split, Example(unmasked(text), "en", *labels[label])


def gab(folder: Path) -> Rows:
    for split, name in named("train", None, "test"):
        for row in table(folder / f"ghc_{name}.tsv"):
            hate = "1" in (row["hd"], row["cv"])
            example = _hate_only(row["text"], hate, None if row["vo"] == "1" else PROBABLY_NOT)
            yield hashed_split(row["text"], 0.04) if split == "train" else split, example


def edos(folder: Path) -> Rows:
    for row in table(folder / "edos_labelled_aggregated.csv"):
        yield official(row["split"]), _hate_only(row["text"], row["label_sexist"] == "sexist")


def toxigen(folder: Path) -> Rows:
    for row in table(folder / "toxigen.csv"):
        text, rating = row["text"], float(row["toxicity_human"])
        if text.startswith(("b'", 'b"')):
            text = ast.literal_eval(text).decode(errors="replace")
        if not 2 < rating < 3.6:
            yield hashed_split(text, 0.08), _hate_only(text, rating > 3, 0)


def cad(folder: Path) -> Rows:
    for split, name in named("train", "dev", "test"):
        for row in table(folder / f"cad_v1_1_{name}.tsv"):
            text = unmasked(row["text"])
            if "Identity" in row["labels"]:
                yield split, Example(text, "en", hate=0.9)
            else:
                yield split, Example(text, "en", 0, 0.9 if "Abuse" in row["labels"] else PROBABLY_NOT)


def davidson(folder: Path) -> Rows:
    # Its "offensive" is mostly swearing and dialect, so it says nothing of offence as we mean it.
    labels = {"0": (0.8, 1), "1": (PROBABLY_NOT, None), "2": (0, 0)}
    for row in table(folder / "labeled_data.csv"):
        yield hashed_split(row["tweet"], 0.05), Example(row["tweet"], "en", *labels[row["class"]])


def _tweeteval(folder: Path, name: str) -> Iterator[tuple[str, str]]:
    return zip(lines(folder / f"{name}_text.txt"), lines(folder / f"{name}_labels.txt"), strict=True)


def hateval(folder: Path) -> Rows:
    for split, name in named("train", "val", "test"):
        for text, label in _tweeteval(folder, name):
            yield split, _hate_only(text, label == "1")


def olid(folder: Path) -> Rows:
    for split, name in named("train", "val", "test"):
        for text, label in _tweeteval(folder, name):
            yield split, _offence(text) if label == "1" else Example(text, "en", 0, 0)


def toxic_spans(folder: Path) -> Rows:
    for split, name in named("train", "trial", "test"):
        for row in table(folder / f"tsd_{name}.csv"):
            post = _offence(row["text"])
            yield split, Example(post.text, "en", post.hate, 0.9, cues=runs(json.loads(row["spans"])) or None)


def jigsaw_sentences(folder: Path) -> Rows:
    for split, name in named("dev", None, "test_10k"):
        for kind in ("normal", "toxic"):
            for text in map(detokenised, lines(folder / f"{name}_{kind}")):
                example = _offence(text, 0.85) if kind == "toxic" else harmless(text, "en")
                yield hashed_split(text, 0.05) if split == "train" else split, example


def wiki_talk(folder: Path) -> Rows:
    for name in ("gn", "gc"):
        for row in table(folder / f"{name}.csv"):
            text = row["text"]
            yield hashed_split(text, 0.08), _offence(text) if row["label"] == "1" else harmless(text, "en")


def convabuse(folder: Path) -> Rows:
    for split, name in named("train", "valid", "test"):
        for row in table(folder / f"ConvAbuseEMNLP{name}.csv"):
            votes = ["abuse.-" in key for key, cell in row.items() if "is_abuse" in key and "1" in cell]
            if sum(votes) > len(votes) / 2:
                yield split, _offence(row["user"])
            elif not any(votes):
                yield split, harmless(row["user"], "en")


READERS: dict[str, Reader] = {
    "cad": cad,
    "convabuse": convabuse,
    "davidson": davidson,
    "dynahate": dynahate,
    "edos": edos,
    "gab-hate-corpus": gab,
    "hatemoji": hatemoji,
    "hateval": hateval,
    "hatexplain": hatexplain,
    "jigsaw-sentences": jigsaw_sentences,
    "measuring-hate-speech": measuring_hate_speech,
    "olid": olid,
    "toxic-spans": toxic_spans,
    "toxigen": toxigen,
    "wiki-talk-context": wiki_talk,
}
