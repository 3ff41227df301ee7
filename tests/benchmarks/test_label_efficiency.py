import os

import numpy as np
import pytest

from benchmarks.label_efficiency import OURS, PROTOCOL, VARIANTS, comparison, project_error
from benchmarks.labeling_protocol import mean_error
from benchmarks.processes import Job, Unfinished, run_jobs
from benchmarks.real_work_protocol import calibration_error, curve
from jgcviz.core.model.choice import ModelChoice
from jgcviz.queries.queue import Strategy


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
    chosen = {(ModelChoice.parse(model).method, Strategy(way)) for _, model, way in VARIANTS}
    assert len(chosen) == len(VARIANTS)


def test_a_run_through_a_project_can_be_repeated():
    first, second = (project_error(None, "wine", [0], np.inf, {}, "influence", 3) for _ in range(2))
    assert first == second < 20


def test_the_best_peer_is_chosen_among_those_that_finished():
    errors = {"a": {OURS: 1, "p": Unfinished("slow"), "q": 4}, "b": {OURS: 2, "p": 2, "q": 3}}
    results = {(PROTOCOL, name, who): errors[name][who] for name in errors for who in errors[name]}
    printed = comparison(results, "ab")
    assert "| a | 1.00 | q | 4.00 | 0.25 |" in printed
    assert "| **Mean (median)** |  |  |  | 0.50 (0.62) |" in printed


def test_any_learner_is_stopped_at_the_limit():
    with pytest.raises(TimeoutError, match="limit of 0 s"):
        mean_error(Parrot(30), np.arange(30) % 3, 0, limit=0)


def test_a_job_that_fails_is_reported_and_kept_results_are_not_run_again(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    jobs = {("a",): Job(float, ("x",)), ("b",): Job(float, ("2",))}
    failed, done = run_jobs(jobs, 1, tmp_path / "kept").values()
    assert "ValueError" in failed.reason
    assert done == 2
    assert run_jobs({("b",): Job(float, ("3",))}, 1, tmp_path / "kept") == {("b",): 2}


def test_real_work_counts_human_labels_as_right_and_asks_in_tens():
    parrot, truth = Parrot(400), np.arange(400) % 2
    losses = curve(parrot, truth, 0)
    assert parrot.batches[:7] == [2, 10, 10, 10, 10, 8, 10]
    assert parrot.judged_at == [50, 100, 200, 300]
    recall = np.array(parrot.judged_at) / 400
    np.testing.assert_allclose(losses, 100 * (1 - 2 * recall / (1 + recall)), atol=0.1)


def test_calibration_errors_of_opposite_signs_do_not_cancel():
    top, is_right = np.array([0.55, 0.55, 0.95, 0.95]), np.array([1, 1, 1, 0])
    assert calibration_error(top, is_right) == pytest.approx(0.45)
