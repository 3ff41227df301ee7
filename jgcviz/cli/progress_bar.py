"""Show `Progress` in a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tqdm import tqdm

from jgcviz.progress import Progress

if TYPE_CHECKING:
    from jgcviz.service.snapshot import Snapshot
    from jgcviz.service.workspace import Workspace


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error, and only if that is a terminal."""
    layout = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}"
    with tqdm(total=1, bar_format=layout, leave=False, disable=None, miniters=0) as bar:

        def report(step: str, share: float) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(share - bar.n)

        yield report


def settle(workspace: "Workspace") -> "Snapshot":
    """Wait for the model, showing how far it is."""
    worker = workspace.model.worker
    workspace.model.start()
    with progress_bar() as progress:
        while not worker.wait(timeout=0.2):
            progress(worker.status.step, worker.status.share)
    return workspace.model.settled()
