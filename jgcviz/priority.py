"""Lets background arithmetic step aside while a label is being applied."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_LONGEST_PAUSE = 0.15  # seconds; the urgent work may itself be waiting for the background

_deadlines: dict[int, float] = {}  # by thread
_demoting = threading.Event()


@contextmanager
def urgent() -> Iterator[None]:
    _deadlines[threading.get_ident()] = time.monotonic() + _LONGEST_PAUSE
    try:
        yield
    finally:
        _deadlines.pop(threading.get_ident(), None)


def give_way() -> None:
    """Call between the steps of a long loop. Urgent work slows the loop, but cannot stop it."""
    if not _deadlines or threading.get_ident() in _deadlines:
        return
    for thread, deadline in _deadlines.copy().items():
        while _deadlines.get(thread) == deadline and time.monotonic() < deadline:
            time.sleep(0.002)


def demote_background_threads() -> None:
    """From now on, `step_back` lowers a thread's priority. For programs that own their process."""
    _demoting.set()


def step_back() -> None:
    """Let the server's other threads and the browser go first, where threads have priorities."""
    if _demoting.is_set() and sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 10)
