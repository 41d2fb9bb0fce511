"""Runs the stages in order over a text."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from hateblur.normalise import disguises, joins
from hateblur.normalise.edits import Edit, Normalised
from hateblur.normalise.language import FOREIGN_VOTES, LANGUAGES, OTHER, VI, elect, votes_for
from hateblur.normalise.letters import in_case_of
from hateblur.normalise.lexicon import Lexicon
from hateblur.normalise.pieces import Kind, cut
from hateblur.normalise.sentence import Chunk, Sentence, Token
from hateblur.normalise.spelling import RARE, makes_slur, respell
from hateblur.normalise.vietnamese import Diacritics

LEXICON_FILE, DIACRITICS_FILE = "lexicon.npz", "diacritics.npz"
REPLACEMENTS_FILE = "replacements.json"

_CACHED_CHUNKS = 16_384
_LONGEST_CACHED = 32
_ANY_LANGUAGE = (1 << len(LANGUAGES)) - 1
_SENTENCE_END = re.compile(r"[.!?\n](?:(?<=\n)|(?<=\S\S.)(?=\s))")


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isupper() and word != "U"


class Normaliser:
    """Call it with a text. Without tables it cleans up and undoes what needs no word list."""

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        replacements: Mapping[str, Mapping[str, str]] | None = None,
        diacritics: Diacritics | None = None,
    ) -> None:
        self._lexicon = lexicon or Lexicon.empty()
        self._replacements = [(replacements or {}).get(language, {}) for language in LANGUAGES]
        self._diacritics = diacritics
        self._cached_chunk = lru_cache(_CACHED_CHUNKS)(self._read_chunk)
        self._cached_repair = lru_cache(_CACHED_CHUNKS // 4)(self._repair)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Reads the tables that `train_normaliser` wrote."""
        with np.load(folder / LEXICON_FILE) as words, np.load(folder / DIACRITICS_FILE) as accents:
            lexicon, diacritics = Lexicon.from_arrays(words), Diacritics.from_arrays(accents)
        return cls(lexicon, json.loads((folder / REPLACEMENTS_FILE).read_bytes()), diacritics)

    def __call__(self, text: str) -> Normalised:
        cached, read = self._cached_chunk, self._read_chunk
        parts, start, all_votes = [], 0, 0
        for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
            if written := text[start:end].split():
                chunks = [cached(w) if len(w) <= _LONGEST_CACHED else read(w) for w in written]
                votes = doubtful = 0
                for chunk in chunks:
                    votes += chunk.votes
                    doubtful |= chunk.doubtful
                parts.append((start, end, written, chunks, votes, doubtful))
                all_votes += votes
            start = end
        context = elect(all_votes) if len(parts) > 1 else None
        edits: list[Edit] = []
        for start, end, written, chunks, votes, doubtful in parts:
            language = elect(votes, context)
            spaced = joins.has_spaced_letters(text, start, end)
            broken = language < VI and joins.has_broken_word([c.key for c in chunks], self._lexicon)
            if spaced or broken or doubtful >> language & 1:
                sentence = Sentence(text, start, written, chunks, language)
                if spaced:
                    joins.join_spaced_letters(sentence, self._lexicon)
                if broken:
                    joins.join_broken_words(sentence, self._lexicon)
                self._rewrite_words(sentence)
                edits += sentence.edits()
        return Normalised(text, edits)

    def _read_chunk(self, written: str) -> Chunk:
        tokens, votes, doubts, first_word = [], 0, 0, ""
        for start, end, text, kind in cut(written, self._lexicon):
            key, doubtful = text.lower().replace("’", "'"), 0
            if kind <= Kind.PART:
                frequencies = self._lexicon.frequencies(key)
                if len(key) > 1:
                    votes += votes_for(frequencies)
                first_word = first_word or key
                doubtful = 1 << VI
                for language in range(VI):
                    if frequencies[language] < RARE or key in self._replacements[language]:
                        doubtful |= 1 << language
            elif kind is Kind.MASKED:
                doubtful = _ANY_LANGUAGE
            elif kind is Kind.FOREIGN:
                votes += FOREIGN_VOTES
                doubtful = _ANY_LANGUAGE ^ 1 << OTHER
            elif kind is Kind.CODE:
                votes += 4 * FOREIGN_VOTES
            changed = text != written[start:end]
            tokens.append(Token(start, end, text, key, kind, doubtful, changed))
            doubts |= _ANY_LANGUAGE if changed else doubtful
        return Chunk(tuple(tokens), votes, doubts, first_word)

    def _rewrite_words(self, sentence: Sentence) -> None:
        language, tokens = sentence.language, sentence.tokens
        bit, table = 1 << language, self._replacements[language]
        for index, token in enumerate(tokens):
            if token.text == "RT":
                if index + 1 < len(tokens) and not tokens[index + 1].text:
                    sentence.rewrite(index, "")
            elif token.doubtful & bit and sentence.is_open(index):
                if token.kind is Kind.WORD and token.key in table and not _is_initial(token.text):
                    new: str | None = in_case_of(token.text, table[token.key])
                elif len(token.text) <= _LONGEST_CACHED:
                    new = self._cached_repair(token.text, token.kind, language)
                else:
                    continue
                if new and not makes_slur(token.text, new):
                    sentence.rewrite(index, new)
        if language == VI and self._diacritics:
            self._diacritics.restore(sentence)

    def _repair(self, word: str, kind: Kind, language: int) -> str | None:
        if kind is Kind.MASKED:
            return disguises.unmask(word, self._lexicon, language)
        if kind is Kind.FOREIGN:
            return disguises.from_other_script(word, self._lexicon)
        if self._lexicon.frequencies(word.lower())[language] >= RARE:
            return None
        return respell(word, self._lexicon, language)
