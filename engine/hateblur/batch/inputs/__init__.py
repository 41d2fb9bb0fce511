"""Open any input as a table."""

import io
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Literal, cast, get_args

from hateblur.batch.inputs.table import Row, Table
from hateblur.errors import HateblurError

Format = Literal["text", "csv", "tsv", "jsonl", "parquet", "html"]
FORMATS: tuple[Format, ...] = get_args(Format)
STANDARD_STREAM = Path("-")
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_SAMPLE_ROWS = 100
_BY_SUFFIX: dict[str, Format] = {
    ".csv": "csv",
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
}


def format_of(path: Path) -> Format | None:
    return _BY_SUFFIX.get(path.suffix.lower())


@contextmanager
def open_table(
    path: str | Path,
    expected: Collection[str] = (),
    *,
    file_format: Format | None = None,
    encoding: str | None = None,
    header: bool = True,
) -> Iterator[Table]:
    """A file's rows, streamed. `-` is standard input.

    `expected` names columns that the caller will ask for, which helps to tell the header from a title.
    A file whose name gives no format is a table if any are expected, and otherwise one text a line.

        with open_table("posts.csv", ["text", "label"]) as table:
            label = table.column("label")
            for row in table:
                print(row if isinstance(row, BadRow) else (row.place, row.get(label)))
    """
    path = Path(path)
    name = "standard input" if path == STANDARD_STREAM else str(path)
    if path.suffix.lower() in SPREADSHEETS and not file_format:
        raise HateblurError(f"{name} is a workbook. Save its sheet as CSV, and give that file.")
    try:
        opened = nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else path.open("rb")
    except OSError as error:
        raise HateblurError(f"{name} cannot be read: {error.strerror}") from error
    with opened as stream:
        table = _read(stream, name, file_format or format_of(path), expected, encoding, header)
        if table.has_columns:
            _read_ahead(table)
        yield table


def _read(
    source: IO[bytes],
    name: str,
    kind: Format | None,
    expected: Collection[str],
    encoding: str | None,
    header: bool,
) -> Table:
    # Imported here, so that `--help` and other formats do not pay for them.
    if kind == "parquet":
        from hateblur.batch.inputs.parquet import read_parquet

        return read_parquet(source, name)
    from hateblur.batch.inputs import lines

    text = lines.Lines(cast(io.BufferedIOBase, source), name, encoding)
    if kind == "text" or not (kind or expected):
        return lines.read_text(text)
    from hateblur.batch.inputs import delimited, json_lines, page

    if kind == "html":
        return page.read_page(text)
    if kind == "jsonl" or (not kind and json_lines.is_json(text)):
        return json_lines.read_json_lines(text)
    return delimited.read_delimited(text, "\t" if kind == "tsv" else ",", expected, header=header)


def _read_ahead(table: Table) -> None:
    sample = []
    for row in table.rest:
        sample.append(row)
        if len(sample) == _SAMPLE_ROWS or (isinstance(row, Row) and table.would_wait()):
            break
    table.sample = sample
    if not table.columns:
        table.columns = list({key: None for row in sample if isinstance(row, Row) for key in row.cells})
    if sample and not table.columns and not isinstance(sample[0], Row):
        raise HateblurError(f"{table.name} starts with no row that can be read: {sample[0]}")
