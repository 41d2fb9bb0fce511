"""Lines of a byte stream, read as they arrive, in bounded memory."""

import codecs
import io
import select
from collections import deque
from collections.abc import Iterator, Sequence

import chardet

from hateblur.batch.inputs.table import BadRow, Row, Table
from hateblur.errors import HateblurError

MAX_ROW_LENGTH = 1_000_000
MAX_DOCUMENT_BYTES = 50_000_000
TOO_LONG = f"is longer than the limit of {MAX_ROW_LENGTH:,} characters"
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_CHUNK = 1 << 16
_UNDECODED = "\udcff"  # no decoder yields a lone surrogate
codecs.register_error("hateblur.mark", lambda error: (_UNDECODED, error.end))


class Lines:
    """An iterator of lines with their endings, which can take lines back."""

    def __init__(self, stream: io.BufferedIOBase, name: str, encoding: str | None = None) -> None:
        self.name = name
        self.number = 0  # of the last line given out
        self._stream = stream
        self._size = None
        if stream.seekable():
            start = stream.tell()
            self._size = stream.seek(0, io.SEEK_END)
            stream.seek(start)
        self._unread = b"" if self._size else stream.read1(_CHUNK)
        first = stream if self._size else io.BytesIO(self._unread)
        self.encoding = _checked(encoding) if encoding else _detect(_sample(first), name)
        self._decoder = codecs.getincrementaldecoder(self.encoding)("hateblur.mark")
        self._ready: deque[str] = deque()
        self._unfinished = ""
        self._bytes_read = 0
        self._ended = False

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        while not self._ready:
            if self._ended:
                raise StopIteration
            self._read()
        self.number += 1
        # Files that were joined with `cat` have a byte-order mark at each seam.
        return self._ready.popleft().removeprefix("\ufeff")

    def take_back(self, lines: Sequence[str]) -> None:
        self._ready.extendleft(reversed(lines))
        self.number -= len(lines)

    def peek(self, count: int) -> list[str]:
        """Up to `count` next lines: fewer if they are long, or if a pipe has no more yet."""
        lines, length = [], 0
        for line in self:
            lines.append(line)
            length += len(line)
            if len(lines) == count or length > MAX_ROW_LENGTH or (line.strip() and self.would_wait()):
                break
        self.take_back(lines)
        return lines

    def start(self) -> str:
        """The first characters, which tell formats apart. On a pipe, only what has arrived."""
        while (
            not self._ended
            and not ("".join(self._ready) + self._unfinished).strip()
            and self._bytes_read < _CHUNK
        ):
            self._read()
        return ("".join(self._ready) + self._unfinished).removeprefix("\ufeff")

    def _decode(self, chunk: bytes, *, final: bool) -> str:
        try:
            return self._decoder.decode(chunk, final)
        except UnicodeError as error:
            raise HateblurError(f"{self.name} is not {self.encoding}: {error}") from error

    def read_all(self) -> str:
        """The rest, for the formats that cannot be read a line at a time."""
        rest = self._unread + self._stream.read(MAX_DOCUMENT_BYTES + 1)
        if self._bytes_read + len(rest) > MAX_DOCUMENT_BYTES:
            raise HateblurError(
                f"{self.name} is over {MAX_DOCUMENT_BYTES // 10**6} MB, the limit for a page or a JSON array."
                " Text, CSV and JSON with one object a line have no limit."
            )
        text = "".join(self._ready) + self._unfinished + self._decode(rest, final=True)
        self._ready.clear()
        self._ended = True
        return text.removeprefix("\ufeff")

    def problem(self, text: str) -> str | None:
        """Why a row's text cannot be used, if it cannot."""
        if len(text.rstrip("\r\n")) > MAX_ROW_LENGTH:
            return TOO_LONG
        if _UNDECODED in text:
            return f"has bytes that are not {self.encoding} (--encoding names another encoding)"
        return None

    def would_wait(self) -> bool:
        if self._size is not None or self._ended or any(map(str.strip, self._ready)):
            return False
        # What has arrived may be blank lines or half of one, so it is read before it is counted on.
        while self._has_arrived() and not self._ended and len(self._ready) < _CHUNK:
            self._read()
            if any(map(str.strip, self._ready)):
                return False
        return not self._ended

    def _has_arrived(self) -> bool:
        try:
            return bool(self._unread or select.select([self._stream], [], [], 0)[0])
        except OSError:  # Windows can only ask sockets
            return False

    def table(
        self,
        columns: list[str],
        rows: Iterator[Row | BadRow],
        notes: Sequence[str] = (),
        *,
        has_columns: bool,
    ) -> Table:
        if not self.encoding.startswith("utf-8"):
            notes = [f"is read as {self.encoding}", *notes]
        return Table(self.name, columns, rows, (), notes, has_columns, self._progress, self.would_wait)

    def _progress(self) -> float | None:
        return self._bytes_read / self._size if self._size and not self._ended else None

    def _read(self) -> None:
        chunk, self._unread = self._unread or self._stream.read1(_CHUNK), b""
        self._ended = not chunk
        self._bytes_read += len(chunk)
        text = self._unfinished + self._decode(chunk, final=self._ended)
        lines = io.StringIO(text.rstrip("\x1a") if self._ended else text, newline="").readlines()
        last = lines.pop() if lines and not self._ended and not lines[-1].endswith("\n") else ""
        # Of an endless line, keep only enough to refuse it.
        self._unfinished = last[: MAX_ROW_LENGTH + 2] + last[MAX_ROW_LENGTH + 2 :][-1:]
        self._ready.extend(lines)


def read_text(lines: Lines) -> Table:
    """One text a line. Empty lines count, so that results line up with the input."""

    def rows() -> Iterator[Row | BadRow]:
        for line in lines:
            if problem := lines.problem(line):
                yield BadRow(lines.number, lines.number, problem)
            else:
                yield Row(lines.number, lines.number, {"text": line.rstrip("\r\n")})

    return lines.table(["text"], rows(), has_columns=False)


def _sample(stream: io.BufferedIOBase) -> bytes:
    """A file's first line that is not plain ASCII, which may come after a million that are.

    With more lines, one damaged row would turn every accent of a UTF-8 file into Windows-1252.
    """
    start = stream.tell()
    lines = iter(lambda: stream.readline(_CHUNK), b"")
    sample = next((line for line in lines if not line.isascii() or b"\0" in line), b"")
    if b"\0" in sample:  # UTF-16, or no text at all: one line is too little to tell
        sample += stream.read(_CHUNK)
    stream.seek(start)
    return sample


def _detect(sample: bytes, name: str) -> str:
    found = chardet.detect(sample, include_encodings=ENCODINGS)
    if b"\0" in sample and not found["encoding"] and found["mime_type"] != "application/octet-stream":
        raise HateblurError(f"{name} is not text but {found['mime_type']}. Unpack it, or save it as CSV.")
    return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"]).lower()


def _checked(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, UnicodeError) as error:
        raise HateblurError(f"{encoding!r} is not an encoding. Try utf-8, utf-16 or windows-1252.") from error
    return encoding.lower()
