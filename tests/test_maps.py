from unittest.mock import Mock

import numpy as np
import pytest
from samples import blobs

from jgcviz.graph.neighbours import nearest
from jgcviz.maps import placement, tsne
from jgcviz.maps.placement import Placement

(POINTS,), Y = blobs(per_class=100, spread=0.2, widths=(6,))


@pytest.fixture(scope="module")
def layout():
    return list(tsne.optimise(POINTS, tsne.first_layout(POINTS), tsne.FRESH, reseed=False))[-1]


def nearest_class(positions):
    return Y[nearest(positions, 1).indices[:, 0]]


def test_a_fresh_map_keeps_the_classes_apart(layout):
    assert np.array_equal(nearest_class(layout), Y)


def test_a_warm_start_moves_changed_points_and_holds_the_others_still(layout):
    changed = POINTS.copy()
    changed[:3] = POINTS[[110, 150, 190]] + 0.01
    [moved] = tsne.optimise(changed, layout, tsne.FOLLOW, reseed=True)
    before, after = (Placement(POINTS).positions(each) for each in (layout, moved))
    steps = np.linalg.norm(after - before, axis=1)  # the map's root mean square is one
    assert nearest_class(after)[:3].tolist() == [1, 1, 1]
    assert steps[:3].min() > 1
    assert np.quantile(steps[3:], 0.95) < 0.1


def test_samples_that_are_no_landmarks_land_in_their_cluster(layout, monkeypatch):
    monkeypatch.setattr(placement, "MOST_LANDMARKS", 60)
    placed = Placement(POINTS)
    assert len(placed.landmarks) == 60
    assert np.array_equal(nearest_class(placed.positions(layout[placed.landmarks])), Y)


@pytest.mark.parametrize(
    ("points", "start"),
    [
        (np.ones((30, 3)), POINTS[:30, :2]),
        (np.tile([1.0, 2.0], (30, 1)), POINTS[:30, :2]),
        (np.zeros((30, 0)), POINTS[:30, :2]),
        (np.vstack([POINTS[:29], np.full(6, np.nan)]), POINTS[:30, :2]),
        (POINTS[:30], np.zeros((30, 2))),
        (POINTS[:30], np.full((30, 2), np.inf)),
        (POINTS[:3], POINTS[:3, :2]),
    ],
    ids=["constant", "copies", "no features", "nan", "flat start", "infinite start", "too few"],
)
@pytest.mark.parametrize("reseed", [False, True])
def test_degenerate_input_never_reaches_opentsne(monkeypatch, points, start, reseed):
    monkeypatch.setattr("openTSNE.TSNEEmbedding", embedding := Mock())
    assert list(tsne.optimise(points, start, tsne.FRESH, reseed=reseed)) == []
    assert not embedding.called
