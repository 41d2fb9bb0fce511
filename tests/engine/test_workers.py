import threading

import pytest

from hateblur.workers import Workers


def test_one_call_uses_every_thread_and_keeps_order():
    both = threading.Barrier(2, timeout=30)
    assert Workers(2).map(lambda n: (both.wait(), n)[1], [1, 2]) == [1, 2]


def test_a_small_call_finishes_while_a_large_one_holds_the_pool():
    workers, busy, release = Workers(2), threading.Barrier(3, timeout=30), threading.Event()
    large = threading.Thread(target=workers.map, args=(lambda _: (busy.wait(), release.wait(30)), [0, 1]))
    large.start()
    busy.wait()
    assert workers.map(str, [1, 2, 3]) == ["1", "2", "3"]
    assert large.is_alive()
    release.set()
    large.join()


def test_calls_nest_and_errors_reach_the_caller():
    workers = Workers(2)
    assert workers.map(lambda n: sum(workers.map(abs, range(n))), [3, 4, 5]) == [3, 6, 10]
    with pytest.raises(ZeroDivisionError):
        workers.map(lambda n: 1 / n, [1, 2, 0, 3])
