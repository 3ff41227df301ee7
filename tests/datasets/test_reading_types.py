"""What the readers store in `Dataset.reading` is what its types declare."""

from typing import get_type_hints

import numpy as np

from jgcviz.datasets.tables.plan import Plan
from jgcviz.schema import PartReading, Reading, StoredPlan


def test_a_stored_plan_has_the_fields_of_a_plan():
    assert get_type_hints(StoredPlan) == get_type_hints(Plan) | {"text": str | None}


def test_a_table_and_an_archive_together_fill_every_declared_key(read, write, tmp_path):
    table = write("table.csv", "width,height", *(f"{row},{row % 3}" for row in range(9)))
    np.savez(tmp_path / "arrays.npz", X=np.random.default_rng(0).normal(size=(9, 4)))
    reading = read([table, tmp_path / "arrays.npz"]).reading

    assert {key for part in reading["parts"] for key in part} == set(get_type_hints(PartReading))
    added_later = {
        "awaits_encoders",
        "demo",
        "rows",
        "replaces_views",
        "class_values",
        "keeps_repeats",
    }
    added_later.add("weak_columns")
    assert set(reading) == set(get_type_hints(Reading)) - added_later
