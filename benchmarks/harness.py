"""What the benchmarks share: a server of their own, and readings of the machine."""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import psutil

from hateblur.workers import usable_cores

HATEBLUR = (sys.executable, "-m", "hateblur")
PEER = "unitary/toxic-bert"  # Detoxify's model


@dataclass
class Server:
    port: int
    pid: int
    home: Path
    seconds_to_answer: float = 0.0

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port, timeout=300)

    def scan(self, texts: Sequence[str], **options: object) -> list[dict[str, Any]]:
        body = json.dumps({"texts": texts, **options}).encode()
        with closing(self.connect()) as connection:
            connection.request("POST", "/v1/scan", body, {"Content-Type": "application/json"})
            results: list[dict[str, Any]] = json.load(connection.getresponse())["results"]
        return results


@contextmanager
def running_server(model: Path | None = None, port: int = 0) -> Iterator[Server]:
    """`hateblur serve` with fresh settings, once it has answered a first scan."""
    command = [*HATEBLUR, "serve", "--port", str(port), *(["--model", str(model)] if model else [])]
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"HATEBLUR_HOME": home, "HATEBLUR_TOKEN": ""}
        start = time.perf_counter()
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                if not process.stdout or "listening" not in (line := process.stdout.readline()):
                    raise RuntimeError("The server did not start.")
                server = Server(int(line.rpartition(":")[2]), process.pid, Path(home))
                server.scan(["Is anybody there?"])
                server.seconds_to_answer = time.perf_counter() - start
                yield server
            finally:
                process.terminate()


def _family(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def memory_mb(pid: int) -> float:
    """Resident memory of a process and its children. Pages that they share count once for each."""
    return float(sum(process.memory_info().rss for process in _family(pid)) / 1e6)


def cpu_seconds(pid: int) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in _family(pid)))


def cpu_name() -> str:
    path = Path("/proc/cpuinfo")
    details = path.read_text() if path.exists() else ""
    names = (line.partition(":")[2].strip() for line in details.splitlines() if line.startswith("model name"))
    features = [name for name in ("avx2", "avx512_vnni", "amx_int8") if name in details]
    return ", ".join([next(names, platform.processor()), f"{usable_cores()} cores", *features])
