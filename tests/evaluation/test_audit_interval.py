import numpy as np
import pytest
from scipy.stats import binomtest

from jgcviz.evaluation.audit import AuditResult


@pytest.mark.parametrize(("right", "wrong"), [(0, 10), (47, 3), (100, 0), (167, 33), (77, 123)])
def test_the_interval_is_clopper_and_pearsons(right, wrong):
    exact = binomtest(right, right + wrong).proportion_ci()
    assert AuditResult(right, wrong, 0).interval == pytest.approx((exact.low, exact.high))


def test_skips_take_the_worst_case():
    low, high = AuditResult(40, 5, 5).interval
    assert (low, high) == (AuditResult(40, 10, 0).interval[0], AuditResult(45, 5, 0).interval[1])


@pytest.mark.parametrize("accuracy", [0.6, 0.9, 0.99])
@pytest.mark.parametrize(("size", "skipping"), [(30, 0), (150, 0), (150, 0.7)])
def test_the_interval_covers_the_truth(accuracy, size, skipping):
    """In the hard case people skip mostly errors."""
    rng, is_wrong, covered = np.random.default_rng(0), np.arange(1000) >= 1000 * accuracy, []
    for _ in range(2000):
        drawn = rng.choice(is_wrong, size, replace=False)
        answers = np.where(drawn & (rng.random(size) < skipping), -1, drawn)
        low, high = AuditResult.of(np.zeros(size), answers).interval
        covered.append(low <= accuracy <= high)
    assert np.mean(covered) >= 0.95
