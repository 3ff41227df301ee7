import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from internals import serve
from PIL import Image
from samples import blobs, first_of_each, named

from jgcviz import JgcvizError, Project
from jgcviz.cli import main
from jgcviz.core.opening import open_to_serve
from jgcviz.schema import Dataset
from jgcviz.store.folder import ProjectFolder
from jgcviz.store.log import Origin

VIEWS, TRUTH = blobs(per_class=60, spread=0.3)
ROWS = (
    pd.DataFrame(np.hstack(VIEWS)).add_prefix("x").assign(kind=np.char.add("c", TRUTH.astype(str)))
)
ROWS = ROWS.sample(frac=1, random_state=0, ignore_index=True).assign(
    id=[f"s{n}" for n in range(180)]
)
DATA = ROWS.drop(columns="kind")
FIRST_LABELS = dict(ROWS[:20][["id", "kind"]].to_numpy())


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "work", DATA[:120]) as made:
        made.label(FIRST_LABELS, author="Ada")
        made.wait()
        yield made


def run(*words):
    return CliRunner().invoke(main, [*map(str, words)])


def test_new_samples_are_predicted_before_they_join_the_graph(project, monkeypatch):
    monkeypatch.setattr("jgcviz.core.model.live_model.LiveModel._relearn", lambda *_: None)
    assert project.add(DATA[120:]) == list(DATA.id[120:])
    assert project.predictions().label.tolist() == ROWS.kind.tolist()
    project.label({"s150": "other"})
    assert project.predictions().label[150] == "other"


def test_history_audits_and_batches_outlive_an_addition_and_a_reopening(project):
    asked = project.start_audit(10, seed=0)
    project.label(dict(ROWS.set_index("id").kind[asked]), author="Bo")
    project.add(DATA[:150])
    project.add(DATA)
    project.wait()
    before = project.predictions()
    project.close()
    with Project.open(project.folder) as again:
        again.wait()
        pd.testing.assert_frame_equal(again.predictions(), before, atol=1e-3)
        assert again.find(where={"batch": 2}) == list(DATA.id[120:150])
        assert "found 10 right" in str(again.report())
        assert again.undo(author="Ada")
        assert len(again.find(where={"source": "human"})) == 10


def test_known_samples_are_passed_over_and_changed_ones_refused(project):
    assert project.add(DATA[:120]) == []
    changed = DATA.assign(x0=DATA.x0.mask(DATA.id == "s7", 99))
    with pytest.raises(JgcvizError, match="has 's7' already, with other content"):
        project.add(changed)
    with pytest.raises(JgcvizError, match="lack the column 'id'"):
        project.add(DATA[120:].drop(columns="id"))
    with pytest.raises(JgcvizError, match="lacks the column 'x1'"):
        project.add(DATA[120:].drop(columns="x1"))
    assert len(project.ids) == 120


def test_without_ids_a_grown_array_is_known_by_its_rows(tmp_path):
    rows = VIEWS[0]
    with Project.create(tmp_path / "work", rows[:100]) as project:
        assert project.add(rows[:102]) == ["100", "101"]
        assert project.add(rows[150:152]) == ["102", "103"]
        assert project.add(rows[150:153]) == ["104"]
        edited = project.preview_add(np.where(np.arange(105)[:, None] == 5, 0, rows[:105]))
        assert (edited.known, "A row that was edited counts as new" in str(edited)) == (101, True)


def test_a_batchs_label_column_gives_labels_even_if_it_is_full(tmp_path):
    first = DATA[:120].assign(label=ROWS.kind[:10])
    with Project.create(tmp_path / "work", first) as project:
        project.add(DATA[120:123].assign(label=["c0", "c1", "new"]))
        table = project.predictions()[120:]
    assert (set(table.source), table.label.tolist()) == ({"human"}, ["c0", "c1", "new"])


def test_unfamiliar_samples_are_flagged_and_head_the_queue(project):
    strangers = DATA[160:].copy()
    strangers.iloc[:, :-1] += 30 * np.random.default_rng(0).normal(size=DATA.shape[1] - 1)
    batch = pd.concat([DATA[120:160], strangers])
    flags = project.predict(batch).unfamiliar
    assert flags[40:].all()
    assert flags[:40].mean() < 0.3
    project.add(batch)
    assert project.suggest()[0] in set(strangers.id)


