"""Groups, the guideline, flags and splits."""

import html

import numpy as np
import pandas as pd
import pytest
from internals import serve
from samples import blobs

from jgcviz import JgcvizError, Project
from jgcviz.core.inspection.frames import Marking
from jgcviz.core.inspection.heatmaps import Show
from jgcviz.palette import HUES
from jgcviz.store.groups import shared_hues

VIEWS, TRUTH = blobs(per_class=20, classes=4, spread=0.3)
TABLE = pd.DataFrame(np.hstack(VIEWS)).add_prefix("x")
# "pet" has the first two clusters.
FIRST = {"0": "pet", "1": "pet", "20": "pet", "21": "pet", "40": "owl", "60": "fox"}


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "work", TABLE) as made:
        made.label(FIRST, author="ann")
        yield made


def human(project):
    table = project.predictions()
    return dict(table[table.source == "human"][["id", "label"]].to_numpy())


def tally(page, person=""):
    return page.frame(person, "tab", Marking(), ("", ""))[0]["labels"]


def test_a_group_shares_a_hue_orders_the_heatmaps_and_is_exported(project, tmp_path):
    assert "label_group" not in project.predictions()
    project.group_classes({"Furry": ["pet", "fox"]})
    project.wait()
    page = serve(project)
    hue_of = {one["name"]: one["colour"] % len(HUES) for one in tally(page)["classes"]}
    assert hue_of["pet"] == hue_of["fox"] != hue_of["owl"]
    assert page.heatmaps("", show=Show.SUMMARY).side.names == ["pet", "fox", "owl"]
    for columns in False, True:
        project.export(tmp_path / "out.csv", columns=columns)
        groups = pd.read_csv(tmp_path / "out.csv").label_group.fillna("")
        assert groups.tolist() == ["Furry"] * 40 + [""] * 20 + ["Furry"] * 20
    project.group_classes({None: ["fox"]})
    assert project.guideline().group.tolist() == ["Furry", None, None]
    assert project.undo()
    project.close()
    assert project.predictions().label_group[60] == "Furry"


