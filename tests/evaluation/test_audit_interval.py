import numpy as np
import pytest
from scipy.stats import binomtest

from jgcviz.evaluation.audit import AuditResult, draw


def finding(right, wrong=0, skipped=0, changed=0):
    return AuditResult(right, wrong, skipped, population=1000, changed=changed, uncovered=0)


@pytest.mark.parametrize(("right", "wrong"), [(0, 10), (47, 3), (100, 0)])
def test_the_interval_is_clopper_and_pearsons(right, wrong):
    exact = binomtest(right, right + wrong).proportion_ci()
    assert finding(right, wrong).interval == pytest.approx((exact.low, exact.high))


def test_59_right_of_59_certify_95_percent():
    assert finding(58).at_least < 0.95 < finding(59).at_least


def test_skips_and_changes_take_the_worst_case():
    low, high = finding(40, 5, skipped=5).interval
    assert (low, high) == (finding(40, 10).interval[0], finding(45, 5).interval[1])
    assert finding(40, 5, 5, changed=20).interval == pytest.approx((low - 0.02, high + 0.02))


@pytest.mark.parametrize("accuracy", [0.6, 0.9, 0.99])
@pytest.mark.parametrize(("size", "skipping", "drift"), [(30, 0, 0), (150, 0, 0), (150, 0.7, 0.1)])
def test_the_interval_covers_the_truth(accuracy, size, skipping, drift):
    """In the hard case people skip mostly errors, and every later change spoils a label."""
    rng, rows = np.random.default_rng(0), np.arange(1000)
    truth, human = rows % 5, rows < 50
    frozen = np.where(human, -1, np.where(rows < 1000 * accuracy, truth, (truth + 1) % 5))
    now = np.where(rows < 1000 * drift, (truth + 1) % 5, frozen)
    real, covered = (now == truth)[~human].mean(), []
    for _ in range(2000):
        drawn = draw(frozen, size, rng)
        skipped = (frozen != truth)[drawn] & (rng.random(size) < skipping)
        answers = np.where(skipped, -1, truth[drawn])
        low, high = AuditResult.of(frozen, drawn, answers, now, human).interval
        covered.append(low <= real <= high)
    assert np.mean(covered) >= 0.95
