"""Keep BLAS to one thread while labels are learned from.

That work is many small products. NumPy and SciPy each bring a pool of threads that spin between
them, which takes the cores from the work itself and makes it several times slower.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache

import scipy.linalg  # noqa: F401 - its pool must be loaded to be found
from threadpoolctl import ThreadpoolController

_lock, _limit = threading.Lock(), ExitStack()
_holders, _is_limited = 0, False


def allowed_threads() -> int:
    """What BLAS may use now. It goes by the cores that the process has, and by OMP_NUM_THREADS."""
    counts = (int(pool.num_threads) for pool in _pools().lib_controllers)
    return max(counts, default=os.cpu_count() or 1)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Some builds have one limit for the process. OpenMP builds and MKL have one a thread."""
    with _in_the_process(), _in_this_thread():
        yield


@contextmanager
def _in_this_thread() -> Iterator[None]:
    """For the pools that the process's limit has not reached."""
    pools = _pools()
    free = [pool.filepath for pool in pools.lib_controllers if pool.num_threads != 1]
    with pools.select(filepath=free).limit(limits=1) if free else nullcontext():
        yield


@contextmanager
def _in_the_process() -> Iterator[None]:
    """Only the last caller to leave lifts it."""
    global _holders, _is_limited
    with _lock:
        if not _holders and (_is_limited := allowed_threads() > 1):
            _in_short_lived_thread(
                lambda: _limit.callback(_pools().limit(limits=1).restore_original_limits)
            )
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders and _is_limited:
                _in_short_lived_thread(_limit.close)


def _in_short_lived_thread(change: Callable[[], object]) -> None:
    """threadpoolctl ignores other threads while the thread that set a limit is alive.

    So set the limit from a short-lived one.
    """
    thread = threading.Thread(target=change)
    thread.start()
    thread.join()


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
