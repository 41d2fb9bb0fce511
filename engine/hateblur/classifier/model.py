"""A classifier's bundle as the scanner uses it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hateblur.bundle import Manifest
from hateblur.cascade import Verdict, sigmoid
from hateblur.classifier.blend import BLEND_FILE, Blend
from hateblur.classifier.features import Featuriser, Reader
from hateblur.onnx_session import open_session
from hateblur.results import Range
from hateblur.segments import sentences

ENCODER_FILE, NETWORK_FILE = "encoder.onnx", "network.onnx"


class Classifier:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        self._reader = Reader(folder)
        self.normaliser = self._reader.normalise
        self._featurise = Featuriser(folder, self._reader.settings)
        self._encoder, self._network = (open_session(folder / name) for name in (ENCODER_FILE, NETWORK_FILE))
        self._inputs = [source.name for source in self._network.get_inputs()]
        self._blend = None
        if (folder / BLEND_FILE).exists():
            with np.load(folder / BLEND_FILE) as arrays:
                self._blend = Blend(**arrays)

    def logits(self, normalised: str) -> np.ndarray:
        text = self._reader.tokenise(normalised)
        row = self._featurise(text, self._encoder.run(None, {"ids": [text.ids]})[0][0])
        logits: np.ndarray = self._network.run(None, {name: row[name][None] for name in self._inputs})[0][0]
        return self._blend(logits, self._blend.linear(text.words)) if self._blend else logits

    def verdict(self, normalised: str) -> Verdict:
        """Scores that pass one half just where the classifier picks that class or a worse one."""
        clean, *offensive, hate = self.logits(normalised).tolist()
        abusive = sigmoid(max(*offensive, hate) - clean) if offensive else 0.0
        return Verdict(sigmoid(hate - max([clean, *offensive])), abusive)

    def read(self, text: str, offsets: Sequence[Range]) -> "ClassifiedPassage":
        return ClassifiedPassage(self, text, offsets[0][0], offsets[-1][1])


class ClassifiedPassage:
    """Answers as a `Reading` does. With no head for words, it can blame only sentences."""

    def __init__(self, model: Classifier, text: str, start: int, end: int) -> None:
        self._model, self._text, self.start, self.end = model, text, start, end
        self.verdict = model.verdict(text[start:end])

    def attacks(self) -> list[Range]:
        """The sentences that are flagged when read alone: at least the worst one."""
        parts = [(self.start + a, self.start + b) for a, b in sentences(self._text[self.start : self.end])]
        if len(parts) < 2:
            return parts
        verdicts = (self._model.verdict(self._text[start:end]) for start, end in parts)
        scores = [max(verdict.hate, verdict.offensive) for verdict in verdicts]
        return [part for part, score in zip(parts, scores, strict=True) if score >= min(0.5, max(scores))]

    offences = attacks

    def whole(self, part: Range) -> Range:
        return part

    def cues(self) -> list[Range]:
        return []

    def mwes(self) -> list[tuple[Range, ...]]:
        return []
