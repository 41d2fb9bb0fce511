"""A passage on its way through the model: its verdict, and which sentences and words are to blame."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import regex

from hateblur.bundle import Manifest
from hateblur.cascade import Stages, Trace, Verdict, decide, sigmoid
from hateblur.languages import is_unsupported
from hateblur.mwe import MweTagger
from hateblur.normalise import Normaliser
from hateblur.policy import MIN_THRESHOLD
from hateblur.ranges import grown, joined
from hateblur.results import Range
from hateblur.segments import sentences
from hateblur.tokens import VERDICTS

_WORD = regex.compile(r"\w+(?:['’*]+\w+)*")
_THREAT = VERDICTS.index("threat")
# Logits. They are low, since threats are rare in training and hiding too little of one is the worse fault.
SUSPECTED_THREAT, THREAT = -2.5, -1.5
LEAST_CUE_SCORE = 0.05


def standing_out(words: Sequence[tuple[Range, float]], share: float) -> list[Range]:
    bar = max(LEAST_CUE_SCORE, share * max((score for _, score in words), default=0))
    return [word for word, score in words if score >= bar]


class Model:
    """A bundle's networks and tables, loaded."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        self.stages = Stages(folder, [stage.file for stage in manifest.stages])
        self.word_stage = [stage.depth for stage in manifest.stages].index(manifest.word_depth)
        self.normaliser = Normaliser.load(folder / "normaliser")
        self.mwe_tagger = MweTagger.load(folder / "mwe")


class Reading:
    """`offsets` place the passage's tokens in the normalised `text`. All ranges are in that text."""

    def __init__(self, model: Model, text: str, ids: Sequence[int], offsets: Sequence[Range]) -> None:
        self._model, self._text, self._offsets = model, text, offsets
        self.start, self.end = offsets[0][0], offsets[-1][1]
        self._trace = Trace(model.stages, ids)
        self._mwes: list[tuple[Range, ...]] | None = None
        self.verdict = decide(self._trace, model.manifest)
        if max(self.verdict.hate, self.verdict.offensive) >= MIN_THRESHOLD and self._is_foreign():
            self.verdict = Verdict(0.0, 0.0)

    def _is_foreign(self) -> bool:
        lexicon = self._model.normaliser.lexicon
        return all(is_unsupported(self._text[start:end], lexicon) for start, end in self.attacks())

    def _means(self, logits: np.ndarray, ranges: Sequence[Range]) -> list[float]:
        """For each range, the mean over the tokens that it touches."""
        starts, ends = zip(*self._offsets, strict=True)
        values = logits[1:-1].tolist()
        touched = (values[bisect_right(ends, start) : bisect_left(starts, end)] for start, end in ranges)
        return [sum(part) / len(part) if part else -math.inf for part in touched]

    def attacks(self) -> list[Range]:
        """The sentences that carry the attack: at least the worst one."""
        parts = [(self.start + a, self.start + b) for a, b in sentences(self._text[self.start : self.end])]
        if len(parts) < 2 or self.verdict.output is None:
            return parts
        logits = self._means(self.verdict.output.tokens[:, 0], parts)
        bar = min(0.0, max(logits))
        return [part for part, logit in zip(parts, logits, strict=True) if logit >= bar]

    def offences(self) -> list[Range]:
        """In each attacking sentence, the cue words; or all of it, for a threat or if no word stands out."""
        if self._threatens():
            return self.attacks()
        cues = self.cues()
        found = []
        for start, end in self.attacks():
            inside = [self.whole(cue) for cue in cues if start <= cue[0] < end]
            found += inside or [(start, end)]
        return joined(found, self._text)

    def _threatens(self) -> bool:
        """An early exit can only suspect a threat. The last stage decides."""
        settled, last = self.verdict.output, len(self._model.manifest.stages) - 1
        suspected = settled is not None and settled.verdicts[_THREAT] > SUSPECTED_THREAT
        return suspected and self._trace[last].verdicts[_THREAT] > THREAT

    def word_scores(self) -> list[tuple[Range, float]]:
        words = [match.span() for match in _WORD.finditer(self._text, self.start, self.end)]
        logits = self._means(self._trace[self._model.word_stage].tokens[:, 1], words)
        return list(zip(words, map(sigmoid, logits), strict=True))

    def cues(self) -> list[Range]:
        return joined(standing_out(self.word_scores(), self._model.manifest.cue_share), self._text)

    def mwes(self) -> list[tuple[Range, ...]]:
        # Not a cached_property: in Python 3.11 that takes one lock for all instances.
        if self._mwes is None:
            hidden = self._trace[self._model.word_stage].hidden[1:-1]
            self._mwes = self._model.mwe_tagger(self._text, self._offsets, hidden)
        return self._mwes

    def whole(self, part: Range) -> Range:
        """The range, widened so that it cuts no expression in two."""
        outermost: list[Range] = []
        for start, end in sorted((mwe[0][0], mwe[-1][1]) for mwe in self.mwes()):
            if not outermost or start >= outermost[-1][1]:
                outermost.append((start, end))
        return grown(part, outermost)
