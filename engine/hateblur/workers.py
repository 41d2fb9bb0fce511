"""Spread one call's work over the cores. ONNX Runtime releases the GIL, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """The caller works too, so a small call never waits behind a large one, and calls may nest."""

    def __init__(self, threads: int) -> None:
        self._helpers = threads - 1
        self._pool = ThreadPoolExecutor(max(self._helpers, 1), "hateblur")

    def map(self, work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
        if len(items) < 2 or not self._helpers:
            return [work(item) for item in items]
        waiting = deque(enumerate(items))
        outcomes: dict[int, Outcome] = {}

        def drain() -> None:
            while True:
                try:
                    number, item = waiting.popleft()
                except IndexError:
                    return
                outcomes[number] = work(item)

        helpers = [self._pool.submit(drain) for _ in range(min(self._helpers, len(items) - 1))]
        try:
            drain()
        finally:
            waiting.clear()
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
        return [outcomes[number] for number in range(len(items))]
