"""Rows in, results out, a batch at a time."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing
from importlib.metadata import version
from pathlib import Path

from hateblur.batch.inputs import STANDARD_STREAM, open_table
from hateblur.batch.inputs.lines import MAX_ROW_LENGTH, TOO_LONG
from hateblur.batch.inputs.table import BadRow, Row, Table
from hateblur.batch.inputs.text_column import text_column
from hateblur.batch.job import Engine, Job
from hateblur.batch.local import on_this_machine
from hateblur.batch.outputs import Sink, check_output, open_output
from hateblur.batch.records import Item, to_json
from hateblur.batch.report import Report
from hateblur.bundle import MANIFEST, Bundle, checksum
from hateblur.errors import HateblurError

# A batch is what a kill can cost, and what is held in memory.
BATCH_ROWS = 256
BATCH_CHARACTERS = 200_000


def run(job: Job) -> None:
    check_output(job)
    expected = [job.column] if job.column else []
    with open_table(
        job.source, expected, file_format=job.file_format, encoding=job.encoding, header=job.header
    ) as table:
        column = _column(table, job.column)
        # A bar would be drawn across the results, or across what the user is typing.
        bar = not (job.output == STANDARD_STREAM and sys.stdout.isatty())
        with (
            closing(Report(table, quiet=job.quiet, bar=bar)) as report,
            open_output(job, table.columns, _settings(job, column)) as sink,
            _engine(job) as engine,
        ):
            for note in table.notes:
                report.note(f"Note: {table.name} {note}.")
            if table.has_columns and table.columns and not job.column:
                report.note(f"Scanning the column {column!r}.")
            _scan(_batches(table, column, sink, report), engine, sink, report, mask=job.mask)
            if report.bad and not report.labels:
                raise HateblurError(f"No row of {table.name} could be scanned.")
        report.note(report.summary())


def model_identity(model: Path | None) -> str:
    """The manifest lists every file's checksum, so its own stands for the whole bundle."""
    bundle = Bundle.open(model)
    return f"{bundle.manifest.name} {checksum(bundle.folder / MANIFEST)[:16]}"


def _settings(job: Job, column: str) -> bytes:
    options = {"column": column, "level": job.level, "explain": job.explain, "mask": job.mask}
    return to_json(options | {"model": model_identity(job.model), "version": version("hateblur")})


def _column(table: Table, name: str | None) -> str:
    if not table.columns and not table.sample:
        return name or "text"
    return table.column(name) if name else text_column(table)


def _engine(job: Job) -> AbstractContextManager[Engine]:
    if job.ray is None:
        return on_this_machine(job)
    from hateblur.batch.cluster import on_ray

    return on_ray(job)


def _scan(batches: Iterator[list[Item]], engine: Engine, sink: Sink, report: Report, *, mask: bool) -> None:
    in_flight: deque[list[Item]] = deque()

    def texts() -> Iterator[list[str]]:
        for batch in batches:
            in_flight.append(batch)
            yield [item.text for item in batch]

    with closing(engine(texts())) as scanned:
        for results in scanned:
            if pairs := list(zip(in_flight.popleft(), results, strict=True)):
                sink.write(b"".join(item.line(result, mask=mask) for item, result in pairs))
                report.add([result.label for result in results])


def _batches(table: Table, column: str, sink: Sink, report: Report) -> Iterator[list[Item]]:
    """The rows still to scan. A batch ends early rather than wait for input."""
    batch: list[Item] = []
    length = 0
    for row in table:
        report.count_read()
        item = _item(row, column, table) if isinstance(row, Row) else row
        if isinstance(item, BadRow):
            report.skip(item)
        elif label := sink.recall(item):
            report.add([label], resumed=True)
        else:
            batch.append(item)
            length += len(item.text)
        paused = table.would_wait()
        if batch and (len(batch) == BATCH_ROWS or length >= BATCH_CHARACTERS or paused):
            yield batch
            batch, length = [], 0
        if paused:
            yield []
    if batch:
        yield batch


def _item(row: Row, column: str, table: Table) -> Item | BadRow:
    text = row.get(column)
    if isinstance(text, int | float):  # a post that is just "42" is a number to many exporters
        text = to_json(text).decode()
    if not isinstance(text, str):
        found = "nothing" if text is None else f"{type(text).__name__}, not text,"
        return BadRow(row.number, row.line, f"has {found} in the column {column!r}")
    if len(text) > MAX_ROW_LENGTH:
        return BadRow(row.number, row.line, TOO_LONG)
    return Item.of(row, text, has_columns=table.has_columns)
