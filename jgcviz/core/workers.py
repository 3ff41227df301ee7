"""The background threads of an open project, besides its solver. Every job belongs to one."""

from jgcviz.worker import Worker


class Workers:
    def __init__(self) -> None:
        self.learning = Worker("Learning")  # nothing else may delay a new graph
        self.queue = Worker("Queue")  # milliseconds a job: rankings, and the solver's next columns
        self.upkeep = Worker("Upkeep")  # seconds: maps, clusters, doubtful labels and the inbox
        self.long_jobs = Worker("Long jobs")  # minutes: encoding, placing samples and studies
        self.asking = Worker("Language model")  # hours, mostly spent waiting for its server

    def close(self) -> None:
        """A job may be waiting for another worker's, so all are stopped before any is awaited."""
        every = self.learning, self.queue, self.upkeep, self.long_jobs, self.asking
        for worker in every:
            worker.stop()
        for worker in every:
            worker.close()
