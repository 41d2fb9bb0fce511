"""The detector of non-standard words and the ranker of their corrections."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hateblur.normalise.candidates import CANDIDATE_FEATURES
from hateblur.normalise.context import CHARACTERS, PAIR_FEATURES, WINDOW, WORD_FEATURES, WORD_IDS, WORD_WIDTH
from hateblur.normalise.hashed import Arrays
from hateblur.normalise.nonstandard import Question, detector_inputs

_FEATURES = WORD_FEATURES + CANDIDATE_FEATURES + 2 * PAIR_FEATURES + 1
_BATCH = 128
_FEWEST_STEPS = 150  # or a small corpus teaches nothing
MOST_CANDIDATES = 12


class Choice(NamedTuple):
    """A non-standard word's candidates, each with its own features and then those of its context."""

    candidates: list[list[float]]
    right: int | None


class Detector(nn.Module):
    """The published character CNN and word window, joined by what the tables know of the word."""

    def __init__(self, filters: int = 300) -> None:
        super().__init__()
        self.characters, self.words = nn.Embedding(CHARACTERS, 12), nn.Embedding(WORD_IDS, 8)
        nn.init.normal_(self.characters.weight, std=0.3)
        nn.init.normal_(self.words.weight, std=0.05)
        self.convolution = nn.Conv1d(12, filters, 3)
        self.dropout = nn.Dropout(0.2)
        self.dense, self.output = nn.Linear(filters + 8 * WINDOW + _FEATURES, 128), nn.Linear(128, 1)

    def logits(self, characters: Tensor, window: Tensor, features: Tensor) -> Tensor:
        spelling = self.convolution(self.characters(characters).transpose(1, 2)).amax(2)
        learnt = self.dropout(torch.cat([spelling, self.words(window).flatten(1)], 1))
        if self.training:
            # Or it learns the few annotated words by heart, and ignores the features that carry over.
            learnt = learnt * (torch.rand(len(learnt), 1) > 0.3)
        hidden = self.dropout(self.dense(torch.cat([0.3 * learnt, features], 1)).relu())
        logits: Tensor = self.output(hidden)[:, 0]
        return logits

    def forward(self, characters: Tensor, window: Tensor, features: Tensor) -> Tensor:
        return self.logits(characters, window, features).sigmoid()


def _optimise(
    model: nn.Module, loss: Callable[[Tensor], Tensor], size: int, epochs: int, rate: float
) -> None:
    epochs = max(epochs, _FEWEST_STEPS * _BATCH // max(size, _BATCH))
    batches = [batch for _ in range(epochs) for batch in torch.randperm(size).split(_BATCH) if size]
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, len(batches))
    for batch in batches:
        optimiser.zero_grad()
        loss(batch).backward()
        optimiser.step()
        schedule.step()
    model.eval()


def train_detector(questions: Sequence[Question], non_standard: Sequence[bool]) -> bytes:
    """Returns the ONNX model."""
    model = Detector()
    nn.init.constant_(model.output.bias, -2)  # untrained, it corrects nothing
    inputs = [torch.from_numpy(array) for array in detector_inputs(questions).values()]
    labels = torch.tensor(non_standard, dtype=torch.float32)

    def loss(batch: Tensor) -> Tensor:
        logits = model.logits(*(tensor[batch] for tensor in inputs))
        return nn.functional.binary_cross_entropy_with_logits(logits, labels[batch])

    _optimise(model, loss, len(labels), epochs=6, rate=4e-3)
    names, exported = ["characters", "window", "features"], io.BytesIO()
    example = torch.zeros(2, WORD_WIDTH).long(), torch.zeros(2, WINDOW).long(), torch.zeros(2, _FEATURES)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            model,
            example,
            exported,  # type: ignore[arg-type]
            input_names=names,
            dynamic_axes={name: {0: "words"} for name in names},
            dynamo=False,
        )
    return exported.getvalue()


def train_ranker(choices: Sequence[Choice]) -> Arrays:
    """A softmax over each word's candidates and "none of these", which scores 0."""
    hidden, output = nn.Linear(CANDIDATE_FEATURES, 32), nn.Linear(32, 1, bias=False)
    context = nn.Linear(PAIR_FEATURES, 1, bias=False)
    features = np.zeros((len(choices), MOST_CANDIDATES, CANDIDATE_FEATURES + PAIR_FEATURES), np.float32)
    for row, choice in zip(features, choices, strict=True):
        row[: len(choice.candidates)] = choice.candidates
    rows = torch.from_numpy(features)
    padding = ~rows.any(2)
    right = torch.tensor([0 if choice.right is None else choice.right + 1 for choice in choices])

    def loss(batch: Tensor) -> Tensor:
        own, in_context = rows[batch].split([CANDIDATE_FEATURES, PAIR_FEATURES], 2)
        scores = (output(hidden(own).relu()) + context(in_context))[..., 0].masked_fill(padding[batch], -1e4)
        return nn.functional.cross_entropy(nn.functional.pad(scores, (1, 0)), right[batch])

    _optimise(nn.ModuleList([hidden, output, context]), loss, len(choices), epochs=20, rate=1e-2)
    weights = {
        "hidden": hidden.weight.T,
        "bias": hidden.bias,
        "output": output.weight[0],
        "context": context.weight[0],
    }
    return {name: weight.detach().contiguous().numpy() for name, weight in weights.items()}
