"""Wait for a project's model, showing how far it is."""

from typing import TYPE_CHECKING

from jgcviz.progress_bar import progress_bar

if TYPE_CHECKING:
    from jgcviz.service.snapshot import Snapshot
    from jgcviz.service.workspace import Workspace


def settle(workspace: "Workspace") -> "Snapshot":
    worker = workspace.model.worker
    workspace.model.start()
    with progress_bar() as progress:
        while not worker.wait(timeout=0.2):
            progress(worker.status.step, worker.status.share)
    return workspace.model.settled()
