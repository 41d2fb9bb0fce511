"""Parquet, a row group at a time. Columns that came from Parquet keep their exact types."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from hateblur.batch.inputs.parquet import open_parquet
from hateblur.batch.outputs.flat import Flat
from hateblur.errors import needs_extra

with needs_extra("parquet"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_GROUP_ROWS = 4096
_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def write_parquet(flat: Flat, path: Path, original: Path | None) -> None:
    columns = flat.ours if original else flat.columns
    schema = pa.schema([(name, _TYPES[kind]) for name, kind in columns.items()])
    groups = _groups((row[-len(columns) :] for row in flat), schema)
    if original is None:
        _write(groups, schema, path)
        return
    with original.open("rb") as source:
        file = open_parquet(source)
        joined = pa.schema([*file.schema_arrow, *schema], file.schema_arrow.metadata)
        _write(_beside(file, groups, joined), joined, path)


def _write(groups: Iterator[Any], schema: Any, path: Path) -> None:
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        for group in groups:
            writer.write_table(group)


def _groups(rows: Iterator[list[Any]], schema: Any) -> Iterator[Any]:
    while group := list(islice(rows, _GROUP_ROWS)):
        yield pa.table(list(zip(*group, strict=True)), schema=schema)


def _beside(file: Any, groups: Iterator[Any], schema: Any) -> Iterator[Any]:
    """Each group of results, after the rows of the original that its first column numbers."""
    batches = file.iter_batches(_GROUP_ROWS, use_threads=False)
    batch, first = None, 1  # the number of the batch's first row
    for group in groups:
        numbers, taken = group.column(0).to_pylist(), []
        while numbers:
            if batch is None or numbers[0] >= first + len(batch):
                batch, first = next(batches), first + (len(batch) if batch is not None else 0)
            here = [number - first for number in numbers if number < first + len(batch)]
            taken.append(batch.take(pa.array(here, pa.int64())))
            del numbers[: len(here)]
        yield pa.table([*pa.Table.from_batches(taken).columns, *group.columns], schema=schema)
