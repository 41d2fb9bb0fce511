"""Texts in, spans out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from flask import Response
from msgspec import UNSET, Meta, Struct, UnsetType

import hateblur
from hateblur.policy import Level
from hateblur.results import Category, Label
from hateblur_server import wire
from hateblur_server.context import context
from hateblur_server.endpoints import Api
from hateblur_server.hosts import rule_for
from hateblur_server.limits import MAX_TEXT_LENGTH, MAX_TEXTS
from hateblur_server.settings import Address, Strict
from hateblur_server.utf16 import utf16_offsets

api = Api("scan", "/v1")

Text = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
Offset = Annotated[int, Meta(ge=0, description="UTF-16 units into the text as sent")]
Score = Annotated[float, Meta(ge=0, le=1)]


class Health(Struct):
    status: Literal["ok"]
    version: str
    model: str


class ScanRequest(Strict):
    texts: Annotated[list[Text], Meta(max_length=MAX_TEXTS)]
    level: Level | None = None
    lang: str | None = None
    explain: bool = False
    site: Address | None = None


# The next six describe `Result.to_dict` for OpenAPI. Building them for each text would only cost time.
class Place(Struct):
    start: Offset
    end: Offset


class Span(Place):
    category: Category
    score: Score


class Edit(Place):
    replacement: str


class Expression(Struct):
    parts: list[Place]


class Result(Struct):
    label: Label
    scores: dict[Literal["hate", "offensive"], Score]
    spans: list[Span]
    normalised: str | UnsetType = UNSET
    edits: list[Edit] | UnsetType = UNSET
    mwes: list[Expression] | UnsetType = UNSET
    cues: list[Place] | UnsetType = UNSET


class ScanReply(Struct):
    results: list[Result]
    revision: int | UnsetType = UNSET


@api.on("GET", "/health")
def health() -> Health:
    """Say that the server is up, and which model it runs."""
    return Health("ok", context().version, context().scanner.model_name)


@api.on("POST", "/scan", reply=ScanReply)
def scan(body: ScanRequest) -> Response:
    """Score texts and say which parts to hide."""
    scanner, snapshot = context().scanner, context().store.snapshot()
    profile = snapshot.state.settings.profile
    rule = rule_for(body.site, profile.sites) if body.site and not body.level else None
    level = body.level or (profile.level if rule in (None, "off") else rule)
    policy = profile.policy(level, sliders=not body.level)

    def judge(portion: list[bytes]) -> str:
        texts = [text.decode(errors="surrogatepass") for text in portion]
        results = scanner.scan(texts, policy=policy, lang=body.lang, explain=body.explain)
        results = snapshot.corrections.apply(texts, results)
        if rule == "off":
            results = [replace(result, spans=()) for result in results]
        return wire.encode(results_for_javascript(texts, results))[1:-1]

    queue = wire.queue()
    first, *rest = _portions(body.texts)
    body.texts.clear()
    opening = '{"results":[' + queue.run(judge, first)
    closing = "]}" if body.site is None else f'],"revision":{snapshot.state.revision}}}'
    if not rest:
        return Response(opening + closing, content_type="application/json")

    # Sent portion by portion: memory stays flat, and the work stops when the client goes away.
    places = wire.held().pop_all()

    def stream() -> Iterator[str]:
        with places:
            yield opening
            yield from ("," + queue.run(judge, portion) for portion in rest)
        yield closing

    response = Response(stream(), content_type="application/json")
    response.call_on_close(places.close)
    return response


def results_for_javascript(texts: list[str], results: list[hateblur.Result]) -> list[dict[str, object]]:
    return [result.to_dict(utf16_offsets(text)) for text, result in zip(texts, results, strict=True)]


def _portions(texts: list[str]) -> list[list[bytes]]:
    """They wait their turn as UTF-8: in a string, one emoji makes every letter take four bytes."""
    portions: list[list[bytes]] = [[]]
    size = 0
    for text in texts:
        size += len(text)
        if size > MAX_TEXT_LENGTH:
            portions.append([])
            size = len(text)
        portions[-1].append(text.encode(errors="surrogatepass"))
    return portions
