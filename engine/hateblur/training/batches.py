"""From examples to tensors, through the normaliser and tokenizer that serving uses."""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from hateblur.normalise import Normalised, Normaliser
from hateblur.results import Range
from hateblur.segments import sentences
from hateblur.tokens import LANGUAGES, PAD, framed
from hateblur.training.examples import Example

UNKNOWN = math.nan


@dataclass(slots=True)
class Row:
    """An encoded example. Unknown labels are NaN."""

    example: Example
    ids: list[int]
    tokens: np.ndarray  # for each token: attack, cue, MWE tag
    english: list[int] | None


@dataclass
class Batch:
    ids: Tensor  # the rows, then their translations
    verdicts: Tensor
    tokens: Tensor
    translated: Tensor  # which rows have a translation
    languages: Tensor  # -1 for a language that we do not support


@dataclass
class Encoder:
    normaliser: Normaliser
    tokenizer: Tokenizer
    window: int

    def __call__(self, examples: Iterable[Example]) -> list[Row]:
        return [self._row(example) for example in examples]

    def _row(self, example: Example) -> Row:
        normalised = self.normaliser(example.text)
        encoding = self.tokenizer.encode(normalised.text)
        offsets = np.array(encoding.offsets[: self.window]).reshape(-1, 2)
        tokens = np.full((len(offsets) + 2, 3), UNKNOWN, np.float32)
        for column, ranges in enumerate([_attack(example), example.cues]):
            if ranges is not None:
                tokens[1:-1, column] = _covered(ranges, normalised, offsets)
        if example.mwes is not None:
            tokens[1:-1, 2] = _covered([mwe[0] for mwe in example.mwes], normalised, offsets)
            tokens[1:-1, 2][
                _covered([part for mwe in example.mwes for part in mwe[1:]], normalised, offsets)
            ] = 2
        english = None
        if example.english:
            english = framed(self.tokenizer.encode(self.normaliser(example.english).text).ids[: self.window])
        return Row(example, framed(encoding.ids[: self.window]), tokens, english)


def _attack(example: Example) -> Sequence[Range] | None:
    """The sentences that carry the abuse, where that can be known."""
    if example.attack is not None or not example.abusive:
        return () if example.harmless else example.attack
    parts = sentences(example.text)
    if len(parts) == 1:
        return parts
    if example.cues:
        return [(start, end) for start, end in parts if any(start < b and a < end for a, b in example.cues)]
    return None


def _covered(ranges: Sequence[Range], normalised: Normalised, offsets: np.ndarray) -> np.ndarray:
    covered = np.zeros(len(offsets), bool)
    for source in ranges:
        start, end = normalised.to_normalised(*source)
        covered |= (offsets[:, 0] < end) & (offsets[:, 1] > start)
    return covered


def group(rows: Sequence[Row], tokens: int, rng: random.Random) -> list[list[Row]]:
    """Shuffled batches of about `tokens` tokens, each of rows of like length so that little is padding."""
    batches: list[list[Row]] = [[]]
    size = 0
    for row in sorted(rng.sample(rows, len(rows)), key=_width):
        cost = _width(row) * (2 if row.english else 1)
        if size + cost > tokens and batches[-1]:
            batches.append([])
            size = 0
        batches[-1].append(row)
        size += cost
    rng.shuffle(batches)
    return [batch for batch in batches if batch]


def _width(row: Row) -> int:
    return max(len(row.ids), len(row.english or ()))


def collate(rows: Sequence[Row], device: torch.device) -> Batch:
    sequences = [row.ids for row in rows] + [row.english for row in rows if row.english]
    width = max(map(len, sequences))
    tokens = np.full((len(rows), width, 3), UNKNOWN, np.float32)
    for number, row in enumerate(rows):
        tokens[number, : len(row.ids)] = row.tokens
    examples = [row.example for row in rows]
    return Batch(
        ids=torch.tensor([ids + [PAD] * (width - len(ids)) for ids in sequences], device=device),
        verdicts=torch.tensor(
            np.array([_verdicts(example) for example in examples], np.float32), device=device
        ),
        tokens=torch.tensor(tokens, device=device),
        translated=torch.tensor([bool(row.english) for row in rows], device=device),
        languages=torch.tensor(
            [LANGUAGES.index(e.language) if e.language in LANGUAGES else -1 for e in examples], device=device
        ),
    )


def _verdicts(example: Example) -> list[float]:
    return [
        UNKNOWN if label is None else label for label in (example.hate, example.offensive, example.threat)
    ]
