"""Routes declared once: a function's annotations drive both its validation and its OpenAPI entry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

from flask import Blueprint, Response, request

from hateblur_server import wire

View = TypeVar("View", bound=Callable[..., object])
Guard = Callable[[], None]


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    name: str
    summary: str
    guard: Guard | None
    body: Any
    query: Any
    reply: Any
    media_type: str


class Api(Blueprint):
    """A blueprint whose views take a checked `body` or `query`, and return data or None."""

    def __init__(self, name: str, prefix: str, guard: Guard | None = None) -> None:
        super().__init__(name, __name__)
        self.endpoints: list[Endpoint] = []
        self._prefix, self._guard = prefix, guard

    def on(
        self,
        method: str,
        path: str,
        *,
        guard: Guard | None = None,
        reply: object = None,
        media_type: str = "application/json",
    ) -> Callable[[View], View]:
        """`reply` gives the shape for a view that builds its own Response."""

        def register(view: View) -> View:
            hints = get_type_hints(view, include_extras=True)
            endpoint = Endpoint(
                method=method,
                path=self._prefix + path,
                name=view.__name__,
                summary=" ".join((view.__doc__ or "").split()),
                guard=guard or self._guard,
                body=hints.get("body"),
                query=hints.get("query"),
                reply=reply or hints["return"],
                media_type=media_type,
            )
            self.endpoints.append(endpoint)
            self.add_url_rule(endpoint.path, endpoint.name, _checked(view, endpoint), methods=[method])
            return view

        return register


def _checked(view: Callable[..., object], endpoint: Endpoint) -> Callable[..., Response]:
    def serve(**arguments: object) -> Response:
        if endpoint.guard:
            endpoint.guard()
        if endpoint.query:
            arguments["query"] = wire.check(request.args.to_dict(), endpoint.query, strict=False)
        if endpoint.body:
            arguments["body"] = wire.read(endpoint.body)
        answer = view(**arguments)
        if answer is None:
            return Response(status=204)
        return answer if isinstance(answer, Response) else wire.reply(answer)

    return serve
