"""The server as a process: full queues, slow clients, kills and shutdown."""

import os
import select
import signal
import socket
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from server_process import ServerProcess, eventually, finish

from hateblur_server import limits

HEAD = b"POST /v1/scan HTTP/1.1\r\nHost: localhost\r\n"
STALLS = [
    b"",
    b"POST /v1/sc",
    HEAD + b"Content-Length: 4000000\r\n\r\n{",
    HEAD + b"Transfer-Encoding: chunked\r\n\r\n5\r\n{",
    b"GET /v1/health HTTP/1.0\r\n\r\n",  # answered, but never hangs up
]


class Gate:
    """Holds scans in the double until it is opened."""

    def __init__(self, server, folder):
        self._server, self._path, self._held = server, folder / "gate", []

    def hold(self, number, padding=0):
        body = {"texts": [f"hold:{self._path}", *["a" * 100_000] * padding]}
        self._held += [self._server.begin("POST", "/v1/scan", body) for _ in range(number)]
        eventually(self._path.with_suffix(".held").exists)

    def first_reply(self):
        (ready, *_), _, _ = select.select([connection.sock for connection in self._held], [], [], 30)
        (answered,) = (connection for connection in self._held if connection.sock is ready)
        self._held.remove(answered)
        with closing(answered):
            return finish(answered)

    def open(self):
        self._path.touch()
        statuses = {finish(connection).status for connection in self._held}
        for connection in self._held:
            connection.close()
        return statuses


def read_all(connected):
    with connected, connected.makefile("rb") as reply:
        return reply.read()


def test_past_the_queue_limit_comes_a_503_and_those_within_it_are_served(server, tmp_path):
    gate = Gate(server, tmp_path)
    gate.hold(limits.MAX_SMALL_REQUESTS + 1)
    refused = gate.first_reply()
    assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
    assert server.ask("GET", "/v1/health").status == 200
    assert gate.open() == {200}
    assert server.scan("one more").status == 200


def test_a_screenful_is_served_beside_the_largest_requests(server, tmp_path):
    gate = Gate(server, tmp_path)
    gate.hold(3, padding=41)
    assert gate.first_reply().status == 503
    with closing(server.connection()) as connection:
        for texts, status in ((41, 503), (50, 413), (0, 200)):  # the connection outlives both refusals
            server.begin("POST", "/v1/scan", {"texts": ["a" * 100_000] * texts}, connection)
            assert finish(connection).status == status
    assert server.scan(*["a sentence"] * 40).status == 200
    assert gate.open() == {200}


def test_a_chunked_body_has_the_same_limit(server):
    assert server.ask("POST", "/v1/scan", iter([b'{"texts":', b'["idiot"]}'])).status == 200
    assert server.ask("POST", "/v1/scan", iter([b" " * 1_000_000] * 5)).status == 413


def test_slow_and_silent_clients_do_not_block_others(tmp_path):
    # With endless patience, only a free thread can answer.
    with ServerProcess(tmp_path, patience=3600) as server, ExitStack() as stalled:
        for stall in STALLS * 40:
            stalled.enter_context(server.socket(stall))
        assert server.scan("idiot").status == server.scan("a" * 100_000).status == 200
        assert server.log.read_text() == ""


def test_a_client_that_stalls_is_dropped(tmp_path):
    with ServerProcess(tmp_path, patience=0.3) as server:
        in_head, in_body = server.socket(STALLS[1]), server.socket(STALLS[2])
        assert read_all(in_head) == b""
        assert b"incomplete_body" in read_all(in_body)
        assert server.log.read_text() == ""


def test_logs_hold_no_user_text(server):
    assert server.scan("crash private").status == 500
    late = server.begin("POST", "/v1/scan?private", {"texts": ["a" * 100_000, "crash private"]})
    with closing(late), pytest.raises(Exception, match="IncompleteRead"):
        finish(late)
    for malformed in (
        b"private words\r\n\r\n",
        b"GET /" + b"private" * 2000 + b" HTTP/1.1\r\n\r\n",
        HEAD + b"private header\r\n\r\n",
        HEAD + b"Content-Length: private\r\n\r\n",
        HEAD + b"Transfer-Encoding: chunked\r\n\r\nprivate\r\n",
    ):
        head, _, body = read_all(server.socket(malformed)).partition(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 4") and body.startswith(b'{"error"')
    log = server.log.read_text()
    assert log.count("Internal error: RuntimeError") == 2 and "private" not in log


def test_a_killed_worker_is_replaced_with_its_settings(tmp_path):
    with ServerProcess(tmp_path) as server:
        server.ask("PATCH", "/v1/settings", {"level": "strict"})
        os.kill(server.worker, signal.SIGKILL)
        eventually(lambda: "SIGKILL" in server.log.read_text())
        assert server.ask("GET", "/v1/settings").json["level"] == "strict"


def test_the_master_stays_small(server):
    maps = Path(f"/proc/{server.process.pid}/maps")
    if not maps.exists():
        pytest.skip("needs /proc")
    assert not [name for name in ("numpy", "onnxruntime", "sqlite") if name in maps.read_text()]


@pytest.mark.parametrize("stop", ["SIGTERM", "Ctrl-C", "master killed"])
def test_shutdown_finishes_the_requests_in_flight(tmp_path, stop):
    with ServerProcess(tmp_path) as server, server.socket():
        revision = server.ask("GET", "/v1/settings").json["revision"]
        waiter = server.begin("GET", f"/v1/settings?after={revision}")
        gate = Gate(server, tmp_path)
        gate.hold(1)
        if stop == "Ctrl-C":
            os.killpg(server.process.pid, signal.SIGINT)
        else:
            server.process.send_signal(signal.SIGTERM if stop == "SIGTERM" else signal.SIGKILL)
        with closing(waiter):
            assert finish(waiter).status == 200  # the worker has heard
        assert gate.open() == {200}
        server.process.communicate(timeout=25)  # until both processes have closed the pipe
        assert server.process.returncode == (-signal.SIGKILL if stop == "master killed" else 0)
        assert server.log.read_text() == ""
        socket.create_server(("127.0.0.1", server.port)).close()


def test_waitress_serves_the_same_app(tmp_path):
    with ServerProcess(tmp_path, "waitress") as server:
        assert server.scan("idiot").json["results"][0]["label"] == "offensive"
        assert len(server.scan(*["a" * 100_000] * 3).json["results"]) == 3
        assert server.scan(*["a" * 100_000] * 50).json["error"]["code"] == "too_large"
