"""The served tagger: a small ONNX head over the encoder's states, helped by a lexicon."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from onnxruntime import InferenceSession

from hateblur.mwe.chains import Chain, likely_chains, without_clashes
from hateblur.mwe.lexicon import Lexicon, Source
from hateblur.mwe.words import Words
from hateblur.onnx_session import open_session
from hateblur.results import Range

HEAD_FILE = "head.onnx"


class MweTagger:
    """Safe to call from several threads."""

    def __init__(self, head: InferenceSession, lexicon: Lexicon) -> None:
        self._head, self._lexicon = head, lexicon

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(open_session(folder / HEAD_FILE), Lexicon.load(folder))

    def __call__(self, text: str, offsets: Sequence[Range], hidden: np.ndarray) -> list[tuple[Range, ...]]:
        """A passage's expressions in text order, each as its words' ranges in the normalised `text`.

        `offsets` place the passage's tokens in `text`, and `hidden` has a row for each.
        """
        if not offsets or len((words := Words(text, offsets)).ranges) < 2:
            return []
        matches = words.matches(self._lexicon)
        inputs = {"states": words.states(hidden), "features": words.features(matches)}
        (probabilities,) = self._head.run(None, inputs)
        # The annotated corpora hold little abuse and only English, so our own list overrules the head.
        listed = [match.words for match in matches if match.sources >> Source.ABUSIVE & 1]
        listed.sort(key=len, reverse=True)
        chains = without_clashes([*listed, *likely_chains(probabilities, words.sentence)])
        return [parts for chain in chains if len(parts := _as_written(chain, words.ranges)) > 1]


def _as_written(chain: Chain, ranges: Sequence[Range]) -> tuple[Range, ...]:
    """Words with no space between them, such as "Valentine" and "'s", are one to a reader."""
    parts: list[Range] = []
    for start, end in (ranges[place] for place in chain):
        parts.append((parts.pop()[0] if parts and parts[-1][1] == start else start, end))
    return tuple(parts)
