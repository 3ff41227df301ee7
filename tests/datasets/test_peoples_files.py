"""Ordinary files as people and their tools write them."""

import io
import json
import zipfile
from dataclasses import replace

import anndata
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tifffile
from PIL import Image
from scipy.io import savemat

from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import InputError, UnsureEncodingError
from jgcviz.features.text import count_texts, words_of

TEXTS = [f"the parcel {word} came far too late" for word in "one two three four five six".split()]  # noqa: SIM905
NOISE = np.random.default_rng(0).integers(0, 255, (24, 24, 3), np.uint8)


def notes(data):
    return " ".join(data.notes)


def photo(format="PNG"):
    Image.fromarray(NOISE).save(content := io.BytesIO(), format)
    return content.getvalue()


@pytest.fixture
def put(tmp_path):
    def put(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return put


@pytest.mark.parametrize(
    ("first", "second", "ids"),
    [
        (["size,label", "1,x", "2,y"], ["size", "3"], ["0", "1", "2"]),
        (["id,size", "a,1", "b,2"], ["size,id", "3,c"], ["a", "b", "c"]),
        ([",size", "0,1", "1,2"], [",size", "0,3"], ["0", "1", "2"]),
    ],
)
def test_tables_with_the_same_columns_are_more_samples(read, write, first, second, ids):
    data = read([write("may.csv", *first), write("june.csv", *second)])
    assert (data.ids, data.views[0].values.ravel().tolist()) == (ids, [1, 2, 3])
    assert data.columns["source"].to_pylist() == ["may.csv", "may.csv", "june.csv"]


def test_shared_ids_and_nameless_columns_are_never_stacked_unasked(read, write):
    named = [write(name, "id,size", "1,5", "2,6") for name in ("a.csv", "b.csv")]
    with pytest.raises(InputError, match="same columns and share ids"):
        read(named)
    assert read(named, combine="rows").ids == ["a.csv/1", "a.csv/2", "b.csv/1", "b.csv/2"]
    assert len(read(named, combine="columns").views) == 2
    bare = read([write(name, "0.5,1", "0.7,2") for name in ("hog.csv", "lbp.csv")])
    assert (len(bare), len(bare.views), "--combine rows" in notes(bare)) == (2, 2, True)
    assert len(read([write(name, "0.5,1", "0.7,2") for name in ("train.csv", "test.csv")])) == 4


def test_a_fault_in_a_later_part_is_named_by_its_own_row(read, write):
    with pytest.raises(InputError, match=r"row 3 of b\.csv, column 'size': 'big'"):
        read([write("a.csv", "size", "1", "2"), write("b.csv", "size", "3", "big")])


def test_photo_folders_are_more_samples(read, put, tmp_path):
    for name in "north/1.png", "north/2.png", "south/1.png":
        put(name, photo())
    assert read([tmp_path / "north", tmp_path / "south"]).ids == [
        "north/1.png",
        "north/2.png",
        "south/1.png",
    ]


def test_no_column_becomes_classes_unasked_unless_the_command_may_guess(read, write):
    path = write(
        "a.csv",
        "id,text,channel",
        *(f"{at},{text},{'ab'[at % 2]}" for at, text in enumerate(TEXTS)),
    )
    assert (read(path).classes, read(path).roles["channel"]) == ([], "feature")
    guessed = read_dataset(path, ReadOptions(guesses_classes=True))
    assert (guessed.classes, "'channel' is a guess" in notes(guessed)) == (["a", "b"], True)


def test_none_and_roles_override_every_guess(read, write):
    path = write("a.csv", "id,size,user_id,label", "7,1,3,x", "7,2,4,y")
    with pytest.raises(InputError, match="--id-column none"):
        read(path)
    data = read(path, id_column="none", truth="none", roles={"user_id": "feature", "size": "shown"})
    assert (data.ids, data.classes, data.views[0].columns) == (["0", "1"], [], ("user_id",))
    assert read(path, roles=["user_id=id", "label=labels"]).labels == ["x", "y"]
    with pytest.raises(InputError, match="has no column 'sise'"):
        read(path, id_column="none", roles={"sise": "shown"})


@pytest.mark.parametrize(
    "folders", [["2024-05-01", "2024-05-02"], ["2023", "2024"], ["2024_06", "20240501 trip"]]
)
def test_folders_named_by_date_are_no_classes(read, put, tmp_path, folders):
    for folder in folders:
        put(f"{folder}/1.png", photo())
    assert read(tmp_path).classes == []
    assert read(tmp_path, truth="folder").truth == folders


@pytest.mark.parametrize(
    ("lines", "columns", "first"),
    [
        (["rooms", *"121212", "5plus"], ("rooms=1", "rooms=2"), [1, 0]),
        (["size\tremark", "1.250\t1,2", "2.500\t", "3.750\t"], ("size", "remark"), [1.25, 1.2]),
        (["x,y", "1,4", "2,4", "3,5", "4,5"], ("x", "y"), [1, 4]),
    ],
)
def test_columns_that_look_like_something_else(read, write, lines, columns, first):
    [view] = read(write("a.csv", *lines)).views
    assert (view.columns, view.values[0].tolist()) == (columns, first)


def test_a_last_row_is_a_total_only_if_it_adds_up(read, write):
    assert read(write("a.csv", "id,f", "min,1", "max,5", "sum,9")).ids == ["min", "max", "sum"]
    assert read(write("a.csv", "id,f", "a,1", "b,5", "Total,6")).ids == ["a", "b"]


@pytest.mark.parametrize(
    "texts",
    [
        TEXTS,
        ["well, it broke", "yes, very good", "no, not again"],
        ['"Great" it is not', "order 66 came late", "fine; thanks, bye"],
        ["card lost", "pin blocked", "wrong fee"],
        ["米饭很好吃", "球队赢了比赛", "今天下雨了"],
    ],
)
def test_one_text_a_line(read, write, texts):
    assert read(write("a.txt", *texts)).texts == texts


def test_words_stay_whole_in_every_script_and_old_projects_keep_their_own(read, write):
    assert words_of("किताब पढ़ो। it's 好吃的") == ["किताब", "पढ़ो", "it", "s", "好吃", "吃的"]
    data = read(path := write("a.csv", "text", "मेरी किताब", "नया घर"))
    assert data.views[0].values[[0]].nnz == 2
    del data.reading["parts"][0]["plan"]["all_scripts"]
    again = read_dataset(path, ReadOptions(like=data)).views[0].values
    assert (again != count_texts(data.texts, all_scripts=False)["words"]).nnz == 0


def test_an_empty_row_keeps_its_place_only_without_ids(read, write):
    data = read(write("a.csv", "f,label", "1,x", ",", "", "3,y"))
    assert (data.truth, data.described().tolist()) == (["x", None, "y"], [True, False, True])
    assert read(write("a.csv", "id,f", "a,1", ",", "b,3")).ids == ["a", "b"]


def read_answering(read, path):
    """If the encoding is asked for, with the first choice."""
    try:
        return read(path)
    except UnsureEncodingError as question:
        return read(path, encoding=next(one for one in question.choices if "1252" not in one))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Das Päckchen kam spät und beschädigt für 5 €"),
        ("cp1251", "Посылка пришла поздно и была повреждена"),
        ("gbk", "包裹到得太晚了而且已经损坏我要求退款"),
        ("shift_jis", "荷物が届くのが遅くて壊れていました"),
    ],
)
def test_legacy_code_pages(read, put, encoding, text):
    path = put("a.csv", f"id,text\n1,{text}\n2,{text} ok\n".encode(encoding))
    assert read(path, encoding=encoding).texts[0] == text
    assert read_answering(read, path).texts[0] == text
    with pytest.raises(InputError, match="is not utf-8"):
        read(path, encoding="utf-8")


