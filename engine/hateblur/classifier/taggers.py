"""Which words are in a multiword expression, according to either of the thesis's taggers."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hateblur.mwe.lexicon import Lexicon, word_key
from hateblur.onnx_session import open_session


class LexiconFlags:
    def __init__(self, path: Path) -> None:
        stored = json.loads(path.read_bytes())
        self._lexicon = Lexicon(stored["lemmas"], lambda entry: stored["entries"].get(entry, 0))

    def __call__(self, words: Sequence[str]) -> list[bool]:
        matches = self._lexicon.matches([word_key(word, self._lexicon.lemmas) for word in words])
        inside = {place for match in matches for place in match.words}
        return [place in inside for place in range(len(words))]


class LsrFlags:
    """The graph scores each word's tags and the CRF's transitions. Its first two tags are B and I."""

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)

    def __call__(self, vectors: np.ndarray) -> list[bool]:
        scores, transitions = self._session.run(None, {"vectors": vectors[None].astype(np.float32)})
        return [tag < 2 for tag in best_path(scores, transitions)]


def best_path(scores: np.ndarray, transitions: np.ndarray) -> list[int]:
    """Viterbi."""
    best, steps = scores[0], []
    for emitted in scores[1:]:
        moves = best[:, None] + transitions
        steps.append(moves.argmax(0))
        best = moves.max(0) + emitted
    path = [int(best.argmax())]
    for previous in reversed(steps):
        path.append(int(previous[path[-1]]))
    return path[::-1]
