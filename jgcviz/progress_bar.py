"""Show `Progress` in a terminal or a notebook."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from jgcviz.progress import Progress


class _Bar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # its thread would outlive the project, and `miniters=0` needs none


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error, if somebody is watching that and the work takes a while."""
    with _Bar(
        total=1,
        bar_format="{desc} {percentage:3.0f}% |{bar:20}| {elapsed}",
        leave=False,
        disable=False if "ipykernel" in sys.modules else None,
        miniters=0,
        delay=0.5,
    ) as bar:

        def report(step: str, share: float) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(share - bar.n)

        yield report
