"""The commands that run and look after the server."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hateblur.errors import HateblurError
from hateblur.home import data_home
from hateblur_server.dashboard_token import dashboard_link
from hateblur_server.hosts import is_loopback, server_address

if TYPE_CHECKING:
    from flask import Flask

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8756
MIN_TOKEN_LENGTH = 16

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="The server's port.",
)
model_option = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="BUNDLE",
    help="Use this bundle, not the built-in one.",
)


@click.command()
@click.option("--host", default=DEFAULT_HOST, show_default=True, help="Any but loopback needs a token.")
@port_option
@model_option
@click.option(
    "--token",
    envvar="HATEBLUR_TOKEN",
    show_envvar=True,
    help="A secret that every request must carry. Other users can see options, so prefer the variable.",
)
def serve(host: str, port: int, model: Path | None, token: str | None) -> None:
    """Run the server that the extension and the dashboard talk to."""
    from hateblur_server import serving

    host = host.strip("[]")
    _check_token(host, token)
    listener = serving.listen(host, port)
    address = server_address(host, listener.getsockname()[1])

    def make_app() -> "Flask":
        from hateblur_server.app import create_app

        return create_app(model=model, token=token, loopback=is_loopback(host))

    serving.run(make_app, listener, lambda: click.echo(_welcome(address)))


def _check_token(host: str, token: str | None) -> None:
    if token is None and not is_loopback(host):
        raise HateblurError(
            f"Other machines can reach --host {host}, so it needs a token. "
            f"Set HATEBLUR_TOKEN to a secret of at least {MIN_TOKEN_LENGTH} characters."
        )
    if token is not None and (len(token) < MIN_TOKEN_LENGTH or not all("!" <= c <= "~" for c in token)):
        raise HateblurError(f"The token needs at least {MIN_TOKEN_LENGTH} ASCII characters, and no spaces.")


def _welcome(address: str) -> str:
    # The link holds a secret, so it is shown on a terminal and kept out of logs.
    dashboard = dashboard_link(address, data_home()) if sys.stdout.isatty() else "run `hateblur dashboard`"
    return (
        f"hateblur is listening on {address}\n"
        f"  Dashboard: {dashboard}\n"
        "  Extension: run `hateblur extension DIR`, open chrome://extensions, switch on\n"
        "             Developer mode, choose Load unpacked and pick DIR.\n"
        "  Stop with Ctrl-C."
    )
