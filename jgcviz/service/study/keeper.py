"""The study of an open project, run in the background."""

import secrets

from jgcviz.progress import Progress
from jgcviz.service.study.cohort import cohort_with_truth
from jgcviz.service.study.findings import Findings
from jgcviz.service.study.plan import Plan
from jgcviz.service.study.replay import replay
from jgcviz.service.study.simulation import simulate
from jgcviz.service.worker import Worker
from jgcviz.service.workspace import Workspace
from jgcviz.store.classes import Classes, LabelClass


class StudyKeeper:
    """It only reads the project. The last findings stay until newer ones are complete."""

    def __init__(self, workspace: Workspace) -> None:
        self.worker = Worker("Starting", self._study)
        self.findings: Findings | None = None
        self.stamp: str | None = None  # changes with the findings
        self._workspace, self._plan = workspace, Plan()

    def start(self, plan: Plan) -> None:
        """Simulate the plan, or replay the labels if there is no ground truth."""
        self._plan = plan
        self.worker.request(cancel=True)

    def close(self) -> None:
        self.worker.close()

    def _study(self, progress: Progress) -> None:
        workspace, plan = self._workspace, self._plan
        labels = workspace.book.labels
        truth = workspace.truth(labels) if has_truth(workspace) else None
        if truth is None:
            self.findings = replay(workspace, progress, maps_projection=plan.maps_projection)
        else:
            classes = _true_classes(workspace, labels.classes)
            cohort = cohort_with_truth(workspace.dataset, truth, classes, plan.first_classes)
            self.findings = simulate(cohort, plan, workspace.cache, progress)
        self.stamp = secrets.token_hex(4)


def has_truth(workspace: Workspace) -> bool:
    return any(workspace.dataset.truth or ())


def _true_classes(workspace: Workspace, classes: Classes) -> list[LabelClass]:
    """The living classes, and the starting ones as `Workspace.truth` numbers them once deleted."""
    starting = workspace.starting_classes.items()
    deleted = [LabelClass(classes.next_id + first, name, first) for name, first in starting]
    return [*classes.living.values(), *deleted]
