"""Background arithmetic stands still for a moment when a page's action arrives.

On a small machine it would else take the cores from saving the label and showing the next sample.
A lower priority would not do: see `jgcviz.worker`.
"""

import threading
import time

_PAUSE = 0.06  # seconds; a label is then saved and on the screen
_LEAST_WORK = 0.1  # seconds between two pauses, so that a stream of actions starves nothing
_thread = threading.local()
_until = 0.0


def mark_as_background() -> None:
    """This thread will heed the pauses."""
    _thread.is_background = True


def begin_pause() -> None:
    global _until
    if (now := time.monotonic()) > _until + _LEAST_WORK:
        _until = now + _PAUSE


def heed_pause() -> None:
    """Call it every few milliseconds in long arithmetic."""
    if getattr(_thread, "is_background", False):
        wait_out_pause()


def wait_out_pause() -> None:
    if (left := _until - time.monotonic()) > 0:
        time.sleep(left)
