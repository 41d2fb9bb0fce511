"""Scan on this machine: in threads at first, and in processes once the input proves long.

Threads start at once, but share one Python interpreter, and harmless text spends most of its time there.
"""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any

import hateblur
from hateblur.batch.job import Engine, Job, Scan
from hateblur.errors import HateblurError
from hateblur.results import Result

LONG_INPUT = 8  # batches in a row without a wait
MAX_PROCESSES = 16  # each holds the model, and one reader could not feed many more

_scan_here: Scan  # of a process in the pool


@contextmanager
def on_this_machine(job: Job) -> Iterator[Engine]:
    scan = job.load(hateblur.Scanner, job.model, threads=job.cores)

    def engine(batches: Iterator[list[str]]) -> Generator[list[Result], None, None]:
        nonlocal scan
        in_a_row = 0
        for texts in batches:
            yield scan(texts)
            in_a_row = in_a_row + 1 if texts else 0
            if in_a_row == LONG_INPUT and job.cores > 1:
                break
        else:
            return
        del scan
        yield from _in_processes(job, batches)

    yield engine


def _in_processes(job: Job, batches: Iterator[list[str]]) -> Iterator[list[Result]]:
    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    size = min(job.cores, MAX_PROCESSES)
    arguments = (job, hateblur.Scanner, -(-job.cores // size))
    pool = ProcessPoolExecutor(size, get_context("spawn"), _start, arguments)
    ahead: deque[Future[list[Result]]] = deque()
    try:
        # Ctrl-C is for this process to handle. The others inherit that, and so ignore it while they load.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        for _ in range(size):
            pool.submit(int)
        signal.signal(signal.SIGINT, handler)
        for texts in batches:
            ahead.append(pool.submit(_scan, texts))
            while len(ahead) > (2 * size if texts else 0):
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)
    except BrokenProcessPool as error:
        raise HateblurError("A scanning process was killed. If memory is short, lower --cores.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Job, scanner: Callable[..., Any], threads: int) -> None:
    global _scan_here
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows it is not inherited
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _scan_here = job.load(scanner, job.model, threads=threads)


def _scan(texts: list[str]) -> list[Result]:
    return _scan_here(texts)


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
