"""Networks that turn a text's word features into one vector. The texts of a batch are equally long."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from hateblur.classifier.features import ALPHABET
from hateblur.errors import HateblurError
from hateblur.training.papers.recipe import BiLstm, Convolution, MweLstm

Batch = Mapping[str, Tensor]
Widths = Mapping[str, int]


class Branch(nn.Module):
    width: int
    side_loss: Tensor | None = None  # of a second task, on the last batch


class ConvolutionBranch(Branch):
    width = 8

    def __init__(self, part: Convolution, widths: Widths) -> None:
        super().__init__()
        self._over = part.over
        sizes = (sum(widths[name] for name in part.over), 32, 16)
        self.layers = nn.ModuleList(
            nn.Conv1d(a, b, 3, padding=1) for a, b in zip(sizes, (32, 16, 8), strict=True)
        )

    def forward(self, batch: Batch) -> Tensor:
        features = torch.cat([batch[name].float() for name in self._over], 2).transpose(1, 2)
        for layer in self.layers:
            features = layer(features).relu()
        return features.amax(2)


class MweLstmBranch(Branch):
    width, slots = 192, 8

    def __init__(self, part: MweLstm, widths: Widths) -> None:
        super().__init__()
        self._tagger = part.tagger
        self.lstm = nn.LSTM(widths["encoder"], self.width, batch_first=True)

    def forward(self, batch: Batch) -> Tensor:
        """The last flagged words, moved to the end of a row of empty slots."""
        flags = batch[self._tagger].transpose(1, 2)
        from_end = (flags.sum(2, keepdim=True) - flags.cumsum(2) + 1) * flags
        picks = from_end == torch.arange(self.slots, 0, -1, device=flags.device)[:, None]
        last: Tensor = self.lstm(picks.float() @ batch["encoder"])[0][:, -1]
        return last


class Characters(nn.Module):
    width = 128

    def __init__(self, recurrent: bool) -> None:
        super().__init__()
        self.letters = nn.Embedding(ALPHABET, 24, padding_idx=0)
        self.reader = nn.LSTM(24, 30, batch_first=True) if recurrent else nn.Conv1d(24, 30, 3)
        self.dense = nn.Linear(30, self.width)

    def forward(self, characters: Tensor) -> Tensor:
        letters = self.letters(characters.flatten(0, 1))
        if isinstance(self.reader, nn.LSTM):
            pooled = self.reader(letters)[0].amax(1)
        else:
            pooled = self.reader(letters.transpose(1, 2)).amax(2)
        words: Tensor = self.dense(pooled).relu()
        return words.reshape(characters.shape[0], -1, self.width)


class SelfAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        if width % heads:
            raise HateblurError(f"{heads} heads of attention cannot share {width} features equally")
        self._shape = (3, heads, width // heads)
        self.project = nn.Linear(width, 3 * width)

    def forward(self, words: Tensor) -> Tensor:
        query, key, value = (
            self.project(words).reshape(words.shape[0], -1, *self._shape).permute(2, 0, 3, 1, 4)
        )
        shares = (query @ key.transpose(2, 3) / self._shape[2] ** 0.5).softmax(3)
        attended: Tensor = (shares @ value).transpose(1, 2).flatten(2)
        return words + attended


class BiLstmBranch(Branch):
    width = 256

    def __init__(self, part: BiLstm, widths: Widths) -> None:
        super().__init__()
        self._part = part
        inputs = sum(Characters.width if name == "characters" else widths[name] for name in part.over)
        self.characters = Characters(part.characters == "rnn") if "characters" in part.over else nn.Identity()
        self.attention = SelfAttention(inputs, part.attention) if part.attention else nn.Identity()
        self.tags = nn.Linear(inputs, 1) if part.learns else nn.Identity()
        self.lstm = nn.LSTM(inputs, self.width // 2, part.layers, batch_first=True, bidirectional=True)

    def forward(self, batch: Batch) -> Tensor:
        parts = [
            self.characters(batch[name]) if name == "characters" else batch[name] for name in self._part.over
        ]
        words = self.attention(torch.cat(parts, 2))
        if self._part.learns and self.training:
            self.side_loss = functional.binary_cross_entropy_with_logits(
                self.tags(words), batch[self._part.learns]
            )
        pooled: Tensor = self.lstm(words)[0].amax(1)
        return pooled


def build(part: Convolution | MweLstm | BiLstm, widths: Widths) -> Branch:
    if isinstance(part, Convolution):
        return ConvolutionBranch(part, widths)
    return MweLstmBranch(part, widths) if isinstance(part, MweLstm) else BiLstmBranch(part, widths)
