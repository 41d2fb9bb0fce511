"""The OpenAPI description of our own API, built from the routes' annotations."""

import re
from types import NoneType
from typing import Any

import msgspec
from flask import Flask

from hateblur_server.context import context
from hateblur_server.endpoints import Api, Endpoint
from hateblur_server.guards import DASHBOARD_HEADER, PIN_HEADER, require_dashboard, require_pin

_PLACEHOLDER = re.compile(r"<(\w+)>")
_SCHEMES = {
    "token": {"type": "http", "scheme": "bearer", "description": "Needed off loopback"},
    "pin": {"type": "apiKey", "in": "header", "name": PIN_HEADER, "description": "Needed once a PIN is set"},
    "dashboard": {"type": "apiKey", "in": "header", "name": DASHBOARD_HEADER},
}
_SECURITY: dict[object, list[list[str]]] = {
    None: [[]],
    require_pin: [[], ["pin"]],
    require_dashboard: [["dashboard"], ["dashboard", "pin"]],
}


class Cause(msgspec.Struct):
    code: str
    message: str


class Error(msgspec.Struct):
    error: Cause


def describe(app: Flask) -> dict[str, Any]:
    endpoints = [each for api in app.blueprints.values() if isinstance(api, Api) for each in api.endpoints]
    shapes = list(dict.fromkeys([Error, *(s for e in endpoints for s in (e.body, e.reply) if s)]))
    references, components = msgspec.json.schema_components(
        shapes, ref_template="#/components/schemas/{name}"
    )
    schemas = dict(zip(shapes, references, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for endpoint in endpoints:
        operations = paths.setdefault(_PLACEHOLDER.sub(r"{\1}", endpoint.path), {})
        operations[endpoint.method.lower()] = _operation(endpoint, schemas, bool(context(app).token))
    return {
        "openapi": "3.1.0",
        "info": {"title": "hateblur", "version": context(app).version},
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": _SCHEMES},
    }


def _operation(endpoint: Endpoint, schemas: dict[object, Any], needs_token: bool) -> dict[str, Any]:
    def content(shape: object, media_type: str = "application/json") -> dict[str, Any]:
        return {"content": {media_type: {"schema": schemas[shape]}}}

    retry = {"Retry-After": {"required": True, "description": "Seconds", "schema": {"type": "integer"}}}
    responses = {
        "4XX": {"description": "Refused; the message names the cause", **content(Error)},
        "503": {"description": "Busy, or the settings cannot be saved", "headers": retry, **content(Error)},
    }
    if endpoint.reply is NoneType:
        responses["204"] = {"description": "Done"}
    else:
        responses["200"] = {"description": "Done", **content(endpoint.reply, endpoint.media_type)}
    operation = {
        "operationId": endpoint.name,
        "summary": endpoint.summary,
        "parameters": _parameters(endpoint),
        "security": [
            {name: [] for name in ([*names, "token"] if needs_token else names)}
            for names in _SECURITY[endpoint.guard]
        ],
        "responses": dict(sorted(responses.items())),
    }
    if endpoint.body:
        operation["requestBody"] = {"required": True, **content(endpoint.body)}
    return operation


def _parameters(endpoint: Endpoint) -> list[dict[str, Any]]:
    parameters: list[dict[str, Any]] = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in _PLACEHOLDER.findall(endpoint.path)
    ]
    if endpoint.query:
        fields = msgspec.json.schema(endpoint.query)["$defs"][endpoint.query.__name__]["properties"]
        parameters += [{"name": name, "in": "query", "schema": schema} for name, schema in fields.items()]
    return parameters
