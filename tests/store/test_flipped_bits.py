"""A flipped bit in the log or its backups never gives other labels in silence."""

import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from jgcviz import Project
from jgcviz.errors import Code, ProjectError
from jgcviz.schema import Dataset, View
from jgcviz.store import backups, log
from jgcviz.store.folder import ProjectFolder, create_folder
from jgcviz.store.log import Log, Origin

FIXTURES = Path(__file__).parents[1] / "fixtures"
ROWS, PAGE = 60, 4096
WRITE_VERSION, USER_VERSION, APPLICATION_ID = 18, 63, 71  # bytes of SQLite's header


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """After a proper end, and as a crash leaves it."""
    closed = tmp_path_factory.mktemp("flips") / "closed"
    create_folder(closed, Dataset([*map(str, range(ROWS))], [View("x", np.ones((ROWS, 2)))]), {})
    with closing(ProjectFolder(closed)) as folder:
        for row in range(ROWS):
            folder.book.label({f"c{row % 3}": [row]}, Origin("ann", "tab\0é", row + 1))
        return closed, shutil.copytree(closed, closed.with_name("crashed"))


@pytest.fixture
def path(originals, tmp_path):
    return shutil.copytree(originals[0], tmp_path / "work")


def entries(path, writable=False):
    with closing(Log(path / "labels.sqlite", writable=writable)) as opened:
        return list(opened.entries())


def flip(file, at, bit=0):
    content = bytearray(file.read_bytes())
    content[at] ^= 1 << bit
    file.write_bytes(content)


def flip_in(file, text):
    """The last bit of the text, wherever the file has it."""
    content = file.read_bytes()
    assert text in content
    file.write_bytes(content.replace(text, text[:-1] + bytes([text[-1] ^ 1])))


def test_flips_anywhere_in_the_log_are_harmless_or_refused(path):
    """With no backup to compare with. Each byte that holds the structure gets its turn."""
    shutil.rmtree(path / "backups")
    sound, expected = (file := path / "labels.sqlite").read_bytes(), entries(path)
    rng, refused = random.Random(0), 0
    pages = (start + at for start in range(PAGE, len(sound), PAGE) for at in range(14))
    filled = [at for at, byte in enumerate(sound) if byte]
    for at in *range(114), *pages, *rng.sample(filled, 300):
        file.write_bytes(sound)
        flip(file, at, rng.randrange(8))
        try:
            assert entries(path) == expected, at
        except ProjectError as error:
            assert error.code is Code.DAMAGED_LOG, (at, error)
            refused += 1
    assert refused > 300


@pytest.mark.parametrize(
    ("at", "bit"),
    [
        *((USER_VERSION, bit) for bit in range(3)),
        (USER_VERSION - 3, 7),
        (APPLICATION_ID, 0),
        (WRITE_VERSION, 2),
        (0, 0),
        (PAGE, 0),
    ],
)
def test_a_flip_in_the_structure_is_recovered_from(path, at, bit):
    expected = entries(path)
    flip(path / "labels.sqlite", at, bit)
    with pytest.raises(ProjectError, match="jgcviz recover"):
        ProjectFolder(path)
    assert any(line.startswith("Nothing was lost") for line in Project.recover(path))
    assert entries(path, writable=True) == expected


def test_a_newer_format_is_not_taken_for_damage(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(log, "MIGRATIONS", (*log.MIGRATIONS, "SELECT 1"))
        ProjectFolder(path).close()
    newer = (path / "labels.sqlite").read_bytes()
    with pytest.raises(ProjectError, match=r"Upgrade jgcviz to open it\.$"):
        Project.recover(path)
    assert (path / "labels.sqlite").read_bytes() == newer


def test_each_entry_is_taken_from_where_it_is_sound(path):
    expected = entries(path)
    flip_in(path / "labels.sqlite", b"[[1,[10")
    flip_in(backups.Backups(path).copies()[-1], b"[[2,[20")
    assert "Nothing was lost." in Project.recover(path)
    assert entries(path) == expected


def test_a_damaged_line_of_the_journal_is_neither_believed_nor_counted(originals, tmp_path):
    path = shutil.copytree(originals[1], tmp_path / "work")
    flip_in(journal := path / "backups/journal.jsonl", b"[[1,[10")
    flip_in(journal, b"\n[62")  # an entry that there never was
    assert entries(shutil.copytree(path, tmp_path / "copy")) == entries(originals[0])
    (path / "labels.sqlite-wal").unlink()
    assert [line[:14] for line in Project.recover(path)[1:3]] == [
        "Lost: entry 13",
        "Lost: entry 62",
    ]


def test_a_damaged_log_does_not_displace_the_journal(originals, tmp_path):
    path = shutil.copytree(originals[1], tmp_path / "work")
    with closing(sqlite3.connect(path / "labels.sqlite")) as database:
        database.executescript("DROP TRIGGER no_update; UPDATE entries SET seq = 0 WHERE id = 9")
        backups.Backups(path).copy(database)
    Project.recover(path)
    assert entries(path) == entries(originals[0])


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_format_is_read_as_it_is_and_protected_once_migrated(tmp_path, version):
    path = shutil.copytree(FIXTURES / f"format-{version}", tmp_path / "work")
    before = {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}
    with closing(ProjectFolder(path, writable=False)) as folder:
        assert folder.warnings == []
    expected = entries(path)
    assert {file: file.read_bytes() for file in path.rglob("*") if file.is_file()} == before
    assert entries(path, writable=True) == expected
    flip_in(path / "labels.sqlite", b'"labels":[[1')
    with pytest.raises(ProjectError, match="is damaged"):
        entries(path)
    assert "Nothing was lost." in Project.recover(path)
    assert entries(path) == expected


def test_a_migration_does_not_vouch_for_an_entry_that_its_backup_disputes(tmp_path):
    path = shutil.copytree(FIXTURES / "format-2", tmp_path / "work")
    expected = entries(path)
    flip_in(path / "labels.sqlite", b'"labels":[[1')
    with pytest.raises(ProjectError, match="differs from its backup"):
        ProjectFolder(path)
    assert "may be wrong" in Project.recover(path)[1]
    assert entries(path) == expected
