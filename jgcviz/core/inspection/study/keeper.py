"""The study of an open project, run in the background."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

from jgcviz.arrays import fingerprint
from jgcviz.core.inspection.study.archive import Archive
from jgcviz.core.inspection.study.cohort import NOT_FOR_TAGS, cohort_with_truth
from jgcviz.core.inspection.study.findings import Findings
from jgcviz.core.inspection.study.plan import Plan
from jgcviz.core.inspection.study.replay import replay
from jgcviz.core.inspection.study.simulation import Mapper, simulate
from jgcviz.core.truth import Truth
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.progress import Cancelled, Progress
from jgcviz.worker import Status


def study_of(
    workspace: Workspace, plan: Plan, progress: Progress, mapper: Mapper = map
) -> Findings:
    """A simulation, or a replay of the labels if there is no ground truth."""
    inputs = workspace.inputs()
    if inputs.dataset.has_tags:
        raise InputError(NOT_FOR_TAGS)
    inputs.dataset.require_encoded("Run the study")
    if (truth := Truth.of(inputs.dataset, inputs.labels)) is None:
        return replay(workspace.model, progress, maps_projection=plan.maps_projection)
    classes = inputs.labels.classes
    known = truth.of_row(classes), truth.classes(classes)
    cohort = cohort_with_truth(inputs.dataset, *known, plan.first_classes)
    return simulate(cohort, plan, workspace.model.cache, progress, mapper)


@dataclass(frozen=True)
class StudyState:
    status: Status
    was_cancelled: bool
    stamp: str | None  # changes with the findings
    is_outdated: bool  # the findings are of other labels, classes or samples


class StudyKeeper:
    """It changes no label. The last findings stay until newer ones are complete."""

    findings: Findings | None

    def __init__(self, workspace: Workspace) -> None:
        self.job = workspace.workers.long_jobs.job("Starting", self._study)
        self._workspace = workspace
        self._archive = Archive(workspace.folder.path, writable=workspace.folder.is_writable)
        self.plan, self._interrupted = self._archive.request() or (
            Plan((workspace.inputs().choice,)),
            False,
        )
        self.findings, self._found_on = self._archive.findings() or (None, "")
        self._stamp = secrets.token_hex(4) if self.findings else None
        self._tried_on, self._cancelled = "", False

    def start(self, models: list[str], **settings: Any) -> None:
        """The project's own model takes part with the parameters that it has."""
        own = self._workspace.inputs().choice
        plan = Plan.of([own.spec() if name == own.name else name for name in models], **settings)
        self.plan, self._cancelled, self._interrupted = plan, False, False
        self._archive.keep_request(plan, is_open=True)
        self.job.request(cancel=True)

    def cancel(self) -> None:
        self._cancelled = self.job.status.busy
        self._archive.keep_request(self.plan, is_open=False)
        self.job.cancel()

    def state(self) -> StudyState:
        """Asking for it resumes a study that a restart has cut short."""
        if self._interrupted:
            self._interrupted = False
            self.job.request()
        status = self.job.status  # before the stamp, or the last poll could miss the findings
        basis = self._basis()
        if self._cancelled:
            status = Status()
        elif basis != self._tried_on:  # its cause may be gone
            status = replace(status, failure=None)
        return StudyState(status, self._cancelled, self._stamp, self.is_outdated)

    @property
    def is_outdated(self) -> bool:
        return self.findings is not None and self._basis() != self._found_on

    def _study(self, progress: Progress) -> None:
        plan, basis = self.plan, self._basis()
        self._tried_on = basis
        try:
            findings = study_of(self._workspace, plan, progress)
            progress("Saving", 1)
        except Cancelled:
            raise  # a study that the server's end has stopped stays open
        except Exception:
            self._close_request(plan)
            raise
        self._archive.keep_findings(findings, basis)
        self._close_request(plan)
        self.findings, self._found_on, self._stamp = findings, basis, secrets.token_hex(4)

    def _close_request(self, plan: Plan) -> None:
        self._archive.keep_request(plan, is_open=False)
        if (newer := self.plan) is not plan:  # it was requested meanwhile, and is yet to run
            self._archive.keep_request(newer, is_open=not self._cancelled)

    def _basis(self) -> str:
        """What findings depend on, besides their settings."""
        inputs = self._workspace.inputs()
        classes, own = inputs.labels.classes, list[object]()
        if not any(inputs.dataset.truth or ()):
            descriptions = [one.description for one in classes.living.values()]
            own = [inputs.labels.evidence.key, inputs.model, descriptions]
        return fingerprint(inputs.data_key, classes.names, *own)
