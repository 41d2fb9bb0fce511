"""The server in a process of its own, on a free loopback port."""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

DOUBLE = Path(__file__).with_name("scanner_double.py")


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return outcome


class ServerProcess:
    def __init__(self, folder, *arguments, patience=10):
        self.home, self.log = folder / "home", folder / "server.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, DOUBLE, *arguments],
                env=os.environ | {"HATEBLUR_HOME": str(self.home), "PATIENCE": str(patience)},
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
        self.port, self.worker = map(int, self.process.stdout.readline().split())
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def connection(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)

    def socket(self, sending=b""):
        connected = socket.create_connection(("127.0.0.1", self.port), timeout=30)
        connected.sendall(sending)
        return connected

    def begin(self, method, path, body=None, connection=None):
        """Send a request, and leave its reply to `finish`."""
        connection = connection or self.connection()
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body)
        return connection

    def ask(self, method, path, body=None):
        with closing(self.begin(method, path, body)) as connection:
            return finish(connection)

    def scan(self, *texts):
        return self.ask("POST", "/v1/scan", {"texts": texts})


def finish(connection):
    response = connection.getresponse()
    response.json = json.loads(response.read() or "null")
    return response
