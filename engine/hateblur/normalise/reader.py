"""Reads a text chunk by chunk, and picks out the sentences in which something may change."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from hateblur.normalise import joins, masks
from hateblur.normalise.candidates import may_be_misspelt
from hateblur.normalise.language import FOREIGN_VOTES, LANGUAGES, OTHER, VI, elect, votes_for
from hateblur.normalise.lexicon import EDITED, LONGEST_WORD, UNKNOWN, Lexicon, is_standard
from hateblur.normalise.pieces import Kind, cut
from hateblur.normalise.sentence import Chunk, Sentence, Token
from hateblur.normalise.spelling import RARE, looks_like_name, may_be_slip, slips

LONGEST_CACHED = 32
_LISTED_FREQUENCY = 42
_CACHED_CHUNKS = 16_384
_ANY_LANGUAGE = (1 << len(LANGUAGES)) - 1
# A full stop after a single letter ends an initial, or a letter of a disguised word.
_SENTENCE_END = re.compile(r"[.!?\n](?:(?<=\n)|(?<=\S\S.)(?=\s))")


class Reader:
    def __init__(self, lexicon: Lexicon, listed: Sequence[Iterable[str]]) -> None:
        """`listed` holds, for each language, the words that a table may correct."""
        self._lexicon = lexicon
        self._listed: dict[str, int] = {}  # a bit for each language
        for language, words in enumerate(listed):
            for word in words:
                self._listed[word] = self._listed.get(word, 0) | 1 << language
        self._cached_chunk = lru_cache(_CACHED_CHUNKS)(self._chunk)

    def sentences(self, text: str) -> Iterator[Sentence]:
        """Those that need work, with their spaced and broken words already joined."""
        cached, read, lexicon = self._cached_chunk, self._chunk, self._lexicon
        parts, start, all_votes = [], 0, 0
        for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
            if written := text[start:end].split():
                chunks = [cached(w) if len(w) <= LONGEST_CACHED else read(w) for w in written]
                votes = doubtful = 0
                for chunk in chunks:
                    votes += chunk.votes
                    doubtful |= chunk.doubtful
                parts.append((start, end, written, chunks, votes, doubtful))
                all_votes += votes
            start = end
        context = elect(all_votes) if len(parts) > 1 else None
        for start, end, written, chunks, votes, doubtful in parts:
            language = elect(votes, context)
            spaced = joins.has_spaced_letters(text, start, end)
            broken = language < VI and joins.has_broken_word(chunks, lexicon, language)
            if spaced or broken or doubtful >> language & 1:
                sentence = Sentence(text, start, written, chunks, language)
                if spaced:
                    joins.join_spaced_letters(sentence, lexicon)
                if broken:
                    joins.join_broken_words(sentence, lexicon)
                yield sentence

    def language(self, text: str) -> int:
        """Of the text as a whole."""
        return elect(sum(self._cached_chunk(w).votes for w in text.split() if len(w) <= LONGEST_CACHED))

    def _chunk(self, written: str) -> Chunk:
        word, mark = written[:-1], written[-1]
        if mark in ",.!?:" and len(word) < LONGEST_CACHED and word.isalpha():  # the commonest new chunk
            chunk = self._cached_chunk(word)
            token = Token(len(word), len(written), mark, mark, Kind.FIXED, UNKNOWN, 0, False)
            return Chunk((*chunk.tokens, token), *chunk[1:])
        tokens, votes, doubts, first_word = [], 0, 0, ""
        for start, end, text, kind in cut(written, self._lexicon):
            key, doubtful, frequencies = text.lower().replace("’", "'"), 0, UNKNOWN
            if kind <= Kind.PART:
                frequencies = self._lexicon.frequencies(key)
                if len(key) > 1:
                    votes += votes_for(self._voting_frequencies(key, frequencies))
                first_word = first_word or key
                doubtful = self._doubts(text, key, frequencies)
            elif kind is Kind.MASKED:
                votes += votes_for(self._lexicon.frequencies_matching(masks.pattern_of(key)[:LONGEST_WORD]))
                doubtful = _ANY_LANGUAGE
            elif kind is Kind.FOREIGN:
                votes += FOREIGN_VOTES
                doubtful = _ANY_LANGUAGE ^ 1 << OTHER
            elif kind is Kind.CODE:
                votes += 4 * FOREIGN_VOTES
            changed = text != written[start:end]
            tokens.append(Token(start, end, text, key, kind, frequencies, doubtful, changed))
            doubts |= _ANY_LANGUAGE if changed else doubtful
        return Chunk(tuple(tokens), votes, doubts, first_word)

    def _voting_frequencies(self, key: str, frequencies: bytes) -> bytes:
        """A language's known misspellings speak for it, however rare they are."""
        if listed := self._listed.get(key):
            return bytes(max(f, _LISTED_FREQUENCY * (listed >> i & 1)) for i, f in enumerate(frequencies))
        return frequencies

    def _doubts(self, text: str, key: str, frequencies: bytes) -> int:
        doubts = self._listed.get(key, 0)
        if key.isascii() or may_be_slip(key, frequencies, VI):  # nearly any bare syllable may lack accents
            doubts |= 1 << VI
        if is_standard(frequencies) or key.isdigit():
            return doubts
        is_name = looks_like_name(text)
        if is_name and (
            frequencies[EDITED]
            or max(frequencies) >= RARE
            or len(key) > LONGEST_WORD
            or not slips(key, self._lexicon)
        ):
            return doubts
        for language in range(VI):
            if may_be_slip(key, frequencies, language) or (
                not is_name and may_be_misspelt(key, frequencies, language)
            ):
                doubts |= 1 << language
        return doubts
