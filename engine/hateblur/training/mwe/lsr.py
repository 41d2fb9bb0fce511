"""The LSR tagger (Liu et al. 2021), as the thesis trains and filters it."""

import copy
import random
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchcrf import CRF
from tqdm import trange

from hateblur.mwe.chains import Chain
from hateblur.training.loop import best_device, fast_precision
from hateblur.training.mwe.batching import equal_length_batches
from hateblur.training.mwe.corpora import Sentence
from hateblur.training.mwe.frozen import FrozenEncoder
from hateblur.training.mwe.measures import f1_scores
from hateblur.training.mwe.recipe import Lsr
from hateblur.training.mwe.schemes import from_tags, passes_filter, to_tags

BATCH_WORDS = 600
DROPOUT = 0.2


class Crf(CRF):  # type: ignore[misc]
    """For unpadded batches. Summing over paths by matrix products makes hundreds of tags affordable."""

    def _compute_normalizer(self, emissions: Tensor, mask: Tensor) -> Tensor:
        moves, score = self.transitions.exp(), self.start_transitions + emissions[0]
        for emitted in emissions[1:]:
            best = score.detach().amax(1, keepdim=True)
            score = ((score - best).exp() @ moves).log() + best + emitted
        return torch.logsumexp(score + self.end_transitions, 1)


class _Network(nn.Module):
    def __init__(self, inputs: int, width: int, tags: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, width, num_layers=2, bidirectional=True, batch_first=True)
        self.output = nn.Linear(2 * width, tags)
        self.crf = Crf(tags, batch_first=True)

    def forward(self, vectors: Tensor) -> Tensor:
        with fast_precision(vectors.device):
            context, _ = self.lstm(functional.dropout(vectors, DROPOUT, self.training))
        emissions: Tensor = self.output(context.float())
        return emissions


class LsrTagger:
    """Trained when built. It keeps the epoch with the best MWE-based F1 on the development sentences."""

    def __init__(
        self,
        recipe: Lsr,
        encode: FrozenEncoder,
        training: Sequence[Sentence],
        development: Sequence[Sentence],
        seed: int,
    ) -> None:
        torch.manual_seed(seed)
        self._encode, self._rng, self._device = encode, random.Random(seed), best_device()
        tagged = [to_tags(sentence, recipe.scheme) for sentence in training]
        self._tags = sorted({tag for tags in tagged for tag in tags})
        self.network = _Network(encode.width, recipe.width, len(self._tags)).to(self._device)
        targets = (torch.tensor([self._tags.index(tag) for tag in tags]) for tags in tagged)
        rows = list(zip(encode(training), targets, strict=True))
        optimiser = torch.optim.Adam(self.network.parameters(), recipe.rate, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, recipe.epochs)
        best_f1, best_epoch, best_weights = -1.0, 0, self.network.state_dict()
        for epoch in (progress := trange(recipe.epochs, desc=f"LSR, seed {seed}", unit="epoch")):
            self._learn(rows, optimiser)
            schedule.step()
            if (f1 := f1_scores(development, self(development))["mwe_f1"]) >= best_f1:
                best_f1, best_epoch, best_weights = f1, epoch, copy.deepcopy(self.network.state_dict())
            progress.set_postfix_str(f"development F1 {f1:.1f}")
            if epoch - best_epoch >= recipe.patience:
                break
        self.network.load_state_dict(best_weights)

    def _learn(self, rows: Sequence[tuple[Tensor, Tensor]], optimiser: torch.optim.Optimizer) -> None:
        self.network.train()
        for batch in equal_length_batches(rows, BATCH_WORDS, self._rng):
            vectors, tags = (torch.stack(column).to(self._device) for column in zip(*batch, strict=True))
            loss = -self.network.crf(self.network(vectors), tags) / BATCH_WORDS
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()

    @torch.no_grad()
    def __call__(self, sentences: Sequence[Sentence]) -> list[list[Chain]]:
        self.network.eval()
        rows = [(vectors, torch.tensor(number)) for number, vectors in enumerate(self._encode(sentences))]
        found: list[list[Chain]] = [[] for _ in sentences]
        for batch in equal_length_batches(rows, BATCH_WORDS, self._rng):
            vectors, numbers = map(torch.stack, zip(*batch, strict=True))
            emissions = self.network(vectors.to(self._device))
            paths = self.network.crf.decode(emissions, torch.ones_like(emissions[..., 0], dtype=torch.bool))
            for number, path in zip(numbers.tolist(), paths, strict=True):
                chains = from_tags([self._tags[tag] for tag in path])
                found[number] = [chain for chain in chains if passes_filter(chain, sentences[number].words)]
        return found
