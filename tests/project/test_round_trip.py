"""What goes in comes back, format by format."""

import csv
import datetime as dt
import json
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from internals import serve

from jgcviz import Project
from jgcviz.core.exports.exporting import Contents, export_to_file
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.written import texts_of

ROWS = 4
BASE = {"id": [f"s{row}" for row in range(ROWS)], "x": [1.5, 2.5, 4.5, 8.5]}
CODES = ["1.10", "1.1", "250.00", "250.0", "12E3", "007", "1,5", "-1,5", "NA", "", " 7", "true"]
CODES += ["1234567890123456789012", "0.12345678901234567890", "2024-01-31", "1850-05-01", "+49 30"]
WORDS = st.sampled_from([*CODES, "a, b", 'say "hi"', "two\nlines", "é😀", "null", "[1, 2]"])
FLOATS = st.floats(allow_nan=False, allow_infinity=False)


def columns(cells):
    return st.lists(cells, min_size=ROWS, max_size=ROWS)


def handed_back(source, format, **options):
    """Without a model, which has no part in this."""
    dataset = read_dataset(source, ReadOptions.of(**options))
    workspace = Workspace.create(source.parent / f"work-{format}", dataset)
    try:
        out = source.parent / f"out.{format}"
        export_to_file(workspace, None, out, Contents(columns=True))
    finally:
        workspace.close()
    return out


def write_csv(path, table, separator=","):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([table, *zip(*table.values(), strict=True)])
    return path


def read_csv(path, separator=","):
    return pd.read_csv(path, sep=separator, dtype=str, keep_default_na=False)


@pytest.mark.parametrize(("format", "separator"), [("csv", ","), ("tsv", "\t")])
@settings(max_examples=15)
@given(columns(WORDS), columns(st.sampled_from(["1.10", "1.1", "250.00", "12E3", "NA", "", "007"])))
def test_separated_text(tmp_path_factory, format, separator, shown, feature):
    table = BASE | {"shown": shown, "feature": feature}
    path = write_csv(tmp_path_factory.mktemp("text") / f"a.{format}", table, separator)
    back = read_csv(handed_back(path, format, roles={"shown": "shown"}), separator)
    assert (back.shown.tolist(), back.feature.tolist()) == (shown, feature)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.just(10**30) | FLOATS | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=4,
)


@settings(max_examples=25)
@given(columns(st.dictionaries(st.sampled_from(["meta", "tags"]), JSON)))
def test_json_lines(tmp_path_factory, extras):
    records = [{"id": f"s{row}", "x": row + 0.5} | extra for row, extra in enumerate(extras)]
    path = tmp_path_factory.mktemp("json") / "a.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    lines = handed_back(path, "jsonl", views="x").read_text("utf-8").split("\n")[:-1]
    own = [
        {k: v for k, v in json.loads(line).items() if k in ("id", "x", "meta", "tags")}
        for line in lines
    ]
    assert json.dumps(own, sort_keys=True) == json.dumps(records, sort_keys=True)


ARROW = {
    pa.string(): WORDS,
    pa.string_view(): WORDS,
    pa.uint64(): st.integers(2**63, 2**64 - 1),
    pa.int8(): st.integers(-128, 127),
    pa.float32(): st.floats(width=32, allow_nan=False),
    pa.decimal128(25, 2): st.decimals(-(10**22), 10**22, places=2),
    pa.binary(): st.binary(max_size=3),
    pa.date32(): st.dates(),
    pa.timestamp("us", "UTC"): st.datetimes(timezones=st.just(dt.UTC)),
    pa.duration("ms"): st.integers(0, 10**9),
    pa.dictionary(pa.int32(), pa.string()): WORDS,
    pa.list_(pa.string_view()): st.lists(WORDS, max_size=2),
    pa.list_(pa.float64()): st.lists(st.floats(-9, 9), min_size=2, max_size=2),
    pa.struct({"page": pa.int64()}): st.fixed_dictionaries({"page": st.integers(0, 9)}),
}


@pytest.mark.parametrize("format", ["parquet", "csv", "xlsx", "jsonl"])
@settings(max_examples=3)
@given(st.tuples(*(columns(st.none() | cells) for cells in ARROW.values())))
def test_parquet(tmp_path_factory, format, cells):
    own = {f"c{at}": pa.array(*pair) for at, pair in enumerate(zip(cells, ARROW, strict=True))}
    path = tmp_path_factory.mktemp("parquet") / "a.parquet"
    pq.write_table(pa.table(BASE | own), path)
    out = handed_back(path, format, views="x")
    if format != "parquet":
        assert read_dataset(out, ReadOptions.of(views="x")).ids == BASE["id"]
        return
    for name, column in own.items():
        back = pq.read_table(out)[name]
        assert back.to_pylist() == column.to_pylist()
        assert back.type == column.type or "view" in str(column.type)


