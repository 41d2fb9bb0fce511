"""The units that the stages share: a chunk read once and cached, and a sentence being rewritten."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hateblur.normalise.edits import Edit
from hateblur.normalise.pieces import Kind


class Token(NamedTuple):
    """A piece of a chunk, with offsets into that chunk."""

    start: int
    end: int
    text: str
    key: str  # `text` in lower case
    kind: Kind
    frequencies: bytes
    doubtful: int  # a bit for each language in which a later stage may rewrite it
    changed: bool


class Chunk(NamedTuple):
    """All that is known about the text between two spaces without looking at its neighbours."""

    tokens: tuple[Token, ...]
    votes: int
    doubtful: int
    key: str  # its first word


class Sentence:
    """Tokens in order, and what the stages have rewritten so far."""

    __slots__ = ("keys", "language", "offsets", "rewrites", "source", "tokens")

    def __init__(
        self, source: str, start: int, written: Sequence[str], chunks: Sequence[Chunk], language: int
    ) -> None:
        self.source, self.language = source, language
        self.tokens: list[Token] = []
        self.offsets: list[int] = []  # of each token's chunk
        for text, chunk in zip(written, chunks, strict=True):
            start = source.find(text, start)
            self.tokens += chunk.tokens
            self.offsets += [start] * len(chunk.tokens)
            start += len(text)
        self.keys = [token.key for token in self.tokens]
        self.rewrites: dict[int, tuple[int, str]] = {}  # first token -> last token, new text

    def rewrite(self, first: int, text: str, last: int | None = None) -> None:
        last = first if last is None else last
        self.rewrites[first] = last, text
        self.keys[first : last + 1] = [text.lower()] + [""] * (last - first)

    def is_open(self, index: int) -> bool:
        """Whether no stage has rewritten this token yet."""
        return index not in self.rewrites and bool(self.keys[index])

    def span(self, index: int) -> tuple[int, int]:
        return self.offsets[index] + self.tokens[index].start, self.offsets[index] + self.tokens[index].end

    def gap_after(self, index: int) -> int:
        return self.span(index + 1)[0] - self.span(index)[1]

    def edits(self) -> Iterator[Edit]:
        tokens, offsets, rewrites = self.tokens, self.offsets, self.rewrites
        done = -1
        for first in [i for i, token in enumerate(tokens) if token.changed or i in rewrites]:
            if first > done:
                done, text = rewrites.get(first) or (first, tokens[first].text)
                start, end = offsets[first] + tokens[first].start, offsets[done] + tokens[done].end
                if text != self.source[start:end]:
                    yield Edit(start, end, text)
