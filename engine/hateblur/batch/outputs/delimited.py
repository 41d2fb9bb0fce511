"""CSV and TSV that a spreadsheet opens with the right accents, and without running anything."""

import csv
import re
from pathlib import Path

from hateblur.batch.outputs.flat import Flat
from hateblur.cells import escape

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?")


def write_delimited(flat: Flat, path: Path, separator: str) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # Every text is quoted, so that a ";" in one cannot start a cell in any locale.
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(_inert, flat.columns))
        writer.writerows(map(_inert, row) for row in flat)


def _inert(cell: object) -> object:
    return escape(cell) if isinstance(cell, str) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell
