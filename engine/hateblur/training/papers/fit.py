"""The loop that trains any of the papers' networks."""

import copy
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.metrics import f1_score
from torch import Tensor, nn
from tqdm import tqdm

from hateblur.classifier.features import Row, Tokenised
from hateblur.training.loop import best_device, fast_precision
from hateblur.training.papers.encoder import batches
from hateblur.training.papers.networks import Network
from hateblur.training.papers.recipe import PaperRecipe
from hateblur.training.papers.tasks import TaskHeads

WARM_UP = 0.06  # of the steps
HEAD_RATE = 2e-3


@dataclass
class Split:
    texts: list[str]
    tokenised: list[Tokenised]
    rows: list[Row]
    labels: np.ndarray
    weights: np.ndarray

    def f1(self, logits: np.ndarray) -> float:
        return 100 * float(
            f1_score(self.labels, logits.argmax(1), average="macro", sample_weight=self.weights)
        )


def collate(rows: Sequence[Row]) -> dict[str, Tensor]:
    columns = {
        name: torch.from_numpy(np.stack([row[name] for row in rows])).to(best_device()) for name in rows[0]
    }
    return {
        name: column.float() if column.is_floating_point() else column for name, column in columns.items()
    }


def _groups(rows: Sequence[Row], tokens: int, rng: random.Random) -> list[list[int]]:
    # Without a sequence, any rows can share a batch: count each as a typical post.
    sequence = next((name for name, value in rows[0].items() if value.ndim > 1), None)
    return batches([len(row[sequence]) if sequence else 16 for row in rows], tokens, rng)


def _in_any_order(rows: Sequence[Row]) -> Iterator[tuple[list[int], dict[str, Tensor]]]:
    for group in _groups(rows, 1500, random.Random(0)):
        yield group, collate([rows[number] for number in group])


@torch.no_grad()
def predict(network: Network, rows: Sequence[Row]) -> np.ndarray:
    network.eval()
    found: dict[int, np.ndarray] = {}
    with fast_precision(best_device()):
        for group, batch in _in_any_order(rows):
            found.update(zip(group, network(batch).float().cpu().numpy(), strict=True))
    return np.array([found[number] for number in range(len(rows))])


def fit(
    network: Network,
    recipe: PaperRecipe,
    training: Split,
    development: Split,
    tasks: Sequence[list[Row]],
    seed: int,
) -> None:
    """Leaves the network as it was after its best epoch on the development split."""
    rng, device = random.Random(seed), best_device()
    facts = zip(training.rows, training.labels, training.weights, strict=True)
    own = [row | {"label": label, "weight": weight} for row, label, weight in facts]
    heads = [TaskHeads(rows, rows[0]["tokens"].shape[1]) for rows in tasks]
    whole = nn.ModuleList([network, *heads]).to(device)
    pretrained = set(network.top.parameters())
    fresh = [each for each in whole.parameters() if each not in pretrained]
    rates = [recipe.rate, HEAD_RATE if pretrained else recipe.rate]
    optimiser = torch.optim.AdamW(
        [{"params": list(network.top.parameters())}, {"params": fresh}], betas=(0.9, 0.98), fused=True
    )
    best_f1, best = -1.0, {}
    for epoch in range(recipe.epochs):
        plan = [
            (head, [rows[number] for number in group])
            for head, rows in zip([None, *heads], [own, *tasks], strict=True)
            for group in _groups(rows, recipe.batch_tokens, rng)
        ]
        rng.shuffle(plan)
        usual_size = sum(len(rows) for _, rows in plan) / len(plan)
        network.train()
        for step, (head, rows) in enumerate(
            tqdm(plan, f"{recipe.name}, seed {seed}", leave=False, mininterval=1), 1
        ):
            progress = (epoch + step / (len(plan) + 1)) / recipe.epochs
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            batch = collate(rows)
            with fast_precision(device):
                loss = head(network.tokens(batch), batch) if head else network.loss(batch)
            (loss * len(rows) / usual_size).backward()
            nn.utils.clip_grad_norm_(whole.parameters(), 2.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
        with torch.no_grad(), fast_precision(device):
            network.remember(batch for _, batch in _in_any_order(own))
        if (f1 := development.f1(predict(network, development.rows))) >= best_f1:
            best_f1, best = f1, copy.deepcopy(network.state_dict())
        tqdm.write(f"{recipe.name}, seed {seed}, epoch {epoch + 1}: development macro-F1 {f1:.1f}")
    network.load_state_dict(best)
