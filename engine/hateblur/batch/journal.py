"""Results on disk, from which an interrupted scan goes on.

Nothing records how far a scan got, so nothing can disagree with what was written. A resumed scan reads
the input and the results side by side, keeps each line that is a whole result for its row, and cuts the
file at the first that is not. That covers a torn last line, a lost disk cache and an edited input alike.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import IO

from hateblur.batch.records import Item
from hateblur.errors import HateblurError


class WorkFolder:
    """What lies beside an output for as long as it is unfinished."""

    def __init__(self, output: Path) -> None:
        self.path = output.with_name(output.name + ".unfinished")
        self.settings = self.path / "settings.json"
        self.results = self.path / "results.jsonl"
        self.draft = self.path / "draft"
        self.lock = self.path / "lock"

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep other scans out, and clear up if the block ends well or has saved nothing."""
        from filelock import FileLock, Timeout  # slow to import, and standard output needs none

        self.path.mkdir(exist_ok=True)
        try:
            lock = FileLock(self.lock).acquire(blocking=False)
        except Timeout as error:
            raise HateblurError(f"Another scan is writing {self.path.with_suffix('')}") from error
        try:
            with lock:
                try:
                    yield
                finally:
                    self.draft.unlink(missing_ok=True)
                self.settings.unlink(missing_ok=True)
                self.results.unlink(missing_ok=True)
        finally:
            if not self.settings.exists():
                with suppress(OSError):
                    self.lock.unlink(missing_ok=True)
                    self.path.rmdir()


class Journal:
    """A file of results, which is left as it was until there is something to write."""

    def __init__(self, path: Path, folder: WorkFolder, settings: bytes) -> None:
        self._path, self._folder, self._settings = path, folder, settings
        self._kept = 0
        self._file: FileIO | None = None
        self._earlier: IO[bytes] | None = None
        saved = folder.settings.read_bytes() if folder.settings.exists() and path.exists() else b""
        if saved == settings:
            self._earlier = path.open("rb")
        elif not settings.startswith(saved):  # a start of them is what a full disk leaves
            raise HateblurError(
                f"{folder.path} holds a scan with other settings: {saved.decode(errors='replace')}. "
                "Repeat those to finish it, or add --restart to drop it."
            )

    def recall(self, item: Item) -> str | None:
        """The label that an earlier run gave this item. Ask for each item in order, before writing."""
        if self._earlier is None:
            return None
        line = self._earlier.readline()
        if label := item.label_in(line):
            self._kept += len(line)
        else:
            self._forget()
        return label

    def write(self, lines: bytes) -> None:
        if self._file is None:
            self._forget()
            self._file = self._path.open("ab", buffering=0)
            self._file.truncate(self._kept)
            if not self._kept:
                os.fsync(self._file)  # the settings must never vouch for older results
                self._folder.settings.write_bytes(self._settings)
        while lines:
            lines = lines[self._file.write(lines) :]

    def finish(self) -> None:
        self.write(b"")
        assert self._file
        os.fsync(self._file)

    def close(self) -> None:
        self._forget()
        if self._file:
            self._file.close()

    def _forget(self) -> None:
        if self._earlier:
            self._earlier.close()
            self._earlier = None
