"""What kills leave behind. A copy of a folder at work is what a kill leaves: nobody holds it."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from jgcviz import drafts
from jgcviz.core.exports.originals import sort_into_folders
from jgcviz.core.intake.inbox import take_in
from jgcviz.errors import InputError, ProjectError
from jgcviz.schema import Dataset, Pictures, View
from jgcviz.store.folder import ProjectFolder, create_folder, is_project
from jgcviz.store.log import Origin
from jgcviz.writers.tables import whole_file

DATASET = Dataset(
    ["a", "b"], [View("x", np.eye(2))], pictures=Pictures(np.zeros((2, 4, 4), np.uint8))
)
DRAFT = f".draft-{'0' * 32}"
MAKER = """
import sys
from pathlib import Path
from jgcviz.drafts import draft_in
with draft_in(Path(sys.argv[1])) as draft:
    draft.write_text("half")
    print(draft, flush=True)
    sys.stdin.read()
"""


def names(folder):
    return sorted(item.name for item in folder.iterdir())


def leave_dead_draft(folder):
    (folder / DRAFT / "views").mkdir(parents=True)
    (folder / f"{DRAFT}.lock").touch()


def test_a_draft_is_swept_once_its_maker_is_killed_and_not_before(tmp_path):
    command = [sys.executable, "-c", MAKER, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as maker:
        draft = Path(maker.stdout.readline().decode().strip())
        os.utime(draft, (0, 0))
        drafts.sweep(tmp_path)
        assert draft.read_text() == "half"
        maker.kill()
    drafts.sweep(tmp_path)
    assert names(tmp_path) == []


def test_a_users_own_files_stay(tmp_path):
    own = [".draft", ".draft-notes", f"{DRAFT}.csv", "kept"]
    for name in own:
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").touch()
        for item in tmp_path / name / "file", tmp_path / name:
            os.utime(item, (0, 0))
    (tmp_path / DRAFT).symlink_to(tmp_path / "kept")
    (tmp_path / f"{DRAFT}.lock").touch()
    drafts.sweep(tmp_path)
    assert (names(tmp_path), names(tmp_path / "kept")) == (sorted(own), ["file"])


def test_a_draft_of_an_earlier_release_goes_only_when_it_is_long_untouched(tmp_path):
    (draft := tmp_path / DRAFT).mkdir()
    (draft / "growing").touch()
    os.utime(draft, (0, 0))
    drafts.sweep(tmp_path)
    assert draft.exists()
    os.utime(draft / "growing", (0, 0))
    drafts.sweep(tmp_path)
    assert not draft.exists()


def test_whatever_makes_a_draft_sweeps_the_dead_ones(tmp_path):
    leave_dead_draft(tmp_path)
    with whole_file(tmp_path / "outer"), whole_file(tmp_path / "inner"):
        assert not (tmp_path / DRAFT).exists()
    leave_dead_draft(tmp_path)
    labels = pd.DataFrame({"id": ["a"], "label": ["cat"]})
    sort_into_folders(DATASET, labels, [], tmp_path / "sorted")
    assert not (tmp_path / DRAFT).exists()
    leave_dead_draft(tmp_path)
    create_folder(tmp_path / "work", DATASET, {})
    assert names(tmp_path) == ["inner", "outer", "sorted", "work"]


def test_a_draft_makes_no_missing_folder(tmp_path):
    with pytest.raises(InputError, match="No such file"), whole_file(tmp_path / "absent/out"):
        pass
    assert names(tmp_path) == []


@pytest.mark.parametrize("has_lock", [True, False])
def test_a_folder_with_only_a_dead_draft_is_vacant(tmp_path, has_lock):
    leave_dead_draft(tmp_path)
    if not has_lock:
        (tmp_path / f"{DRAFT}.lock").unlink()
    create_folder(tmp_path, DATASET, {})
    assert is_project(tmp_path)


def test_one_that_is_being_filled_is_not(tmp_path):
    with drafts.draft_in(tmp_path), pytest.raises(ProjectError, match="Another program"):
        create_folder(tmp_path, DATASET, {})


def test_a_kill_at_any_step_of_filling_a_folder_leaves_it_vacant(tmp_path, monkeypatch):
    (work := tmp_path / "work").mkdir()
    killed, rename = [], Path.rename

    def copying(*paths):
        killed.append(shutil.copytree(work, tmp_path / str(len(killed))))
        return rename(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", copying)
        create_folder(work, DATASET, {})
    assert len(killed) == len(names(work))
    for folder in killed:
        assert not is_project(folder)
        create_folder(folder, DATASET, {})
        assert names(folder) == names(work)


def test_a_writer_clears_the_project_and_a_reader_does_not(tmp_path):
    create_folder(path := tmp_path / "work", DATASET, {})
    with closing(ProjectFolder(path)) as folder:
        folder.commit(folder.store(Dataset(["c", "d"], DATASET.views)), Origin())
        folder.store(Dataset(["e", "f"], DATASET.views))
    (path / "batches/notes.txt").touch()
    for inside in path, path / "inbox", path / "study":
        leave_dead_draft(inside)
    for stage in f"{DRAFT}.waiting", f"{DRAFT}.reply", "1" * 32, f"{'1' * 32}.taken":
        (path / "inbox" / stage).mkdir()
    before = set(path.rglob("*"))
    ProjectFolder(path, writable=False).close()
    assert set(path.rglob("*")) == before
    ProjectFolder(path).close()
    assert names(path / "batches") == ["2", "notes.txt"]
    assert [*path.glob("inbox/*"), *path.rglob(".draft*")] == []


def test_a_server_keeps_a_reply_only_while_its_sender_lives(tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    with drafts.draft_in(inbox) as draft:
        (reply := draft.with_suffix(".reply")).touch()
        take_in(tmp_path, list, list)
        assert reply.exists()
    take_in(tmp_path, list, list)
    assert names(inbox) == []
