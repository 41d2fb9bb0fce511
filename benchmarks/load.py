"""Put a server of our own under load, over loopback, and print the figures as JSON.

    python benchmarks/load.py [--seconds 120] [--clients 50] [--texts FILE_OR_FOLDER] [--model BUNDLE]

1. Start: the time to the first answer, memory, and CPU while idle.
2. Crowd: many clients send screenfuls without a break, and honour Retry-After.
3. Beside: one client sends the largest requests allowed, while a tab asks for a screenful now and then.

Memory and CPU are read from /proc, so this needs Linux. It exits with 1 on any failure but a proper 503.
"""

import argparse
import http.client
import json
import os
import random
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hateblur_server import limits

SCREENFUL = 30
PARTS = (
    ["My neighbour", "The new teacher", "That referee", "Our team", "This idiot", "Nobody here"],
    ["really loves", "never finished", "has ruined", "wrote about", "cannot stand", "paid for"],
    ["the match", "a long report", "your stupid plan", "the garden", "that film 😀", "dinner"],
    ["last night.", "again, lol.", "and I am fine with it.", "so shut up.", "before the rain came."],
)


@dataclass(frozen=True)
class Answer:
    outcome: str
    seconds: float


class Server:
    def __init__(self, port: int, master: int) -> None:
        self.port = port
        workers = Path(f"/proc/{master}/task/{master}/children").read_text().split()
        self._processes = [Path("/proc", pid) for pid in (str(master), *workers)]

    def megabytes(self) -> float:
        """Resident memory of all its processes. Pages that they share count once for each."""
        pages = sum(int((process / "statm").read_text().split()[1]) for process in self._processes)
        return round(pages * os.sysconf("SC_PAGE_SIZE") / 1e6, 1)

    def cpu_seconds(self) -> float:
        fields = [(process / "stat").read_text().rpartition(")")[2].split() for process in self._processes]
        return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)


@contextmanager
def running_server(model: Path | None) -> Iterator[Server]:
    command = [sys.executable, "-m", "hateblur", "serve", "--port", "0"]
    command += ["--model", str(model)] if model else []
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"HATEBLUR_HOME": home, "HATEBLUR_TOKEN": ""}
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
        ) as process:
            try:
                if not process.stdout or "listening" not in (line := process.stdout.readline()):
                    sys.exit("The server did not start.")
                yield Server(int(line.rpartition(":")[2]), process.pid)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def read_texts(source: Path | None) -> list[str]:
    if source is None:
        chance = random.Random(0)
        return [" ".join(chance.choice(words) for words in PARTS) for _ in range(5000)]
    files = sorted(source.glob("*.txt")) if source.is_dir() else [source]
    lines = (line.strip() for file in files for line in file.read_text("utf-8").splitlines())
    return [line for line in lines if 20 <= len(line) <= 500] or sys.exit(f"No texts in {source}.")


def screenful(texts: list[str], chance: random.Random) -> bytes:
    return json.dumps({"texts": chance.choices(texts, k=SCREENFUL), "site": "load.example"}).encode()


def largest(texts: list[str]) -> bytes:
    """As many of the longest texts as fit a request."""
    chosen: list[str] = []
    chance, size = random.Random(0), 20
    while True:
        text = " ".join(chance.choices(texts, k=5000))[: limits.MAX_TEXT_LENGTH]
        if (size := size + len(json.dumps(text)) + 2) > limits.MAX_REQUEST_BYTES:
            return json.dumps({"texts": chosen}).encode()
        chosen.append(text)


def ask(connection: http.client.HTTPConnection, body: bytes) -> Answer:
    started = time.perf_counter()
    try:
        connection.request("POST", "/v1/scan", body)
        reply = connection.getresponse()
        json.loads(reply.read())
        proper = reply.status != 503 or reply.headers["Retry-After"]
        outcome = str(reply.status) if proper else "503 without Retry-After"
    except (OSError, ValueError, http.client.HTTPException) as error:
        connection.close()
        outcome = type(error).__name__
    return Answer(outcome, time.perf_counter() - started)


