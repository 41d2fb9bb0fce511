"""The JSON line that is written for each row. Every other output is made from these lines."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec

from hateblur.batch.inputs.table import Row
from hateblur.results import Result, Span

MASK = "█"
_ENCODER = msgspec.json.Encoder(enc_hook=str)
# Valid in JSON, but some readers end a line at them.
_LINE_BREAKS = {character.encode(): b"\\u%04x" % ord(character) for character in "\x85\u2028\u2029"}
_LINE_BREAK = re.compile(b"|".join(_LINE_BREAKS))


@dataclass(frozen=True, slots=True)
class Item:
    """A text to scan, with the fields that tie its result to the input."""

    text: str
    origin: dict[str, Any]

    @classmethod
    def of(cls, row: Row, text: str, *, has_columns: bool) -> "Item":
        return cls(text, {"row": row.number} | ({"input": row.cells} if has_columns else {"text": text}))

    def line(self, result: Result, *, mask: bool) -> bytes:
        extra = {"masked": masked(self.text, result.spans)} if mask else {}
        return to_json(result.to_dict() | extra | self.origin) + b"\n"

    def label_in(self, line: bytes) -> str | None:
        """The label, if the line is a whole result for this very row, as it reads now."""
        try:
            record = json.loads(line)
            same = line.endswith(b"\n") and to_json({key: record[key] for key in self.origin}) == to_json(
                self.origin
            )
            return str(record["label"]) if same else None
        except (ValueError, LookupError, TypeError):
            return None


def masked(text: str, spans: Iterable[Span]) -> str:
    """The text with a block for each character to hide, so that offsets still hold."""
    characters = list(text)
    for span in spans:
        characters[span.start : span.end] = MASK * (span.end - span.start)
    return "".join(characters)


def to_json(value: object) -> bytes:
    try:
        return _LINE_BREAK.sub(lambda match: _LINE_BREAKS[match[0]], _ENCODER.encode(value))
    except UnicodeEncodeError:  # a lone surrogate, which only an escape can hold
        return json.dumps(value, separators=(",", ":")).encode()
