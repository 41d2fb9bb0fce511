"""Find a delimited file's separator and header from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from hateblur.batch.inputs.table import fold
from hateblur.batch.inputs.text_column import TEXT_NAMES

SEPARATORS = ",;\t|"
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")


@dataclass(frozen=True)
class Layout:
    separator: str
    header: int  # the index of its record
    sure: bool = False  # whether more than its width says that this is the header
    width: int = 1
    agreement: float = 0.0  # the share of records below that are as wide


@dataclass(frozen=True)
class _Candidate:
    """A record that may be the header."""

    index: int
    cells: list[str]
    below: list[list[str]]

    def column(self, at: int) -> list[str]:
        return [others[at] for others in self.below if at < len(others) and others != self.cells]

    def has_name(self, names: Collection[str]) -> bool:
        """A name that comes again in its column is a value, as "comment" is under "type"."""
        return any(fold(cell) in names and cell not in self.column(at) for at, cell in enumerate(self.cells))

    def reads_as_names(self) -> bool:
        return not any(_NUMBER.fullmatch(cell) or len(cell.split()) > 4 for cell in self.cells)

    def heads_numbers(self) -> bool:
        """As "id" does. A row of data would have a number there too."""
        columns = map(self.column, range(len(self.cells)))
        return self.reads_as_names() and any(each and all(map(_NUMBER.fullmatch, each)) for each in columns)


def find_layout(lines: Sequence[str], expected: Collection[str], usual: str) -> Layout:
    """The reading that best makes a table. The `usual` separator wins ties."""
    separators = dict.fromkeys(usual + SEPARATORS)
    if lines and (declared := re.match(r'"?sep=([^"\r\n])', lines[0], re.IGNORECASE)):
        lines, separators = ["\n", *lines[1:]], {declared[1]: None}
    layouts = (_layout(lines, separator, {*map(fold, expected)}) for separator in separators)
    return max(
        layouts,
        key=lambda each: (each.sure, each.width > 1 and each.agreement >= 0.5, each.agreement, each.width),
    )


def extent(cells: Sequence[str]) -> int:
    """How many cells there are up to the last one with anything in it."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)


def _layout(lines: Sequence[str], separator: str, expected: Collection[str]) -> Layout:
    records: dict[int, list[str]] = {}
    with suppress(csv.Error):
        for index, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True)):
            if extent(cells):
                records[index] = cells
    if not records:
        return Layout(separator, 0)
    filled = list(records.values())
    header, sure = _header(
        [_Candidate(*each, filled[n:]) for n, each in enumerate(records.items(), 1)], expected
    )
    agreeing = [extent(others) <= len(header.cells) <= len(others) for others in header.below] or [True]
    return Layout(separator, header.index, sure, extent(header.cells), sum(agreeing) / len(agreeing))


def _header(records: Sequence[_Candidate], expected: Collection[str]) -> tuple[_Candidate, bool]:
    """The first record that is as wide as the data, unless another has a name that is looked for."""
    widths = Counter(extent(each.cells) for each in records)
    width = max(widths, key=lambda width: (widths[width], width))
    wide = (each for each in records if extent(each.cells) >= width and not each.cells[0].startswith("# "))
    first = next(wide, records[-1])

    def outranks_first(later: _Candidate) -> bool:
        # All above a header goes unscanned, so a cell that merely says "comment" is not enough.
        after_gap = all(each.index != later.index - 1 for each in records)
        evidence = expected or after_gap or later.heads_numbers() or not first.reads_as_names()
        return later.reads_as_names() and bool(evidence)

    named = [each for each in records if each.has_name(expected or TEXT_NAMES)]
    named = [each for each in named if each.index <= first.index or outranks_first(each)]
    # A lone name is a title if it stands over a wider header: "Comments" over "id,text".
    wider = [each for each in named if extent(each.cells) > 1]
    if wider:
        return wider[0], True
    if named and not (width > 1 and first.heads_numbers()):
        return named[0], True
    return first, bool(named)
