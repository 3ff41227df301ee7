"""Ids, dates and percents as people type them."""

import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from jgcviz import JgcvizError
from jgcviz.core.matching.conditions import meets
from jgcviz.core.matching.words import by_text, searched_text
from jgcviz.core.search.query import PROBABILITY, Condition
from jgcviz.schema import Dataset

TIMES = pd.to_datetime(
    ["2026-01-14 23:59:59", "2026-01-15 00:00:00", "2026-01-15 23:59:30", "2026-02-01 00:00:00"]
)
COLUMNS = {
    "seconds": pa.array(TIMES).cast(pa.timestamp("s")),
    "nanoseconds": pa.array(TIMES.as_unit("ns")),
    "zoned": pa.array(TIMES.tz_localize("Asia/Tokyo")),
    "days": pa.array(TIMES.date),
}


def fitting(column, field="day", **bounds):
    return np.flatnonzero(meets(column, Condition(field, **bounds))).tolist()


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize(
    "day", ["2026-01-15", " 1/15/2026", "15.1.2026", "15 Jan 2026", datetime.date(2026, 1, 15)]
)
def test_a_day_is_the_whole_day(kind, day):
    assert fitting(COLUMNS[kind], low=day, high=day) == [1, 2]


@pytest.mark.parametrize(
    ("high", "rows"),
    [
        ("2026", [0, 1, 2, 3]),
        ("2026-01", [0, 1, 2]),
        ("Jan 2026", [0, 1, 2]),
        ("2026-01-15 23:59", [0, 1, 2]),
        ("2026-01-15 23:59:29", [0, 1]),
    ],
)
def test_a_bound_reaches_to_the_end_of_what_it_names(high, rows):
    assert fitting(COLUMNS["seconds"], high=high) == rows


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_listed_time_finds_its_row(kind):
    column = COLUMNS[kind]
    assert fitting(column, values=(str(column[3].as_py()),)) == [3]


def test_a_probability_is_a_share_or_a_percent():
    column = pa.array([0.069, 0.07, 0.9])
    for low in "7%", "0.07", 0.07:
        assert fitting(column, PROBABILITY, low=low) == [1, 2]


@pytest.mark.parametrize(
    ("column", "field", "typed", "cause"),
    [
        (COLUMNS["days"], "day", "1/2/2026", "could be 2026-02-01 or 2026-01-02"),
        (COLUMNS["days"], "day", "15", "'day' holds dates, and '15' is not one"),
        (COLUMNS["seconds"], "day", "2026-02-30", "like 2026-01-31"),
        (pa.array([1, 2]), "fee", "50%", "'fee' holds numbers, and '50%' is not one"),
        (pa.array([1, 2]), "fee", "1,5", "like 1234.5"),
        (pa.array([0.5]), PROBABILITY, "half%", "is no probability"),
        (pa.array([True]), "paid", "perhaps", "holds values like 'True'"),
    ],
)
def test_an_unclear_bound_names_its_cause(column, field, typed, cause):
    with pytest.raises(JgcvizError, match=cause):
        fitting(column, field, low=typed)


def test_an_id_and_rare_words_come_before_whatever_is_near_in_meaning():
    texts = ["see t-7"] * 3 + ["hi"] * 197
    searched = searched_text(Dataset([f"t-{row}" for row in range(200)], [], texts=texts))
    nearness = [np.arange(200.0)]
    for text, first in ("T-7", [7]), ('"t-7"', [7]), ("see", [2, 1, 0]):
        scores = by_text(searched, nearness, text).scores
        assert np.argsort(-scores)[: len(first)].tolist() == first
    nonsense = by_text(searched, nearness, "zxqv")
    assert (np.isfinite(nonsense.scores).sum(), nonsense.has_words.sum()) == (50, 0)
