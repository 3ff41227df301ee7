"""A batch is read as its project was, shown before it is added, and can be taken out again."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from internals import project_of, serve
from PIL import Image

from jgcviz import JgcvizError, Project
from jgcviz.cli import main
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset


def tickets(start, end, labeled=0, **columns):
    topics = ["card lost stolen wallet", "refund money order back"]
    texts = [f"{topics[row % 2]} number w{row}x" for row in range(start, end)]
    labels = [["card", "refund"][row % 2] for row in range(start, start + labeled)]
    return pd.DataFrame({"text": texts}).assign(label=pd.Series(labels, dtype=object), **columns)


def run(*words):
    return CliRunner().invoke(main, [*map(str, words)]).output


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project():
    with Project.create("work", tickets(0, 20, 4)) as made:
        yield made


def saved(table, name="b.csv", **how):
    table.to_csv(name, **{"index": False} | how)
    return name


@pytest.mark.parametrize("index", [False, True])
def test_known_rows_are_known_in_any_order(index):
    with Project.create("work", saved(tickets(0, 20, 4), "a.csv", index=index)) as project:
        grown = tickets(0, 26).sample(frac=1, random_state=0, ignore_index=True)
        assert project.add(saved(grown, index=index)) == [str(row) for row in range(20, 26)]
        assert len(project.add(saved(tickets(23, 30), index=index))) == 4
        assert len(project.add(saved(tickets(30, 32), index=not index))) == 2
        assert project.predictions(columns=True).text.is_unique


def test_answers_that_recur_by_chance_are_new_and_repeats_can_be_kept():
    def answers(start, end):
        return pd.DataFrame({"text": [*tickets(start, end).text, "Thanks", "Thanks", "No", "No"]})

    with Project.create("work", answers(0, 20)) as project:
        assert len(project.add(answers(20, 25))) == 9
        assert project.add(answers(20, 25)) == []
        assert len(project.add(answers(20, 25), keep_repeats=True)) == 9


def test_the_preview_says_what_then_happens(project):
    project.rename_class("refund", "Money back")
    batch = tickets(18, 24).assign(label=["card", None, "Card ", "refund", "fraud", None])
    said = project.preview_add(batch)
    assert (said.new, said.known, said.labels, said.new_classes) == (4, 2, 3, ["fraud"])
    assert "Not taken: 1 label that known" in str(said)
    assert len(project.ids) == 20
    project.add(batch)
    assert project.predictions().label[20:23].tolist() == ["card", "Money back", "fraud"]


def test_a_batch_has_the_projects_dates_numbers_and_encoding():
    first = tickets(
        0, 20, 4, day=[f"{10 + n}/03/2025" for n in range(20)], price="1.234,5", town="Köln"
    )
    first = saved(
        first.assign(price=[f"1.23{n % 9},5" for n in range(20)]), "a.csv", encoding="cp1252"
    )
    with Project.create("work", first, encoding="cp1252") as project:
        batch = tickets(20, 22, day="01/04/2025", price="2.500", town="Düren")
        project.add(saved(batch, encoding="cp1252"))
        view = project._workspace.dataset.views[0]
        day, price = (view.values[-1, view.columns.index(name)] for name in ("day", "price"))
        assert (pd.Timestamp(day, unit="D"), price) == (pd.Timestamp("2025-04-01"), 2500)
        assert project.find(where={"town": "Düren"}) == ["20", "21"]


def test_columns_that_are_empty_in_the_project_or_in_the_batch():
    with Project.create("work", saved(tickets(0, 20, age=range(20)), "a.csv")) as project:
        project.add(saved(tickets(20, 24, 4, age=None)))
        assert project.find(where={"source": "human"}) == ["20", "21", "22", "23"]


def test_with_no_header_an_empty_column_shifts_no_other():
    rows = pd.DataFrame({"a": np.arange(20) / 7, "gap": None, "b": np.arange(20) / 3})
    with Project.create("work", saved(rows, "a.csv", header=False)) as project:
        project.add(saved(pd.DataFrame([[1.5, 2.5, 3.5], [4.5, 5.5, 6.5]]), header=False))
        assert project._workspace.dataset.views[0].values[-1].tolist() == [4.5, 6.5]


@pytest.mark.parametrize(
    ("first", "added"), [([0, 1, -1], [None, "1"]), ([-1, 1, None], ["-1", "1"])]
)
def test_minus_one_means_what_it_means_in_the_project(first, added):
    with Project.create("work", tickets(0, 21).assign(label=first * 7)) as project:
        project.add(tickets(21, 23).assign(label=[-1, 1]))
        table = project.predictions()[21:]
        assert [
            one if by == "human" else None
            for one, by in zip(table.label, table.source, strict=True)
        ] == added


@pytest.mark.parametrize("seed", range(6))
def test_a_batch_from_a_new_site_keeps_its_classes_apart(seed):
    def trees(count, seed, sites):
        random, kind = np.random.default_rng(seed), np.arange(count) % 2
        sizes = random.normal([5 + 8 * kind, 20 - 8 * kind]).T
        return pd.DataFrame(sizes, columns=["a", "b"]).assign(site=random.choice(sites, count))

    labels = ["ash", "fir"] * 3 + [None] * 34
    with Project.create("work", trees(40, seed, ["hill", "vale"]), labels=labels) as project:
        project.add(trees(12, seed + 1, ["coast"]))
        project.wait()
        assert project.predictions().label[40:].tolist() == ["ash", "fir"] * 6


def test_an_addition_is_undone_with_its_labels_and_classes(project):
    project.wait()
    before = project.predictions(columns=True)
    added = project.add(tickets(20, 26, extra="x").assign(label=["fraud", *[None] * 5]))
    project.label({"0": "refund", "25": "card"})
    with pytest.raises(JgcvizError, match="1 of its samples has been labeled since"):
        project.undo_add()
    project.label({"25": None})
    assert project.undo_add() == added
    assert project.undo() and project.predictions().label[0] == "card"
    project.wait()
    pd.testing.assert_frame_equal(project.predictions(columns=True), before, atol=1e-3)
    assert project.classes == ["card", "refund"]
    with pytest.raises(JgcvizError, match="no addition to undo"):
        project.undo_add()
    project.add(tickets(30, 36))
    project.redo()
    project.close()
    with Project.open("work") as again:
        assert again.find(where={"source": "human"}) == ["0", "1", "2", "3"]
        assert again.predictions(columns=True).text[20:].tolist() == tickets(30, 36).text.tolist()


def test_a_late_label_never_lands_on_the_sample_that_took_the_row(project):
    project.add(tickets(20, 22))
    seen = project._workspace.book.labels.revision
    project.undo_add()
    project.add(tickets(30, 32))
    groups = [{"name": "card", "rows": [21]}]
    late = {"kind": "label", "client": "c", "seq": 1, "groups": groups, "seen": seen}
    assert "taken out" in serve(project).deliver([late])["results"][0]["refused"]


def test_a_lost_withdrawal_is_recovered_and_moves_no_label(project):
    project.add(tickets(20, 24, 4))
    project.undo_add()
    project.add(tickets(31, 33, 2))
    wanted, entry = project.predictions(), project._workspace.book.ledger.withdrawal
    project.close()
    shutil.rmtree("work/backups")
    with closing(sqlite3.connect("work/labels.sqlite")) as log:
        log.executescript(f"DROP TRIGGER no_delete; DELETE FROM entries WHERE id = {entry}")
    Project.recover("work")
    with Project.open("work") as again:
        assert again.predictions()[["id", "source"]].equals(wanted[["id", "source"]])
        assert again.predictions().label[20:].tolist() == ["refund", "card"]
    Path("work/views/0.npz").unlink()
    run("export", "work", "-o", "rescued.csv")
    assert pd.read_csv("rescued.csv").id.tolist() == [0, 1, 2, 3, 20, 21]


def test_an_audit_keeps_the_addition_that_it_counted(project):
    project.add(tickets(20, 30))
    project.start_audit(10, seed=0)
    with pytest.raises(JgcvizError, match="an audit"):
        project.undo_add()


def test_the_command_previews_adds_and_undoes(project):
    project.close()
    batch = saved(tickets(15, 25, 10))
    assert "5 new samples, with 5 labels. 5 known" in run("add", "work", batch, "--dry-run")
    said = run("add", "work", batch)
    assert "Added 5 samples" in said and "hidden from the model" not in said
    assert "Took 5 samples out" in run("add", "work", "--undo")
    assert "Samples: 20, of which 4" in run("inspect", "work")


def photos(folder, shades):
    folder.mkdir(exist_ok=True)
    for number, shade in enumerate(shades):
        Image.new("RGB", (300, 280), (shade, 9, 9)).save(folder / f"IMG_{number}.jpg")
    return {path.read_bytes() for path in folder.iterdir()}


def exported(project, folder):
    said = " ".join(project.export(f"{folder}/"))
    return {path.read_bytes() for path in folder.rglob("*.jpg")}, said


def test_a_second_camera_folder_with_the_same_names(tmp_path):
    first = photos(card := tmp_path / "DCIM", [0, 60, 120])
    with Project.create("work", card) as project:
        shutil.move(card, tmp_path / "old")
        second = photos(card, [180, 240])
        assert project.add(card) == ["DCIM/IMG_0.jpg", "DCIM/IMG_1.jpg"]
        assert project.add(card) == project.add(tmp_path / "old") == []
        files, said = exported(project, tmp_path / "one")
        assert (files, "3 of the pictures are the project's own copies" in said) == (second, True)
        project.export(f"{tmp_path / 'two'}/", sources=[card, tmp_path / "old"])
    assert {path.read_bytes() for path in (tmp_path / "two").rglob("*.jpg")} == first | second


def test_class_folders_that_need_other_names_are_told(tmp_path):
    photos(tmp_path / "photos", [0, 50, 100, 150, 200])
    names = ["a/b", "a:b", "caf\u00e9", "cafe\u0301", "CON"]
    with Project.create("work", "photos") as project:
        project.label({f"IMG_{number}.jpg": name for number, name in enumerate(names)})
        _, said = exported(project, tmp_path / "out")
    folders = {path.name for path in (tmp_path / "out").iterdir()}
    assert folders == {"a_b", "a_b (2)", "caf\u00e9", "cafe\u0301 (2)", "_CON"}
    assert "'a:b' is in 'a_b (2)'" in said


def test_an_addition_is_undone_after_a_change_of_encoders(project, text_model):
    project.add(tickets(20, 24))
    project.encoders = [str(text_model)]
    project.undo_add()
    assert project.add(tickets(30, 32)) == ["20", "21"]
    project.close()
    with Project.open("work") as again:
        assert {view.values.shape[0] for view in again._workspace.dataset.views} == {22}


def test_a_sample_with_no_mark_does_not_get_a_later_namesake(tmp_path):
    photos(tmp_path / "one", [0, 60])
    second = photos(tmp_path / "two", [180, 240])
    unmarked = replace(read_dataset("one", ReadOptions()), marks=None)
    with project_of(tmp_path / "work", unmarked) as project:
        project.add("two")
        shutil.rmtree("one")
        files, said = exported(project, tmp_path / "out")
    assert (files, "2 of the pictures are the project's own" in said) == (second, True)


def test_a_column_that_is_spelled_otherwise_is_named():
    first, grown = tickets(0, 20, paid=["WAHR", "FALSCH"] * 10), tickets(0, 22, paid="yes")
    with Project.create("plain", first) as project:
        said = "20 new samples have the text of a known one (in 'paid', 'WAHR' is now 'yes')"
        assert said in str(project.preview_add(grown))
    with (
        Project.create("named", first.assign(id=range(20))) as project,
        pytest.raises(JgcvizError, match="in 'paid', 'WAHR' is now 'yes'"),
    ):
        project.add(grown.assign(id=range(22)))


@pytest.mark.parametrize("damaged", ["samples.parquet", "batches/2/views/0.npz"])
def test_rescued_labels_find_their_rows_or_are_refused(damaged):
    grown = saved(tickets(0, 30).sample(frac=1, random_state=0), "grown.csv")
    with Project.create("work", saved(tickets(0, 20), "a.csv")) as project:
        project.add(grown)
        project.label({"3": "Rückruf", "8": "card", "25": "card"})
        wanted = project.predictions(columns=True).query("source == 'human'")
    Path("work", damaged).unlink()
    assert "`jgcviz add` grown.csv, and end with" in run("export", "work", "-o", "rescued.csv")
    assert "would fall on other samples" in run("inspect", grown, "--labels", "rescued.csv")
    Project.create("again", "a.csv").close()
    run("add", "again", grown)
    said = run("add", "again", "--labels", "rescued.csv", "--encoding", "cp1252")
    assert "Labeled 3 samples" in said
    with Project.open("again") as again:
        table = again.predictions(columns=True).query("source == 'human'")
    assert table[["text", "jgcviz_label"]].equals(wanted[["text", "jgcviz_label"]])


def test_no_cell_of_a_batchs_label_column_is_lost(project):
    project.add(tickets(20, 22).assign(label="theirs"), truth="label")
    project.export("out.csv", columns=True)
    back = pd.read_csv("out.csv")
    assert back["label (truth)"][20:].tolist() == ["theirs"] * 2
    typed = pd.concat([back, tickets(22, 24, 1)])
    assert project.preview_add(saved(typed)).labels == 1


def test_a_batch_has_the_projects_header_rows_only_if_they_are_there():
    def survey(start, end):
        questions = pd.DataFrame({"text": ["What now?"], "age": ["How old?"]})
        return pd.concat([questions, tickets(start, end, age=range(start, end))[["text", "age"]]])

    with Project.create("work", saved(survey(0, 20), "a.csv"), header_rows=2) as project:
        assert len(project.add(saved(survey(20, 23)))) == 3
        assert len(project.add(saved(survey(23, 26)[1:]))) == 3
