"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from hateblur.batch.inputs.table import Row, Table, unique
from hateblur.errors import HateblurError, needs_extra

with needs_extra("parquet"):
    import pyarrow as pa
    import pyarrow.parquet as pq


def open_parquet(source: IO[bytes]) -> Any:
    # Without these two options, a whole row group is held in memory, and a file may have only one.
    return pq.ParquetFile(source, pre_buffer=False, buffer_size=1 << 20)


def read_parquet(source: IO[bytes], name: str) -> Table:
    if not source.seekable():
        raise HateblurError("Parquet cannot be read from a pipe. Give the file's name.")
    with _readable(name):
        file = open_parquet(source)
    columns, number = unique(file.schema_arrow.names), 0

    def rows() -> Iterator[Row]:
        nonlocal number
        with _readable(name):
            for batch in file.iter_batches(256, use_threads=False):
                for cells in zip(*map(_values, batch.columns), strict=True):
                    number += 1
                    yield Row(number, number, dict(zip(columns, cells, strict=True)))

    return Table(name, columns, rows(), progress=lambda: number / max(file.metadata.num_rows, 1))


def _values(column: Any) -> list[Any]:
    has_nanoseconds = getattr(column.type, "unit", None) == "ns"  # which Python's own types cannot hold
    return list((column.cast(pa.string()) if has_nanoseconds else column).to_pylist())


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise HateblurError(f"{name} cannot be read as Parquet: {error}") from error
