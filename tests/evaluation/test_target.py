import numpy as np
import pytest
from evaluation.simulated_audits import errors_left, simulate
from scipy.stats import hypergeom

from jgcviz.evaluation.counting import at_least, at_most
from jgcviz.evaluation.planning import FreshAudit
from jgcviz.evaluation.target import Draw, cover_by_cut, most_errors, risk_of_round


def labels(error, tells):
    """``tells`` is how well the confidence knows the errors."""
    rng = np.random.default_rng(1)
    truth = rng.choice(3, 2000, p=[0.75, 0.22, 0.03])
    is_wrong = rng.random(2000) < error
    predicted = np.where(is_wrong, (truth + rng.integers(1, 3, 2000)) % 3, truth)
    return truth, predicted, rng.normal(size=2000) - tells * is_wrong, np.arange(2000) < 100


@pytest.mark.parametrize(("error", "tells", "skips"), [(0.07, 2, 0), (0.2, 0, 0), (0.1, 2, 0.03)])
def test_targets_are_reached_and_intervals_cover(error, tells, skips):
    rates = simulate(*labels(error, tells), size=150, target=0.95, runs=300, skips=skips)
    width = rates.pop("width")
    assert min(rates.values()) >= 0.95
    assert width < 1 or error > 0.07


def test_the_bounds_are_the_last_counts_that_the_draw_allows():
    most = at_most(2, 100, 1000, 0.05)
    assert hypergeom.cdf(2, 1000, most, 100) > 0.05 >= hypergeom.cdf(2, 1000, most + 1, 100)
    assert (at_least(7, 50, 50, 0.05), at_most(7, 50, 50, 0.05)) == (7, 7)
    assert (at_least(0, 0, 50, 0.05), at_most(0, 0, 50, 0.05)) == (0, 50)


@pytest.mark.parametrize(("errors", "size"), [(53, 55), (60, 55), (56, 150), (75, 20), (90, 300)])
def test_a_proof_is_seldom_false_where_the_target_is_just_missed(errors, size):
    """The errors hide among the surest labels, so only the draws can find them."""
    rng, is_wrong = np.random.default_rng(0), np.arange(1000) < errors
    left = [errors_left(is_wrong, np.arange(1000), size, 50, rng) for _ in range(1000)]
    assert np.mean(np.array(left) > 50) <= 0.05


def test_the_rounds_risks_add_up_to_the_audits():
    assert sum(risk_of_round(number, 0.05) for number in range(50)) == pytest.approx(0.05)


def test_a_found_error_lowers_the_bound_and_a_changed_label_raises_it():
    frozen, drawn = np.zeros(1000, int), np.arange(100)
    draw, checked = (
        Draw(frozen, drawn, (100,), np.zeros(100, bool), 0.05, 50),
        np.arange(1000) < 100,
    )
    bound = most_errors([draw.cover(frozen, checked)], checked)
    assert bound == at_most(0, 100, 1000, 0.04)
    now = (np.arange(1000) >= 990).astype(int)
    assert most_errors([draw.cover(now, checked)], checked) == bound + 10
    checked[990:] = True
    assert most_errors([draw.cover(now, checked)], checked) == bound - 10
    now[900:] = checked[900:] = 1  # more than the bound allowed, so the audit has misled
    assert most_errors([draw.cover(now, checked)], checked) == 800


def test_an_old_audit_covers_the_surest_predictions_down_to_its_errors():
    frozen, drawn = np.zeros(1000, int), np.arange(0, 1000, 10)
    draw = Draw(frozen, drawn, (100,), np.isin(drawn, [100, 200, 300]), 0.05, 50)
    cover = cover_by_cut(draw, np.arange(1000), 50, frozen, np.zeros(1000, bool))
    assert (cover.rows.argmax(), cover.errors) == (201, at_most(1, 100, 1000, 0.05))


def test_checks_come_before_an_audit_only_where_the_model_is_weak():
    weak, strong = np.linspace(0, 0.8, 5000) ** 8, np.full(5000, 0.001)
    assert FreshAudit.cheapest(weak, 100, 0.05).checks > 100
    assert FreshAudit.cheapest(strong, 250, 0.05).checks == 0
