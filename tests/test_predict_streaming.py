from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from jgcviz import Project
from jgcviz.cli import main
from jgcviz.core.prediction import predictor
from jgcviz.core.prediction.predictor import Predictor
from jgcviz.datasets import batches

ROWS = 3500


def views(count):
    rng = np.random.default_rng(count)
    values = rng.normal(size=(count, 8)) + 6 * np.eye(8)[np.arange(count) % 2] @ np.tri(8).T
    ids = [f"s{row}" for row in range(count)]
    left = pd.DataFrame(values[:, :4]).add_prefix("x").assign(id=ids)
    return left, pd.DataFrame({"id": ids, "vector": list(values[:, ::2])})


def save(left, right):
    left.to_parquet("left.parquet", row_group_size=700)
    right.to_parquet("right.parquet", row_group_size=1500)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    paths = [folder / "left.parquet", folder / "right.parquet"]
    for table, path in zip(views(80), paths, strict=True):
        table.to_parquet(path)
    with Project.create(folder / "work", paths) as project:
        project.label({"s0": "even", "s1": "odd", "s2": "even", "s3": "odd"})
        project.wait()
    return folder / "work"


@pytest.fixture
def predict(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(predictor, "MOST_BLOCKS", 1)
    monkeypatch.setattr(predictor, "BLOCK_ROWS", 1024)

    def run(output="out.parquet"):
        line = ["predict", str(project), "left.parquet", "right.parquet", "-o", output]
        return CliRunner().invoke(main, [*line, "--probabilities"], catch_exceptions=False)

    return run


def without_ids(left, right):
    return left.drop(columns="id"), right.drop(columns="id")


def with_empty_batches(left, right):
    return left, right.assign(vector=[None] * 2100 + right.vector[2100:].tolist())


def with_a_saved_index(left, right):
    return [table.set_index("id").rename_axis(None) for table in (left, right)]


def with_names_that_repeat_late(left, right):
    left, right = without_ids(left, right)
    return left.assign(name=[f"n{row % 3000}" for row in range(ROWS)]), right


@pytest.mark.parametrize(
    "change",
    [
        lambda *both: both,
        without_ids,
        with_empty_batches,
        with_a_saved_index,
        with_names_that_repeat_late,
    ],
)
def test_streaming_equals_reading_whole_in_one_batch(predict, monkeypatch, change):
    save(*change(*views(ROWS)))
    with monkeypatch.context() as patch:
        patch.setattr(batches, "read_dataset", lambda *_: pytest.fail("read whole"))
        assert predict("streamed.csv").exit_code == 0
    monkeypatch.setattr(batches, "_parallel_streams", lambda *_: [])
    monkeypatch.setattr(predictor, "MOST_BLOCKS", 16)
    assert predict("whole.csv").exit_code == 0
    assert Path("streamed.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert (pd.read_csv("whole.csv").label == ["even", "odd"] * (ROWS // 2)).mean() > 0.9


def test_files_in_different_orders_are_joined_by_id(predict):
    left, right = views(ROWS)
    save(left, right)
    predict("straight.parquet")
    save(left, right[::-1])
    predict("reversed.parquet")
    pd.testing.assert_frame_equal(*map(pd.read_parquet, ["straight.parquet", "reversed.parquet"]))


@pytest.mark.parametrize(
    ("column", "last", "cause"),
    [("id", "s0", "repeats the id 's0'"), ("id", " ", "empty id"), ("vector", [1.0], "row 3500")],
)
def test_a_fault_in_the_last_row_leaves_no_output(predict, tmp_path, column, last, cause):
    left, right = views(ROWS)
    save(left, right.assign(**{column: [*right[column][:-1], last]}))
    result = predict()
    assert result.exit_code == 2
    assert cause in result.stderr
    assert len(list(tmp_path.iterdir())) == 2


def test_an_interrupt_keeps_the_earlier_output(predict, tmp_path, monkeypatch):
    def interrupted(self, new, table=Predictor.table):
        if new.ids[0] != "s0":
            raise KeyboardInterrupt
        return table(self, new)

    save(*views(ROWS))
    Path("out.csv").write_text("earlier")
    monkeypatch.setattr(Predictor, "table", interrupted)
    assert predict("out.csv").exit_code == 1
    assert Path("out.csv").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 3


def test_too_many_rows_for_xlsx_are_refused_before_predicting(predict, monkeypatch):
    save(*views(ROWS))
    monkeypatch.setattr("jgcviz.core.jobs.XLSX_ROWS", ROWS - 1)
    monkeypatch.setattr(Predictor, "table", lambda *_: pytest.fail("predicted"))
    result = predict("out.xlsx")
    assert result.exit_code == 2
    assert "3,500 samples" in result.stderr
