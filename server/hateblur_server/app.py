"""The Flask application."""

from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from hateblur.errors import HateblurError
from hateblur.home import data_home
from hateblur_server import wire
from hateblur_server.context import Context
from hateblur_server.dashboard_token import dashboard_token
from hateblur_server.errors import Refusal, without_user_text
from hateblur_server.guards import check_caller
from hateblur_server.pin import PinLock
from hateblur_server.routes import dashboard, pages, perspective, popup, records, scan
from hateblur_server.store import Store

if TYPE_CHECKING:
    from hateblur import Scanner

HEADERS = [
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
    (
        "Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
]


def create_app(
    scanner: "Scanner | None" = None,
    *,
    model: Path | None = None,
    home: Path | None = None,
    token: str | None = None,
    loopback: bool = True,
) -> Flask:
    """The server around `scanner`, or around a new one for the bundle `model`.

    With a `token`, every request must carry it. Off `loopback` it takes the place of the Host check.
    """
    if not loopback and not token:
        raise HateblurError("A server that other machines can reach needs a token.")
    if scanner is None:
        from hateblur import Scanner

        scanner = Scanner(model)
    home = home or data_home()
    store = Store(home)
    dashboard_token(home)  # made now, by the account that runs the server

    app = Flask(__name__, static_folder="dashboard", static_url_path="/dashboard")
    app.extensions["hateblur"] = Context(
        scanner, store, PinLock(store), version("hateblur"), home, token, loopback
    )
    app.url_map.merge_slashes = False
    app.logger.addFilter(without_user_text)
    app.before_request(check_caller)
    app.after_request(_add_headers)
    app.teardown_request(lambda _: wire.held().close())
    app.register_error_handler(HateblurError, _refuse)
    app.register_error_handler(HTTPException, _refuse)
    for blueprint in (scan.api, popup.api, dashboard.api, records.api, perspective.api, pages.pages):
        app.register_blueprint(blueprint)
    return app


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _refuse(error: Exception) -> Response:
    if isinstance(error, Refusal):
        refusal = error
    elif isinstance(error, HTTPException):
        refusal = Refusal(error.code or 500, error.name.lower().replace(" ", "_"), error.description or "")
    else:
        refusal = Refusal(422, "not_accepted", str(error))
    response = wire.reply(refusal.to_dict(), refusal.status)
    response.headers.update(refusal.headers())
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    if refusal.status == 401 and request.path == "/":
        # Basic makes a browser ask for the token, which suits the dashboard and not a background script.
        response.headers["WWW-Authenticate"] = 'Basic realm="hateblur"'
    return response
