"""JSON in and out, within the limits."""

import json
import re
from contextlib import ExitStack
from itertools import islice
from typing import Any, NoReturn, TypeVar

import msgspec
from flask import Response, g, request

from hateblur_server import limits
from hateblur_server.context import context
from hateblur_server.errors import Refusal
from hateblur_server.queues import ScanQueue

Shape = TypeVar("Shape")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[{,]', re.DOTALL)
_LIMITS = f"A request holds at most {limits.MAX_TEXTS:,} texts of {limits.MAX_TEXT_LENGTH:,} characters."

# The standard library's JSON, unlike msgspec's, carries a lone surrogate both ways.
encode = json.JSONEncoder(separators=(",", ":"), default=msgspec.to_builtins).encode


def reply(data: object, status: int = 200) -> Response:
    return Response(encode(data), status, content_type="application/json")


def held() -> ExitStack:
    """The request's places in the queues, given back when it ends."""
    places: ExitStack = g.setdefault("places", ExitStack())
    return places


def queue() -> ScanQueue:
    """The queue that the request joined when its body was read."""
    joined: ScanQueue = g.queue
    return joined


def read(shape: type[Shape]) -> Shape:
    """The request's body, checked against `shape`."""
    return check(_parse(_decode(_receive())), shape)


def check(data: Any, shape: type[Shape], *, strict: bool = True) -> Shape:
    try:
        return msgspec.convert(data, shape, strict=strict)
    except msgspec.ValidationError as error:
        cause = str(error)
        cause = cause if len(cause) < 300 else f"{cause[:200]} … {cause[-80:]}"
        advice = f" {_LIMITS}" if "length <=" in cause and "$.texts" in cause else ""
        advice += " The levels are light, standard and strict." if cause.endswith("`$.level`") else ""
        raise Refusal(400, "invalid_request", f"{cause}.{advice}") from error
    except UnicodeError as error:
        raise Refusal(400, "invalid_request", "A field's name or choice holds a lone surrogate.") from error


def _receive() -> bytes:
    # A client takes a place only after sending something, so a silent one holds none.
    declared = request.content_length
    _refuse_past_limit(declared or 0)
    body = _read_up_to(limits.SMALL_REQUEST_BYTES + 1)
    if len(body) <= limits.SMALL_REQUEST_BYTES:
        g.queue = context().small
        held().enter_context(g.queue.place())
    else:
        least = limits.LARGE_QUEUE_BYTES // limits.MAX_LARGE_REQUESTS
        g.queue = context().large
        held().enter_context(g.queue.place(max(declared or limits.MAX_REQUEST_BYTES, least)))
        body += _read_up_to(limits.MAX_REQUEST_BYTES + 1 - len(body))
    _refuse_past_limit(len(body))
    return body


def _read_up_to(size: int) -> bytes:
    parts = []
    try:
        while size and (part := request.stream.read(size)):
            parts.append(part)
            size -= len(part)
    except Exception as error:  # each WSGI server has errors of its own for a broken body
        message = f"The body is badly framed, or did not arrive within {limits.PATIENCE_SECONDS} seconds."
        raise Refusal(400, "incomplete_body", message) from error
    return b"".join(parts)


def _refuse_past_limit(size: int) -> None:
    if size > limits.MAX_REQUEST_BYTES:
        message = f"The request is too large: the limit is {limits.MAX_REQUEST_BYTES >> 20} MB."
        raise Refusal(413, "too_large", message)


def _decode(body: bytes) -> str:
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(400, "invalid_json", f"The body is not UTF-8, at byte {error.start}.") from error


def _parse(source: str) -> Any:
    try:
        # Four megabytes of "[]," would take a hundred to parse.
        if len(source) > limits.MAX_JSON_TOKENS and any(
            islice(_TOKEN.finditer(source), limits.MAX_JSON_TOKENS, None)
        ):
            message = f"The JSON has too many values, or is nested too deeply. {_LIMITS}"
            raise Refusal(400, "invalid_json", message)
        return json.loads(source, parse_float=_number, parse_constant=_refuse_constant)
    except RecursionError as error:
        raise Refusal(400, "invalid_json", "The JSON is nested too deeply.") from error
    except ValueError as error:
        raise Refusal(400, "invalid_json", f"The body is not valid JSON: {error}.") from error


def _number(digits: str) -> float:
    # JSON does not tell 1.0 from 1, so neither may validation.
    return int(number) if (number := float(digits)).is_integer() and abs(number) < 2**53 else number


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")
