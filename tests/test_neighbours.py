import numpy as np
import pytest

from jgcviz.graph.approximate import ApproximateIndex
from jgcviz.graph.least import least_columns
from jgcviz.graph.neighbours import Searcher


@pytest.fixture(scope="module")
def points():
    rng = np.random.default_rng(0)
    return (rng.normal(size=(8000, 6)) @ rng.normal(size=(6, 40)) + 1000).astype(np.float32)


@pytest.mark.parametrize("count", [10, 600])
def test_the_index_finds_nearly_all_neighbours(points, count):
    found = ApproximateIndex(points).pool(points[:200], count)
    exact = Searcher(points, exact=True).nearest(count, points[:200]).indices
    assert np.mean([np.isin(*pair).mean() for pair in zip(exact, found, strict=True)]) > 0.97


def test_an_answer_does_not_depend_on_the_other_queries(points):
    index = ApproximateIndex(points)
    assert set(index.pool(points[5:6], 10)[0]) == set(index.pool(points[:50], 10)[5])


def test_copies_and_loners_leave_no_gap():
    points = np.zeros((6000, 3), np.float32)
    points[:100] = np.random.default_rng(0).normal(size=(100, 3)) * 100
    found = ApproximateIndex(points).pool(points[:300], 200)
    assert found.min() >= 0
    assert {len(set(row)) for row in found} == {200}


@pytest.mark.parametrize(("width", "count"), [(1, 1), (7, 7), (50, 3), (997, 11), (2560, 31)])
def test_the_least_values_are_found_exactly(width, count):
    values = np.random.default_rng(0).integers(300, size=(40, width)).astype(np.float32)
    places = least_columns(values, count)
    assert {len(set(row)) for row in places} == {count}
    least = np.take_along_axis(values, places, axis=1)
    assert np.array_equal(np.sort(least), np.sort(values)[:, :count])
