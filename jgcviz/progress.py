"""How long steps report their progress and learn that they are no longer wanted."""

import time
from collections import deque
from collections.abc import Callable
from typing import TypeAlias

_PACE_SECONDS = 30

Progress: TypeAlias = Callable[[str, float], None]
"""Takes the step's name and its finished share. May raise `Cancelled` to stop the work."""


class Cancelled(Exception):  # noqa: N818 - a signal, not a failure
    """Raised by a `Progress` callback to abandon work that has been superseded."""


def silent(step: str, share: float) -> None:
    """The `Progress` that nobody listens to."""


def within(progress: Progress, done: int, total: int) -> Progress:
    """For one of several equal parts of the work."""
    return lambda step, share: progress(step, (done + share) / total)


def with_time_left(progress: Progress) -> Progress:
    """Adds the time left to each step's name, at the pace of the last half minute."""
    seen: deque[tuple[float, float]] = deque()

    def report(step: str, share: float) -> None:
        now = time.monotonic()
        # The first stretch also loads a model, so it says nothing of the pace.
        if share > 0:
            seen.append((now, share))
        while len(seen) > 2 and now - seen[0][0] > _PACE_SECONDS:
            seen.popleft()
        if seen and now - seen[0][0] >= 1 and share > seen[0][1]:
            seconds = (1 - share) * (now - seen[0][0]) / (share - seen[0][1])
            left = f"{seconds / 60:,.0f} min" if seconds > 90 else f"{5 * (seconds // 5 + 1):.0f} s"
            step = f"{step}, about {left} left"
        progress(step, share)

    return report
