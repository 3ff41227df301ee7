"""Titles with abstracts, subjects with bodies, and other texts in several columns."""

from dataclasses import replace

import pandas as pd
import pytest

from jgcviz import Classifier, Project
from jgcviz.core.inspection.sample_card import preview
from jgcviz.datasets.additions import options_like
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import InputError

KINDS = ["otter", "comet"] * 10
TITLES = [f"Notes on {kind} number {row}" for row, kind in enumerate(KINDS)]
BODIES = [f"We watched one {kind} for {row} nights in a row." for row, kind in enumerate(KINDS)]
JOINED = [f"{title}\n\n{body}" for title, body in zip(TITLES, BODIES, strict=True)]


@pytest.mark.parametrize(
    ("title", "body"),
    [("title", "abstract"), ("Subject", "Body"), ("Article Title", "Abstract Note")],
)
def test_a_title_is_found_and_comes_first(read, title, body):
    data = read(pd.DataFrame({body: BODIES, "Source title": TITLES[::-1], title: TITLES}))
    assert data.texts == JOINED
    assert data.shown == ["Source title"]
    assert preview(data, 3).title == TITLES[3]


def test_either_cell_makes_a_full_sample(read):
    titles, bodies = [" ", *TITLES[1:]], BODIES[:4] + [None] * 16
    data = read(pd.DataFrame({"title": titles, "abstract": bodies}))
    assert data.texts == [BODIES[0], *JOINED[1:4], *TITLES[4:]]
    assert data.described().all()
    assert [preview(data, row).title for row in (0, 9)] == [None, TITLES[9]]


@pytest.mark.parametrize(
    "cells", [["Late parcel", "Wrong size"] * 10, [*map("P{}".format, range(20))]]
)
def test_a_subject_that_is_a_category_or_a_code_is_no_title(read, cells):
    data = read(pd.DataFrame({"subject": cells, "body": BODIES}))
    assert data.texts == BODIES
    assert preview(data, 0).title is None


@pytest.mark.parametrize(
    "options",
    [
        {"text_column": ["b", "a"]},
        {"roles": {"a": "text", "b": "text"}},
        {"text_column": "a", "roles": {"b": "text"}},
    ],
)
def test_named_columns_are_joined_in_the_tables_order(read, options):
    assert read(pd.DataFrame({"a": TITLES, "b": BODIES}), **options).texts == JOINED


@pytest.mark.parametrize(
    "options", [{"text_column": "abstract"}, {"ignore": "title"}, {"views": "v=abstract"}]
)
def test_the_title_can_be_left_out(read, options):
    assert read(pd.DataFrame({"title": TITLES, "abstract": BODIES}), **options).texts == BODIES


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text_column": ["a", "c"]}, "has no 'c'"),
        ({"text_column": ["a", 1]}, "text or a list"),
        ({"text_column": ["a", "b"], "ignore": "a"}, "part of the text"),
    ],
)
def test_refusals(read, options, message):
    with pytest.raises(InputError, match=message):
        read(pd.DataFrame({"a": TITLES, "b": BODIES}), **options)


def test_labels_in_another_order_are_still_noticed(read, tmp_path):
    path = tmp_path / "labels.csv"
    pd.DataFrame({"text": BODIES, "label": KINDS})[::-1].reset_index(drop=True).to_csv(path)
    with pytest.raises(InputError, match="would fall on other samples"):
        read(pd.DataFrame({"title": TITLES, "text": BODIES}), labels=path)


def test_a_plan_of_an_earlier_release_keeps_its_one_column(read):
    table = pd.DataFrame({"title": TITLES, "abstract": BODIES})
    data = read(table, text_column="abstract")
    (part,) = data.reading["parts"]
    plan = {key: one for key, one in part["plan"].items() if key != "texts"} | {"text": "abstract"}
    earlier = replace(data, reading={"parts": [part | {"plan": plan}]})
    assert read_dataset(table, options_like(earlier, {})).texts == BODIES
    assert earlier.text_columns == ["abstract"]


def test_later_samples_and_exports_have_all_the_columns(tmp_path):
    table = pd.DataFrame({"a": TITLES, "b": BODIES, "label": KINDS[:4] + [None] * 16})
    later = pd.DataFrame({"b": ["", "It was the otter again."], "a": ["A comet", ""]})
    Project.create(tmp_path / "work", table, text_column=["a", "b"]).close()
    with Project.open(tmp_path / "work") as project:
        assert project.predict(later)["label"].tolist() == ["comet", "otter"]
        project.classifier().save(tmp_path / "saved.jgcviz")
        with pytest.raises(InputError, match="lacks the column 'a'"):
            project.add(later[["b"]])
        project.add(later)
        project.export(tmp_path / "out.csv", columns=True)
    exported = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)
    assert exported["a"].tolist() == [*TITLES, "A comet", ""]
    assert exported["b"].tolist() == [*BODIES, *later["b"]]
    classifier = Classifier.load(tmp_path / "saved.jgcviz")
    assert classifier.predict(later).tolist() == ["comet", "otter"]
    assert classifier.predict(["one otter", "one comet"]).tolist() == ["otter", "comet"]