def keep_asking(
    connection: http.client.HTTPConnection, body: Callable[[], bytes], stop: threading.Event, pause: float = 0
) -> list[Answer]:
    answers = []
    with closing(connection):
        while not stop.is_set():
            answers.append(ask(connection, body()))
            stop.wait(pause if answers[-1].outcome == "200" else limits.RETRY_SECONDS)
    return answers


def watch_memory(server: Server, seconds: float, stop: threading.Event) -> dict[str, float]:
    samples, end = [], time.monotonic() + seconds
    try:
        while time.monotonic() < end:
            time.sleep(0.1)
            samples.append(server.megabytes())
    finally:
        stop.set()
    quarter = max(len(samples) // 4, 1)
    return {
        "peak": max(samples),
        "first_quarter": statistics.median_low(samples[:quarter]),
        "last_quarter": statistics.median_low(samples[-quarter:]),
    }


def summary(answers: list[Answer]) -> dict[str, object]:
    figures: dict[str, object] = {"outcomes": Counter(answer.outcome for answer in answers)}
    for outcome in ("200", "503"):
        if times := sorted(answer.seconds for answer in answers if answer.outcome == outcome):
            shares = {"median": 0.5, "p95": 0.95, "max": 1}
            figures[f"ms_for_{outcome}"] = {
                name: round(1000 * times[round(share * (len(times) - 1))]) for name, share in shares.items()
            }
    return figures


def crowd(
    server: Server, texts: list[str], seconds: float, clients: int
) -> tuple[dict[str, object], list[Answer]]:
    stop, started = threading.Event(), time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        bodies = [partial(screenful, texts, random.Random(number)) for number in range(clients)]
        running = [pool.submit(keep_asking, server.connect(), body, stop) for body in bodies]
        memory = watch_memory(server, seconds, stop)
        answers = [answer for client in running for answer in client.result()]
    rate = SCREENFUL * sum(answer.outcome == "200" for answer in answers) / (time.perf_counter() - started)
    return {"clients": clients, "texts_a_second": round(rate), **summary(answers), "mb": memory}, answers


def beside(server: Server, texts: list[str], seconds: float) -> tuple[dict[str, object], list[Answer]]:
    stop, body, heavy = threading.Event(), largest(texts), server.connect()
    with ThreadPoolExecutor(2) as pool:
        large = pool.submit(keep_asking, heavy, lambda: body, stop)
        tab = pool.submit(
            keep_asking, server.connect(), partial(screenful, texts, random.Random(0)), stop, 0.25
        )
        memory = watch_memory(server, seconds, stop)
        small = tab.result()
        # The request still in flight is cut off by us, and is left out of the count.
        cut_off = heavy.sock is not None
        with suppress(AttributeError, OSError):
            heavy.sock.shutdown(socket.SHUT_RDWR)
        whole = large.result()[: -1 if cut_off else None]
    return {"screenful": summary(small), "largest": summary(whole), "mb": memory}, small + whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--seconds", type=float, default=120, help="for the crowd, and again for the large requests"
    )
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--texts", type=Path, help="a text file, or a folder of .txt files, one text a line")
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    if not (1 <= options.seconds <= 1800 and 1 <= options.clients <= 200):
        parser.error("--seconds is from 1 to 1800, and --clients from 1 to 200")
    texts = read_texts(options.texts)

    started = time.perf_counter()
    with running_server(options.model) as server:
        with closing(server.connect()) as connection:
            first = ask(connection, json.dumps({"texts": texts[:1]}).encode())
        start = {"first_answer_ms": round(1000 * (time.perf_counter() - started)), "mb": server.megabytes()}
        idle, before = min(options.seconds, 10), server.cpu_seconds()
        time.sleep(idle)
        start["idle_cpu_percent"] = round(100 * (server.cpu_seconds() - before) / idle, 2)
        crowded, many = crowd(server, texts, options.seconds, options.clients)
        loaded, mixed = beside(server, texts, options.seconds)
    figures = {"seconds": options.seconds, "start": start, "crowd": crowded, "beside_the_largest": loaded}
    print(json.dumps(figures, indent=2))
    sys.exit(any(answer.outcome not in ("200", "503") for answer in [first, *many, *mixed]))


if __name__ == "__main__":
    main()
