"""How long steps report their progress and learn that they are no longer wanted."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, float], None]
"""Takes the step's name and its finished share. May raise `Cancelled` to stop the work."""


class Cancelled(Exception):  # noqa: N818 - a signal, not a failure
    """Raised by a `Progress` callback to abandon work that has been superseded."""


def silent(step: str, share: float) -> None:
    """The `Progress` that nobody listens to."""


def within(progress: Progress, done: int, total: int) -> Progress:
    """For one of several equal parts of the work."""
    return lambda step, share: progress(step, (done + share) / total)