def test_legacy_names_in_a_zip(read, put):
    names = ["кошки/рыжая кошка.png", "собаки/большая собака.png"]
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for mark, name in zip("AB", names, strict=True):
            archive.writestr(mark * len(name), photo())
    data = content.getvalue()
    for mark, name in zip("AB", names, strict=True):
        data = data.replace(mark.encode() * len(name), name.encode("cp866"))
    assert (
        read_answering(read, put("a.zip", data)).ids
        == read(put("a.zip", data), encoding="cp866").ids
        == names
    )


def test_stray_quotation_marks_in_a_tsv_are_characters(read, write):
    texts = ['"it opens here', 'a 5" nail', 'and closes here"']
    assert (
        read(write("a.tsv", "id\ttext", *(f"{at}\t{t}" for at, t in enumerate(texts)))).texts
        == texts
    )


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_json_as_pandas_writes_it(read, tmp_path, orient):
    pd.DataFrame({"text": TEXTS, "label": ["a", "b", *[None] * 4]}).to_json(
        tmp_path / "a.json", orient=orient
    )
    data = read(tmp_path / "a.json")
    assert (data.texts, data.labels[:3]) == (TEXTS, ["a", "b", None])


def studio(*answers, cancelled=False):
    results = [{"type": "choices", "value": {"choices": list(answers)}}]
    return {
        "annotations": [{"result": results, "was_cancelled": cancelled}],
        "predictions": [{"result": results}],
    }


