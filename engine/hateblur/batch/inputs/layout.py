"""Find a delimited file's separator and header from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from hateblur.batch.inputs.table import fold

SEPARATORS = ",;\t|"
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")


@dataclass(frozen=True)
class Layout:
    separator: str
    header: int  # the index of its record
    named: bool = False  # whether the header has one of the names looked for
    width: int = 1
    agreement: float = 0.0  # the share of records below that are as wide


def find_layout(lines: Sequence[str], names: Collection[str], usual: str) -> Layout:
    """The reading that best makes a table. `names` are folded; the `usual` separator wins ties."""
    separators = dict.fromkeys(usual + SEPARATORS)
    if lines and (declared := re.match(r'"?sep=([^"\r\n])', lines[0], re.IGNORECASE)):
        lines, separators = ["\n", *lines[1:]], {declared[1]: None}
    layouts = [layout for separator in separators for layout in _layouts(lines, separator, names)]
    return max(
        layouts,
        key=lambda each: (each.named, each.width > 1 and each.agreement >= 0.5, each.agreement, each.width),
        default=Layout(usual, 0),
    )


def extent(cells: Sequence[str]) -> int:
    """How many cells there are up to the last one with anything in it."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)


def _layouts(lines: Sequence[str], separator: str, names: Collection[str]) -> list[Layout]:
    """The first record that is as wide as the data, and those that have one of the names."""
    records: dict[int, list[str]] = {}
    with suppress(csv.Error):
        for index, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True)):
            if extent(cells):
                records[index] = cells
    if not records:
        return []
    widths = Counter(map(extent, records.values()))
    usual_width = max(widths, key=lambda width: (widths[width], width))
    first_wide = next(
        index
        for index, cells in records.items()
        if (extent(cells) >= usual_width and not (cells[0].startswith("# ") and len(records) > 1))
        or index == max(records)
    )
    layouts = []
    for index, cells in records.items():
        below = [others for later, others in records.items() if later > index]
        named = _has_name(cells, below, names) and (index <= first_wide or _could_be_header(cells))
        if named or index == first_wide:
            agreeing = sum(extent(others) <= len(cells) <= len(others) for others in below)
            layouts.append(
                Layout(separator, index, named, extent(cells), agreeing / len(below) if below else 1)
            )
    # Of two headers with a name, the upper one stands unless it is a title: "Comments" over "id,text".
    headers = [each for each in layouts if each.named] or layouts
    return [next((each for each in headers if each.width > 1), headers[0])]


def _has_name(cells: Sequence[str], below: Sequence[Sequence[str]], names: Collection[str]) -> bool:
    """A name that comes again in its column is a value, as "comment" is under "type"."""
    return any(
        fold(cell) in names and not any(others[at : at + 1] == [cell] and others != cells for others in below)
        for at, cell in enumerate(cells)
    )


def _could_be_header(cells: Sequence[str]) -> bool:
    return not any(_NUMBER.fullmatch(cell) or len(cell.split()) > 4 for cell in cells)