@pytest.mark.parametrize("seed", range(20))
def test_no_two_classes_get_one_colour_and_only_a_group_has_its_hue(seed):
    rng = np.random.default_rng(seed)
    names = ["", *map(str, range(1 + seed % 12))]
    groups, colours = rng.choice(names, 60).tolist(), rng.permutation(80)[:60].tolist()
    places = shared_hues(colours, groups)
    assert len(set(places)) == len(places)
    hues = pd.Series(places).mod(len(HUES)).groupby(groups).agg(set)
    assert all(len(own) == 1 for own in hues.drop("", errors="ignore"))
    if len(hues) <= len(HUES):
        assert sum(map(len, hues)) == len(set.union(*hues))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda p: p.group_classes({"a": "pet"}), "list of class names"),
        (lambda p: p.group_classes({"a": ["pet"], "b": ["pet"]}), "two groups"),
        (lambda p: p.group_classes({"a\nb": ["pet"]}), "line break"),
        (lambda p: p.group_classes({"a": ["cat"]}), "no class named"),
        (lambda p: p.split_class("pet", ["cat"]), "at least two"),
        (lambda p: p.split_class("pet", ["cat", "cat "]), "name of its own"),
        (lambda p: p.split_class("pet", "cat"), "list of names"),
        (lambda p: p.split_class("pet", {"cat": ["0"], "dog": ["0"]}), "'0' is in two parts"),
        (lambda p: p.propose_parts("pet", 9), "2 to 8"),
        (lambda p: p.flag("0", "x" * 2001), "limit is 2,000"),
        (lambda p: p.unflag("0"), "no flag"),
        (lambda p: p.unpin("0"), "not pinned"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(project, call, words):
    revision = project._workspace.book.labels.revision
    with pytest.raises(JgcvizError, match=words):
        call(project)
    assert project._workspace.book.labels.revision == revision


def test_a_class_is_split_along_its_clusters_in_one_step(project):
    project.group_classes({"Home": ["pet"]})
    project.pin("20")
    cats, dogs = sorted(project.propose_parts("pet"), key=lambda part: int(part.ids[0]))
    assert sorted(map(int, cats.ids)) == list(range(20))
    project.split_class("pet", {"cat": cats.ids, "dog": dogs.ids}, author="bob")
    project.wait()
    assert human(project) == FIRST | {"0": "cat", "1": "cat", "20": "dog", "21": "dog"}
    assert project.predictions().label[:40].tolist() == ["cat"] * 20 + ["dog"] * 20
    assert project.guideline().loc["dog"].tolist() == ["Home", "", ["20"]]
    assert project.undo(author="bob")
    assert (human(project), project.classes) == (FIRST, ["pet", "owl", "fox"])


def test_old_labels_stay_until_they_are_sorted_and_come_back_with_their_class(project):
    page = serve(project)
    project.split_class("pet", {"cat": ["5"], "dog": ["25"]})
    project.wait()
    pet, _, _, cat, dog = (one["id"] for one in tally(page)["classes"])
    assert human(project) == FIRST
    expected = [(0, cat), (1, cat), (5, cat), (20, dog), (21, dog), (25, dog)]
    assert page.sorting("", pet)["proposals"] == expected
    project.label({"0": "cat", "1": "cat"}, author="bob")
    assert tally(page)["classes"][0]["unsorted"] == 2
    project.label({"20": "dog", "21": "dog"}, author="ann")
    assert "pet" not in project.classes
    assert project.undo(author="bob")  # not the step that ended the class
    assert human(project) == FIRST | {"20": "dog", "21": "dog"}


def test_a_part_may_keep_the_old_name_and_sorting_is_no_disagreement(project):
    project.split_class("pet", {"pet": ["0"], "dog": ["20", "21"]}, author="bob")
    project.wait()
    assert tally(serve(project))["classes"][0]["unsorted"] == 1
    project.label({"1": "pet"})
    assert "pet" in project.classes
    assert not project.review().reason.str.contains("said").any()


def test_flags_and_pins_are_undone_exported_and_hidden_with_their_sample(project, tmp_path):
    project.flag("3", "=Blurred\r\nor not?", author="bob")
    project.flag("4")
    project.pin("5")
    assert project.guideline().examples["pet"] == []
    project.label({"5": "pet"})
    assert project.guideline().examples["pet"] == ["5"]
    project.export(tmp_path / "out.parquet", columns=True)
    notes = pd.read_parquet(tmp_path / "out.parquet").flag_note.dropna()
    assert notes.to_dict() == {3: "=Blurred\nor not?", 4: "flagged"}
    assert project.undo(author="bob")
    assert project.flags().id.tolist() == ["4"]
    page = serve(project)
    project.flag(drawn := project.start_audit(3, seed=0)[0], "Surely a fox")
    assert int(drawn) not in [*tally(page)["flagged"], *(one.row for one in page.flags(""))]


def test_groups_and_notes_in_a_table_that_comes_back_never_reach_the_model(project, tmp_path):
    project.group_classes({"Furry": ["pet", "fox"]})
    for sample in project.ids[::2]:
        project.flag(sample, f"This one, number {sample}, looks much like a cat or a dog to me")
    project.export(tmp_path / "out.csv", columns=True)
    with Project.create(tmp_path / "again", tmp_path / "out.csv") as again:
        assert human(again) == FIRST
        dataset = again._workspace.dataset
    assert [view.features for view in dataset.views] == [len(TABLE.columns)]
    assert (dataset.texts, dataset.roles["flag_note"]) == (None, "shown")


def test_the_report_holds_the_guideline_and_the_flags_as_text(tmp_path):
    texts = [f"<i>{thing}</i> number {at} is here" for thing in ("cat", "bus") for at in range(9)]
    with Project.create(tmp_path / "work", pd.DataFrame({"text": texts})) as project:
        project.label({"0": "cat", "9": "bus"})
        project.group_classes({"<u>Pets": ["cat"]})
        project.describe_class("cat", "It purrs.\nNo <b>lion</b>.")
        project.pin("0")
        project.flag("3", "<script>", author="ann")
        project.export(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    wanted = "<u>Pets", "It purrs.\nNo <b>lion</b>.", texts[0], "In no group", texts[3], "<script>"
    places = [page.index(html.escape(one)) for one in wanted]
    assert places == sorted(places)


def test_a_flag_keeps_its_addition_and_no_later_sample_inherits_a_remark(project):
    first, second = project.add(TABLE[:2] + 1)
    project.flag(first, "Odd")
    project.pin(second)
    with pytest.raises(JgcvizError, match="flagged"):
        project.undo_add()
    project.unflag(first)
    project.undo_add()
    project.label(dict.fromkeys(project.add(TABLE[:2] + 2), "owl"))
    assert project.guideline().examples["owl"] == []
    while project.undo():
        assert project.flags().empty


def test_a_copy_into_tags_keeps_the_guideline_and_the_flags(project, tmp_path):
    project.group_classes({"Wild": ["owl", "fox"], "Home": ["pet"]})
    project.describe_class("owl", "A bird.\nNo hawk.")
    project.pin("40")
    project.flag("2", "Odd", author="bob")
    with Project.create(tmp_path / "tags", project.folder, tags=True) as tags:
        assert tags.guideline().equals(project.guideline())
        assert tags.flags().drop(columns="time").equals(project.flags().drop(columns="time"))
        tags.label({"7": ["pet", "owl", "fox"]})
        assert tags.predictions().label_group[7] == "Home|Wild"
        with pytest.raises(JgcvizError, match="tag cannot be split"):
            tags.split_class("pet", ["cat", "dog"])
