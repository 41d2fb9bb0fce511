"""Room for requests in progress. One that finds none is refused at once, not left waiting."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from hateblur_server.errors import Refusal
from hateblur_server.limits import RETRY_SECONDS

Outcome = TypeVar("Outcome")


class Queue:
    def __init__(self, room: int, holds: str) -> None:
        self._room, self._holds = room, holds
        self._lock = threading.Lock()

    @contextmanager
    def place(self, size: int = 1) -> Iterator[None]:
        with self._lock:
            if size > self._room:
                message = f"The server is busy: its queue of {self._holds} is full. Try again shortly."
                raise Refusal(503, "busy", message, retry_after=RETRY_SECONDS)
            self._room -= size
        try:
            yield
        finally:
            with self._lock:
                self._room += size


class ScanQueue(Queue):
    """A queue whose requests take turns, in order, on a few threads.

    Each thread that runs the model keeps memory of its own, and more threads than cores gain nothing.
    """

    def __init__(self, room: int, holds: str, threads: int) -> None:
        super().__init__(room, holds)
        self._threads = ThreadPoolExecutor(threads, "scan")

    def run(self, work: Callable[..., Outcome], *arguments: object) -> Outcome:
        return self._threads.submit(work, *arguments).result()
