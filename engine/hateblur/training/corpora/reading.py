"""What the corpus readers share: file formats, and undoing the marks that give a source away."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from hateblur.results import Range
from hateblur.training.examples import Example, Split

Rows = Iterator[tuple[Split, Example]]
Reader = Callable[[Path], Rows]

# For rows that a corpus calls "not hate" or "swearing": mostly, but not surely, fit to show.
PROBABLY_NOT = 0.1

_PLACEHOLDER = re.compile(r"\[(?:URL|USER|linebreak|NAME|RELIGION)\]|<\w+>|\bhttp\b(?!:)|@url\b|\bURL\b")
_SPLIT_OFF = re.compile(r" (?=[.,;:!?%)]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[(¿¡]) |(?<=\w') (?=[aeiouhéèàê])")


def table(path: Path, **dialect: Any) -> Iterator[dict[str, str]]:
    # Some files hold bare carriage returns inside unquoted fields.
    text = path.read_bytes().decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", " ")
    delimiter = "\t" if path.suffix == ".tsv" else ","
    return csv.DictReader(io.StringIO(text), delimiter=delimiter, **dialect)


def lines(path: Path) -> list[str]:
    return path.read_bytes().decode("utf-8-sig").replace("\r", "").rstrip("\n").split("\n")


def named(train: str | None, dev: str | None, test: str | None) -> list[tuple[Split, str]]:
    """Pair each split with a corpus's own name for it."""
    pairs: list[tuple[Split, str | None]] = [("train", train), ("dev", dev), ("test", test)]
    return [(split, name) for split, name in pairs if name]


def official(split: str) -> Split:
    return "train" if split.startswith("train") else "test" if split == "test" else "dev"


def unmasked(text: str) -> str:
    return _PLACEHOLDER.sub(" ", text).strip()


def detokenised(text: str) -> str:
    return _SPLIT_OFF.sub("", re.sub("''|``", '"', text))


def runs(offsets: Iterable[int]) -> tuple[Range, ...]:
    """Character offsets as ranges."""
    groups = (list(run) for _, run in groupby(enumerate(sorted(offsets)), lambda pair: pair[1] - pair[0]))
    return tuple((run[0][1], run[-1][1] + 1) for run in groups)
