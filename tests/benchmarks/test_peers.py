import warnings

import numpy as np
import pytest
from samples import blobs

from benchmarks.labeling_protocol import LabeledSet
from jgcviz.schema import View

with warnings.catch_warnings(action="ignore"):
    pytest.importorskip("graphlearning")
    pytest.importorskip("skactiveml")
    from benchmarks import peers


@pytest.mark.parametrize("preparation", peers.PREPARATIONS)
@pytest.mark.parametrize("peer", peers.PEERS)
def test_every_peer_learns_three_blobs(peer, preparation):
    views, truth = blobs(spread=0.8)
    labeled_set = LabeledSet(views, [View("view", values) for values in views], truth)
    assert peers.peer_error(labeled_set, [0], np.inf, peer, preparation) < 20  # chance is 67


def test_a_missing_view_gets_the_mean_and_views_are_balanced():
    (narrow, wide), _ = blobs()
    present = np.arange(len(wide)) > 0
    wide[0] = np.nan
    views = [View("narrow", narrow), View("wide", 1000 * wide, present)]
    points = peers.Features.of(views, "view-balanced").points
    assert not points[0, 5:].any()
    assert points[:, :5].var(axis=0).sum() == pytest.approx(points[1:, 5:].var(axis=0).sum())
