"""The fixtures stand for the projects that people have. Never write one anew; add another."""

import csv
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from jgcviz import Project
from jgcviz.datasets.images.stored import thumbnail
from jgcviz.errors import ProjectError
from jgcviz.store import log
from jgcviz.store.audits import audits
from jgcviz.store.folder import ProjectFolder
from jgcviz.store.log import Origin
from jgcviz.store.recovery import recover
from jgcviz.written import texts_of

CLASS_OF_ROW = [0, 0, 1, -1, -1, -1, -1, 1, -1, 1, 1, 1]
HUMAN = {"007": "Kätzchen", "7": "Kätzchen"} | dict.fromkeys(
    ["é/1.png", "s7", "s9", "s10", "s11"], "dog"
)


@pytest.fixture
def path(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1", tmp_path / "project")


def test_the_data_of_format_1(path):
    with closing(ProjectFolder(path)) as folder:
        data = folder.dataset
        dense, sparse = data.views
        assert data.ids == ["007", "7", "é/1.png", *(f"s{row}" for row in range(3, 12))]
        assert (dense.name, dense.columns, dense.present) == ("dense", ("x", "y"), None)
        assert np.array_equal(dense.values, np.arange(24).reshape(12, 2))
        assert np.array_equal(sparse.present, np.arange(12) != 4)
        assert np.array_equal(sparse.values.toarray(), np.diag(np.arange(12) != 4))
        assert np.array_equal(data.pictures.data, np.arange(48).reshape(12, 2, 2))
        assert data.truth == ["cat"] * 6 + ["dog"] * 6
        assert data.texts == [f"text {row}" for row in range(12)]
        assert (data.columns["batch"].to_pylist(), data.notes) == (list("ab" * 6), ["A note."])


def test_the_log_of_format_1(path):
    with closing(ProjectFolder(path)) as folder:
        book, ledger = folder.book, folder.book.ledger
        assert book.labels.of_row.tolist() == CLASS_OF_ROW
        assert book.labels.classes.by_name == {"Kätzchen": 0, "dog": 1}
        assert ledger.last_seq == {"first-tab": 9, "second-tab": 6}
        [(row, opinions)] = ledger.disagreements().items()
        assert (row, [one.author for one in opinions]) == (2, ["second", "first"])
        [audit] = audits(ledger)
        [only] = audit.rounds
        assert (only.rows, only.answers, only.ended_early) == ([7, 3, 6], {7: 1, 3: -1}, True)
        assert audit.frozen.tolist() == [-1, -1, -1, 0, 0, 0, 1, 1, 1, -1, -1, -1]
        assert book.redo(Origin("first")) is None
        book.redo(Origin("second"))
        assert book.labels.of_row[8] == 1


def test_the_model_of_format_1(path):
    with Project.open(path) as project:
        assert project.model == {"name": "lgc", "n_neighbors": 3}
        table = project.predictions()
    assert dict(table[table.source == "human"][["id", "label"]].to_numpy()) == HUMAN
    assert set(table.label) == {"Kätzchen", "dog"}


def test_format_2(tmp_path):
    """It began with three rows waiting, two of which have been filled, and has gained a batch."""
    path = shutil.copytree(Path(__file__).parents[1] / "fixtures/format-2", tmp_path / "project")
    with closing(ProjectFolder(path)) as folder:
        data, ledger = folder.dataset, folder.book.ledger
        assert (data.ids, data.starts, data.waiting.tolist()) == ([*"abcdefgh"], (0, 6), [5])
        assert data.views[0].values[:, 0].tolist() == [0, 1, 2, 3, 4, 0, 6, 7]
        assert data.views[0].present.tolist() == [row != 5 for row in range(8)]
        assert data.columns["size"].to_pylist() == [row / 2 for row in range(8)]
        assert thumbnail(data.pictures, 4)[0] == b"picture 4"
        assert folder.book.labels.of_row.tolist() == [0, -1, -1, 1, -1, -1, 1, -1]
        assert folder.book.labels.classes.living[1].description == "It barks."
        assert ledger.settings == {"target": 0.9}
        assert audits(ledger)[0].confidence_ranks.tolist() == list(range(8))
    (path / "labels.sqlite").unlink()
    assert recover(path).lost == []


def test_format_3(tmp_path):
    """It gained an encoder's view, and then a batch."""
    path = shutil.copytree(Path(__file__).parents[1] / "fixtures/format-3", tmp_path / "project")
    with closing(ProjectFolder(path)) as folder:
        data = folder.dataset
        assert (data.ids, data.starts) == ([*"abcdef"], (0, 4))
        assert [(view.name, view.encoder) for view in data.views] == [("x", None), ("m", "org/m")]
        assert data.views[1].values[:, 0].tolist() == [10, 11, 12, 13, 14, 15]
        assert data.reading["options"] == {"encoders": ["org/m"]}
        assert folder.book.labels.of_row.tolist() == [0, -1, 1, -1, -1, 1]
    (path / "labels.sqlite").unlink()
    assert recover(path).lost == []
    with closing(ProjectFolder(path)) as folder:
        assert folder.dataset.views[1].values.shape == (6, 1)


def test_a_migration_is_applied_with_its_version_or_not_at_all(path, monkeypatch):
    def version_and_tables():
        with closing(sqlite3.connect(path / "labels.sqlite")) as database:
            tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            names = {name for (name,) in tables}
            return database.execute("PRAGMA user_version").fetchone()[0], names

    first, step = log.MIGRATIONS[0], "CREATE TABLE notes (text TEXT);"
    monkeypatch.setattr(log, "MIGRATIONS", (first, step, "INSERT INTO absent VALUES (1)"))
    with pytest.raises(ProjectError, match="absent"):
        ProjectFolder(path)
    assert version_and_tables() == (1, {"entries"})

    monkeypatch.setattr(log, "MIGRATIONS", (first, step))
    ProjectFolder(path, writable=False).close()
    assert version_and_tables() == (1, {"entries"})
    for _ in range(2):  # the step would fail if it ran again
        with closing(ProjectFolder(path)) as folder:
            assert folder.book.labels.of_row.tolist() == CLASS_OF_ROW
        assert version_and_tables() == (2, {"entries", "notes"})

    monkeypatch.setattr(log, "MIGRATIONS", (first,))
    with pytest.raises(ProjectError, match=r"format 2.*formats up to 1"):
        ProjectFolder(path)


@pytest.fixture
def run_read_only(path):
    """Runs a command that cannot write to the project."""
    items = [path, *path.rglob("*")]
    for item in items:
        item.chmod(item.stat().st_mode & ~0o222)
    command = [sys.executable, "-m", "jgcviz"]
    if os.name == "nt" or (os.access(path, os.W_OK) and not shutil.which("setpriv")):
        pytest.skip("Permissions do not hold this user back.")
    if os.access(path, os.W_OK):  # root gives up its right to ignore them
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]
    yield lambda *words: subprocess.run(
        [*command, *words], capture_output=True, text=True, timeout=120
    )
    for item in items:
        item.chmod(item.stat().st_mode | 0o200)


