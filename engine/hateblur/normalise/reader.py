"""Reads a text chunk by chunk, and picks out the sentences in which something may change."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from hateblur.normalise import joins
from hateblur.normalise.candidates import may_be_misspelt
from hateblur.normalise.language import FOREIGN_VOTES, LANGUAGES, OTHER, VI, elect, votes_for
from hateblur.normalise.lexicon import UNKNOWN, Lexicon, is_standard
from hateblur.normalise.pieces import Kind, cut
from hateblur.normalise.sentence import Chunk, Sentence, Token
from hateblur.normalise.spelling import may_be_slip

LONGEST_CACHED = 32
_CACHED_CHUNKS = 16_384
_ANY_LANGUAGE = (1 << len(LANGUAGES)) - 1
# A full stop after a single letter ends an initial, or a letter of a disguised word.
_SENTENCE_END = re.compile(r"[.!?\n](?:(?<=\n)|(?<=\S\S.)(?=\s))")


class Reader:
    def __init__(self, lexicon: Lexicon, listed: Sequence[Container[str]]) -> None:
        """`listed` holds, for each language, the words that a table may correct."""
        self._lexicon, self._listed = lexicon, listed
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

    def _chunk(self, written: str) -> Chunk:
        tokens, votes, doubts, first_word = [], 0, 0, ""
        for start, end, text, kind in cut(written, self._lexicon):
            key, doubtful, frequencies = text.lower().replace("’", "'"), 0, UNKNOWN
            if kind <= Kind.PART:
                frequencies = self._lexicon.frequencies(key)
                if len(key) > 1:
                    votes += votes_for(frequencies)
                first_word = first_word or key
                doubtful = self._doubts(text, key, frequencies)
            elif kind is Kind.MASKED:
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

    def _doubts(self, text: str, key: str, frequencies: bytes) -> int:
        doubts = 1 << VI  # nearly any syllable may lack its accents
        unusual = not is_standard(frequencies) and not key.isdigit()
        is_name = text.istitle() and not key.endswith("in")
        for language in range(VI):
            if key in self._listed[language] or (
                unusual
                and (
                    may_be_slip(key, frequencies, language)
                    or (not is_name and may_be_misspelt(key, frequencies, language))
                )
            ):
                doubts |= 1 << language
        return doubts