@pytest.mark.parametrize(
    "answers",
    [
        [studio("a"), studio("b", cancelled=True), studio("b", "b")],
        [
            {"label": ["a"], "Comments": []},
            {"label": [], "Comments": []},
            {"label": ["b"], "Comments": []},
        ],
        [
            {"label": name, "answer": answer, "_task_hash": 5}
            for name, answer in zip("abb", ["accept", "reject", "accept"], strict=True)
        ],
        [
            {"accept": [name], "answer": answer}
            for name, answer in zip("abb", ["accept", "ignore", "accept"], strict=True)
        ],
        [
            {"annotation_id": at, "annotator": at, "mood": name}
            for at, name in [(1, "a"), (None, None), (2, "b")]
        ],
    ],
)
def test_work_in_progress_from_other_tools(read, put, answers):
    records = [
        answer | ({"data": {"text": text}} if "annotations" in answer else {"text": text})
        for text, answer in zip(TEXTS, [*answers, answers[0]], strict=False)
    ]
    data = read(put("a.json", json.dumps(records)))
    assert (data.texts, data.labels, data.truth) == (TEXTS[:4], ["a", None, "b", "a"], None)
    assert [view.name for view in data.views] == ["words", "characters"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"id": "t1", "text": "x y", "label": ["a", "b"]}', "'t1' has several labels"),
        (
            "a.jsonl",
            '{"id": "t1", "text": "x y", "label": [[0, 1, "PER"]]}',
            "'t1' has marked spans",
        ),
        ("a.csv", "id,f,label\nt1,1,\"['a', 'b']\"", "'t1' has several labels"),
        ("a.csv", "f,label\n1,a\n2,b\n3,a#b", "'a#b' looks like several labels"),
        ("a.csv", "v\n[0.1 0.2 ... 0.8 0.9]", "cut these vectors short"),
        ("a.json", "[" * 100_000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_what_cannot_be_one_class_or_one_vector_is_refused(read, put, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(put(name, content))


def test_a_folder_of_hub_parquet(read, put, tmp_path):
    features = {
        "image": {"_type": "Image"},
        "kind": {"names": ["cat", "dog"], "_type": "ClassLabel"},
    }
    put("README.md", "A card")
    for part, kinds in enumerate([[1, 0], [-1]]):
        table = pa.table({"image": [{"bytes": photo(), "path": None}] * len(kinds), "kind": kinds})
        table = table.replace_schema_metadata(
            {"huggingface": json.dumps({"info": {"features": features}})}
        )
        pq.write_table(table, put(f"data/train-{part}.parquet", b""))
    data = read(tmp_path)
    assert (data.labels, np.diff(data.pictures.offsets).all()) == (["dog", "cat", None], True)
    assert "hog" in [view.name for view in data.views]


def test_a_folder_or_zip_of_texts(read, put, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, text in zip(["no/1.txt", "no/2.txt", "yes/1.txt"], TEXTS, strict=False):
            archive.write(put(f"mail/{name}", f"{text}\n"), f"mail/{name}")
    for data in read(tmp_path / "mail"), read(tmp_path / "a.zip"):
        assert (data.ids[0], data.texts, data.truth) == ("no/1.txt", TEXTS[:3], ["no", "no", "yes"])


def test_a_table_inside_a_photo_folder_gives_labels_and_columns(read, put, tmp_path):
    for name in "1.png", "2.png", "3.png":
        put(name, photo())
    put("metadata.csv", "file_name,label,weight\n3.png,b,7\n1.png,a,5\n")
    data = read(tmp_path)
    assert (data.labels, data.columns["weight"].to_pylist()) == (["a", None, "b"], [5, None, 7])


def test_a_vague_class_is_pointed_out_and_can_mean_no_label(read, write):
    path = write("a.csv", "f,label", "1,oak", "2,Unknown", "3,oak.")
    assert "'Unknown' counts as a class" in notes(read(path))
    assert "'oak', 'oak.' differ only" in notes(read(path))
    assert read(path, unlabeled="Unknown").labels == ["oak", None, "oak."]


def test_workbooks_with_merged_cells_formulas_and_the_strict_form(read, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    for row in [["f", "label"], [1, "oak"], [2, None], [3, None]]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(path)
    with zipfile.ZipFile(path) as usual, zipfile.ZipFile(tmp_path / "strict.xlsx", "w") as strict:
        for name in usual.namelist():
            names = (
                b"schemas.openxmlformats.org/spreadsheetml/2006/main",
                b"purl.oclc.org/ooxml/spreadsheetml/main",
            )
            strict.writestr(name, usual.read(name).replace(*names))
    assert read(path).labels == read(tmp_path / "strict.xlsx").labels == ["oak", "oak", None]
    book.active["A4"] = "=A2+A3"
    book.save(path)
    with pytest.raises(InputError, match="formula in A4 has no saved value"):
        read(path)
    book.active["XFD1000000"] = 1
    book.save(path)
    with pytest.raises(InputError, match="farthest cell"):
        read(path)


def test_views_count_once_and_tables_of_text_not_at_all(read, tmp_path):
    views = np.empty((1, 2), object)
    views[0, :] = NOISE[..., 0] / 2, NOISE[:, :5, 1] / 2
    savemat(tmp_path / "a.mat", {"X": views, "X1": views[0, 0], "X2": views[0, 1]})
    assert [view.name for view in read(tmp_path / "a.mat").views] == ["X{1}", "X{2}"]
    cells = anndata.AnnData(views[0, 0])
    cells.obsm["receptors"] = pd.DataFrame("TRA", cells.obs_names, list("abcd"))
    cells.write_h5ad(tmp_path / "a.h5ad")
    assert [view.name for view in read(tmp_path / "a.h5ad").views] == ["X"]


def test_unusual_pictures_are_read(read, put, tmp_path):
    put("a.png", photo())
    tifffile.imwrite(tmp_path / "deep.tif", NOISE.astype(np.uint16) * 16, photometric="rgb")
    tifffile.imwrite(tmp_path / "float.tif", NOISE / 255, photometric="rgb")
    tifffile.imwrite(
        tmp_path / "bands.tif",
        np.tile(NOISE, 3).astype(np.uint16) * 16,
        planarconfig="contig",
        photometric="minisblack",
    )
    tifffile.imwrite(tmp_path / "pages.tif", np.stack([NOISE, NOISE[::-1]]), photometric="rgb")
    Image.fromarray(NOISE).save(
        tmp_path / "tag.png",
        exif=b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x02\0\x02\0\0\0x\0\0\0\0\0\0\0",
    )
    data = read(tmp_path, descriptors="pixels")
    assert len(data) == 6
    assert np.abs(data.views[0].values - data.views[0].values[0]).mean(axis=1).max() < 12
    assert "of 'bands.tif', 'pages.tif'" in notes(data)


def test_deep_pictures_share_one_range_with_later_ones(read, tmp_path):
    for name, level in [("bright.tif", 60_000), ("dark.tif", 250)]:
        tifffile.imwrite(tmp_path / name, np.full((9, 9), level, np.uint16))
    data = read(tmp_path, descriptors="pixels")
    assert data.views[0].values[:, 0].round().tolist() == [233, 1]
    stored = replace(data, reading=json.loads(json.dumps(data.reading)))
    assert read_dataset(tmp_path / "dark.tif", ReadOptions(like=stored)).views[0].values.max() < 2


def test_columns_keep_their_types_and_their_order(read, write):
    lines = [
        "id;zip;size;count;day;label",
        "1;01067;1,5;4.000;2024-05-01;a",
        "2;80331;2,5;?;2024-05-02;",
    ]
    assert {
        name: column[0].as_py() for name, column in read(write("a.csv", *lines)).columns.items()
    } == {
        "id": "1",
        "zip": "01067",
        "size": 1.5,
        "count": 4000,
        "day": pd.Timestamp("2024-05-01").date(),
        "label": "a",
    }
