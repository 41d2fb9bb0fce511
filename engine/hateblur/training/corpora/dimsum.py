"""DiMSUM 2016: reviews and tweets, a word a line, annotated with multiword expressions."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from hateblur.training.corpora.reading import Rows, lines, named
from hateblur.training.examples import Example

_TWEETS = ("lowlands", "ritter", "tweebank")


class DimsumSentence(NamedTuple):
    words: list[str]
    mwes: list[tuple[int, ...]]  # as places in `words`
    lemmas: list[str]
    tweet: bool


def read_dimsum(path: Path) -> Iterator[DimsumSentence]:
    for block in "\n".join(lines(path)).split("\n\n"):
        if rows := [line.split("\t") for line in block.split("\n") if line]:
            # A later word of an expression gives the number of the one before it.
            chain_of: dict[str, list[int]] = {}
            for place, row in enumerate(rows):
                chain_of[row[0]] = chain_of.get(row[5], [])
                chain_of[row[0]].append(place)
            mwes = sorted({tuple(chain) for chain in chain_of.values() if len(chain) > 1})
            words, lemmas = ([row[column] for row in rows] for column in (1, 2))
            yield DimsumSentence(words, mwes, lemmas, rows[0][8].startswith(_TWEETS))


def dimsum(folder: Path) -> Rows:
    for split, name in named("train", None, "test"):
        for words, chains, *_ in read_dimsum(folder / f"dimsum16.{name}"):
            starts = list(accumulate((len(word) + 1 for word in words), initial=0))
            mwes = tuple(tuple((starts[p], starts[p + 1] - 1) for p in chain) for chain in chains)
            yield split, Example(" ".join(words), "en", mwes=mwes)
