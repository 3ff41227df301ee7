import numpy as np

from benchmarks.screening_protocol import finds_in_order, share_needed
from benchmarks.screening_simulation import hiding, hunt

IS_RELEVANT = np.arange(150) < 22


def test_the_share_needed_ends_with_the_paper_that_reaches_the_recall():
    def ask(read):
        return [row for row in range(150) if row not in read][:10]

    assert share_needed(finds_in_order(ask, IS_RELEVANT, 0)) == 22 / 150  # 21 and a first other
    assert share_needed(hiding(IS_RELEVANT)) == 149 / 150


def test_a_ranking_that_hides_members_fails_about_as_often_as_the_risk():
    ranking, rng = hiding(IS_RELEVANT), np.random.default_rng(0)
    reads = np.array([hunt(ranking, rng) for _ in range(300)])
    assert 0.01 < (reads[:, ranking].sum(axis=1) < 21).mean() < 0.075
    assert np.mean([hunt(IS_RELEVANT, rng).mean() for _ in range(3)]) < 0.87
