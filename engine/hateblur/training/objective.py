"""What training minimises."""

from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional

from hateblur.tokens import PAD
from hateblur.training.batches import Batch
from hateblur.training.network import Network, Reading, mean_pooled

# Losses are summed over rows and divided by a constant, so that a row weighs the same in any batch.
TYPICAL_ROWS = 50
EARLY_EXIT_WEIGHT = 0.2
SMOOTHING = 0.01
MISSED_ABUSE_WEIGHT = 3.0


def known_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy for each element; zero where the target is unknown."""
    losses = functional.binary_cross_entropy_with_logits(logits, targets.nan_to_num(), reduction="none")
    return losses * ~targets.isnan()


def _token_loss(reading: Reading, batch: Batch) -> Tensor:
    targets = batch.tokens[..., :2]
    losses = known_loss(reading.tokens[: len(targets)], targets).sum(1)
    attack, cue = (losses / (~targets.isnan()).sum(1).clamp(min=1)).sum(0)
    return torch.add(0.3 * attack, 4 * cue)


def encoder_loss(last_depth: int, network: Network, batch: Batch) -> Tensor:
    *early, _ = depths = [depth for depth in network.shape.exits if depth <= last_depth]
    readings: dict[int, Reading] = dict(islice(network(batch.ids), len(depths)))
    count = len(batch.verdicts)
    last = readings[last_depth]
    labels = batch.verdicts.clamp(SMOOTHING / 10, 1 - SMOOTHING)
    loss = known_loss(last.verdicts[:count], labels).sum()

    # An early exit should foresee the last one, also where there is no label.
    final = last.verdicts[:count].detach().sigmoid()
    foreseen = torch.where(labels.isnan(), final, (labels + final) / 2)
    for depth in early:
        loss = loss + EARLY_EXIT_WEIGHT * known_loss(readings[depth].verdicts[:count], foreseen).sum()
    for depth, reading in readings.items():
        loss = loss + (1 if depth == network.shape.word_depth else 0.15) * _token_loss(reading, batch)

    tags = batch.tokens[..., 2]
    if (tagged := ~tags.isnan()).any():
        logits = network.mwe_tags(readings[network.shape.word_depth].hidden[:count][tagged]).float()
        loss = loss + 0.1 * functional.cross_entropy(logits, tags[tagged].long(), reduction="sum")
    if batch.translated.any():
        meanings = mean_pooled(last.hidden.float(), batch.ids != PAD)
        loss = (
            loss
            + (1 - functional.cosine_similarity(meanings[:count][batch.translated], meanings[count:])).sum()
        )
    return loss / TYPICAL_ROWS


def gate_loss(network: Network, batch: Batch) -> Tensor:
    """Abusive or plainly harmless? Rows that are neither teach only their language."""
    logits = network.screen(batch.ids[: len(batch.verdicts)])
    abusive = batch.verdicts[:, :2].nan_to_num().amax(1) > 0.5
    harmless = (batch.verdicts[:, :2] == 0).all(1)
    losses = functional.binary_cross_entropy_with_logits(logits[:, 0], abusive.float(), reduction="none")
    screening = (losses * (MISSED_ABUSE_WEIGHT * abusive + harmless)).sum()
    language = functional.cross_entropy(logits[:, 1:], batch.languages, ignore_index=-1, reduction="sum")
    return (screening + 0.2 * language) / len(logits)
