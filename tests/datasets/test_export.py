import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jgcviz.datasets.cells import protected, unprotected
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import InputError
from jgcviz.writers import tables
from jgcviz.writers.tables import write_table, write_tables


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
    def fill_the_disk(frames, stream):
        stream.write(b"half")
        raise OSError(28, "No space left")

    monkeypatch.setitem(tables.WRITERS, "csv", fill_the_disk)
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


FORMATS = ["csv", "tsv", "parquet", "xlsx"]
PIECES = [*"=+-@'\",;|\t\r\n 01.aφé😀\x1b", "NA", "_x000D_", "<r>", "</r>", "label", "total", "# "]
AWKWARD = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).filter(str.strip)


@pytest.mark.parametrize("format", FORMATS)
@given(
    st.dictionaries(
        AWKWARD, st.tuples(AWKWARD.map(str.strip), st.booleans()), min_size=1, max_size=5
    )
)
def test_any_export_restores_the_human_labels(tmp_path_factory, format, rows):
    ids, names = list(rows), [name for name, _ in rows.values()]
    sources = ["human" if human else "model" for _, human in rows.values()]
    frame = predictions(ids, names, sources).assign(**{f"probability:{names[0]}": 0.5})
    path = tmp_path_factory.mktemp("export") / f"out.{format}"
    write_table(frame, path)
    data = read_dataset(pd.DataFrame({"id": ids, "f": 1.5}), ReadOptions(labels=path))
    assert (data.labels or [None] * len(ids)) == [
        n if human else None for n, human in rows.values()
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_batches_make_one_table_even_if_the_first_has_no_label(read, tmp_path, format):
    batches = [predictions(["a"], [float("nan")], ["none"]), predictions(["b"], ["x"], ["human"])]
    write_tables(iter(batches), path := tmp_path / f"out.{format}")
    assert read(pd.DataFrame({"id": ["b", "a"], "f": [1, 2]}), labels=path).labels == ["x", None]


@pytest.mark.parametrize("format", FORMATS)
def test_an_interrupted_stream_leaves_no_file(tmp_path, format):
    def batches():
        yield predictions(["a"], ["x"], ["human"])
        raise InputError("a bad batch")

    with pytest.raises(InputError, match="a bad batch"):
        write_tables(batches(), tmp_path / f"out.{format}")
    assert list(tmp_path.iterdir()) == []


def test_xlsx_keeps_text_as_text_and_refuses_too_many_rows(tmp_path):
    write_table(predictions(["007"], ["=1+1"], ["human"]), path := tmp_path / "out.xlsx")
    cells = [(cell.value, cell.data_type) for cell in openpyxl.load_workbook(path).active[2]]
    assert cells[:4] == [("007", "s"), ("=1+1", "s"), ("human", "s"), (0.5, "n")]
    with pytest.raises(InputError, match="xlsx sheet holds at most 1,048,575 rows"):
        write_table(pd.DataFrame({"margin": range(2**20)}), path)


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(InputError, match="no export format 'xls'"):
        write_table(pd.DataFrame(), tmp_path / "out.xls")
