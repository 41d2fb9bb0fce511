"""Scan on this machine: in this process at first, and in more of them once the input proves long.

Threads start at once, but share one Python interpreter, and harmless text spends most of its time there.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import nullcontext
from functools import partial
from typing import Any

import hateblur
from hateblur.batch.job import Engine, Job, Scan
from hateblur.errors import HateblurError
from hateblur.results import Result

LONG_INPUT = 8  # batches in a row without a pause
MAX_PROCESSES = 16  # each holds the model, and one reader could not feed many more

_scan_in_helper: Scan


def on_this_machine(job: Job) -> nullcontext[Engine]:
    return nullcontext(partial(_engine, job, job.load(hateblur.Scanner, job.model, threads=job.cores)))


def _engine(job: Job, scan: Scan, batches: Iterator[list[str]]) -> Generator[list[Result], None, None]:
    in_a_row = 0
    for texts in batches:
        yield scan(texts)
        in_a_row = in_a_row + 1 if texts else 0
        if in_a_row == LONG_INPUT and job.cores > 1:
            yield from _with_helpers(job, scan, batches)


def _with_helpers(job: Job, scan: Scan, batches: Iterator[list[str]]) -> Iterator[list[Result]]:
    """Each helper is given two batches at a time. While they all have theirs, this process scans too."""
    from concurrent.futures import ProcessPoolExecutor

    helpers = min(job.cores, MAX_PROCESSES) - 1
    arguments = (job, hateblur.Scanner, job.cores // (helpers + 1))
    pool = ProcessPoolExecutor(helpers, multiprocessing.get_context("spawn"), _start_helper, arguments)
    ahead: deque[Future[list[Result]]] = deque()
    try:
        # Ctrl-C is for this process to handle. The helpers inherit that, and so ignore it while they load.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        for _ in range(helpers):
            pool.submit(int)
        signal.signal(signal.SIGINT, handler)
        for texts in batches:
            if sum(not future.done() for future in ahead) < 2 * helpers:
                ahead.append(pool.submit(_help, texts))
            else:
                ahead.append(Future())
                ahead[-1].set_result(scan(texts))
            while ahead and (ahead[0].done() or len(ahead) > 2 * helpers + LONG_INPUT or not texts):
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)
    except BrokenExecutor as error:
        raise HateblurError("A scanning process was killed. If memory is short, lower --cores.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_helper(job: Job, scanner: Callable[..., Any], threads: int) -> None:
    global _scan_in_helper
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows it is not inherited
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _scan_in_helper = job.load(scanner, job.model, threads=threads)


def _help(texts: list[str]) -> list[Result]:
    return _scan_in_helper(texts)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
