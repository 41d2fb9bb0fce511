"""The three ways to learn a decision: cross-entropy, DualCL, and contrastive pairs."""

import copy
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from hateblur.training.papers import branches
from hateblur.training.papers.branches import Batch, Widths
from hateblur.training.papers.recipe import DualCl, Pairs, PaperRecipe

DENSE, DROPOUT = 256, 0.2
# The similarities, under the pretrained encoder, of the pairs that the thesis calls middling or hard.
SAME_CLASS_BAND, OTHER_CLASS_BAND = (0.1, 0.7), (0.3, 0.9)


class Network(nn.Module):
    """Gives logits when called on a batch. In training a batch also has `label` and `weight`."""

    def __init__(self, recipe: PaperRecipe, top: Sequence[nn.Module]) -> None:
        super().__init__()
        self._pooling = recipe.sentence
        self.top = nn.ModuleList(copy.deepcopy(top))

    def tokens(self, batch: Batch) -> Tensor:
        states = batch["tokens"]
        for layer in self.top.eval():  # on a CPU, dropout would take a third of the time
            states = layer(states)
        return states

    def sentence(self, batch: Batch) -> Tensor:
        if not self.top:
            return batch["sentence"]
        return self.tokens(batch).mean(1) if self._pooling == "mean" else self.tokens(batch)[:, 0]

    def loss(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def remember(self, training: Iterable[Batch]) -> None:
        """Called after each epoch, for a network that decides by its training texts."""


def _cross_entropy(logits: Tensor, batch: Batch) -> Tensor:
    target = batch.get("votes", batch["label"])
    return (functional.cross_entropy(logits, target, reduction="none") * batch["weight"]).mean()


class Plain(Network):
    def __init__(self, recipe: PaperRecipe, top: Sequence[nn.Module], widths: Widths) -> None:
        super().__init__(recipe, top)
        self._branches = [branches.build(part, widths) for part in recipe.branches]
        self.branches = nn.ModuleList(self._branches)
        joined = sum(branch.width for branch in self._branches)
        joined += widths["sentence"] if recipe.sentence != "none" else 0
        dense = [] if top else [nn.Linear(joined, DENSE), nn.ReLU(), nn.Dropout(DROPOUT)]
        self.output = nn.Sequential(*dense, nn.Linear(joined if top else DENSE, widths["classes"]))

    def forward(self, batch: Batch) -> Tensor:
        parts = [branch(batch) for branch in self.branches]
        logits: Tensor = self.output(
            torch.cat(parts if self._pooling == "none" else [self.sentence(batch), *parts], 1)
        )
        return logits

    def loss(self, batch: Batch) -> Tensor:
        own = _cross_entropy(self(batch), batch)
        sides = [branch.side_loss for branch in self._branches if branch.side_loss is not None]
        return torch.stack([own, *sides]).mean()


class Dual(Network):
    """A token for each label follows the first token, and its state is that label's classifier."""

    def __init__(self, recipe: PaperRecipe, top: Sequence[nn.Module], widths: Widths, part: DualCl) -> None:
        super().__init__(recipe, top)
        self._part, self._classes, self._scale = part, widths["classes"], widths["sentence"] ** -0.5

    def _read(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        states = self.tokens(batch)
        text, labels = states[:, 0], states[:, 1 : 1 + self._classes]
        return text, labels, (labels * text[:, None]).sum(2) * self._scale

    def forward(self, batch: Batch) -> Tensor:
        return self._read(batch)[2]

    def loss(self, batch: Batch) -> Tensor:
        (text, labels, logits), gold = self._read(batch), batch["label"]
        own = labels[torch.arange(len(gold)), gold]
        similar = functional.normalize(text) @ functional.normalize(own).T / self._part.temperature
        itself = torch.eye(len(gold), dtype=torch.bool, device=gold.device)
        alike = (gold[:, None] == gold) & ~itself
        both_ways = torch.stack([similar, similar.T]).float().masked_fill(itself, -1e4).log_softmax(2)
        contrast = -((both_ways * alike).sum(2) / alike.sum(1).clamp(min=1)).mean()
        return (1 - self._part.weight) * _cross_entropy(logits, batch) + self._part.weight * contrast


class Siamese(Network):
    """Pairs are picked within a batch, so one pass through the encoder serves many."""

    def __init__(self, recipe: PaperRecipe, top: Sequence[nn.Module], widths: Widths, part: Pairs) -> None:
        super().__init__(recipe, top)
        self._part, self._pairs_a_text = part, part.budget / (recipe.epochs * widths["rows"])
        kept = widths["rows" if part.decision == "vote" else "classes"]
        self.memory = nn.Buffer(torch.zeros(kept, widths["sentence"]))
        self.votes = nn.Buffer(torch.zeros(widths["rows"], widths["classes"]))
        self._neighbours = min(part.neighbours, widths["rows"])

    def _embed(self, batch: Batch) -> Tensor:
        return functional.normalize(self.sentence(batch).float())

    def forward(self, batch: Batch) -> Tensor:
        with torch.autocast(self.memory.device.type, enabled=False):  # neighbours differ in the third digit
            similar = self._embed(batch) @ self.memory.T
        if self._part.decision == "mean":
            return 10 * similar
        return (self.votes[similar.topk(self._neighbours).indices].sum(1) + 0.5).log()

    def remember(self, training: Iterable[Batch]) -> None:
        vectors, labels = map(torch.cat, zip(*((self._embed(b), b["label"]) for b in training), strict=True))
        self.votes.copy_(functional.one_hot(labels, self.votes.shape[1]))
        means = self.votes.T @ vectors / self.votes.sum(0).clamp(min=1)[:, None]
        self.memory.copy_(vectors if self._part.decision == "vote" else means)

    def picked(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Pairs of one class and pairs of two, as places in the batch's flattened square."""
        same = batch["label"][:, None] == batch["label"]
        quota = max(round(self._pairs_a_text * len(same) / 2), 1)

        def draw(allowed: Tensor, band: tuple[float, float]) -> Tensor:
            if self._part.picker == "band":
                before = functional.normalize(batch["sentence"])
                allowed = allowed & (band[0] <= before @ before.T) & (before @ before.T <= band[1])
            places = allowed.triu(1).flatten().nonzero()[:, 0]
            return places[torch.randperm(len(places))[:quota]]

        return draw(same, SAME_CLASS_BAND), draw(~same, OTHER_CLASS_BAND)

    def loss(self, batch: Batch) -> Tensor:
        vectors, (alike, unlike) = self._embed(batch), self.picked(batch)
        distance = 1 - (vectors[:, None] * vectors).sum(2).flatten()
        errors = distance[alike], (self._part.margin - distance[unlike]).relu()
        return torch.stack([error.square().sum() / max(len(error), 1) for error in errors]).mean()


def build(recipe: PaperRecipe, top: Sequence[nn.Module], widths: Widths) -> Network:
    """`widths` has each feature's, the `sentence`'s, and the numbers of `classes` and training `rows`."""
    if isinstance(recipe.objective, Pairs):
        return Siamese(recipe, top, widths, recipe.objective)
    return Dual(recipe, top, widths, recipe.objective) if recipe.objective else Plain(recipe, top, widths)
