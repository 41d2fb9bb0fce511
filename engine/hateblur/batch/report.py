"""Progress, bad rows and the summary, all on standard error."""

import sys
import time
from collections import Counter

from tqdm import tqdm

from hateblur.batch.inputs.table import BadRow, Table

_LOG_INTERVAL = 10  # seconds between lines of progress, where there is no terminal to draw a bar on


class Report:
    def __init__(self, table: Table, *, quiet: bool, bar: bool) -> None:
        self.labels: Counter[str] = Counter()
        self.bad = 0
        self.resumed = 0
        self._table = table
        self._quiet = quiet
        self._read = 0
        self._started = self._logged = time.monotonic()
        self._logs = not quiet and not sys.stderr.isatty()
        self._bar = tqdm(unit=" rows", leave=False, disable=quiet or not bar or self._logs, smoothing=0.1)

    def note(self, message: str) -> None:
        if not self._quiet:
            tqdm.write(message, sys.stderr)

    def count_read(self) -> None:
        self._read += 1

    def skip(self, row: BadRow) -> None:
        self.bad += 1
        tqdm.write(f"Skipped: {row}", sys.stderr)

    def add(self, labels: list[str], *, resumed: bool = False) -> None:
        self.labels.update(labels)
        self.resumed += resumed * len(labels)
        share, done = self._table.progress(), self.labels.total()
        # The number of rows is not known before the end: it is estimated from the bytes read.
        self._bar.total = max(round(self._read / share), done) if share else None
        self._bar.update(len(labels))
        if self._logs and time.monotonic() - self._logged > _LOG_INTERVAL:
            self._logged = time.monotonic()
            self.note(
                f"{done:,} rows so far" + (f" ({done / self._bar.total:.0%})" if self._bar.total else "")
            )

    def close(self) -> None:
        self._bar.close()

    def summary(self) -> str:
        counts = ", ".join(f"{self.labels[label]:,} {label}" for label in ("clean", "offensive", "hate"))
        parts = [
            f"Scanned {_rows(self.labels.total())} in {time.monotonic() - self._started:.1f} s: {counts}."
        ]
        if self.resumed:
            parts.append(f"Resumed after {_rows(self.resumed)}.")
        if self.bad:
            parts.append(f"Skipped {_rows(self.bad, 'bad ')}.")
        return " ".join(parts)


def _rows(count: int, adjective: str = "") -> str:
    return f"{count:,} {adjective}row{'s' * (count != 1)}"
