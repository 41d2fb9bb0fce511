"""CSV and TSV. A stray quote costs its own row and no other."""

import csv
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from hateblur.batch.inputs.layout import extent, find_layout
from hateblur.batch.inputs.lines import MAX_ROW_LENGTH, TOO_LONG, Lines
from hateblur.batch.inputs.table import BadRow, Row, Table, unique
from hateblur.errors import HateblurError

_LINES_TO_SNIFF = 60
_STRAY_QUOTE = 'has a quote that is not closed, or not doubled (write "" for a quote in a quoted cell)'


@dataclass(frozen=True, slots=True)
class _Record:
    line: int
    cells: list[str]
    problem: str | None = None


class _Records:
    """The records of a file. `width` is the header's, once that is known."""

    def __init__(self, lines: Lines, separator: str) -> None:
        self._lines = lines
        self._separator = separator
        self.width = 0
        self.spaced = False  # typed with a space after each separator

    def __iter__(self) -> Iterator[_Record]:
        return self

    def __next__(self) -> _Record:
        taken = [next(self._lines)]
        line = self._lines.number
        try:
            cells = self._parse(taken)
        except csv.Error:
            cells = None
        if cells is None or (len(taken) > 1 and self._swallowed_rows(taken, cells)):
            self._lines.take_back(taken[1:])
            del taken[1:]
            cells = self._literal(taken[0])
        elif self.width == 1 and extent(cells) > 1:
            cells = self._literal(taken[0])  # a lone column, typed without quotes around its commas
        problem = self._lines.problem("".join(taken)) or (_STRAY_QUOTE if cells is None else None)
        return _Record(line, cells or [], problem)

    def _parse(self, taken: list[str]) -> list[str]:
        def feed() -> Iterator[str]:
            yield taken[0]
            length = len(taken[0])
            for line in self._lines:
                taken.append(line)
                if (length := length + len(line)) > MAX_ROW_LENGTH:
                    raise csv.Error(TOO_LONG)
                yield line

        return next(
            csv.reader(feed(), delimiter=self._separator, strict=True, skipinitialspace=self.spaced), []
        )

    def _swallowed_rows(self, taken: list[str], cells: list[str]) -> bool:
        """Whether two stray quotes on different lines have made one record of several."""
        if self._separator == "\t" and self.width > 1:
            return all(line.count("\t") == self.width - 1 for line in taken if line.strip())
        return 0 < self.width < extent(cells)

    def _literal(self, line: str) -> list[str] | None:
        """A line's cells with quotes as plain characters, as in most TSV, if that leaves no doubt."""
        line = line.rstrip("\r\n")
        cells = [line] if self.width == 1 else line.split(self._separator)
        closed = self._separator == "\t" or all(cell.count('"') % 2 == 0 for cell in cells)
        return cells if closed and self.width in (0, len(cells)) else None


def read_delimited(lines: Lines, usual: str, expected: Collection[str], *, header: bool) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))
    layout = find_layout(lines.peek(_LINES_TO_SNIFF), expected, usual)
    records = _Records(lines, layout.separator)
    above = layout.header if header else 0
    numbered: Iterator[tuple[int, _Record]] = islice(enumerate(records, 1), above, None)
    number, first = next((each for each in numbered if extent(each[1].cells) or each[1].problem), (0, None))
    if first is None:
        return lines.table([], iter(()), has_columns=True)
    if first.problem:
        raise HateblurError(f"{lines.name}: the first row of the table, line {first.line}, {first.problem}")
    names = [cell.strip() for cell in first.cells] if header else [""] * len(first.cells)
    records.width = len(names)
    records.spaced = len(names) > 1 and all(cell.startswith(" ") for cell in first.cells[1:])
    if records.spaced:
        names = [name.strip('"') for name in names]
    if not header:
        numbered = chain([(number, first)], numbered)
    # Spreadsheets pad rows with empty cells. Past the last name, only a cell with something in it is kept.
    columns, named = unique(names), extent(names) or len(names)

    def rows() -> Iterator[Row | BadRow]:
        for number, record in numbered:
            filled = extent(record.cells)
            if record.problem:
                yield BadRow(number, record.line, record.problem)
            elif filled > len(columns):
                problem = f"has {filled} cells for {len(columns)} columns: is there a {layout.separator!r}"
                yield BadRow(number, record.line, problem + " in a text that has no quotes around it?")
            elif filled and not (header and named > 1 and record.cells == first.cells):
                yield Row(
                    number, record.line, dict(zip(columns[: max(named, filled)], record.cells, strict=False))
                )

    notes = [f"has its header in row {number}"] if header and number > 1 else []
    return lines.table(columns[:named], rows(), notes, has_columns=True)
