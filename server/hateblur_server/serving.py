"""Listen on a port and run an application there: under gunicorn, or under waitress on Windows."""

import ctypes
import errno
import logging
import platform
import socket
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from hateblur.errors import HateblurError
from hateblur_server import limits
from hateblur_server.errors import without_user_text

if TYPE_CHECKING:
    from flask import Flask

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=limits.MAX_CONNECTIONS)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = (
                f"Port {port} is in use. hateblur may be running already; if not, choose another --port."
            )
            raise HateblurError(message) from error
        raise HateblurError(f"Cannot listen on {host}, port {port}: {error}") from error


def run(make_app: Callable[[], "Flask"], listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Serve until stopped. `make_app` runs in the worker, again if it is replaced; `on_ready` once."""
    _tune_process()
    if sys.platform == "win32":
        run_waitress(make_app, listener, on_ready)
    else:
        from hateblur_server.gunicorn_server import run_gunicorn

        run_gunicorn(make_app, listener, on_ready)


def _tune_process() -> None:
    # sqlite-utils imports pandas wherever it finds it, which the server has no use or room for.
    sys.modules.setdefault("pandas", None)  # type: ignore[arg-type]
    # After each call to a model, a small request waits this long for a large one to yield.
    sys.setswitchinterval(0.001)
    if platform.libc_ver()[0] == "glibc":
        # Left to itself, it keeps the memory of the largest request so far, in each of many pools.
        for option, value in ((_M_MMAP_THRESHOLD, 2 << 20), (_M_TRIM_THRESHOLD, 4 << 20), (_M_ARENA_MAX, 2)):
            ctypes.CDLL(None).mallopt(option, value)


def run_waitress(
    make_app: Callable[[], "Flask"], listener: socket.socket, on_ready: Callable[[], None]
) -> None:
    import waitress

    log = logging.getLogger("waitress")
    log.setLevel(logging.ERROR)
    log.addFilter(without_user_text)
    past_any_limit = 2 * limits.MAX_REQUEST_BYTES
    server = waitress.create_server(
        make_app(),
        sockets=[listener],
        # More than the queues hold, so that a thread is always free to say that they are full.
        threads=limits.MAX_SMALL_REQUESTS + limits.MAX_LARGE_REQUESTS + limits.MAX_WAITERS + 8,
        connection_limit=500,  # Windows selects on at most 512 sockets
        channel_timeout=limits.PATIENCE_SECONDS,
        max_request_body_size=past_any_limit,
        # Otherwise waitress would spill page text to temporary files.
        inbuf_overflow=past_any_limit,
        outbuf_overflow=sys.maxsize,
    )
    on_ready()
    server.run()
