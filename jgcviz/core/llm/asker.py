"""A project's one run of a language model at a time, and what is said about it beforehand."""

import threading
from dataclasses import dataclass

from jgcviz.core.llm.client import require_library
from jgcviz.core.llm.prompt import LONGEST_SAMPLE, Prompt, sent_columns
from jgcviz.core.llm.run import Run, Task, Usage
from jgcviz.core.visibility import Visible
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.cells import listed
from jgcviz.errors import InputError, JgcvizError, SaveError
from jgcviz.progress import Progress
from jgcviz.store.log import Origin
from jgcviz.words import counted


@dataclass(frozen=True)
class Disclosure:
    """Printed, it says what would be sent and where, and gives the prompt."""

    samples: int
    summary: str
    prompt: str  # for one of the samples

    def __str__(self) -> str:
        return f"{self.summary}\n\n{self.prompt}"


def planned_run(workspace: Workspace, visible: Visible, task: Task, origin: Origin) -> Run:
    """Nothing is sent yet. The examples are among the labels that this person may see."""
    visible.dataset.require_no_waiting("Ask a language model")
    if visible.dataset.has_tags:
        raise InputError("A language model cannot be asked for tags. Add its tags as weak labels.")
    return Run(workspace, task, Prompt.of(visible.dataset, visible.labels), origin)


def disclosure(run: Run) -> Disclosure:
    dataset, examples = run.prompt.dataset, len(run.prompt.examples)
    parts = [f"the text (up to {LONGEST_SAMPLE:,} characters)"] * bool(dataset.texts)
    parts += [
        f"the columns {listed(columns, 10)}" for columns in [sent_columns(dataset)] if columns
    ]
    summary = (
        f"This sends {' and '.join(parts)} of {counted(run.size, 'sample')} to {run.task.url}, "
        f"each with the classes and {counted(examples, 'labeled example')}."
    )
    if run.size == 0:
        summary = f"Nothing is left to send: {run.task.model} has answered all that was asked for."
    return Disclosure(run.size, summary, run.prompt.in_full(run.example_row))


class Asker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._lock = workspace, threading.Lock()
        self._run: Run | None = None
        self.job = workspace.workers.asking.job("Asking", self._work)

    @property
    def model(self) -> str | None:
        """Of the last run."""
        return self._run.task.model if self._run else None

    def start(self, run: Run) -> None:
        require_library()
        if not self._workspace.folder.is_writable:
            raise SaveError("Not saved: the project was opened read-only.")
        with self._lock:
            if self._workspace.workers.asking.is_busy:
                raise InputError("A language model is being asked already. Stop that first.")
            self._run = run
            self.job.request()

    def finish(self, run: Run, progress: Progress) -> Usage:
        """It waits. An interruption stops the run, and keeps what has come."""
        self.start(run)
        try:
            while not self.job.wait(timeout=0.2):
                progress(self.job.status.step, self.job.status.share)
        finally:
            self.stop()
        if failure := self.job.status.failure:
            raise JgcvizError(failure)
        return Usage.of(self._workspace.book, run.task.model)

    def stop(self) -> None:
        self.job.cancel()
        self.job.wait()

    def _work(self, progress: Progress) -> None:
        if self._run:
            self._run(progress)
