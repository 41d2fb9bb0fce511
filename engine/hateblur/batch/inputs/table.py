"""What every reader yields: numbered rows under named columns."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

from hateblur.errors import HateblurError


@dataclass(frozen=True, slots=True)
class _Numbered:
    number: int  # as a spreadsheet shows it: from 1, counting titles, the header and empty rows
    line: int  # as an editor shows it, which differs once a cell has held a line break

    @property
    def place(self) -> str:
        return f"row {self.number}" + (f" (line {self.line})" if self.line != self.number else "")


@dataclass(frozen=True, slots=True)
class Row(_Numbered):
    cells: dict[str, Any]

    def get(self, column: str) -> Any:
        """The cell, or None if the row has none. JSON rows may each spell a key in their own letter case."""
        name = column if column in self.cells else next(iter(matching(column, self.cells)), column)
        return self.cells.get(name)


@dataclass(frozen=True, slots=True)
class BadRow(_Numbered):
    problem: str

    def __str__(self) -> str:
        return f"{self.place} {self.problem}"


@dataclass
class Table:
    """Iterate once for the rows in order. A `BadRow` stands in for each that cannot be read."""

    name: str
    columns: list[str]
    rest: Iterator[Row | BadRow]
    sample: Sequence[Row | BadRow] = ()  # the first rows, read ahead
    notes: Sequence[str] = ()  # what was decided about the file, for its user to check
    has_columns: bool = True  # false for lines of text and for pages, whose rows hold only `text`
    progress: Callable[[], float | None] = lambda: None  # the share read, if the size is known
    would_wait: Callable[[], bool] = lambda: False  # whether the next row may be slow to come

    def __iter__(self) -> Iterator[Row | BadRow]:
        return chain(self.sample, self.rest)

    def column(self, name: str) -> str:
        """The file's own spelling of a column, whatever the letter case and accents of `name`."""
        found = [name] if name in self.columns else matching(name, self.columns)
        if len(found) != 1:
            count = "more than one column" if found else "no column"
            raise HateblurError(f"{self.name} has {count} named {name!r}. {self.describe_columns()}")
        return found[0]

    def describe_columns(self) -> str:
        if not self.columns:
            return "It is empty."
        names = [repr(name if len(name) <= 60 else name[:59] + "…") for name in self.columns[:50]]
        return f"Its columns are {', '.join(names)}{', …' * (len(self.columns) > 50)}."


@lru_cache(1024)
def fold(name: str) -> str:
    """A column's name without the differences that people do not mean."""
    letters = unicodedata.normalize("NFKD", name[:200].casefold())
    bare = "".join(each if each.isalnum() else " " for each in letters if not unicodedata.combining(each))
    return " ".join(bare.split()) or name.strip()


def matching(name: str, columns: Iterable[str]) -> list[str]:
    return [column for column in columns if fold(column) == fold(name)]


def unique(names: Iterable[str], key: Callable[[str], str] = str) -> list[str]:
    """The names, with a number after each repeat and in place of each blank."""
    wanted = [name or f"column_{position}" for position, name in enumerate(names, 1)]
    reserved, result = set(map(key, wanted)), []
    counts: dict[str, int] = {}
    for name in wanted:
        count = counts.get(key(name), 0) + 1
        while count > 1 and key(f"{name}_{count}") in reserved:
            count += 1
        counts[key(name)] = count
        result.append(name if count == 1 else f"{name}_{count}")
    return result
