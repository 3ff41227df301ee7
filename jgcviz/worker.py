"""Background threads, each of which runs its jobs one at a time.

They keep the usual priority. Somebody may wait for any job, and on a busy machine a thread with a
lower one gets almost no time, while it still holds Python's global lock.
"""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from jgcviz.errors import Code, JgcvizError
from jgcviz.pauses import heed_pause, mark_as_background
from jgcviz.progress import Cancelled, Progress

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Status:
    busy: bool = False
    step: str = ""
    share: float = 0.0
    failure: str | None = None
    code: Code | None = None  # of the failure, as is the subject
    subject: str | None = None

    @classmethod
    def failed(cls, error: Exception) -> "Status":
        if isinstance(error, JgcvizError):
            return cls(failure=str(error), code=error.code, subject=error.subject)
        return cls(failure=f"{type(error).__name__}: {error}", code=Code.FAILED)


class Worker:
    """Its thread exists only while a job is wanted."""

    def __init__(self, name: str) -> None:
        self.changed = threading.Condition()  # guards the state of the worker and its jobs
        self.is_closed = False
        self._name = name
        self._jobs: list[Job] = []
        self._thread: threading.Thread | None = None
        self._is_running = False

    def job(self, name: str, work: Callable[[Progress], None], *, is_brief: bool = False) -> "Job":
        """A brief job does not wait for a long one's end, only for its next report of progress."""
        with self.changed:
            self._jobs.append(job := Job(self, name, work, is_brief))
        return job

    @property
    def is_busy(self) -> bool:
        with self.changed:
            return any(job.status.busy for job in self._jobs)

    def wake(self) -> None:
        """Hold `changed`."""
        self.changed.notify_all()
        if not self._is_running:
            self.join()
            self._is_running = True
            self._thread = threading.Thread(target=self._run, name=self._name, daemon=True)
            self._thread.start()

    def run_brief_jobs(self) -> None:
        with self.changed:
            brief = [job for job in self._jobs if job.is_brief]
        for job in brief:
            job.run_if_due()

    def stop(self) -> None:
        """Cancel every job for good, without waiting for the one that runs."""
        with self.changed:
            self.is_closed = True
            for job in self._jobs:
                job.cancel()

    def join(self) -> None:
        if self._thread:
            self._thread.join()

    def close(self) -> None:
        self.stop()
        self.join()
        for job in self._jobs:
            job.work = None  # it refers to the job's owner, whose memory the cycle would hold

    def _run(self) -> None:
        mark_as_background()
        while job := self._next_job():
            job.run_if_due()

    def _next_job(self) -> "Job | None":
        with self.changed:
            while wanted := [job for job in self._jobs if job.due is not None]:
                first = min(wanted, key=lambda job: job.due or 0)
                if (delay := (first.due or 0) - time.monotonic()) <= 0:
                    return first
                self.changed.wait(delay)
            self._is_running = False
            return None


class Job:
    """Its work reads the newest state for itself, so requests that pile up cost one run."""

    def __init__(
        self, worker: Worker, name: str, work: Callable[[Progress], None], is_brief: bool
    ) -> None:
        self.status = Status()
        self.work: Callable[[Progress], None] | None = work
        self.is_brief = is_brief
        self.due: float | None = None
        self._worker, self._changed, self._name = worker, worker.changed, name
        self._is_running = self._is_cancelled = False

    def request(self, delay: float = 0.0, *, cancel: bool = False) -> None:
        """Run it again. Only with ``cancel`` is a run that has begun abandoned."""
        with self._changed:
            if self._worker.is_closed:
                return
            self.due = self.due or time.monotonic() + delay
            self._is_cancelled |= cancel
            if not self.status.busy:
                self.status = Status(True, self._name, failure=self.status.failure)
            self._worker.wake()

    def wait(self, until: Callable[[], bool] = lambda: False, timeout: float | None = None) -> bool:
        """Wait until it is neither running nor wanted, or ``until`` holds. False on a timeout."""
        with self._changed:
            if self.due is not None:
                self.due = min(self.due, time.monotonic())
                self._changed.notify_all()
            return self._changed.wait_for(lambda: not self.status.busy or until(), timeout)

    def cancel(self) -> None:
        with self._changed:
            self.due, self._is_cancelled = None, True
            if self.status.busy and not self._is_running:
                self.status = Status()
            self._changed.notify_all()

    def run_if_due(self) -> None:
        """For its worker's thread."""
        with self._changed:
            if self.due is None or self.due > time.monotonic() or self.work is None:
                return
            self.due, self._is_cancelled, self._is_running = None, False, True
        outcome = Status()
        try:
            self.work(self._report)
        except Cancelled:
            pass
        except Exception as error:  # noqa: BLE001 - shown in the page; labeling must go on
            _log.debug("%s failed", self._name, exc_info=True)
            outcome = Status.failed(error)
        with self._changed:
            self._is_running = False
            if self.due is None:
                self.status = outcome
            self._changed.notify_all()

    def _report(self, step: str, share: float) -> None:
        heed_pause()
        if not self.is_brief:
            self._worker.run_brief_jobs()
        with self._changed:
            if self._is_cancelled:
                raise Cancelled
            self.status = Status(True, step, share)
            self._changed.notify_all()
