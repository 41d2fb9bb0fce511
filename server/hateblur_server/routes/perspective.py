"""Perspective's two routes, with errors in Google's shape."""

import re
from typing import Any

from flask import Blueprint, Response, request

from hateblur_server import wire
from hateblur_server.context import context
from hateblur_server.errors import Refusal
from hateblur_server.perspective.analysis import analyze
from hateblur_server.perspective.discovery import ANALYZE_PATH, VERSION, discovery_document
from hateblur_server.perspective.messages import AnalyzeCommentRequest

api = Blueprint("perspective", __name__)

ERROR_TYPE = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
KINDS = {"too_large": "COMMENT_TOO_LONG"}
STATUSES = {401: "UNAUTHENTICATED", 403: "PERMISSION_DENIED", 404: "NOT_FOUND", 503: "UNAVAILABLE"}


@api.get("/$discovery/rest")
def discovery() -> Response:
    if request.args.get("version", VERSION) != VERSION:
        raise Refusal(404, "not_found", f"The only version is {VERSION}.")
    return wire.reply(discovery_document(request.root_url))


@api.post(f"/{ANALYZE_PATH}")
def analyze_comment() -> Response:
    fields = _in_camel_case(wire.read(dict[str, Any]))
    if isinstance(attributes := fields.get("requestedAttributes"), dict):
        fields["requestedAttributes"] = {name: _in_camel_case(each) for name, each in attributes.items()}
    return wire.reply(wire.queue().run(analyze, context().scanner, wire.check(fields, AnalyzeCommentRequest)))


@api.errorhandler(Refusal)
def refuse(refusal: Refusal) -> Response:
    status = refusal.status if refusal.status in STATUSES else 400
    error = {"code": status, "message": str(refusal), "status": STATUSES.get(status, "INVALID_ARGUMENT")}
    if status == 400:
        kind = refusal.code if refusal.code.isupper() else KINDS.get(refusal.code, "INVALID_REQUEST")
        error["details"] = [{"@type": ERROR_TYPE, "errorType": kind}]
    response = wire.reply({"error": error}, status)
    response.headers.update(refusal.headers())
    return response


def _in_camel_case(message: Any) -> Any:
    # Google's servers also take requested_attributes for requestedAttributes, and clients rely on it.
    if not isinstance(message, dict):
        return message
    return {re.sub("_([a-z])", lambda m: m[1].upper(), name): value for name, value in message.items()}