def test_a_read_only_project_is_exported_but_not_served(path, tmp_path, run_read_only):
    exported = run_read_only("export", path, "-o", tmp_path / "labels.csv")
    assert exported.returncode == 0, exported.stderr
    with (tmp_path / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["id"]: row["label"] for row in rows if row["source"] == "human"} == HUMAN

    served = run_read_only("serve", path, "--no-browser", "--port", "0")
    assert served.returncode == 2
    assert f"{path} cannot be written to" in served.stderr
    assert "export works" in served.stderr
    assert "Traceback" not in served.stderr


def test_format_4(tmp_path):
    """One addition was withdrawn, and another has taken its rows."""
    path = shutil.copytree(Path(__file__).parents[1] / "fixtures/format-4", tmp_path / "project")
    with closing(ProjectFolder(path)) as folder:
        data = folder.dataset
        assert (data.ids, data.starts, folder.warnings) == ([*"abcdyz"], (0, 4), [])
        assert texts_of(data.written["x"]) == ["1.10", "1.1", "2", "NA", "7", "8.5"]
        assert folder.book.labels.of_row.tolist() == [0, 1, -1, -1, -1, 1]
        assert list(folder.book.labels.classes.by_name) == ["cat", "dog"]
    (path / "labels.sqlite").unlink()
    assert recover(path).lost == []