def test_added_photos_keep_their_pictures(tmp_path):
    for folder, shades in ("one", (0, 60, 120)), ("two", (180, 240)):
        (tmp_path / folder).mkdir()
        for shade in shades:
            Image.new("RGB", (40, 30), (shade, 9, 9)).save(tmp_path / folder / f"{shade:03}.png")
    with Project.create(tmp_path / "work", tmp_path / "one") as project:
        assert project.add([tmp_path / "one", tmp_path / "two"]) == ["two/180.png", "two/240.png"]
        page = serve(project)
        shown = [Image.open(BytesIO(page.picture(row, large=True)[0])) for row in range(5)]
    assert [one.convert("RGB").getpixel((0, 0))[0] for one in shown] == [0, 60, 120, 180, 240]


def test_the_command_adds_through_the_program_that_serves(project, tmp_path):
    serve(project)
    DATA.assign(label=pd.Series({179: "c9"})).to_csv(grown := tmp_path / "grown.csv", index=False)
    assert "Added 60 samples" in run("add", project.folder, grown).output
    assert (len(project.ids), project.predictions().label[179]) == (180, "c9")
    DATA.assign(x0=1).to_csv(grown, index=False)
    refused = run("add", project.folder, grown)
    assert (refused.exit_code, "with other content" in refused.output) == (2, True)
    assert "Took 60 samples out" in run("add", project.folder, "--undo").output
    assert "no addition to undo" in run("add", project.folder, "--undo").output
    assert len(project.ids) == 120
    assert list((project.folder / "inbox").iterdir()) == []


def test_serving_a_grown_source_points_to_add_and_then_resumes(tmp_path):
    source, folder = tmp_path / "rows.csv", tmp_path / "work"
    DATA[:120].to_csv(source, index=False)
    Project.create(folder, source).close()
    DATA.to_csv(source, index=False)
    assert f"jgcviz add {folder} {source}" in run("serve", source, "--project", folder).output
    assert run("add", folder, source).exit_code == 0
    with Project(open_to_serve([source], {}, folder, None)) as project:
        assert len(project.ids) == 180


KILLED = """
import os, shutil, sqlite3, sys
import numpy as np
from jgcviz.schema import Dataset
from jgcviz.store.folder import ProjectFolder
from jgcviz.store.log import Origin
from pathlib import Path

def step(*_):
    global left
    if (left := left - 1) < 0:
        os._exit(9)

def traced(*arguments, connect=sqlite3.connect, **options):
    database = connect(*arguments, **options)
    database.set_trace_callback(step)
    return database

for steps in range(200):
    if pid := os.fork():
        if os.waitpid(pid, 0)[1] == 0:
            break
        continue
    path = Path(shutil.copytree(sys.argv[1], f"{sys.argv[2]}/{steps:03}"))
    left, sqlite3.connect = steps, traced
    sys.addaudithook(lambda name, how: name == "open" and "batches" in str(how[0]) and step())
    folder = ProjectFolder(path)
    batch = Dataset([f"n{n}" for n in range(12)], folder.dataset.views, ["owl"] * 12)
    folder.commit(folder.store(batch), Origin())
    step()
    os._exit(0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It kills forks.")
def test_a_kill_at_any_step_of_migrating_and_adding_leaves_before_or_after(tmp_path):
    old = Path(__file__).parents[1] / "fixtures/format-1"
    subprocess.run([sys.executable, "-c", KILLED, old, tmp_path], check=True, timeout=120)
    seen = set()
    for path in sorted(tmp_path.glob("[0-9]*")):
        with closing(sqlite3.connect(path / "labels.sqlite")) as database:
            [version] = database.execute("PRAGMA user_version").fetchone()
        with closing(ProjectFolder(path)) as folder:
            labels = folder.book.labels.of_row
            seen.add((version, len(folder.dataset), int((labels >= 0).sum())))
            more = Dataset([f"m{sample}" for sample in folder.dataset.ids], folder.dataset.views)
            folder.commit(folder.store(more), Origin())
    assert seen == {(1, 12, 7), (8, 12, 7), (8, 24, 19)}


def test_rows_far_beyond_a_columns_range_are_unfamiliar(tmp_path):
    views, truth = blobs(per_class=60)
    rows = pd.DataFrame(np.hstack(views)).add_prefix("x")
    with Project.create(tmp_path / "work", rows, labels=named(first_of_each(truth))) as project:
        assert project.predict(rows[:20] * 50).unfamiliar.all()
