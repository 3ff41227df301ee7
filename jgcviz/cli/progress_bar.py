"""Show `Progress` in a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from jgcviz.progress import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error, and only if that is a terminal."""
    layout = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}"
    with tqdm(total=1, bar_format=layout, leave=False, disable=None, miniters=0) as bar:

        def report(step: str, share: float) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(share - bar.n)

        yield report
