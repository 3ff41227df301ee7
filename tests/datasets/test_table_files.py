import gzip
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from jgcviz.datasets.files import File
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.datasets.tables.parquet_file import parquet_batches
from jgcviz.datasets.tables.table_roles import part_of_table
from jgcviz.errors import InputError

NUMBERS = st.integers(-(10**6), 10**6).map(lambda number: (2 * number + 1) / 100)
ROWS = st.tuples(NUMBERS, NUMBERS, st.sampled_from(["café", "big cat", "a,b;c", "NA"]))
DIALECTS = st.fixed_dictionaries(
    {
        "separator": st.sampled_from([",", ", ", ";", "\t", "|", " ", "   "]),
        "decimal": st.sampled_from(".,"),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "end": st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
        "title": st.sampled_from([[], ["Measurements"], ["Lab results", ""]]),
        "gzipped": st.booleans(),
    }
)


@settings(max_examples=150)
@given(st.lists(ROWS, min_size=3, max_size=6), DIALECTS)
def test_every_dialect_reads_like_the_clean_file(tmp_path_factory, rows, dialect):
    ids, separator = [f"{at:03}" for at in range(len(rows))], dialect["separator"]
    table = [["id", "f", "g", "label"]] + [
        [sample, *(str(number).replace(".", dialect["decimal"]) for number in numbers), label]
        for sample, (*numbers, label) in zip(ids, rows, strict=True)
    ]
    lines = [separator.join(f'"{c}"' if separator[0] in c else c for c in row) for row in table]
    content = dialect["end"].join(dialect["title"] + lines).encode(dialect["encoding"])
    path = tmp_path_factory.mktemp("dialect") / ("a.csv.gz" if dialect["gzipped"] else "a.txt")
    path.write_bytes(gzip.compress(content) if dialect["gzipped"] else content)
    data = read_dataset(
        path, ReadOptions(encoding="cp1252" if "cp1252" in dialect.values() else None)
    )
    assert (data.ids, data.truth) == (ids, [row[2] for row in rows])
    assert data.views[0].values.tolist() == [list(row[:2]) for row in rows]


@pytest.mark.parametrize(
    "lines",
    [
        ["1.5,2", "3,4000"],
        ["1,5;2", "3;4.000"],
        ["1.5\t2", "3\t\t4000"],
        ["  1.5   2", "  3 4e3"],
        ["0,1", "1.5,2", "3,4000"],
        ["# f g", "1.5 2", "3 4000"],
        ['"f" "g"', '"a" 1.5 2', '"b" 3 4000'],
        ["sep=;", "f;g", "1,5;2", "3;4 000"],
        ["f,g,", "1.5,2,", "", '3,"4,000.0",', "Total,4002,"],
        ["Results,", ",", "f,g", "1.5,2", "3,4000"],
    ],
)
def test_layouts(read, write, lines):
    assert read(write("a.dat", *lines)).views[0].values.tolist() == [[1.5, 2], [3, 4000]]


def test_a_last_column_of_classes_is_a_guess_for_studies(read, write):
    path = write("a.txt", "0.5\t1.5\t1", "0.1\t\t1.2\t1", "0.7\t1.1\t2", "0.2\t1.3\t2")
    guessed = read_dataset(path, ReadOptions(guesses_classes=True))
    assert (guessed.truth, guessed.views[0].features) == (list("1122"), 2)
    assert (read(path).truth, read(path).views[0].features) == (None, 3)


def test_options_settle_what_is_ambiguous(read, write):
    path = write("a.tsv", "f\tg", "1,234\t1")
    with pytest.raises(InputError, match=r"row 2, column 'f': '1,234'.*--decimal"):
        read(path)
    assert [read(path, decimal=mark).views[0].values[0, 0] for mark in ".,"] == [1234, 1.234]
    assert read(write("b.csv", "400,410", "1,2"), header=True).views[0].columns == ("400", "410")
    assert len(read(write("c.csv", "0,1", "1,2"), header=False)) == 2


@pytest.mark.parametrize("lines", [["a,cat", "b,dog"], ["cat", "dog"], ["kind", "cat", "dog"]])
def test_a_file_of_labels_needs_no_header(read, write, lines):
    frame = pd.DataFrame({"id": ["a", "b"], "f": [1, 2]})
    assert read(frame, labels=write("l.txt", *lines)).labels == ["cat", "dog"]


def test_a_workbook_with_notes_a_title_and_typed_cells(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("data")
    for row in [["Title"], [], ["id", "f", "g"], [7, 1.234, "2,5"], ["07", "#DIV/0!", "3,5"]]:
        sheet.append([None, *row])
    sheet["B4"].number_format = "000"
    book.save(path := tmp_path / "a.xlsx")
    data = read(path)
    assert data.ids == ["007", "07"]
    assert_array_equal(data.views[0].values, [[1.234, 2.5], [np.nan, 3.5]])
    with pytest.raises(InputError, match="no sheet 'other'"):
        read(path, sheet="other")


@pytest.mark.parametrize("ending", ["parquet", "jsonl", "csv"])
def test_a_column_of_vectors_is_a_view(read, tmp_path, ending):
    rows = [{"id": "007", "v": [0.5, 1], "f": 1, "label": 1}, {"id": "7", "f": 2}]
    path = tmp_path / f"a.{ending}"
    if ending == "jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    else:
        getattr(pd.DataFrame(rows), f"to_{ending}")(path, index=False)
    data = read(path)
    assert (data.ids, data.labels) == (["007", "7"], ["1", None])
    assert [(view.name, view.missing) for view in data.views] == [("a", 0), ("v", 1)]
    assert data.views[1].values[0].tolist() == [0.5, 1]


@pytest.mark.parametrize("name", [None, "code"])
def test_a_parquet_index_gives_the_ids(read, tmp_path, name):
    pd.DataFrame({"f": [1, 2]}, pd.Index(["p", "q"], name=name)).to_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet").ids == ["p", "q"]


def test_parquet_comes_in_batches(tmp_path):
    values = np.arange(20, dtype=np.float32).reshape(10, 2)
    pd.DataFrame({"v": list(values)}).to_parquet(path := tmp_path / "a.parquet", row_group_size=6)
    parts = [
        part_of_table(one, "a", ReadOptions())
        for one in parquet_batches(File.at(path), ReadOptions(), 4)
    ]
    assert [part.ids for part in parts] == [list("0123"), list("4567"), list("89")]
    assert_array_equal(np.vstack([part.views[0].values for part in parts]), values, strict=True)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"Title\n\nf,g\n1,2\n\n3,oops\n5,6\n", "row 6, column 'g': 'oops'"),
        ("a.csv", b'f,g\n1,"x\n2,y\n', "row 2: a quotation mark"),
        ("a.csv", b"f,g\n1,2\n1,2,3\n3,4\n", "row 3: Expected 2 columns"),
        ("a.csv", b"PK\x03\x04\x14\0\xb1\0", "not text. Check its ending"),
        ("a.dat", bytes(range(256)), "not text"),
        ("a.csv.gz", gzip.compress(b"f\n1\n", mtime=0)[:-5], "damaged gzip"),
        ("a.xlsx", b"f,g", "cannot be read as an xlsx"),
        ("a.parquet", b"", "cannot be read as Parquet"),
        ("a.jsonl", b'{"f": 1}\n{"f"', "line 2 is not valid JSON"),
        ("a.jsonl", b'{"v": [0.5, 1]}\n{"v": [0.5]}', "row 2, column 'v': the vector has 1"),
    ],
)
def test_damaged_files_are_refused_by_place(read, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path / name)
