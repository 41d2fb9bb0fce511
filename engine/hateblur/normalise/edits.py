"""A rewritten text and the offset map between it and its source."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Edit:
    """Replaces the code points `start:end` of the original text."""

    start: int
    end: int
    replacement: str


class Normalised:
    """`text` is the source with `edits` applied; they are sorted and do not overlap."""

    __slots__ = ("_source", "_target", "edits", "text")

    def __init__(self, source: str, edits: Sequence[Edit] = ()) -> None:
        self.edits = tuple(edits)
        self._source: _Side = ([], [])
        self._target: _Side = ([], [])
        parts: list[str] = []
        done = shift = 0
        for edit in edits:
            parts += (source[done : edit.start], edit.replacement)
            done = edit.end
            self._source[0].append(edit.start)
            self._source[1].append(done)
            self._target[0].append(edit.start + shift)
            shift += len(edit.replacement) - (done - edit.start)
            self._target[1].append(done + shift)
        self.text = "".join(parts) + source[done:]

    def to_source(self, start: int, end: int) -> tuple[int, int]:
        """Map a range of `text` to the original; part of a replacement gives its whole edit."""
        return _project(start, end, self._target, self._source)

    def to_normalised(self, start: int, end: int) -> tuple[int, int]:
        """Map a range of the original to `text`; part of an edit gives its whole replacement."""
        return _project(start, end, self._source, self._target)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Normalised) and (self.text, self.edits) == (other.text, other.edits)

    def __repr__(self) -> str:
        return f"Normalised(text={self.text!r}, edits={self.edits!r})"


_Side = tuple[list[int], list[int]]  # where each edit starts, and where it ends


def _project(start: int, end: int, here: _Side, there: _Side) -> tuple[int, int]:
    """Deleted text that only touches the range stays outside it."""
    (starts, ends), (new_starts, new_ends) = here, there
    first = bisect_right(starts, start) - 1
    if first >= 0:
        start = new_starts[first] if start < ends[first] else start - ends[first] + new_ends[first]
    last = bisect_left(starts, end) - 1
    if last >= 0:
        end = new_ends[last] + max(end - ends[last], 0)
    return start, max(start, end)
