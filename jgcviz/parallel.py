"""Share work among the cores by threads. NumPy and SciPy release the interpreter's lock.

A result must never depend on the number of threads, so callers cut their work by its size alone.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from jgcviz.blas import allowed_threads, one_blas_thread
from jgcviz.pauses import heed_pause

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 8  # more would queue for the interpreter
_NAME = "Arithmetic"
_allowed = min(allowed_threads(), _MOST_THREADS)
_threads = _allowed


def leave_a_core() -> None:
    """For a server, whose requests must not wait for its background work."""
    global _threads
    _threads = max(1, _allowed - 1)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`, reading only one item a thread ahead. Within such work it starts no more."""
    if _threads == 1 or threading.current_thread().name.startswith(_NAME):
        yield from map(work, items)
        return
    running: deque[Future[Result]] = deque()
    with one_blas_thread(), ThreadPoolExecutor(_threads, _NAME) as pool:
        for item in items:
            running.append(pool.submit(one_blas_thread()(work), item))
            if len(running) > _threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def mapper(is_worth_threads: bool) -> Callable[..., Iterator[Any]]:
    """Small work is done sooner than threads are started and agree on the interpreter's lock."""
    return in_threads if is_worth_threads else map


def by_spans(work: Callable[[slice], None], count: int, step: int) -> None:
    """Call it for each span of ``step`` rows. A single span is not worth a thread."""
    spans = [slice(start, start + step) for start in range(0, count, step)]
    for _ in mapper(len(spans) > 1)(work, spans):
        heed_pause()
