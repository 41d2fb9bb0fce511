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
    on_terminal = sys.stdout is not None and sys.stdout.isatty()  # pythonw has no stdout
    port = "" if address.endswith(f":{DEFAULT_PORT}") else f" --port {address.rpartition(':')[2]}"
    link = dashboard_link(address, data_home()) if on_terminal else f"run `hateblur dashboard{port}`"
    return (
        f"hateblur is listening on {address}\n"
        f"  Dashboard: {link}\n"
        "  Extension: run `hateblur extension DIR`, open chrome://extensions, switch on\n"
        "             Developer mode, choose Load unpacked and pick DIR.\n"
        "  Stop with Ctrl-C."
    )


@click.command()
@port_option
@click.option("--open/--no-open", "open_browser", default=True, help="Open the link, or only print it.")
def dashboard(port: int, open_browser: bool) -> None:
    """Open the dashboard: profiles, PIN, history and corrections.

    The link holds the dashboard's token, and the browser remembers it.
    """
    link = dashboard_link(server_address(DEFAULT_HOST, port), data_home())
    click.echo(link)
    if open_browser:
        import webbrowser

        webbrowser.open(link)


@click.command("reset-pin")
def reset_pin() -> None:
    """Remove a forgotten PIN. The dashboard will say that this was done.

    Run it as the user who runs the server, or as an administrator with HATEBLUR_HOME set to that user's
    data folder. A running server notices by itself.
    """
    from hateblur_server.database import FILE_NAME
    from hateblur_server.pin import PinLock
    from hateblur_server.store import Store

    home = data_home()
    if not (home / FILE_NAME).exists():
        raise HateblurError(
            f"There are no settings in {home}. Set HATEBLUR_HOME to the server's data folder."
        )
    was_set = PinLock(Store(home)).reset()
    click.echo(
        "The PIN is removed. Set a new one with `hateblur dashboard`." if was_set else "No PIN is set."
    )


@click.group()
def service() -> None:
    """Start the server whenever you log in."""


@service.command()
@port_option
@model_option
def install(port: int, model: Path | None) -> None:
    """Start the server at every log-in, for this user."""
    from hateblur_server.service import Launch, manager

    arguments = ["--port", str(port)]
    if model:
        from hateblur.bundle import Bundle

        Bundle.open(model)  # refused now, not unseen at the next log-in
        arguments += ["--model", str(model.absolute())]
    click.echo(manager().install(Launch(arguments, data_home().absolute())))


@service.command()
def uninstall() -> None:
    """Stop starting the server at log-in. Settings are kept."""
    from hateblur_server.service import manager

    removed = manager().uninstall()
    click.echo("hateblur no longer starts at log-in." if removed else "The service is not installed.")
