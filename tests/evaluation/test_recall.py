from fractions import Fraction
from math import comb

import numpy as np
import pytest

from jgcviz.evaluation.drying_up import reads_until_dry
from jgcviz.evaluation.recall import Draws, RecallTest, fewest_missed


def after(count, order, is_member, head, outside, recall, confidence):
    """The samples are numbered by rank. What the hits call for is read too."""

    def draws():
        is_found = (is_member & is_read)[order]
        return Draws(np.minimum(order, head), head, is_read[order], is_found, len(order))

    is_read = np.isin(np.arange(len(order)), order[:count])
    while len(owed := draws().owed):
        is_read[order[owed]] = True
    found = outside + int((is_member & is_read).sum())
    return RecallTest(found, int((~is_read).sum()), recall, confidence, [draws()])


def test_a_recall_that_is_just_met_counts_as_met():
    assert fewest_missed(np.array([1, 19, 20, 39, 40, 100]), 0.95).tolist() == [1, 1, 2, 2, 3, 6]
    assert fewest_missed(100, 0.07) == 94  # though 0.07 * 100 is above 7 in floating point


def test_with_no_hit_it_is_the_hypergeometric_test():
    needed = RecallTest(20, 500, 0.95, 0.95).misses_needed(500)
    both_missed = [comb(498, drawn) / comb(500, drawn) for drawn in (needed - 1, needed)]
    assert both_missed[0] > 0.05 >= both_missed[1]
    pool = np.arange(500), np.zeros(500, bool), 100, 20, 0.95, 0.95
    assert not after(needed - 1, *pool).is_passed
    assert after(needed, *pool).is_passed


def passes_set_by_set(order, is_member, count, outside):
    """With no head, a recall of 0.8 and a risk of 0.11: every total, and no shortcut."""
    hits, pool = int(is_member[order[:count]].sum()), len(order)
    for unfound in range(1, pool - count + 1):
        total = outside + hits + unfound
        missed = next(k for k in range(total + 1) if Fraction(total - k, total) < Fraction(4, 5))
        if unfound >= missed:
            undrawn = Fraction(comb(unfound, missed), comb(hits + unfound, missed))
            if undrawn * comb(pool, missed) / comb(pool - count, missed) < Fraction(100, 11):
                return False
    return True


def test_it_agrees_with_exact_arithmetic():
    rng, outcomes = np.random.default_rng(0), []
    for _ in range(300):
        order, is_member = rng.permutation(60), rng.random(60) < 0.08
        count, outside = int(rng.integers(60)), int(rng.integers(25))
        outcomes.append(after(count, order, is_member, 0, outside, 0.8, 0.89).is_passed)
        assert outcomes[-1] == passes_set_by_set(order, is_member, count, outside)
    assert 50 < sum(outcomes) < 250


@pytest.mark.parametrize(
    ("outside", "ranks"),
    [
        (0, [19]),
        (4, [18, 19]),
        (3, [0, 18, 19]),
        (3, [2, 5, 19]),
        (2, [3, 12, 15, 19]),
        (4, [6, 7]),
    ],
)
def test_looking_after_every_draw_fails_no_more_often_than_the_risk(outside, ranks):
    rng, is_member, failures = np.random.default_rng(0), np.isin(range(20), ranks), []
    for _ in range(250):
        pool = rng.permutation(20), is_member, 8, outside, 0.8, 0.7
        tests = (after(count, *pool) for count in range(21))
        found = next(one.found for one in tests if one.is_passed)
        failures.append(found < 0.8 * (outside + len(ranks)) - 1e-9)
    assert 0.05 < np.mean(failures) <= 0.3 + 0.05  # two standard errors


def test_a_hit_in_the_head_calls_for_the_rows_above_it_and_costs_no_draws():
    order = np.roll(np.arange(500)[::-1], 31)  # 30 down to 0, and then from the bottom up

    def test_with(*members):
        return after(1, order, np.isin(range(500), members), 100, 20, 0.95, 0.95)

    in_head = test_with(30)
    assert (in_head.unread, in_head.rounds[0].counted) == (469, 31)
    assert in_head.misses_needed(469) == test_with().misses_needed(499) - 30


def test_ranked_reading_goes_on_while_it_finds_members():
    def left(is_find, *, again=False):
        return reads_until_dry(np.array(is_find), 25, 600, 0.95, again=again)

    assert left([True] * 25) > left([True] * 25 + [False] * 50) > 0
    assert left([True] * 25 + [False] * 200) == 0
    assert left([False] * 10, again=True) == 0 < left([True] + [False] * 9, again=True)
