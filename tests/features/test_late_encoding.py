"""A project may begin on a first portion of its texts or photos, and must end as if it had not."""

import shutil
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from internals import serve
from PIL import Image

from jgcviz import JgcvizError, Project
from jgcviz.arrays import dense
from jgcviz.cli import main
from jgcviz.core.exports.exporting import Contents
from jgcviz.core.opening import open_to_serve
from jgcviz.core.search.query import Query
from jgcviz.datasets import first_portion
from jgcviz.datasets.images.stored import thumbnail
from jgcviz.features.encoders.encoder import Encoder
from jgcviz.web.library import Library


@pytest.fixture(autouse=True)
def small_portions(monkeypatch):
    monkeypatch.setattr(first_portion, "FIRST_CHARACTERS", 500)
    monkeypatch.setattr(first_portion, "FIRST_PHOTOS", 10)


@pytest.fixture
def texts(tmp_path, text_model):
    words = [f"{'cat' if at < 100 else 'dog'} {'dog ' * (at % 3)}n{at}" for at in range(200)]
    words[7] = ""
    frame = pd.DataFrame({"id": [f"t{at}" for at in range(200)], "text": words})
    frame.assign(channel=["mail", "chat"] * 100).to_csv(tmp_path / "texts.csv", index=False)
    return tmp_path / "texts.csv", {"encoders": str(text_model)}


@pytest.fixture
def photos(tmp_path, image_model):
    (folder := tmp_path / "photos").mkdir()
    for at, pixels in enumerate(np.random.default_rng(0).integers(0, 255, (120, 20, 20, 3), "B")):
        Image.fromarray(pixels).save(folder / f"{at:03}.png")
    (folder / "119.png").write_bytes(b"no picture")
    return folder, {"encoders": str(image_model)}


def begun(source, options, folder):
    """As a server leaves it that is stopped at once."""
    with Project(open_to_serve([source], options, folder, None)) as project:
        project.label({project.ids[3]: "one", project.ids[110]: "two"})
        return project._workspace.dataset.waiting


@pytest.mark.parametrize("kind", ["texts", "photos"])
def test_a_project_that_was_stopped_ends_as_one_that_was_read_whole(kind, request, tmp_path):
    source, options = request.getfixturevalue(kind)
    waiting = begun(source, options, tmp_path / "late")
    with Project.create(tmp_path / "whole", source, **options) as whole:
        assert len(waiting) > len(whole.ids) / 2
        with Project.open(tmp_path / "late") as late:
            table = late.predictions()
        assert (table.source == "human").sum() == 2
        assert table.label.isna().sum() == 1
        with Project.open(tmp_path / "late", read_only=True) as late:
            found, wanted = late._workspace.dataset, whole._workspace.dataset
            count = len(wanted)  # the last file is no picture, which a whole reading leaves out
            assert found.described().sum() == wanted.described().sum()
            for one, other in zip(found.views, wanted.views, strict=True):
                assert one.name == other.name
                np.testing.assert_allclose(
                    dense(one.values[:count]), dense(other.values), atol=1e-5
                )
            for row in range(119):
                assert thumbnail(found.pictures, row, large=True) == thumbnail(
                    wanted.pictures, row, large=True
                )
            assert ("119.png" in " ".join(found.notes)) == (kind == "photos")


def test_labeling_goes_on_while_portions_join(texts, tmp_path):
    with Project.create(tmp_path / "work", texts[0], background=True, **texts[1]) as project:
        for turn in range(20):
            project.label({project.suggest()[0]: f"c{turn % 2}"})
        assert (project.predictions().source == "human").sum() == 20
        assert len(project._workspace.model.snapshot.rows) == 199


def test_what_needs_every_sample_says_so(texts, tmp_path):
    waiting = begun(*texts, tmp_path / "work")
    line = ["export", str(tmp_path / "work"), "-o", str(tmp_path / "labels.csv")]
    assert f"{len(waiting)} samples have no prediction" in CliRunner().invoke(main, line).stderr
    with Project.open(tmp_path / "work", read_only=True) as project:
        for action in lambda: project.add(texts[0]), lambda: project.start_audit(5):
            with pytest.raises(JgcvizError, match="not encoded yet"):
                action()


def test_photos_that_have_moved_cost_no_label(photos, tmp_path):
    begun(*photos, tmp_path / "work")
    moved = photos[0].rename(tmp_path / "elsewhere")
    with Project.open(tmp_path / "work") as project:
        with pytest.raises(JgcvizError, match="photos has moved"):
            project.wait()
        project.export(tmp_path / "labels.csv")
    assert (pd.read_csv(tmp_path / "labels.csv").source == "human").sum() == 2
    moved.rename(photos[0])
    with Project.open(tmp_path / "work") as project:
        assert project.predictions().label.notna().sum() == 119


def test_uploaded_photos_stay_until_they_have_joined(photos, tmp_path, monkeypatch):
    monkeypatch.setenv("JGCVIZ_ENCODER", photos[1]["encoders"])
    monkeypatch.chdir(tmp_path)
    library = Library(None)
    upload = library.upload(key := library.begin_upload())
    for file in photos[0].iterdir():
        upload.files.receive(f"photos/{file.name}", BytesIO(file.read_bytes()), 1)
    shutil.rmtree(photos[0])
    upload.read({})
    upload.reading.wait()
    assert len(upload.dataset.waiting) > 60
    page = library.named(library.create(key, "mine"))
    page._workspace.intake.encoding.wait()
    assert page._workspace.dataset.described().sum() == 119
    assert len([*page.folder.glob("originals/*/photos/*")]) == 120
    library.close()


@pytest.mark.parametrize("kind", ["texts", "photos"])
def test_predict_encodes_on_the_cluster(kind, request, tmp_path, monkeypatch):
    from distributed import LocalCluster

    source, options = request.getfixturevalue(kind)
    with Project.create(tmp_path / "work", source, **options) as project:
        project.label({project.ids[3]: "one", project.ids[110]: "two"})
    line, here = ["predict", str(tmp_path / "work"), str(source), "-o"], []
    assert CliRunner().invoke(main, [*line, str(tmp_path / "here.csv")]).exit_code == 0
    monkeypatch.setenv("JGCVIZ_CACHE", str(tmp_path / "another cache"))
    encode = Encoder._encoded
    monkeypatch.setattr(Encoder, "_encoded", lambda own, new: here.extend(new) or encode(own, new))
    with LocalCluster(n_workers=1, dashboard_address=None, host="127.0.0.1") as cluster:
        more = [str(tmp_path / "there.csv"), "--scheduler", cluster.scheduler_address]
        assert CliRunner().invoke(main, [*line, *more], catch_exceptions=False).exit_code == 0
    assert len(here) <= 32
    tables = (pd.read_csv(tmp_path / name) for name in ("here.csv", "there.csv"))
    pd.testing.assert_frame_equal(*(table[:119] for table in tables), atol=1e-2)


def test_an_export_from_the_page_says_that_samples_are_still_waiting(texts, tmp_path):
    waiting = begun(*texts, tmp_path / "work")
    with Project.open(tmp_path / "work", read_only=True) as project:  # so that none is encoded
        notes = serve(project).download("", BytesIO(), "csv", Query(), Contents())
    assert int(notes[0].split()[0]) in range(1, len(waiting) + 1)
    assert "samples are not encoded yet" in notes[0]
