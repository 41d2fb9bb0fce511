"""JSON Lines: one object a line, or one string."""

import json
from collections.abc import Iterator

from hateblur.batch.inputs.lines import Lines
from hateblur.batch.inputs.table import BadRow, Row, Table
from hateblur.errors import HateblurError

MAX_DEPTH = 64
_TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels"
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)  # NaN is how pandas says "missing"


def read_json_lines(lines: Lines) -> Table:
    """The columns are left for the caller to take from the first rows."""
    first = next((line.strip() for line in lines.peek(20) if line.strip()), "")
    if first in ("[", "{") or first.replace(" ", "").startswith(("[{", '["')):
        raise HateblurError(
            f"{lines.name} does not have one JSON object a line. "
            "For an array, `jq -c '.[]'` makes it so; for indented objects, `jq -c .` does."
        )
    return lines.table([], _rows(lines), has_columns=True)


def _rows(lines: Lines) -> Iterator[Row | BadRow]:
    for line in lines:
        if line.strip():
            parsed = lines.problem(line) or _parse(line)
            if isinstance(parsed, str):
                yield BadRow(lines.number, lines.number, parsed)
            else:
                yield Row(lines.number, lines.number, parsed)


def _parse(line: str) -> dict[str, object] | str:
    """A line's cells, or what is wrong with it."""
    try:
        value = _DECODER.decode(line.rstrip().removesuffix(","))
    except RecursionError:
        return _TOO_DEEP
    except json.JSONDecodeError as error:
        return f"is not JSON ({error.msg}: character {error.pos + 1})"
    except ValueError:
        return "has a number with too many digits"
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        return "is not a JSON object"
    return _TOO_DEEP if line.count("{") + line.count("[") > MAX_DEPTH and _deeper(value, MAX_DEPTH) else value


def _deeper(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_deeper(child, depth - 1) for child in children)
