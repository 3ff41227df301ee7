import os
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from click.testing import CliRunner

from jgcviz.cli import main
from jgcviz.errors import ProjectError
from jgcviz.schema import Dataset, View
from jgcviz.store import backups
from jgcviz.store.folder import ProjectFolder, create_folder
from jgcviz.store.log import Origin

ROWS = 201
LABELS = [row % 3 for row in range(ROWS)]


def dataset(start, count):
    return Dataset([str(start + row) for row in range(count)], [View("x", np.ones((count, 2)))])


@pytest.fixture
def states(tmp_path):
    """A project as a crash leaves it, and as it is after a proper end. Both have 203 entries."""
    create_folder(closed := tmp_path / "closed", dataset(0, ROWS), {})
    with closing(ProjectFolder(closed)) as folder:
        for row, label in enumerate(LABELS):
            folder.book.label({f"c{label}": [row]}, Origin("somebody"))
        return shutil.copytree(closed, tmp_path / "crashed"), closed


def cut(file, count):
    os.truncate(file, max(0, file.stat().st_size - count))


def labels_in(path):
    with closing(ProjectFolder(path)) as folder:
        folder.book.add_class("it takes entries", Origin())
        return folder.book.labels.of_row.tolist()


def recovered(path):
    for writable in False, True:
        with pytest.raises(ProjectError, match="jgcviz recover"):
            ProjectFolder(path, writable=writable)
    result = CliRunner().invoke(main, ["recover", str(path)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize("count", [1, 7, 100, 3000, 4096, 20_000, 10**6])
def test_a_log_that_has_lost_its_end_is_noticed_and_recovered(states, count):
    cut((path := states[1]) / "labels.sqlite", count)
    damaged = (path / "labels.sqlite").read_bytes()
    assert "203 of 203 entries: 201 labels.\nNothing was lost." in recovered(path)
    assert labels_in(path) == LABELS
    assert next(path.glob("backups/damaged-*/labels.sqlite")).read_bytes() == damaged


@pytest.mark.parametrize("share", [0.001, 0.7, 1])
def test_so_is_a_cut_write_ahead_file(states, share):
    wal = (path := states[0]) / "labels.sqlite-wal"
    cut(wal, int(share * wal.stat().st_size))
    assert "Nothing was lost" in recovered(path)
    assert labels_in(path) == LABELS


def test_a_deleted_log_comes_back(states):
    (states[1] / "labels.sqlite").unlink()
    recovered(states[1])
    assert labels_in(states[1]) == LABELS


def test_a_crash_alone_needs_no_recovery(states):
    assert "The log is whole" in CliRunner().invoke(main, ["recover", str(states[0])]).output
    assert labels_in(states[0]) == LABELS


@pytest.mark.parametrize("count", [300, 5000])
def test_without_backups_it_says_what_is_lost(states, count):
    shutil.rmtree((path := states[1]) / "backups")
    cut(path / "labels.sqlite", count)
    said, found = recovered(path), labels_in(path)
    kept = [row for row in range(ROWS) if found[row] >= 0]
    assert len(kept) > 100
    assert [found[row] for row in kept] == [LABELS[row] for row in kept]
    assert f"{len(kept)} labels" in said
    assert "may be lost" in said


def test_work_that_is_gone_with_the_write_ahead_file_and_the_journal_is_counted(states):
    for name in "labels.sqlite-wal", "backups/journal.jsonl":
        (states[0] / name).unlink()
    said = recovered(states[0])
    assert "Lost: entries 3 to 203, made after" in said
    assert "Nothing was lost" not in said


@pytest.mark.parametrize("record", [None, b"", b"\x02" + bytes(12)])
def test_without_a_record_of_the_end_it_says_since_when_work_may_be_lost(states, record):
    (end := states[1] / "backups/end").unlink()
    if record is not None:
        end.write_bytes(record)
    cut(states[1] / "labels.sqlite", 100)
    said = recovered(states[1])
    assert "203 of 203 entries" in said
    assert "whatever was done after 20" in said
    assert "Nothing was lost" not in said


def test_a_crashed_project_with_no_witness_left_does_not_open_in_silence(states, caplog):
    for name in "labels.sqlite-wal", "backups/journal.jsonl", "backups/end":
        (states[0] / name).unlink()
    (batch := states[0] / "batches/2").mkdir(parents=True)  # its entry may be among the lost
    said = CliRunner().invoke(main, ["recover", str(states[0])]).output
    with closing(ProjectFolder(states[0])) as folder:
        [warning] = folder.warnings
    assert "not closed properly" in warning
    assert warning in said
    assert warning in caplog.text
    assert "whole" not in said
    assert batch.exists()


def test_a_crash_or_a_close_beside_a_reader_raises_no_doubt(states):
    crashed, closed = states
    with closing(ProjectFolder(closed)), closing(ProjectFolder(closed, writable=False)) as reader:
        assert reader.warnings == []
    writer = ProjectFolder(closed)
    with closing(ProjectFolder(closed, writable=False)):
        writer.close()
    for path in crashed, crashed, closed:  # the first reader takes the write-ahead file in
        with closing(ProjectFolder(path, writable=False)) as reader:
            assert reader.warnings == []


def test_entries_outlive_the_ones_that_they_rest_on(tmp_path):
    create_folder(path := tmp_path / "work", dataset(0, 4), {})
    with closing(ProjectFolder(path)) as folder:
        folder.book.label({"cat": [0]}, Origin())  # entry 3 makes the class
        folder.commit(folder.store(dataset(4, 2)), Origin())
        folder.book.label({"cat": [1]}, Origin())
        folder.book.undo(Origin())
        folder.book.label({"cat": [2, 5]}, Origin())
    shutil.rmtree(path / "backups")
    with closing(sqlite3.connect(path / "labels.sqlite")) as log:
        log.executescript("DROP TRIGGER no_delete; DELETE FROM entries WHERE id IN (3, 4, 5)")
    assert "Lost: entries 3 to 6, made after" in recovered(path)
    assert labels_in(path) == [-1, -1, 0, -1, -1, 0]


def test_only_the_newest_copies_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(backups, "_EVERY", 10)
    create_folder(path := tmp_path / "work", dataset(0, 50), {})
    with closing(ProjectFolder(path)) as folder:
        for row in range(45):
            folder.book.label({"cat": [row]}, Origin())
        kept = backups.Backups(path)
        assert [int(one.stem[7:]) for one in kept.copies()] == [20, 30, 40]
        assert [row[0] for row in kept.journal()] == list(range(41, 48))


def test_backups_that_fail_stop_no_label(tmp_path):
    create_folder(path := tmp_path / "wo?rk #1 %41", dataset(0, 2), {})  # and no path is an address
    (path / "backups").write_text("in the way")
    with closing(ProjectFolder(path)) as folder:
        folder.book.label({"cat": [1]}, Origin())
    assert labels_in(path) == [-1, 0]
