"""Put a server of our own under load, over loopback.

    python benchmarks/load.py [--only crowd|largest] [--seconds 120] [--clients 50] [--megabytes 4]

crowd:   many clients send screenfuls without a break, and honour Retry-After.
largest: one client sends the largest request allowed, all of it abuse, while a tab asks for screenfuls.

It exits with 1 on any answer but 200, or 503 with Retry-After.
"""

import argparse
import json
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from itertools import islice
from pathlib import Path
from statistics import median

from harness import Server, cpu_name, memory_mb, running_server
from posts import posts

from hateblur_server import limits

SCREENFUL = 20
ABUSIVE = 0.1
TAB_PAUSE_SECONDS = 0.25


@dataclass(frozen=True)
class Answer:
    outcome: str
    seconds: float


def screenfuls(seed: int) -> Iterator[bytes]:
    feed = posts(ABUSIVE, seed)
    while True:
        yield json.dumps({"texts": list(islice(feed, SCREENFUL)), "site": "load.example"}).encode()


def largest(size: float) -> bytes:
    """As many of the longest texts as fit in `size` bytes."""
    abuse, body = posts(abusive=1), b""
    texts: list[str] = []
    while len(longer := json.dumps({"texts": texts}, ensure_ascii=False).encode()) <= size:
        body = longer
        texts.append(" ".join(islice(abuse, 2000))[: limits.MAX_TEXT_LENGTH])
    return body


def ask(connection: HTTPConnection, body: bytes) -> Answer:
    start = time.perf_counter()
    try:
        connection.request("POST", "/v1/scan", body)
        reply = connection.getresponse()
        json.load(reply)
        proper = reply.status != 503 or reply.headers["Retry-After"]
        outcome = str(reply.status) if proper else "503 without Retry-After"
    except (OSError, ValueError, HTTPException) as error:
        connection.close()
        outcome = type(error).__name__
    return Answer(outcome, time.perf_counter() - start)


def under_load(
    server: Server, clients: int, pause: float, is_over: Callable[[], bool]
) -> tuple[list[Answer], list[float]]:
    """Every answer that the clients got, and the server's memory five times a second."""
    stop = threading.Event()

    def keep_asking(seed: int) -> list[Answer]:
        answers, bodies = [], screenfuls(seed)
        with closing(server.connect()) as connection:
            while not stop.is_set():
                answers.append(ask(connection, next(bodies)))
                stop.wait(pause if answers[-1].outcome == "200" else limits.RETRY_SECONDS)
        return answers

    memory: list[float] = []
    with ThreadPoolExecutor(clients) as pool:
        asked = pool.map(keep_asking, range(clients))
        try:
            while not (memory and is_over()):
                time.sleep(0.2)
                memory.append(memory_mb(server.pid))
        finally:
            stop.set()
        return [answer for answers in asked for answer in answers], memory


def row(load: str, answers: list[Answer], memory: list[float]) -> str:
    outcomes = ", ".join(f"{n:,} × {name}" for name, n in Counter(a.outcome for a in answers).most_common())
    times = sorted(1000 * answer.seconds for answer in answers if answer.outcome == "200") or [0]
    waits = " / ".join(f"{times[round(share * (len(times) - 1))]:.0f}" for share in (0.5, 0.95, 1))
    quarter = max(len(memory) // 4, 1)
    megabytes = f"{median(memory[:quarter]):.0f} / {median(memory[-quarter:]):.0f} / {max(memory):.0f}"
    return f"| {load} | {outcomes} | {waits} | {megabytes} |"


def crowd(server: Server, clients: int, seconds: float) -> list[Answer]:
    end = time.monotonic() + seconds
    answers, memory = under_load(server, clients, 0, lambda: time.monotonic() > end)
    print(row(f"{clients} clients for {seconds:.0f} s", answers, memory), flush=True)
    return answers


def beside(server: Server, body: bytes) -> list[Answer]:
    with closing(server.connect()) as connection, ThreadPoolExecutor(1) as sender:
        large = sender.submit(ask, connection, body)
        answers, memory = under_load(server, 1, TAB_PAUSE_SECONDS, large.done)
    load = f"One tab, beside {len(body) / 2**20:.1f} MB of abuse that takes {large.result().seconds:.0f} s"
    print(row(load, answers, memory))
    return [*answers, large.result()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=["crowd", "largest"])
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--megabytes", type=float, default=limits.MAX_REQUEST_BYTES >> 20)
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    print(f"{cpu_name()}\n")
    print("| Load | Answers | A screenful: median / p95 / worst (ms) | Memory: early / late / peak (MB) |")
    print("|---|---|---|---|")
    answers = []
    with running_server(options.model) as server:
        if options.only != "largest":
            answers += crowd(server, options.clients, options.seconds)
        if options.only != "crowd":
            answers += beside(server, largest(options.megabytes * 2**20))
    if failures := {answer.outcome for answer in answers} - {"200", "503"}:
        sys.exit(f"Failures: {', '.join(sorted(failures))}")


if __name__ == "__main__":
    main()
