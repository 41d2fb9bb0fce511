"""Who may ask what. docs/api.md has the rules as a table."""

import hmac
import re

from flask import request

from hateblur_server.context import context
from hateblur_server.errors import Refusal
from hateblur_server.hosts import is_loopback

PIN_HEADER = "X-Hateblur-Pin"
DASHBOARD_HEADER = "X-Hateblur-Dashboard"
EXTENSION_SCHEMES = ("chrome-extension://", "moz-extension://", "safari-web-extension://")
_PORT = re.compile(r":\d*\Z")


def check_caller() -> None:
    """Runs before every request."""
    server, environ = context(), request.environ
    # A page can point its own name at 127.0.0.1, and is then its own origin: only Host gives it away.
    if server.loopback and not is_loopback(_PORT.sub("", environ.get("HTTP_HOST", "localhost"))):
        raise Refusal(403, "bad_host", "The Host header must be localhost or a loopback address.")
    if _from_web_page():
        raise Refusal(403, "bad_origin", "Requests from a web page's origin are refused.")
    if server.token and not any(_same(given, server.token) for given in _tokens_given()):
        raise Refusal(401, "token_required", "This server needs its token: Authorization: Bearer TOKEN.")


def require_pin() -> None:
    context().pin.check(request.headers.get(PIN_HEADER))


def require_dashboard() -> None:
    if not _same(request.headers.get(DASHBOARD_HEADER), context().dashboard_token):
        message = f"This needs the dashboard's token, in {DASHBOARD_HEADER}. `hateblur dashboard` prints it."
        raise Refusal(403, "dashboard_token_required", message)
    require_pin()


def _from_web_page() -> bool:
    environ = request.environ
    if (origin := environ.get("HTTP_ORIGIN")) is not None:
        own = (f"{scheme}://{environ.get('HTTP_HOST')}" for scheme in ("http", "https"))
        return not (origin.startswith(EXTENSION_SCHEMES) or origin in own)
    # A page's <script>, <img> or <iframe> sends no Origin. A link to the dashboard is harmless.
    return (
        environ.get("HTTP_SEC_FETCH_SITE") in ("cross-site", "same-site")
        and environ.get("HTTP_SEC_FETCH_MODE") != "cors"
        and not (request.path == "/" and environ.get("HTTP_SEC_FETCH_DEST") == "document")
    )


def _tokens_given() -> list[str | None]:
    # Programs send a bearer token, a browser the password it asked for, and Perspective's clients a key.
    given = [request.args.get("key"), request.headers.get("X-Goog-Api-Key")]
    if authorization := request.authorization:
        given += [authorization.token, authorization.get("password")]
    return given


def _same(given: str | None, secret: str) -> bool:
    return given is not None and hmac.compare_digest(given.encode(errors="replace"), secret.encode())
