"""The training loop: seeded, resumable, on whatever hardware there is."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from hateblur.training.batches import Batch, Row, collate, group
from hateblur.training.network import Network
from hateblur.training.run import write_whole

SAVE_EVERY_SECONDS = 120
HEAD_RATE_FACTOR = 5


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_precision(device: torch.device) -> torch.autocast:
    """bfloat16 only where the hardware has it: emulated, it is thirty times slower than float32."""
    native = (
        torch.cuda.is_bf16_supported(False)
        if device.type == "cuda"
        else torch.cpu._is_avx512_bf16_supported()
    )
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def encoder_optimisers(network: Network, embedding_factor: float = 3) -> list[torch.optim.Optimizer]:
    """Each group's `factor` scales the phase's learning rate."""
    layers = list(network.encoder.encoder.layer)
    groups = [
        {"params": list(layer.parameters()), "factor": 0.94 ** (len(layers) - depth)}
        for depth, layer in enumerate(layers, 1)
    ]
    groups.append(
        {"params": [*network.exits.parameters(), *network.mwe_tags.parameters()], "factor": HEAD_RATE_FACTOR}
    )
    return [
        torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
        torch.optim.SparseAdam([{"params": [network.words.weight], "factor": embedding_factor}]),
    ]


@dataclass
class Checkpoint:
    """The weights, the optimisers' state, and the phase and step that come next."""

    path: Path
    network: Network
    optimisers: Sequence[torch.optim.Optimizer]

    def save(self, phase: int, step: int) -> None:
        moments = [optimiser.state_dict() for optimiser in self.optimisers]
        state = {"network": self.network.state_dict(), "optimisers": moments, "place": (phase, step)}
        write_whole(self.path, partial(torch.save, state))

    def load(self) -> tuple[int, int]:
        if not self.path.exists():
            return 0, 0
        state = torch.load(self.path, map_location=best_device(), weights_only=True)
        self.network.load_state_dict(state["network"])
        for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        phase, step = state["place"]
        return phase, step


@dataclass
class Pass:
    """One pass over some batches."""

    name: str
    batches: Sequence[Sequence[Row]]
    loss: Callable[[Network, Batch], Tensor]
    optimisers: Sequence[torch.optim.Optimizer]
    rate: tuple[float, float]
    warm_up: float = 0.0  # the share of the steps

    def run(
        self, network: Network, first_step: int = 0, save: Callable[[int], None] = lambda step: None
    ) -> None:
        device = network.words.weight.device
        dense = [p for group in self.optimisers[0].param_groups for p in group["params"]]
        steps, saved = len(self.batches), time.monotonic()
        network.train()
        with tqdm(
            desc=self.name, total=steps, initial=first_step, unit="step", smoothing=0.02, mininterval=1
        ) as bar:
            average = None
            for step in range(first_step, steps):
                torch.manual_seed(step)  # so that a resumed run drops out the same units
                self._set_rate(step)
                with fast_precision(device):
                    loss = self.loss(network, collate(self.batches[step], device))
                loss.backward()
                torch.nn.utils.clip_grad_norm_(dense, 3.0, foreach=True)
                for optimiser in self.optimisers:
                    optimiser.step()
                network.zero_grad()
                average = loss.item() if average is None else 0.98 * average + 0.02 * loss.item()
                bar.set_postfix(loss=f"{average:.3f}", refresh=False)
                bar.update()
                if time.monotonic() - saved > SAVE_EVERY_SECONDS:
                    save(step + 1)
                    saved = time.monotonic()
        network.eval()

    def _set_rate(self, step: int) -> None:
        progress = step / len(self.batches)
        rate = self.rate[0] + (self.rate[1] - self.rate[0]) * progress
        rate *= min(1.0, (step + 1) / (1 + self.warm_up * len(self.batches)))
        for optimiser in self.optimisers:
            for parameters in optimiser.param_groups:
                parameters["lr"] = rate * parameters.get("factor", 1)


def predict(network: Network, rows: Sequence[Row], depth: int, *, exact: bool = False) -> np.ndarray:
    """Verdict logits at one exit, a line for each row. `exact` keeps to float32."""
    device = network.words.weight.device
    logits: dict[int, np.ndarray] = {}
    network.eval()
    with (
        torch.inference_mode(),
        torch.autocast(device.type, enabled=False) if exact else fast_precision(device),
    ):
        for batch in group(rows, 2000, random.Random(0)):
            verdicts = network.read(collate(batch, device).ids[: len(batch)], depth).verdicts
            logits.update(zip(map(id, batch), verdicts.cpu().numpy(), strict=True))
    return np.array([logits[id(row)] for row in rows])
