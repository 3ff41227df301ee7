import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jgcviz.datasets import export
from jgcviz.datasets.cells import protected, unprotected
from jgcviz.datasets.export import write_table
from jgcviz.errors import InputError


def predictions(ids, labels, sources):
    columns = {"id": ids, "label": labels, "source": sources, "confidence": 0.5, "margin": -0.25}
    return pd.DataFrame(columns)


@given(st.text("'=+-@\t\r 1a", max_size=5))
def test_the_apostrophe_can_always_be_removed(text):
    assert unprotected(protected(text)) == text


def test_formulas_get_an_apostrophe_and_numbers_do_not():
    stream = io.BytesIO()
    write_table(predictions(["=1+1", "-1"], ["@x", None], ["human", "none"]), stream)
    lines = stream.getvalue().decode().splitlines()
    assert lines[1:] == ["'=1+1,'@x,human,0.5,-0.25", "-1,,none,0.5,-0.25"]


@pytest.mark.parametrize(
    "names",
    [["NA", "None", "nan", "Mφ"], ["=1+1", "'=1+1", "@x", "<b>x</b>"], ["-1", "1", "1.0", "2"]],
)
def test_an_export_restores_the_human_labels_only(read, tmp_path, names):
    ids = ["007", "=a", 'b,"\r', " c", "NA"]
    path = tmp_path / "out.csv"
    write_table(predictions(ids, [*names, names[0]], ["human"] * 4 + ["model"]), path)
    features = pd.DataFrame({"id": ids, "f": range(5)})
    for data in read(features, labels=path), read([features, path]):
        assert (data.labels, data.truth, len(data.views)) == ([*names, None], None, 1)


def test_a_failed_export_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(frame, stream):
        stream.write(b"half")
        raise OSError(28, "No space left")

    monkeypatch.setitem(export.WRITERS, "csv", fill_the_disk)
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(InputError, match=r"out\.csv cannot be written: No space left"):
        write_table(pd.DataFrame(), tmp_path / "out.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_edited_export_promotes_no_prediction(read):
    edited = predictions(list("abc"), list("xyz"), ["human", "model", "unsure"])
    data = read(pd.DataFrame({"id": list("abc"), "f": range(3)}), labels=edited)
    assert data.labels == ["x", None, None]


def test_data_with_a_source_column_keeps_its_features(read):
    frame = pd.DataFrame({"id": ["a", "b"], "label": "x", "source": "model", "f": [1, 2]})
    assert read(frame).views[0].columns == ("f",)
