import os
import time

import numpy as np
import pytest

from benchmarks.label_efficiency import VARIANTS, print_comparison, project_error
from benchmarks.labeling_protocol import mean_error
from benchmarks.processes import Job, Unfinished, run_jobs
from jgcviz.queries.queue import Strategy
from jgcviz.service.model_choice import ModelChoice


class Parrot:
    """Knows only what it was told."""

    def __init__(self, count):
        self.labels, self.batches, self.judged_at = np.full(count, -1), [], []

    def teach(self, rows, classes):
        self.labels[rows] = classes
        self.batches.append(len(rows))

    def ask(self, count):
        return np.flatnonzero(self.labels < 0)[:count]

    def predict(self):
        self.judged_at.append(sum(self.batches))
        return self.labels


@pytest.mark.parametrize(
    ("classes", "least_batch", "batches", "checkpoints"),
    [
        (3, 1, [3] + [1] * 12, [6, 9, 15]),
        (3, 4, [3, 3, 3, 4, 2], [6, 9, 15]),
        (28, 1, [28] + [7] * 8, [56, 84]),
    ],
)
def test_the_protocol_judges_only_unlabeled_samples(classes, least_batch, batches, checkpoints):
    parrot = Parrot(10 * classes)
    assert mean_error(parrot, np.arange(10 * classes) % classes, 0, least_batch) == 100
    assert (parrot.batches, parrot.judged_at) == (batches, checkpoints)


def test_every_variant_is_a_different_valid_choice():
    chosen = {(ModelChoice.parse(model).settings, Strategy(way)) for _, model, way in VARIANTS}
    assert len(chosen) == len(VARIANTS)


def test_a_run_through_a_project_can_be_repeated():
    first, second = (project_error(None, "wine", [0], {}, "influence", 3) for _ in range(2))
    assert first == second < 20


def test_the_best_peer_is_chosen_among_those_that_finished(capsys):
    ours, peers = VARIANTS[0][0], [("p", "z"), ("q", "z")]
    errors = {("a", ours): 1, ("a", "p", "z"): np.nan, ("a", "q", "z"): 4}
    errors |= {("b", ours): 2, ("b", "p", "z"): 2, ("b", "q", "z"): 3}
    print_comparison(errors, "ab", peers)
    printed = capsys.readouterr().out
    assert "| a | 1.00 | q, z | 4.00 | 0.25 |" in printed
    assert "| geometric mean |  |  |  | 0.50 |" in printed


def test_a_job_that_hangs_or_fails_is_reported_and_the_next_one_runs(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    jobs = [Job(time.sleep, (600,), 0.1), Job(float, ("x",)), Job(float, ("2",))]
    hung, failed, done = run_jobs({(at,): job for at, job in enumerate(jobs)}, 1).values()
    assert hung == Unfinished("passed the limit of 0.1 s")
    assert "ValueError" in failed.reason
    assert done == 2
