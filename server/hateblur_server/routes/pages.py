"""What needs neither PIN nor dashboard token to read: the dashboard's page, and the API's description."""

import mimetypes

from flask import Blueprint, Response, current_app

from hateblur_server import openapi, wire

pages = Blueprint("pages", __name__)

# Windows' registry often calls scripts plain text, which browsers then refuse to run.
mimetypes.add_type("text/javascript", ".js")


@pages.get("/")
def dashboard() -> Response:
    return current_app.send_static_file("index.html")


@pages.get("/v1/openapi.json")
def description() -> Response:
    return wire.reply(openapi.describe(current_app))
