"""Result lines as flat rows: the input's columns under their own names, then ours."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from hateblur.batch.inputs.table import unique
from hateblur.batch.records import to_json

VERDICT = {"row": int, "label": str, "hate": float, "offensive": float, "spans": str}
EXPLANATION = dict.fromkeys(("normalised", "edits", "mwes", "cues"), str)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Flat:
    """Reads the lines twice, because the last JSON row may bring a new column or a new type."""

    def __init__(self, lines: Path, columns: Sequence[str], *, mask: bool, explain: bool) -> None:
        self._lines = lines
        seen: dict[str, set[type]] = {column: set() for column in columns}
        for record in self._records():
            for column, value in _input(record).items():
                seen.setdefault(column, set()).add(_kind(value))
        self._theirs = {column: _common(kinds - {type(None)}) for column, kinds in seen.items()}
        self._ours = VERDICT | ({"masked": str} if mask else {}) | (EXPLANATION if explain else {})
        # An input that was itself scanned keeps its results beside the new ones.
        prefixes = (f"hateblur{number if number > 1 else ''}_" for number in count(1))
        prefix = next(each for each in prefixes if not any(name.lower().startswith(each) for name in seen))
        self.ours = {prefix + name: kind for name, kind in self._ours.items()}
        self.columns = (
            dict(zip(unique(map(_encodable, seen)), self._theirs.values(), strict=True)) | self.ours
        )

    def __iter__(self) -> Iterator[list[Any]]:
        for record in self._records():
            theirs, ours = _input(record), record | record["scores"]
            yield [
                *(_cell(theirs.get(name), kind) for name, kind in self._theirs.items()),
                *(_cell(ours.get(name), kind) for name, kind in self._ours.items()),
            ]

    def _records(self) -> Iterator[dict[str, Any]]:
        with self._lines.open("rb") as file:
            yield from map(json.loads, file)


def _input(record: dict[str, Any]) -> dict[str, Any]:
    return record["input"] if "input" in record else {"text": record["text"]}


class _Id:
    """The kind of a whole number that a float would round."""


def _kind(value: object) -> type:
    if type(value) is int and abs(value) > 2**53:
        return _Id if abs(value) < 2**63 else str
    return type(value)


def _common(kinds: set[type]) -> type:
    """The one type that loses none of a column's values."""
    for common, covered in ((bool, {bool}), (int, {int, _Id}), (float, {int, float})):
        if kinds and kinds <= covered:
            return common
    return str


def _cell(value: object, kind: type) -> Any:
    if value is None:
        return None
    if kind is str:
        return _encodable(value) if isinstance(value, str) else to_json(value).decode()
    return kind(value)


def _encodable(text: str) -> str:
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
