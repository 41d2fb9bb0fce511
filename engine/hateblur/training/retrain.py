"""Teach a bundle a user's own rows, while a frozen copy of it holds everything else in place."""

import copy
import hashlib
import random
import shutil
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hateblur.bundle import Bundle, Manifest
from hateblur.cascade import calibrated, doubted, elected
from hateblur.errors import HateblurError
from hateblur.tokens import PAD
from hateblur.training.augment import surround
from hateblur.training.batches import Batch, Row, collate
from hateblur.training.examples import Example
from hateblur.training.loop import Checkpoint, Pass, best_device, encoder_optimisers, predict
from hateblur.training.network import Network
from hateblur.training.objective import known_loss
from hateblur.training.recipe import Retraining
from hateblur.training.restore import restore
from hateblur.training.run import Run

HELD_OUT_SHARE = 0.2
OWN_ROWS, REPLAYED_ROWS = 8, 16  # in each batch
FEWEST_STEPS, FEWEST_PASSES = 100, 3
RATE, EMBEDDING_FACTOR, GATE_RATE = 4e-5, 150, 3e-4
OWN = "your rows"


def retrain(base: Path | None, examples: Sequence[Example], run: Run) -> str:
    """Returns a table of the results before and after."""
    bundle = Bundle.open(base)
    if not bundle.manifest.stages:
        raise HateblurError(f"{base} is a plain classifier, which only its recipe can train")
    digest = hashlib.sha256(msgspec.json.encode(examples)).hexdigest()
    run.claim(Retraining(f"{bundle.manifest.name}+{run.folder.resolve().name}", bundle.manifest, digest))
    for name in ("normaliser", "mwe"):
        shutil.copytree(bundle / name, run / name, dirs_exist_ok=True)
    for name in ("tokenizer.json", "shape.json", "replay.json", "corpora.json"):
        shutil.copyfile(bundle / name, run / name)

    rng = random.Random(0)
    learnt, held_out = split_rows(examples)
    replay = run.examples("replay")
    run.write_json("development", {OWN: list(examples), "replay": replay["dev"]})
    encode = run.encoder()
    before = restore(bundle).to(best_device())
    network = copy.deepcopy(before)

    own, replayed = encode(learnt), encode(replay["train"])
    _limit_learning(network, own, replayed)
    steps = max(FEWEST_STEPS, FEWEST_PASSES * len(own) // OWN_ROWS)
    optimisers = encoder_optimisers(network, EMBEDDING_FACTOR)
    checkpoint = Checkpoint(run / "checkpoint.pt", network, optimisers)
    _, first_step = checkpoint.load()
    batches = _batches(own, replayed, steps, rng)
    Pass("retraining", batches, partial(_encoder_loss, before), optimisers, (RATE, 0), 0.05).run(
        network, first_step, partial(checkpoint.save, 0)
    )
    # The gate has to let the new abuse through wherever it stands, or the encoder never sees it.
    fillers = {"": [example.text for example in replay["train"] if example.harmless]}
    own += encode(surround(example, fillers, rng) for example in learnt for _ in range(3))
    optimiser = torch.optim.AdamW(network.gate.parameters())
    Pass(
        "gate",
        _batches(own, replayed, 4 * steps, rng),
        partial(_gate_loss, before),
        [optimiser],
        (GATE_RATE, 0),
    ).run(network)

    report = _report(before, network, bundle.manifest, encode(held_out), encode(replay["dev"]))
    run.finish(network)
    return report


def split_rows(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Those to learn and those to hold out, the same every time."""
    rng = random.Random(0)
    learnt, held_out = [], []
    for label in sorted({example.label for example in examples}):
        rows = [example for example in examples if example.label == label]
        rng.shuffle(rows)
        count = int(len(rows) * HELD_OUT_SHARE)
        held_out += rows[:count]
        learnt += rows[count:]
    return learnt, held_out


def _limit_learning(network: Network, own: Sequence[Row], replayed: Sequence[Row]) -> None:
    """Quantising would round small changes to the matrices away, and common words carry every verdict."""
    for weights in network.encoder.encoder.parameters():
        weights.requires_grad_(weights.dim() == 1)
    in_own, in_replay = (Counter(token for row in rows for token in row.ids) for rows in (own, replayed))
    distinctive = torch.zeros(network.words.num_embeddings, 1, dtype=torch.bool, device=best_device())
    distinctive[[token for token, count in in_own.items() if count >= in_replay[token] / 2]] = True
    network.words.register_forward_hook(
        lambda _, ids, embedded: torch.where(distinctive[ids[0]], embedded, embedded.detach())
    )


def _batches(own: Sequence[Row], replayed: Sequence[Row], steps: int, rng: random.Random) -> list[list[Row]]:
    """The user's rows, then replayed ones. Each batch is of like lengths, to spare padding."""

    def chunks(rows: Sequence[Row], size: int) -> list[list[Row]]:
        rounds = -(-steps * size // len(rows))
        drawn = [row for _ in range(rounds) for row in rng.sample(rows, len(rows))][: steps * size]
        drawn.sort(key=lambda row: len(row.ids) * rng.uniform(0.7, 1.3))
        return [drawn[start : start + size] for start in range(0, len(drawn), size)]

    batches = [a + b for a, b in zip(chunks(own, OWN_ROWS), chunks(replayed, REPLAYED_ROWS), strict=True)]
    return rng.sample(batches, len(batches))


def _encoder_loss(before: Network, network: Network, batch: Batch) -> Tensor:
    with torch.no_grad():
        kept = dict(before(batch.ids[OWN_ROWS:]))
    tokens = batch.ids[OWN_ROWS:] != PAD
    loss = torch.zeros((), device=batch.ids.device)
    for depth, reading in network(batch.ids):
        old = kept[depth]
        loss = loss + known_loss(reading.verdicts[:OWN_ROWS], batch.verdicts[:OWN_ROWS]).sum(1).mean()
        loss = loss + functional.smooth_l1_loss(reading.verdicts[OWN_ROWS:], old.verdicts)
        loss = loss + functional.mse_loss(reading.hidden[OWN_ROWS:][tokens], old.hidden[tokens])
    return loss


def _gate_loss(before: Network, network: Network, batch: Batch) -> Tensor:
    logits = network.screen(batch.ids)
    with torch.no_grad():
        kept = before.screen(batch.ids)
    abusive = batch.verdicts[:OWN_ROWS].nan_to_num().amax(1) > 0.5
    kept[:OWN_ROWS, 0] = torch.where(abusive, kept[:OWN_ROWS, 0].clamp(min=4), kept[:OWN_ROWS, 0])
    return functional.smooth_l1_loss(logits, kept) + functional.smooth_l1_loss(logits[:, 0], kept[:, 0])


def _labels(network: Network, manifest: Manifest, rows: Sequence[Row]) -> np.ndarray:
    bars = manifest.thresholds["standard"]
    labels = []
    for row, logits in zip(rows, predict(network, rows, network.shape.exits[-1]), strict=True):
        with torch.inference_mode():
            gate, *votes = network.screen(collate([row], best_device()).ids)[0].tolist()
        calibration = manifest.calibration[elected(votes)]
        hate, offensive = calibrated(doubted(logits, gate), calibration)
        labels.append(
            "hate" if hate >= bars.hate else "offensive" if offensive >= bars.offensive else "clean"
        )
    return np.array(labels)


def _report(
    before: Network, after: Network, manifest: Manifest, held_out: list[Row], others: list[Row]
) -> str:
    gold = np.array([row.example.label for row in held_out])
    old, new = (_labels(network, manifest, held_out) for network in (before, after))
    lines = (
        ["Held-out rows    rows  right before  right after"]
        if held_out
        else ["Too few rows to hold any out."]
    )
    for label in sorted(set(gold)):
        among = gold == label
        lines.append(
            f"{label:15} {among.sum():5} {(old[among] == label).sum():13} {(new[among] == label).sum():12}"
        )
    kept = (_labels(before, manifest, others) == _labels(after, manifest, others)).mean()
    return "\n".join([*lines, f"Verdicts kept on {len(others)} other texts: {kept:.1%}"])
