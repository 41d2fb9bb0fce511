"""Runs the stages in order over a text."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Self

import numpy as np

from hateblur.normalise import disguises, masks
from hateblur.normalise.candidates import Seen
from hateblur.normalise.edits import Edit, Normalised
from hateblur.normalise.hashed import HashedTable
from hateblur.normalise.language import LANGUAGES, VI
from hateblur.normalise.letters import in_case_of
from hateblur.normalise.lexicon import Lexicon
from hateblur.normalise.nonstandard import Corrector, Ranker
from hateblur.normalise.pieces import Kind
from hateblur.normalise.reader import LONGEST_CACHED, Reader
from hateblur.normalise.sentence import Sentence
from hateblur.normalise.spelling import looks_like_name, makes_slur, respell
from hateblur.normalise.vietnamese import Diacritics, lacks_accents

LEXICON_FILE, DIACRITICS_FILE, RANKER_FILE = "words.npz", "diacritics.npz", "ranker.npz"
CORRECTIONS_FILE, DETECTOR_FILE = "corrections.json", "detector.onnx"

_CACHED_REPAIRS = 4096


class Normaliser:
    """Call it with a text. Without tables it cleans up, and undoes what needs no word list."""

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        settled: Sequence[Mapping[str, str]] = ({},) * len(LANGUAGES),
        seen: Sequence[Mapping[str, Seen]] = ({},) * len(LANGUAGES),
        diacritics: Diacritics | None = None,
        corrector: Corrector | None = None,
    ) -> None:
        """For each language, `settled` words always get one correction; `seen` ones depend on context."""
        self.lexicon = lexicon or Lexicon.empty()
        self._settled, self._seen, self._diacritics, self.corrector = settled, seen, diacritics, corrector
        disputed = [{word for word, forms in words.items() if _is_disputed(word, forms)} for words in seen]
        self._listed = [words.union(table) for words, table in zip(disputed, settled, strict=True)]
        self.reader = Reader(self.lexicon, self._listed)
        self._cached_repair = lru_cache(_CACHED_REPAIRS)(self._repair)
        self._cached_readings = lru_cache(_CACHED_REPAIRS)(masks.readings)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Reads the tables that `train_normaliser` wrote."""
        corrections = json.loads((folder / CORRECTIONS_FILE).read_bytes())
        with np.load(folder / LEXICON_FILE) as words, np.load(folder / DIACRITICS_FILE) as accents:
            lexicon, diacritics = Lexicon.from_arrays(words), Diacritics.from_arrays(accents)
        with np.load(folder / RANKER_FILE) as arrays:
            ranker = Ranker(lexicon, corrections["seen"], HashedTable.from_arrays(arrays, "pairs"), arrays)
        corrector = Corrector(ranker, folder / DETECTOR_FILE)
        return cls(lexicon, corrections["settled"], corrections["seen"], diacritics, corrector)

    def __call__(self, text: str) -> Normalised:
        edits: list[Edit] = []
        for sentence in self.reader.sentences(text):
            undecided = self.apply_rules(sentence)
            if undecided and self.corrector:
                for index, form in self.corrector.corrections(sentence, undecided).items():
                    sentence.rewrite(index, in_case_of(sentence.tokens[index].text, form))
            if sentence.language == VI and self._diacritics:
                self._diacritics.restore(sentence)
            edits += sentence.edits()
        return Normalised(text, edits)

    def apply_rules(self, sentence: Sentence) -> list[int]:
        """Rewrites the words that need no model, and returns the places of those that do."""
        language, tokens = sentence.language, sentence.tokens
        bit, settled, listed = 1 << language, self._settled[language], self._listed[language]
        # In text typed without accents, a syllable is not teen code but a syllable.
        syllables = self._diacritics if language == VI and lacks_accents(sentence) else None
        undecided = []
        for index in [i for i, token in enumerate(tokens) if token.doubtful & bit or token.key == "rt"]:
            _, _, text, key, kind, *_, undisguised = tokens[index]
            new = None
            if not sentence.is_open(index) or len(text) > LONGEST_CACHED:
                continue
            if key == "rt" and index + 1 < len(tokens) and not tokens[index + 1].text:
                new = ""  # it introduces a mention
            elif syllables and syllables.is_syllable(key):
                continue
            elif kind is Kind.WORD and key in settled and not _may_be_initials(text):
                new = in_case_of(text, settled[key])
            elif kind is Kind.MASKED:
                new = self._unmask(sentence, index)
            elif key not in listed:
                new = self._cached_repair(text, kind, language, index == 0)
            if new is not None and not makes_slur(text, new):
                sentence.rewrite(index, new)
            elif kind is Kind.WORD and (
                key in listed or (language < VI and not undisguised and not looks_like_name(text))
            ):
                undecided.append(index)
        return undecided

    def _unmask(self, sentence: Sentence, index: int) -> str | None:
        token = sentence.tokens[index]
        found = self._cached_readings(token.key, self.lexicon, sentence.language)
        affinity = partial(self.corrector.ranker.affinity, sentence, index) if self.corrector else lambda _: 0
        word = masks.best_reading(found, affinity)
        return word and in_case_of(token.text, word)

    def _repair(self, word: str, kind: Kind, language: int, opens_sentence: bool) -> str | None:
        if kind is Kind.FOREIGN:
            return disguises.from_other_script(word, self.lexicon)
        return respell(word, self.lexicon, language, opens_sentence)


def _is_disputed(word: str, forms: Seen) -> bool:
    return forms.get(word, 0) < 0.9 * sum(forms.values())


def _may_be_initials(word: str) -> bool:
    return len(word) < 3 and word.isupper()
