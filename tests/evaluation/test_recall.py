from fractions import Fraction
from itertools import combinations
from math import comb

import numpy as np
import pytest

from jgcviz.evaluation.drying_up import reads_until_dry
from jgcviz.evaluation.recall import Draws, RecallTest, fewest_missed


def after(is_hit, pool, outside, recall, confidence):
    found, draws = outside + int(np.sum(is_hit)), Draws(pool, outside, np.array(is_hit, bool))
    return RecallTest(found, pool - len(is_hit), recall, confidence, [draws])


def test_a_recall_that_is_just_met_counts_as_met():
    assert fewest_missed(np.array([1, 19, 20, 39, 40, 100]), 0.95).tolist() == [1, 1, 2, 2, 3, 6]
    assert fewest_missed(100, 0.07) == 94  # though 0.07 * 100 is above 7 in floating point


def test_with_no_hit_it_is_the_hypergeometric_test():
    needed = RecallTest(20, 500, 0.95, 0.95).misses_needed(500, 20)
    both_missed = [comb(498, drawn) / comb(500, drawn) for drawn in (needed - 1, needed)]
    assert both_missed[0] > 0.05 >= both_missed[1]
    assert not after([False] * (needed - 1), 500, 20, 0.95, 0.95).is_passed
    assert after([False] * needed, 500, 20, 0.95, 0.95).is_passed


def passes_step_by_step(is_hit, pool, outside):
    """For a recall of 0.8 and a risk of 0.11, with every total and no shortcut."""
    found = outside + sum(is_hit)
    for total in range(found + 1, found + pool - len(is_hit) + 1):
        missed = next(k for k in range(total + 1) if Fraction(total - k, total) < Fraction(4, 5))
        if total - found < missed:
            continue
        ratios, members = [1.0], total - outside
        for left, hit in zip(range(pool, 0, -1), is_hit, strict=False):
            others = left - members
            factor = (members - missed) / members if hit else (others + missed) / others
            ratios.append(ratios[-1] * factor)
            members -= hit
        if max(ratios) < 1 / 0.11:
            return False
    return True


def test_it_agrees_with_the_ratio_worked_out_draw_by_draw():
    rng, outcomes = np.random.default_rng(0), []
    for _ in range(300):
        is_hit, outside = (rng.random(rng.integers(60)) < 0.08).tolist(), int(rng.integers(25))
        outcomes.append(after(is_hit, 60, outside, 0.8, 0.89).is_passed)
        assert outcomes[-1] == passes_step_by_step(is_hit, 60, outside)
    assert 50 < sum(outcomes) < 250


@pytest.mark.parametrize(("outside", "members"), [(0, 1), (4, 2), (3, 3), (7, 3), (0, 4)])
def test_looking_after_every_draw_fails_no_more_often_than_the_risk(outside, members):
    """Exactly, over every order of a small pool."""
    pool, failures = 14, []
    for places in combinations(range(pool), members):
        is_hit = np.isin(range(pool), places)
        tests = (after(is_hit[:end], pool, outside, 0.8, 0.7) for end in range(pool + 1))
        found = next(one.found for one in tests if one.is_passed)
        failures.append(found < 0.8 * (outside + members) - 1e-9)
    assert 0 < np.mean(failures) <= 0.3


def test_ranked_reading_goes_on_while_it_finds_members():
    def left(is_find, *, again=False):
        return reads_until_dry(np.array(is_find), 25, 600, 0.95, again=again)

    assert left([True] * 25) > left([True] * 25 + [False] * 50) > 0
    assert left([True] * 25 + [False] * 200) == 0
    assert left([False] * 10, again=True) == 0 < left([True] + [False] * 9, again=True)
