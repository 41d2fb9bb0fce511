"""Annotated sentences as the served head meets them: normalised, tokenised and read by the encoder."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch

from hateblur.mwe.chains import FIRST_STEP, LATER_STEP, OPENS, OUTPUTS, STEPS, Chain
from hateblur.mwe.words import Words
from hateblur.results import Range
from hateblur.tokens import PAD, framed
from hateblur.training.batches import Encoder
from hateblur.training.mwe.corpora import Sentence
from hateblur.training.mwe.head_network import FIRST, INNER, LAST, OUTSIDE, ROLE
from hateblur.training.network import Network

_UNMASKED = {"URL": "http://example.com", "NUMBER": "12"}
_TYPED_WITHOUT_SPACE = re.compile(r"[.,;:!?%)]+|n't|'(?:s|re|ve|ll|d|m)")
_BATCH = 32
_IGNORED = STEPS


@dataclass
class Passage:
    sentence: Sentence
    text: str
    offsets: list[Range]
    hidden: np.ndarray
    places: list[Range]  # where each of the sentence's words is in `text`

    def __post_init__(self) -> None:
        self.words = Words(self.text, self.offsets)
        self.mwes = [chain for mwe in self.sentence.mwes if len(chain := self._words_of(mwe)) > 1]

    def _words_of(self, mwe: Chain) -> Chain:
        return _touched((self.places[place] for place in mwe), self.words.ranges)

    def in_sentence(self, mwes: Iterable[Iterable[Range]]) -> list[Chain]:
        """Expressions of `text` as places in the sentence, less those that are one word there."""
        return sorted({chain for mwe in mwes if len(chain := _touched(mwe, self.places)) > 1})

    def targets(self) -> np.ndarray:
        """The annotation as probabilities, by word, output and step."""
        targets = np.full((len(self.words.ranges), OUTPUTS + 1), _IGNORED)
        targets[:, OPENS], targets[:, ROLE] = 0, OUTSIDE
        # Annotators had no way to mark an expression inside "gonna" or a hashtag.
        for place in range(len(self.places)):
            if len(expanded := self._words_of((place,))) > 1:
                targets[list(expanded[:-1]), OPENS] = targets[list(expanded), ROLE] = _IGNORED
        for chain in self.mwes:
            steps = [after - place for place, after in pairwise(chain)]
            if max(steps) < STEPS:
                first, later = chain[0], list(chain[1:])
                targets[first, [OPENS, FIRST_STEP, ROLE]] = 1, steps[0], FIRST
                targets[later, OPENS], targets[later, LATER_STEP] = 0, [*steps[1:], 0]
                targets[later, ROLE] = [INNER] * (len(later) - 1) + [LAST]
        return np.eye(STEPS + 1, STEPS, dtype=np.float32).take(targets, axis=0)


def _touched(ranges: Iterable[Range], units: Sequence[Range]) -> Chain:
    """The numbers of the sorted `units` that share a character with one of the ranges."""
    found: set[int] = set()
    for start, end in ranges:
        first, last = (
            bisect_right(units, start, key=lambda u: u[1]),
            bisect_left(units, end, key=lambda u: u[0]),
        )
        found.update(n for n in range(first, last) if max(start, units[n][0]) < min(end, units[n][1]))
    return tuple(sorted(found))


def _written(sentence: Sentence, spaced: bool) -> tuple[str, list[Range]]:
    text, places = "", []
    for word in (_UNMASKED.get(word, word) for word in sentence.words):
        text += " " if text and (spaced or not _TYPED_WITHOUT_SPACE.fullmatch(word)) else ""
        places.append((len(text), len(text) + len(word)))
        text += word
    return text, places


@torch.inference_mode()
def read_passages(sentences: Sequence[Sentence], encode: Encoder, network: Network) -> list[Passage]:
    """In order, less the sentences that normalise to under two words.

    Tweets keep the spaces between their tokens. The rest are spaced as people type, so the head knows both.
    """
    prepared = []
    for number, sentence in enumerate(sentences):
        written, places = _written(sentence, spaced=sentence.tweet)
        normalised = encode.normaliser(written)
        encoding = encode.tokenizer.encode(normalised.text)
        if ids := encoding.ids[: encode.window]:
            places = [normalised.to_normalised(*place) for place in places]
            prepared.append((framed(ids), number, normalised.text, encoding.offsets[: encode.window], places))
    prepared.sort(key=lambda row: len(row[0]))
    passages = {}
    for start in range(0, len(prepared), _BATCH):
        batch = prepared[start : start + _BATCH]
        padded = [ids + [PAD] * (len(batch[-1][0]) - len(ids)) for ids, *_ in batch]
        reading = network.read(
            torch.tensor(padded, device=network.words.weight.device), network.shape.word_depth
        )
        for (ids, number, text, offsets, places), hidden in zip(
            batch, reading.hidden.float().cpu().numpy(), strict=True
        ):
            passages[number] = Passage(sentences[number], text, offsets, hidden[1 : len(ids) - 1], places)
    return [passage for _, passage in sorted(passages.items()) if len(passage.words.ranges) > 1]
