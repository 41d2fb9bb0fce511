"""Word vectors from a frozen encoder, worked out once for each sentence."""

from collections.abc import Sequence

import torch
from torch import Tensor
from tqdm import trange
from transformers import AutoModel, AutoTokenizer

from hateblur.errors import HateblurError
from hateblur.training.loop import best_device, fast_precision
from hateblur.training.mwe.corpora import Sentence
from hateblur.training.mwe.schemes import masked

_BATCH = 32


class FrozenEncoder:
    """A word's vector is its first token's state, averaged over the layers."""

    def __init__(self, name: str) -> None:
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
            self._model = (
                AutoModel.from_pretrained(name, attn_implementation="eager").to(best_device()).eval()
            )
        except OSError as error:
            raise HateblurError(f"Cannot load the encoder {name}: {error}") from error
        self.width: int = self._model.config.hidden_size
        self._known: dict[tuple[str, ...], Tensor] = {}

    def __call__(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        texts = [tuple(map(masked, sentence.words)) for sentence in sentences]
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            new.sort(key=lambda text: len(self._tokenizer.tokenize(" ".join(text))))
            # One autocast for all batches, so that the weights are converted once.
            with torch.no_grad(), fast_precision(self._model.device):
                for start in trange(0, len(new), _BATCH, desc="encoding", mininterval=2):
                    self._read(new[start : start + _BATCH])
        return [self._known[text] for text in texts]

    def _read(self, texts: list[tuple[str, ...]]) -> None:
        inputs = self._tokenizer(
            list(map(list, texts)),
            is_split_into_words=True,
            padding=True,
            truncation=True,
            return_tensors="pt",
        )
        layers = self._model(**inputs.to(self._model.device), output_hidden_states=True).hidden_states
        states = torch.stack(layers[1:]).float().mean(0).cpu()
        for number, text in enumerate(texts):
            tokens = (inputs.word_to_tokens(number, place) for place in range(len(text)))
            # A word with no token, such as a control character, takes the sentence's vector.
            self._known[text] = states[number, [span.start if span else 0 for span in tokens]]
