"""The auxiliary tasks of Riabi et al., each in English, Spanish and Italian."""

import os
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hateblur.classifier.features import Reader, Row, Tokenised
from hateblur.training.corpora.reading import lines
from hateblur.training.papers.branches import Batch
from hateblur.training.papers.corpora import labelled_lines
from hateblur.training.papers.encoder import Trunk
from hateblur.training.papers.recipe import Task

ENGLISH_TREEBANK = "ud-en-ewt/en_ewt-ud-dev.conllu"
FILES: dict[Task, tuple[str, ...]] = {
    "sentiment": ("umsab-sentiment/english", "umsab-sentiment/spanish", "umsab-sentiment/italian"),
    "ner": ("wikiann/en/train.conllu", "wikiann/es/train.conllu", "wikineural/it/val.conllu"),
    "ud": (ENGLISH_TREEBANK, "ud-es-gsd/es_gsd-ud-dev.conllu", "ud-it-twittiro/it_twittiro-ud-train.conllu"),
}
UNLABELLED = -100
Labels = dict[str, dict[int, object]]  # by target, then by token


def conll(path: Path) -> list[list[list[str]]]:
    blocks = (
        [line.split("\t") for line in block.split("\n")] for block in "\n".join(lines(path)).split("\n\n")
    )
    return [words for block in blocks if (words := [row for row in block if row[0].isdigit()])]


def _lemma_rule(word: str, lemma: str) -> tuple[int, str]:
    """How many letters to cut, and what to add."""
    kept = len(os.path.commonprefix([word, lemma]))  # noqa: RUF071 (words, not paths)
    return len(word) - kept, lemma[kept:]


def _examples(task: Task, path: Path, count: int, reader: Reader) -> Iterator[tuple[Tokenised, Labels]]:
    rng = random.Random(0)
    if task == "sentiment":
        posts = labelled_lines(path, "train")
        for post, label in rng.sample(posts, min(count, len(posts))):
            yield reader.tokenise(reader.normalise(post).text), {"sentiment": {0: label}}
        return
    sentences = conll(path)
    for rows in rng.sample(sentences, min(count, len(sentences))):
        text = reader.of_words([row[1] for row in rows])
        placed = list(zip(text.firsts, rows, strict=False))
        if task == "ner":
            yield text, {"entity": {token: row[2] for token, row in placed}}
            continue
        heads = [0, *text.firsts]  # the first token stands for the root
        yield (
            text,
            {
                "pos": {token: row[3] for token, row in placed},
                "lemma": {token: _lemma_rule(row[1].lower(), row[2].lower()) for token, row in placed},
                "morphology": {token: row[5] for token, row in placed},
                "relation": {token: row[7] for token, row in placed},
                "head": {token: heads[int(row[6])] for token, row in placed if int(row[6]) < len(heads)},
            },
        )


def task_rows(task: Task, data: Path, count: int, reader: Reader, trunk: Trunk) -> list[Row]:
    examples = [each for name in FILES[task] for each in _examples(task, data / name, count, reader)]
    numbers: dict[str, dict[object, int]] = {target: {} for target in examples[0][1]}
    rows = []
    for (_, labels), states in zip(examples, trunk.states([text.ids for text, _ in examples]), strict=True):
        row = {target: np.full(len(states), UNLABELLED) for target in labels}
        for target, known in numbers.items():
            for token, label in labels[target].items():
                row[target][token] = label if target == "head" else known.setdefault(label, len(known))
        rows.append(row | {"tokens": states})
    return rows


class TaskHeads(nn.Module):
    """A linear head for each of a task's targets. A word's head is chosen by a bilinear score."""

    def __init__(self, rows: list[Row], width: int) -> None:
        super().__init__()
        sizes = {name: max(row[name].max() for row in rows) + 1 for name in rows[0] if name != "tokens"}
        self.heads = nn.ModuleDict(
            {name: nn.Linear(width, width if name == "head" else size) for name, size in sizes.items()}
        )

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        losses = []
        for name, head in self.heads.items():
            logits = (
                head(states) @ states.transpose(1, 2) / states.shape[2] ** 0.5
                if name == "head"
                else head(states)
            )
            losses.append(functional.cross_entropy(logits.flatten(0, 1), batch[name].flatten()))
        return torch.stack(losses).mean()
