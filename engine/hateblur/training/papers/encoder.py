"""A pretrained encoder in two parts: a frozen trunk whose outputs are cached, and the layers above it."""

import hashlib
import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import msgspec
import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from hateblur.errors import HateblurError
from hateblur.home import data_home
from hateblur.training.loop import best_device, fast_precision
from hateblur.training.mwe.batching import equal_length_batches
from hateblur.training.papers.recipe import PaperRecipe
from hateblur.training.run import write_whole

T = TypeVar("T")


def cached(key: object, compute: Callable[[], T]) -> T:
    path = data_home() / "cache" / f"{hashlib.sha256(msgspec.json.encode(key)).hexdigest()}.pt"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, partial(torch.save, compute()))
    value: T = torch.load(path, weights_only=True)
    return value


def batches(lengths: Sequence[int], size: int, rng: random.Random) -> list[list[int]]:
    """The numbers of rows of one length, so that nothing is ever padded or masked."""
    rows: list[Any] = [(range(length), number) for number, length in enumerate(lengths)]
    return [[int(number) for _, number in batch] for batch in equal_length_batches(rows, size, rng)]


def _pretrained(loader: Any, name: str, **options: Any) -> Any:
    try:
        return loader.from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        raise HateblurError(f"Cannot load the encoder {name}: {error}") from error


def bare_tokenizer(name: str) -> tuple[Tokenizer, int, int]:
    """One that adds and cuts nothing, with the tokens that open and close a text."""
    full = _pretrained(AutoTokenizer, name)
    tokenizer = Tokenizer.from_str(full.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.post_processor = None
    return tokenizer, full.cls_token_id, full.sep_token_id


class Trunk(nn.Module):
    """All but the last `tuned` layers, which are left in `top`. Its output averages its last `averaged`."""

    def __init__(self, name: str, tuned: int = 0, averaged: int = 1) -> None:
        super().__init__()
        self.model = _pretrained(AutoModel, name, attn_implementation="eager").eval()
        if tuned and self.model.config.model_type not in ("bert", "roberta", "xlm-roberta"):
            raise HateblurError(f"Only a BERT or a RoBERTa can be fine-tuned, and {name} is neither")
        self.width: int = self.model.config.hidden_size
        self.top: list[nn.Module] = []
        if tuned:
            layers = self.model.encoder.layer
            self.top, self.model.encoder.layer = list(layers[-tuned:]), layers[:-tuned]
        self._averaged = averaged
        sample = self.model.get_input_embeddings().weight[:100].detach().numpy().tobytes()
        self.key = (name, hashlib.sha256(sample).hexdigest(), len(self.top), averaged)

    def forward(self, ids: Tensor) -> Tensor:
        if self._averaged == 1:
            last: Tensor = self.model(ids).last_hidden_state
            return last
        return torch.stack(self.model(ids, output_hidden_states=True).hidden_states[-self._averaged :]).mean(
            0
        )

    def states(self, texts: Sequence[list[int]]) -> list[np.ndarray]:
        """For each text, a state for each token."""
        joined = cached((self.key, texts), partial(self._read, texts)).numpy()
        return np.split(joined, np.cumsum([len(ids) for ids in texts])[:-1])

    def _read(self, texts: Sequence[list[int]]) -> Tensor:
        device = best_device()
        found: dict[int, Tensor] = {}
        self.to(device)
        with torch.no_grad(), fast_precision(device):
            for batch in tqdm(
                batches(list(map(len, texts)), 1000, random.Random(0)), "encoding", mininterval=2
            ):
                states = self(torch.tensor([texts[number] for number in batch], device=device))
                found.update(zip(batch, states.half().cpu(), strict=True))
        return torch.cat([found[number] for number in range(len(texts))])


class _NoTrunk(Trunk):
    def __init__(self) -> None:
        nn.Module.__init__(self)
        self.width, self.top, self.key = 1, [], ("", "", 0, 0)

    def forward(self, ids: Tensor) -> Tensor:
        return ids[..., None] * 0.0


def trunk_of(recipe: PaperRecipe) -> Trunk:
    if not recipe.uses_encoder:
        return _NoTrunk()
    return Trunk(recipe.encoder, recipe.tuned_layers, recipe.averaged_layers)
