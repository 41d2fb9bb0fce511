"""JSON Lines, one object or string a line; or one JSON array of them, which has to be read whole."""

import json
import re
from collections.abc import Iterator

from hateblur.batch.inputs.lines import Lines
from hateblur.batch.inputs.table import BadRow, Row, Table
from hateblur.errors import HateblurError

MAX_DEPTH = 64
_TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels"
_DOCUMENT = re.compile(r'\s*(\[\s*[{"\]]|\{\s*\n\s*")')
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)  # NaN is how pandas says "missing"


def read_json_lines(lines: Lines) -> Table:
    """The columns are left for the caller to take from the first rows."""
    return lines.table([], _rows(lines), has_columns=True)


def is_json(lines: Lines) -> bool:
    return bool(re.match(r'\s*(\{|\[\s*[{"])', lines.start()))


def _rows(lines: Lines) -> Iterator[Row | BadRow]:
    if _DOCUMENT.match(lines.start()):
        yield from _items(lines)
    for line in lines:
        if line.strip():
            try:
                cells = lines.problem(line) or _cells(_decode(line.rstrip().removesuffix(",")))
            except json.JSONDecodeError as error:
                cells = f"is not JSON ({error.msg}: character {error.pos + 1})"
            except ValueError as error:
                cells = str(error)
            yield _row(lines.number, cells)


def _items(lines: Lines) -> Iterator[Row | BadRow]:
    """The items of a file that is one JSON array, or one indented object."""
    try:
        document = _decode(lines.read_all())
    except ValueError as error:
        raise HateblurError(
            f"{lines.name} is neither one JSON array nor one object a line: {error}"
        ) from error
    for number, item in enumerate(document if isinstance(document, list) else [document], 1):
        yield _row(number, _cells(item))


def _row(number: int, cells: dict[str, object] | str) -> Row | BadRow:
    return BadRow(number, number, cells) if isinstance(cells, str) else Row(number, number, cells)


def _decode(text: str) -> object:
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise ValueError("has a number with too many digits") from None


def _cells(value: object) -> dict[str, object] | str:
    """A row's cells, or what is wrong with it."""
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        return "is not a JSON object"
    return _TOO_DEEP if _deeper(value, MAX_DEPTH) else value


def _deeper(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_deeper(child, depth - 1) for child in children)
