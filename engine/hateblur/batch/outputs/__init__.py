"""Where results go. They are written as JSON lines, and made into any other format once all are in."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from stat import S_ISREG
from typing import IO, Protocol

from hateblur.batch.inputs import SPREADSHEETS, STANDARD_STREAM
from hateblur.batch.job import Job
from hateblur.batch.journal import Journal, WorkFolder
from hateblur.batch.outputs.flat import Flat
from hateblur.batch.records import Item
from hateblur.errors import HateblurError

_CONVERTED = {
    ".csv": "csv",
    ".tsv": "tsv",
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".db", ".sqlite", ".sqlite3"), "sqlite"),
}
_NOT_WRITTEN = (*SPREADSHEETS, ".html", ".htm", ".gz", ".zip")


class Sink(Protocol):
    def recall(self, item: Item) -> str | None: ...

    def write(self, lines: bytes) -> None: ...


class _Stream:
    """Standard output, a pipe or a device: nothing to resume from."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def recall(self, item: Item) -> None:
        return None

    def write(self, lines: bytes) -> None:
        self._stream.write(lines)
        self._stream.flush()


def check_output(job: Job) -> None:
    """Refuse now what would otherwise fail, or do harm, after the scan."""
    output = job.output
    if _is_input(job):
        raise HateblurError("The output is the input file. Choose another name for it.")
    if output == STANDARD_STREAM:
        return
    if output.is_dir() or not output.parent.is_dir():
        problem = "is a folder" if output.is_dir() else "is in a folder that does not exist"
        raise HateblurError(f"The output, {output}, {problem}.")
    if output.suffix.lower() in _NOT_WRITTEN:
        raise HateblurError(
            f"{output.suffix} is not an output format. Use .jsonl, .csv, .tsv, .parquet or .db."
        )
    kind = _CONVERTED.get(output.suffix.lower())
    if kind and _is_stream(output):
        raise HateblurError(f"{output} is not an ordinary file, so it can only take JSON lines.")
    if kind == "parquet":
        import_module("hateblur.batch.outputs.parquet")
    elif kind == "sqlite":
        from hateblur.batch.outputs.sqlite import check_database

        check_database(output)


@contextmanager
def open_output(job: Job, columns: Sequence[str], settings: bytes) -> Iterator[Sink]:
    """`settings` is all that decides a row's result: a scan is resumed only under the same."""
    if job.output == STANDARD_STREAM:
        yield _Stream(sys.stdout.buffer)
    elif _is_stream(job.output):
        with job.output.open("ab") as stream:
            yield _Stream(stream)
    else:
        kind, folder = _CONVERTED.get(job.output.suffix.lower()), WorkFolder(job.output)
        try:
            with folder.held():
                if job.restart:
                    folder.settings.unlink(missing_ok=True)
                with closing(Journal(folder.results if kind else job.output, folder, settings)) as journal:
                    yield journal
                    journal.finish()
                if kind:
                    _convert(
                        Flat(folder.results, columns, mask=job.mask, explain=job.explain), kind, folder, job
                    )
        except OSError as error:
            advice = " Run the same command again to resume." if folder.settings.exists() else ""
            raise HateblurError(f"{job.output} is unfinished: {error.strerror or error}.{advice}") from error


def _convert(flat: Flat, kind: str, folder: WorkFolder, job: Job) -> None:
    if kind == "sqlite":
        from hateblur.batch.outputs.sqlite import write_sqlite

        write_sqlite(flat, job.output)
        return
    if kind == "parquet":
        from hateblur.batch.outputs.parquet import write_parquet

        keeps_types = job.input_format == "parquet" and job.source != STANDARD_STREAM
        write_parquet(flat, folder.draft, job.source if keeps_types else None)
    else:
        from hateblur.batch.outputs.delimited import write_delimited

        write_delimited(flat, folder.draft, "\t" if kind == "tsv" else ",")
    with folder.draft.open("ab") as draft:
        os.fsync(draft)
    folder.draft.replace(job.output)


def _is_stream(path: Path) -> bool:
    # /dev/stdout may lead to an ordinary file, but nothing can be kept beside it.
    return path.exists() and (not path.is_file() or str(path.parent) in ("/dev", "/dev/fd"))


def _is_input(job: Job) -> bool:
    """By identity, not by name: links and the shell's redirections count."""

    def identity(path: Path, stream: IO[str]) -> tuple[int, int] | None:
        try:
            status = os.fstat(stream.fileno()) if path == STANDARD_STREAM else path.stat()
        except (OSError, ValueError):
            return None
        return (status.st_dev, status.st_ino) if S_ISREG(status.st_mode) else None

    written = [job.output]
    if job.output.name and job.output != STANDARD_STREAM:
        written += WorkFolder(job.output).path.glob("*")
    source = identity(job.source, sys.stdin)
    return source is not None and any(identity(path, sys.stdout) == source for path in written)
