"""From a text to a classifier's inputs. Training and serving both come through here."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import msgspec
import numpy as np
from tokenizers import Tokenizer

from hateblur.classifier.taggers import LexiconFlags, LsrFlags
from hateblur.errors import needs_extra
from hateblur.mwe.words import split
from hateblur.normalise import Edit, Normalised, Normaliser
from hateblur.normalise.cleanup import EMOJI

Looked = Literal["hate-words", "pos", "emoji", "fasttext", "word2vec"]
Tagger = Literal["mwe-lexicon", "mwe-lsr"]
Feature = Literal[Looked, Tagger, "encoder", "punctuation", "case", "characters"]
Row = dict[str, np.ndarray]

SETTINGS_FILE = "classifier.json"
WINDOW = 96  # tokens
WORD_LETTERS, ALPHABET = 12, 1021  # a prime at which Vietnamese letters and ASCII do not collide
_EMOJI = re.compile(EMOJI)


class Settings(msgspec.Struct, frozen=True):
    classes: tuple[str, ...]
    features: tuple[Feature, ...]
    before: tuple[int, ...]  # the tokens that frame a text
    after: tuple[int, ...]
    by_token: bool  # the network takes a state for each token, not features for each word
    restore_spelling: bool
    drop_hashtags: bool
    segment: bool
    stop_words: tuple[str, ...]


class Tokenised(NamedTuple):
    words: list[str]
    ids: list[int]
    firsts: list[int]  # each word's first token


def subwords(word: str, shortest: int = 3, longest: int = 5) -> Iterator[str]:
    marked = f"<{word}>"
    return (marked[i : i + n] for n in range(shortest, longest + 1) for i in range(len(marked) - n + 1))


class Table:
    """A word's vector is the mean of the rows listed for it and its subwords, or else zero."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            self._rows = {key: row for row, key in enumerate(json.loads(arrays["keys"].tobytes()))}
            self._vectors, self._by_subword = arrays["vectors"], bool(arrays["by_subword"])
        self.vector = lru_cache(20_000)(self._vector)

    def _vector(self, word: str) -> np.ndarray:
        keys = {f"<{word}>", *(subwords(word) if self._by_subword else ())}
        rows = sorted(self._rows[key] for key in keys if key in self._rows)
        mean: np.ndarray = self._vectors[rows].sum(0, np.float32) / max(len(rows), 1)
        return mean


def case_of(word: str) -> int:
    """Lower, upper, capitalised, mixed, or without letters."""
    return [word.islower(), word.isupper(), word.istitle(), word.lower() != word, True].index(True)


class Reader:
    """Normalises and tokenises as the settings in a run or a bundle say."""

    def __init__(self, folder: Path) -> None:
        self.settings = settings = msgspec.json.decode((folder / SETTINGS_FILE).read_bytes(), type=Settings)
        self._normaliser = (
            Normaliser.load(folder / "normaliser") if settings.restore_spelling else Normaliser()
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._stop_words = frozenset(settings.stop_words)
        if settings.segment:
            with needs_extra("vietnamese"):
                from pyvi import ViTokenizer
            self._segment = ViTokenizer.tokenize

    def normalise(self, text: str) -> Normalised:
        edits = []
        for edit in self._normaliser(text).edits:
            written, replacement = text[edit.start : edit.end], edit.replacement
            if self.settings.drop_hashtags and written.startswith("#"):
                replacement = " "
            elif "emoji" in self.settings.features and _EMOJI.fullmatch(written):
                replacement = f" {' '.join(dict.fromkeys(written))} {replacement}"
            edits.append(Edit(edit.start, edit.end, replacement))
        return Normalised(text, edits)

    def tokenise(self, normalised: str) -> Tokenised:
        if self.settings.segment:
            found = (word.replace("_", " ") for word in self._segment(normalised).split())
            return self.of_words([word for word in found if word.lower() not in self._stop_words])
        return self._aligned(split(normalised), normalised)

    def of_words(self, words: list[str]) -> Tokenised:
        return self._aligned(words, " ".join(words))

    def _aligned(self, words: list[str], text: str) -> Tokenised:
        # The encoder reads an emoji's name. The picture is there only for its word feature.
        encoding = self._tokenizer.encode(_EMOJI.sub(lambda match: " " * len(match[0]), text))
        ends, before = [end for _, end in encoding.offsets], self.settings.before
        firsts, start = [], 0
        for word in words:
            start = text.index(word, start)
            if (first := bisect_right(ends, start)) >= WINDOW:
                break
            firsts.append(len(before) + first)
            start += len(word)
        ids = [*before, *encoding.ids[:WINDOW], *self.settings.after]
        return Tokenised(words[: len(firsts)] or [""], ids, firsts or [0])


class Featuriser:
    """Joins the frozen encoder's states with the word features, whose tables are in `folder`."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._settings = settings
        self._tables = {
            name: Table(folder / f"{name}.npz") for name in settings.features if name in get_args(Looked)
        }
        self._lexicon = (
            LexiconFlags(folder / "mwe-lexicon.json") if "mwe-lexicon" in settings.features else None
        )
        self._lsr = LsrFlags(folder / "mwe-lsr.onnx") if "mwe-lsr" in settings.features else None

    def __call__(self, text: Tokenised, states: np.ndarray) -> Row:
        if self._settings.by_token:
            return {"tokens": states}
        row = {name: self._feature(name, text, states) for name in self._settings.features}
        return row | {"sentence": states.mean(0, np.float32)}

    def _feature(self, name: Feature, text: Tokenised, states: np.ndarray) -> np.ndarray:
        words = text.words
        if name == "encoder":
            return states.take(text.firsts, 0)
        if name == "characters":
            padded = "".join(word[:WORD_LETTERS].ljust(WORD_LETTERS, "\0") for word in words)
            return np.array([ord(letter) % ALPHABET for letter in padded], np.int64).reshape(len(words), -1)
        if name == "case":
            return np.eye(5, dtype=np.float32).take(list(map(case_of, words)), 0)
        if name == "mwe-lexicon" and self._lexicon:
            flags = self._lexicon(words)
        elif name == "mwe-lsr" and self._lsr:
            flags = self._lsr(states.take(text.firsts, 0))
        elif name == "punctuation":
            flags = [not any(map(str.isalnum, word)) for word in words]
        else:
            return np.array([self._tables[name].vector(word.lower()) for word in words])
        return np.array(flags, np.float32)[:, None]