def test_format_5(tmp_path):
    """It has three sources of weak labels, and a guarantee by an audit of two rounds."""
    path = shutil.copytree(Path(__file__).parents[1] / "fixtures/format-5", tmp_path / "project")
    with closing(ProjectFolder(path)) as folder:
        ledger = folder.book.ledger
        guess, rule, model = ledger.weak_sources.values()
        assert (guess.said[:4].tolist(), guess.confidence[:2].tolist()) == ([0, 1, 0, 1], [0, 0.01])
        assert rule.rule["where"][0]["field"] == "x"
        assert (model.is_asked.sum(), model.counts["calls"]) == (3, 3)
        assert [len(audit.rounds) for audit in audits(ledger)] == [2]
    with Project.open(path) as project:
        assert "at least 90% of all 100 labels" in str(project.report())
    (path / "labels.sqlite").unlink()
    assert recover(path).lost == []


def test_a_guarantee_of_release_33d1366_stands(tmp_path):
    fixture = Path(__file__).parents[1] / "fixtures/guarantee_of_33d1366"
    with Project.open(shutil.copytree(fixture, tmp_path / "project")) as project:
        assert project.to_reach(0.9) == []
        assert "at least 90% of all 150 labels" in str(project.report())


def test_format_6(tmp_path):
    """A project of tags, with a partial answer, a merge, weak tags and an audit."""
    path = shutil.copytree(Path(__file__).parents[1] / "fixtures/format-6", tmp_path / "project")

    def is_as_it_was_left():
        with Project.open(path) as project:
            texts = project._workspace.book.labels.texts()
            assert texts[:4] == ["round|red", "|", "red||", None]
            assert project.find(where={"guess": "round"}) == ["4"]
            assert "drew 3 at random from the 10 labels" in str(project.report())

    is_as_it_was_left()
    (path / "labels.sqlite").unlink()
    assert recover(path).lost == []
    is_as_it_was_left()


def test_format_7(tmp_path):
    """It has a group, a split that is half sorted, a flag, a pin, and a hunt amid its draws."""
    path = shutil.copytree(Path(__file__).parents[1] / "fixtures/format-7", tmp_path / "project")

    def is_as_it_was_left():
        with Project.open(path) as project:
            guideline = project.guideline()
            assert guideline.loc["cat"].tolist() == ["Home", "It purrs.\nNo lion.", ["0"]]
            assert project._workspace.book.labels.unsorted(0).tolist() == [1]
            assert project.flags()[["id", "note"]].to_numpy().tolist() == [["2", "Odd"]]
            assert project.to_reach(recall=0.9, of="owl")[:3] == ["8", "6", "3"]

    is_as_it_was_left()
    (path / "labels.sqlite").unlink()
    assert recover(path).lost == []
    is_as_it_was_left()


def test_format_8(tmp_path):
    """Bo's labels were taken back, and Ada's dissent waits behind the owner's label."""
    path = shutil.copytree(Path(__file__).parents[1] / "fixtures/format-8", tmp_path / "project")

    def labels(project):
        table = project.predictions()
        return dict(table[table.source == "human"][["id", "label"]].to_numpy())

    with Project.open(path, read_only=True) as project:
        assert labels(project) == {"0": "cat", "1": "dog"}
        assert project.team().role.tolist() == ["owner", "annotator", "withdrawn"]
        assert project._workspace.folder.people.named("Ada").accepts("for the test")
    (path / "labels.sqlite").unlink()
    assert recover(path).lost == []
    with Project.open(path) as project:
        assert project.undo() and project.undo(author="Sam")
        assert labels(project) == {"0": "dog", "2": "cat"}
