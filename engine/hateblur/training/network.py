"""The model in torch: a tiny gate, then a BERT encoder that can stop at several depths."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertConfig, BertModel

from hateblur.tokens import LANGUAGES, PAD, TOKEN_LABELS, VERDICTS

HEAD_WIDTH = 128
GATE_WIDTH = 96
MWE_TAGS = 3  # outside, first word, later word


class Shape(msgspec.Struct, frozen=True):
    """All that is needed to build the network again."""

    encoder: dict[str, Any]
    exits: tuple[int, ...]
    word_depth: int
    window: int


@dataclass
class Reading:
    """What the network makes of a batch at one depth."""

    hidden: Tensor
    verdicts: Tensor
    tokens: Tensor


def mean_pooled(features: Tensor, mask: Tensor) -> Tensor:
    return (features * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def _pooled(features: Tensor, mask: Tensor) -> Tensor:
    """The mean carries the drift of a text; the maximum keeps one bad phrase from drowning in it."""
    strongest = features.masked_fill(~mask[..., None], -1e4).amax(1)
    return torch.cat([mean_pooled(features, mask), strongest], -1)


class Exit(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.features = nn.Linear(width, HEAD_WIDTH)
        self.verdicts = nn.Linear(2 * HEAD_WIDTH, len(VERDICTS))
        self.tokens = nn.Linear(HEAD_WIDTH, len(TOKEN_LABELS))

    def forward(self, hidden: Tensor, mask: Tensor) -> Reading:
        features = functional.relu(self.features(hidden))
        pooled = functional.dropout(_pooled(features, mask), 0.1, self.training)
        return Reading(hidden, self.verdicts(pooled).float(), self.tokens(features).float())


class Gate(nn.Module):
    """Convolutions over the encoder's word embeddings: is this text worth reading, and in what language?"""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, GATE_WIDTH)
        # Each is a convolution of width 3, written as a product so that export treats all layers alike.
        self.mixers = nn.ModuleList(nn.Linear(3 * GATE_WIDTH, GATE_WIDTH) for _ in range(2))
        self.output = nn.Linear(2 * GATE_WIDTH, 1 + len(LANGUAGES))

    def forward(self, embedded: Tensor, mask: Tensor) -> Tensor:
        features = self.project(functional.layer_norm(embedded, embedded.shape[-1:]))
        for mixer in self.mixers:
            padded = functional.pad(
                functional.dropout(features, 0.1, self.training) * mask[..., None], (0, 0, 1, 1)
            )
            features = features + functional.relu(
                mixer(torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], -1))
            )
        logits: Tensor = self.output(_pooled(features, mask)).float()
        return logits


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        # On a CPU, dropout and fused attention each cost a third of a training step.
        config = BertConfig.from_dict(
            shape.encoder | {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0},
            attn_implementation="eager",
        )
        self.encoder = BertModel(config, add_pooling_layer=False)
        self.words.sparse = True
        self.exits = nn.ModuleDict({str(depth): Exit(config.hidden_size) for depth in shape.exits})
        self.gate = Gate(config.hidden_size)
        self.mwe_tags = nn.Linear(config.hidden_size, MWE_TAGS)

    @property
    def words(self) -> nn.Embedding:
        return self.encoder.embeddings.word_embeddings

    def forward(self, ids: Tensor) -> Iterator[tuple[int, Reading]]:
        """A reading at each exit. Layers run only as far as the caller asks."""
        mask = ids != PAD
        blocked = torch.zeros(mask.shape, device=ids.device).masked_fill(~mask, -1e4)[:, None, None, :]
        hidden = self.encoder.embeddings(input_ids=ids)
        for depth, layer in enumerate(self.encoder.encoder.layer, 1):
            hidden = layer(hidden, blocked)
            if depth in self.shape.exits:
                yield depth, self.exits[str(depth)](hidden, mask)

    def read(self, ids: Tensor, depth: int) -> Reading:
        return next(reading for reached, reading in self.forward(ids) if reached == depth)

    def cut(self, depth: int) -> None:
        """Drop the layers and exits above a depth."""
        for above in (str(each) for each in self.shape.exits if each > depth):
            del self.exits[above]
        del self.encoder.encoder.layer[depth:]
        self.shape = msgspec.structs.replace(
            self.shape,
            encoder=self.shape.encoder | {"num_hidden_layers": depth},
            exits=tuple(map(int, self.exits)),
        )

    def screen(self, ids: Tensor) -> Tensor:
        """The gate's logits: first for abuse, then one for each language."""
        logits: Tensor = self.gate(self.words(ids).detach(), ids != PAD)
        return logits