CELLS = (
    st.none()
    | st.booleans()
    | st.integers(-(10**14), 10**14)
    | st.floats(-1e12, 1e12).map(lambda number: float(f"{number:.15g}"))
    | WORDS.filter(str.strip)
    | st.dates(dt.date(1900, 3, 1))
    | st.datetimes(dt.datetime(1950, 1, 1), dt.datetime(2100, 1, 1)).map(
        lambda t: t.replace(microsecond=0)
    )
    | st.times().map(lambda time: time.replace(microsecond=0))
)


@settings(max_examples=20)
@given(columns(CELLS))
def test_a_workbook_whose_cells_differ_in_type(tmp_path_factory, cells):
    book, table = openpyxl.Workbook(), BASE | {"mixed": cells}
    for row in [[*table], *zip(*table.values(), strict=True)]:
        book.active.append(row)
    book.save(path := tmp_path_factory.mktemp("sheet") / "a.xlsx")
    before, after = (
        [
            *map(
                repr,
                pd.read_excel(one, engine="openpyxl", dtype=object, keep_default_na=False).mixed,
            )
        ]
        for one in (path, handed_back(path, "xlsx", views="x"))
    )
    assert after == before


def test_a_sheet_gets_numbers_where_they_change_nothing(tmp_path):
    table = BASE | {
        "price": ["250.00", "1.50", "NA", "3.25"],
        "version": ["1.1", "1.10", "1.2", "1.20"],
        "code": ["12E3", "1E5", "3E2", "4E1"],
        "born": ["1850-05-01", "1900-02-01", "1950-05-01", ""],
        "exact": ["0.30000000000000004", "1.5", "2.5", "0.1"],
    }
    path = write_csv(tmp_path / "a.csv", table)
    sheet = openpyxl.load_workbook(handed_back(path, "xlsx")).active
    back = {name: cells for name, *cells in sheet.iter_cols(values_only=True)}
    assert (back["price"], sheet["C2"].number_format) == ([250, 1.5, "NA", 3.25], "0.00")
    assert (back["version"], back["code"]) == (table["version"], table["code"])
    assert back["born"] == ["1850-05-01", "1900-02-01", dt.datetime(1950, 5, 1), None]
    assert back["exact"] == [0.30000000000000004, 1.5, 2.5, 0.1]
    first = handed_back(path, "jsonl").read_text().split("\n")[0]
    assert json.loads(first, parse_float=Decimal)["price"].as_tuple().exponent == -2
    typed = pq.read_table(handed_back(path, "parquet")).to_pydict()
    assert (typed["price"], typed["version"]) == ([250, 1.5, None, 3.25], table["version"])


def test_a_frame_and_its_batches(tmp_path):
    frame = pd.DataFrame(BASE).assign(
        digits=["1", "2", "3", "40"],
        mixed=[1, "two", {"a": [3]}, 4.5],
        kind=pd.Categorical(list("abab")),
        month=pd.period_range("2020-01", periods=ROWS, freq="M"),
        large=pd.array([2**64 - 1, None, 1, 2], "UInt64"),
    )
    with Project.create(tmp_path / "work", frame, views="x") as project:
        back = project.predictions(columns=True)[frame.columns]
        pd.testing.assert_frame_equal(back, frame)
        project.add(write_csv(tmp_path / "b.csv", {"id": ["n"], "x": ["9.50"], "mixed": ["NA"]}))
        project.export(tmp_path / "out.csv", columns=True)
    back = read_csv(tmp_path / "out.csv")
    assert back.x.tolist() == ["1.5", "2.5", "4.5", "8.5", "9.50"]
    assert back.month[0] == "2020-01"
    assert back.mixed.tolist() == ["1", "two", '{"a": [3]}', "4.5", "NA"]


def test_an_object_has_a_column_for_each_key_in_a_flat_format(tmp_path):
    records = [{"x": row / 3, "meta": {"page": row, "part": "1.10"}} for row in range(ROWS)]
    (path := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    back = read_csv(handed_back(path, "csv"))
    assert back.iloc[1][["meta.page", "meta.part"]].tolist() == ["1", "1.10"]
    assert "meta" not in back


def test_a_sheets_numbers_with_gaps_are_numbers_in_a_frame(tmp_path):
    table = pd.DataFrame(BASE).assign(price=[250, 1.5, "NA", 3], size=[1, 2.5, None, 4])
    table.assign(account=[f"400012341234123400{n}" for n in range(4)]).to_excel(
        path := tmp_path / "a.xlsx", index=False
    )
    with Project.create(tmp_path / "work", path) as project:
        back = project.predictions(columns=True)
        assert serve(project).facts()["format"] == "xlsx"
        assert project._workspace.dataset.roles["account"] == "shown"
    assert (back.price.sum(), back["size"].dtype) == (254.5, float)


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "parquet"])
def test_half_a_character_stops_no_export(tmp_path, format):
    (path := tmp_path / "a.jsonl").write_text(
        '{"x": 1.5, "cut": "\\ud83d"}\n{"x": 2.5, "cut": "a"}'
    )
    back = read_dataset(handed_back(path, format), ReadOptions())
    assert texts_of(back.written["cut"]) == ["\\ud83d", "a"]
