"""gunicorn with one threaded worker, which it replaces if it dies.

This file leans on the insides of gunicorn's threaded worker, so pyproject.toml holds its major version.
The worker as shipped waits for a slow client without end, and closes connections on the thread that
accepts them, where one client that does not hang up stalls all others for two seconds.
"""

import errno
import json
import logging
import os
import re
import resource
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.workers import gthread

from hateblur.errors import HateblurError
from hateblur_server import limits
from hateblur_server.errors import Refusal, without_user_text

if TYPE_CHECKING:
    from flask import Flask

# Long enough for the largest request on a slow machine. A second Ctrl-C stops at once.
SHUTDOWN_SECONDS = 900
FIRST_BYTE_SECONDS = 0.05
LINGER_SECONDS = 2


class _ClientSocket(socket.socket):
    """A socket that gives up on a client which takes too long to send, or stops reading."""

    deadline = 0.0

    def setblocking(self, flag: bool) -> None:
        self.settimeout(limits.PATIENCE_SECONDS if flag else 0)

    def recv(self, size: int, flags: int = 0) -> bytes:
        if (left := self.deadline - time.monotonic()) > 0:
            self.settimeout(left)
            try:
                return super().recv(size, flags)
            except TimeoutError:
                pass
            finally:
                self.setblocking(True)
        raise ConnectionResetError(errno.ECONNRESET, "the client is too slow")

    def sendall(self, data: Any, flags: int = 0) -> None:
        try:
            super().sendall(data, flags)
        except TimeoutError as error:
            raise BrokenPipeError(errno.EPIPE, "the client does not read") from error

    def linger(self) -> None:
        """Let the client finish sending. Closing on unread bytes would destroy the reply on its way."""
        self.deadline = time.monotonic() + LINGER_SECONDS
        with suppress(OSError):
            self.shutdown(socket.SHUT_WR)
            while self.recv(1 << 16):
                pass
        self.deadline = 0


class Worker(gthread.ThreadWorker):  # type: ignore[misc]
    def init_signals(self) -> None:
        super().init_signals()
        # The terminal sends these to both processes. The master decides what follows.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    def handle_exit(self, sig: int, frame: object) -> None:
        super().handle_exit(sig, frame)
        if app := getattr(self, "wsgi", None):
            self.method_queue.defer(app.extensions["hateblur"].store.release_waiters)

    def is_parent_alive(self) -> bool:
        if not (alive := bool(super().is_parent_alive())):
            self.handle_exit(signal.SIGTERM, None)  # or a waiting extension would keep the port taken
        return alive

    def murder_pending(self) -> None:
        if not self.alive:  # a connection that has sent nothing is no request in flight
            for conn in self.pending_conns:
                conn.timeout = 0
        super().murder_pending()

    def handle(self, conn: Any) -> object:
        if not isinstance(conn.sock, _ClientSocket):
            conn.sock = _ClientSocket(fileno=conn.sock.detach())
        if not conn.wait_for_data(FIRST_BYTE_SECONDS):
            return gthread._DEFER  # back to the poller, where silence costs no thread
        conn.sock.deadline = time.monotonic() + limits.PATIENCE_SECONDS
        if not (keep_open := super().handle(conn)):
            conn.sock.linger()
        return keep_open

    def handle_request(self, req: Any, conn: Any) -> bool:
        if not super().handle_request(req, conn):
            return False
        # A refused request is read to its end, so that the connection stays good for the retry.
        try:
            while req.body.read(1 << 16):
                pass
        except (OSError, ParseException):
            return False
        return True

    def handle_error(self, req: object, client: socket.socket, addr: object, exc: Exception) -> None:
        """Answer in JSON. gunicorn would answer in HTML, and copy the client's bytes to the log."""
        if isinstance(exc, ParseException):
            status = {LimitRequestLine: 414, LimitRequestHeaders: 431}.get(type(exc), 400)
            cause = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(exc).__name__).lower()
            refusal = Refusal(status, "bad_http", f"The request is not HTTP that we accept: {cause}.")
        else:
            self.log.exception("Error handling a request")
            refusal = Refusal(500, "internal_server_error", "The server failed. Its log says where.")
        body = json.dumps(refusal.to_dict())
        with suppress(OSError):
            client.sendall(
                f"HTTP/1.1 {refusal.status} {HTTPStatus(refusal.status).phrase}\r\nConnection: close\r\n"
                f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
            )


class _Master(Arbiter):  # type: ignore[misc]
    """Ctrl-C and a closed terminal stop the server as SIGTERM does: after the requests in flight."""

    def init_signals(self) -> None:
        under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
        super().init_signals()
        if under_nohup:
            signal.signal(signal.SIGHUP, signal.SIG_IGN)

    handle_int = handle_hup = Arbiter.handle_term


class _Application(BaseApplication):  # type: ignore[misc]
    def __init__(self, make_app: Callable[[], "Flask"], options: dict[str, object]) -> None:
        self._make_app, self._options = make_app, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> "Flask":
        try:
            return self._make_app()
        except (HateblurError, OSError) as error:
            print(f"Error: {error}", file=sys.stderr, flush=True)
            os._exit(Arbiter.APP_LOAD_ERROR)


def _not_about_a_failed_start(record: logging.LogRecord) -> bool:
    # The worker has said why; gunicorn's three lines about it would bury that.
    text = record.getMessage()
    return not text.startswith(("Shutting down", "Reason:")) and not text.endswith(
        f"exited with code {Arbiter.APP_LOAD_ERROR}."
    )


def run_gunicorn(
    make_app: Callable[[], "Flask"], listener: socket.socket, on_ready: Callable[[], None]
) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # macOS starts with 256 open files
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * limits.MAX_CONNECTIONS), hard))
    log = logging.getLogger("gunicorn.error")
    log.addFilter(without_user_text)
    log.addFilter(_not_about_a_failed_start)
    options = {
        "bind": f"fd://{listener.detach()}",
        "worker_class": Worker,
        "workers": 1,  # one Scanner uses every core, and a second would double the memory
        "threads": limits.MAX_THREADS,  # started only as they are needed
        "worker_connections": limits.MAX_CONNECTIONS,
        "keepalive": 30,
        "timeout": 120,  # for the worker's heartbeat, which a long request does not stop
        "graceful_timeout": SHUTDOWN_SECONDS,
        "loglevel": "warning",
        "forwarded_allow_ips": "",
        "control_socket_disable": True,
        "post_worker_init": lambda worker: on_ready() if worker.age == 1 else None,
    }
    _Master(_Application(make_app, options)).run()
