"""What a classifier takes and answers."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from jgcviz import Classifier, JgcvizError

POINTS = np.random.default_rng(0).normal(size=(12, 3)) + 9 * (np.arange(12) % 2)[:, None]
TEXTS = [f"{topic} number {at}" for at in range(6) for topic in ("my lost card", "the bad rate")]


def saved_and_loaded(classifier, path):
    classifier.save(path)
    return Classifier.load(path)


@pytest.mark.parametrize(
    "labels",
    [
        np.array([10, 2] + [-1] * 10),
        [10.0, 2.5] + [np.nan] * 10,
        [True, False] + [None] * 10,
        ["10", "2"] + [None] * 10,
    ],
    ids=["int", "float", "bool", "str"],
)
def test_a_file_keeps_the_classes_type_and_order(labels, tmp_path):
    fitted = Classifier().fit(POINTS, labels)
    loaded = saved_and_loaded(saved_and_loaded(fitted, tmp_path / "a"), tmp_path / "b")
    np.testing.assert_array_equal(loaded.classes_, np.sort(labels[:2]), strict=True)
    np.testing.assert_array_equal(loaded.predict(POINTS[:2]), np.array(labels[:2]), strict=True)
    np.testing.assert_allclose(loaded.predict_proba(POINTS), fitted.predict_proba(POINTS))


def test_other_classes_come_back_as_their_names(tmp_path):
    fitted = Classifier().fit(POINTS, [date(2020, 1, 2), date(2020, 1, 1)] + [None] * 10)
    loaded = saved_and_loaded(fitted, tmp_path / "a")
    assert loaded.classes_.tolist() == ["2020-01-01", "2020-01-02"]


def test_a_gap_among_texts_is_an_empty_text():
    classifier = Classifier().fit([*TEXTS, None], ["card", "rate"] + [None] * 11)
    for gap in None, np.nan, pd.NA:
        for kind in list, tuple, pd.Series, pd.array, lambda cells: np.array(cells, object):
            assert classifier.predict(kind([gap, "a lost card"])).tolist() == [None, "card"]


def test_a_gap_among_paths_is_named(tmp_path):
    Image.new("L", (8, 8)).save(tmp_path / "a.png")
    with pytest.raises(JgcvizError, match="gap at index 1"):
        Classifier().fit([str(tmp_path / "a.png"), None], ["one", "two"])
