import json

import pandas as pd
import pytest

from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import Code, InputError

CLEAN = ["food|sport", "sport", None, "food"]


def read(tmp_path, cells, column="label", **options):
    path = tmp_path / ("a.csv" if all(isinstance(one, str) for one in cells) else "a.jsonl")
    table = pd.DataFrame({"x": [0.5, 1.5, 2.5, 4.5], column: cells})
    if path.suffix == ".csv":
        table.to_csv(path, index=False)
    else:
        table.to_json(path, orient="records", lines=True)
    return read_dataset([path], ReadOptions.of(**options))


SEVERAL = [
    ["food;sport", "sport", "", "food"],
    ["food; sport; food;", " sport", "", "food"],
    ["food|sport", "sport", "", "food"],
    ["food||sport", "sport", "", "food"],
    ["food, sport", "sport", "", "food"],
    ["food#sport", "sport", "", "food"],
    ["['food', 'sport']", "['sport']", "", "['food']"],
    ['["food","sport"]', '["sport"]', "", '["food"]'],
    ['{"choices":["food","sport"]}', "sport", "", "food"],
    ["['food' 'sport']", "['sport']", "", "['food']"],
    ["['food'\n \"sport\"]", "['sport']", "", "['food']"],
    [["food", "sport"], ["sport"], None, ["food"]],
]


ONLY_AS_TAGS = [
    ["[food, sport]", "[sport]", "", "food"],
    ["('food', 'sport')", "('sport',)", "", "food"],
    ['c("food", "sport")', "sport", "", "food"],
]


@pytest.mark.parametrize("cells", SEVERAL + ONLY_AS_TAGS)
def test_tags_are_read_as_people_write_them(tmp_path, cells):
    data = read(tmp_path, cells, tags=True)
    assert (data.labels, data.classes) == (CLEAN, ["food", "sport"])


@pytest.mark.parametrize("cells", SEVERAL)
def test_without_the_choice_they_get_a_question(tmp_path, cells):
    with pytest.raises(InputError, match=r"several labels.*--tags") as raised:
        read(tmp_path, cells)
    assert raised.value.code is Code.SEVERAL_LABELS


def test_the_question_can_be_answered_with_no(tmp_path):
    assert read(tmp_path, SEVERAL[0], tags=False).classes == ["food", "food;sport", "sport"]


@pytest.mark.parametrize("names", [["Smith, J", "Smith, K"], ["C#", "C"], ["yes; often", "no"]])
def test_a_class_with_a_mark_in_its_name_gets_none(tmp_path, names):
    assert read(tmp_path, [*names, "", ""]).labels == [*names, None, None]


def test_a_column_has_one_separator_and_it_can_be_named(tmp_path):
    cells = ["food, drink;C#", "food, drink", "", "C#"]
    assert read(tmp_path, cells, tags=True).classes == ["C#", "food, drink"]
    cells = ["food, drink", "a/b", "", ""]
    assert read(tmp_path, cells, tags=True, tag_separator="/").classes == ["a", "b", "food, drink"]


def test_an_empty_cell_is_no_answer_but_in_the_truth_no_tag(tmp_path):
    cells = ["food;sport", "[]", "", "food"]
    labels, truth = (read(tmp_path, cells, name, tags=True) for name in ("tags", "truth"))
    assert labels.labels == ["food|sport", "|", None, "food"]
    assert truth.truth == ["food|sport", "|", "|", "food"]
    assert "an empty cell means no answer yet" in " ".join(labels.notes)


def test_what_doccano_has_not_shown_anybody_is_no_answer(tmp_path):
    records = [
        {"text": f"ticket {at} of mine", "label": own, "Comments": []}
        for at, own in enumerate([["a", "b"], []])
    ]
    (path := tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert read_dataset([path], ReadOptions.of(tags=True, encoders="none")).labels == ["a|b", None]


def test_a_weak_column_of_tags_is_spelled_alike(tmp_path):
    cells = ["food;Sport.", "sport", "", "sport;food"]
    data = read(tmp_path, cells, "guess", tags=True, weak_labels="guess")
    assert data.columns["guess"].to_pylist() == ["food|sport", "sport", None, "sport|food"]
    with pytest.raises(InputError, match="--tags"):
        read(tmp_path, cells, "guess", weak_labels="guess")


@pytest.mark.parametrize(
    "given", [[["a", "b"], ["b", "c"]] * 2, pd.Series([("a", "b"), {"c", "b"}] * 2)]
)
def test_lists_from_python(given):
    options = ReadOptions.of(tags=True, labels=given)
    assert read_dataset(pd.DataFrame({"x": [0.5, 1, 2, 4]}), options).labels == ["a|b", "b|c"] * 2


@pytest.mark.parametrize("joined", ["food;sport", "food, sport", "food / sport", "food+sport"])
def test_a_second_separator_is_not_taken_for_a_part_of_a_name(tmp_path, joined):
    cells = [joined, "sport|food", "", "food"]
    with pytest.raises(InputError, match=r"looks like several tags.*--tag-separator"):
        read(tmp_path, cells, tags=True)
    assert read(tmp_path, cells, tags=True, tag_separator="|").labels[0] == joined


def test_a_mapping_may_hold_ones_and_zeros(tmp_path):
    data = read(tmp_path, ['{"food": 1, "sport": 0}'] * 4, "tags", labels="tags", tags=True)
    assert data.labels == ["food||sport"] * 4


def test_a_file_of_labels_may_have_a_column_a_tag(tmp_path):
    (path := tmp_path / "wide.csv").write_text("food,tag:sport\n1,TRUE\n0,0\n1.0,\n0,1\n")
    data = read(tmp_path, [""] * 4, tags=True, labels=path)
    assert data.labels == ["food|sport||", "||food|sport", "food||", "sport||food"]


def test_one_column_of_ones_and_zeros_gives_no_tags_of_those_names(tmp_path):
    with pytest.raises(InputError, match="'joy' holds yes or no"):
        read(tmp_path, ["1", "0", "", "1"], "joy", tags=True, labels="joy")
