"""Room for requests in progress. One that finds none is refused at once, not left waiting."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from hateblur_server.errors import Refusal
from hateblur_server.limits import RETRY_SECONDS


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
