"""A project may begin on a first portion of its texts or photos, and must end as if it had not."""

import json
import shutil
from contextlib import closing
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
from jgcviz.features.encoders import networks
from jgcviz.features.encoders.encoder import Encoder
from jgcviz.store.log import Origin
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


@pytest.fixture
def usual(request, monkeypatch):
    """A source whose model is the usual one, which nobody has named."""
    source, options = request.getfixturevalue(request.param)
    monkeypatch.setenv("JGCVIZ_ENCODER", options["encoders"])
    return source


def forbid_models(monkeypatch):
    monkeypatch.setattr(networks, "_loading", lambda name: pytest.fail(f"{name} was loaded"))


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


@pytest.mark.parametrize("is_small", [False, True])
@pytest.mark.parametrize("usual", ["texts", "photos"], indirect=True)
def test_the_usual_model_joins_after_the_first_question(usual, is_small, tmp_path, monkeypatch):
    if is_small:
        monkeypatch.setattr(first_portion, "_WORTH_WAITING", 1000)
    with monkeypatch.context() as at_first:
        forbid_models(at_first)
        with closing(open_to_serve([usual], {}, tmp_path / "late", None)) as workspace:
            assert (len(workspace.dataset.waiting) == 0) == is_small
            with workspace.changing() as book:
                book.label({"one": [3], "two": [110]}, Origin())
            assert workspace.model.current() is not None
    with Project.open(tmp_path / "late") as late, Project.create(tmp_path / "all", usual) as whole:
        assert (late.predictions().source == "human").sum() == 2
        found, wanted = late._workspace.dataset, whole._workspace.dataset
        assert found.is_encoded
        assert not [note for note in found.notes if "will describe" in note]
        for one, other in zip(found.views, wanted.views, strict=True):
            assert one.identity == other.identity
            has = wanted.described()
            values = dense(one.values[: len(wanted)])[has], dense(other.values)[has]
            np.testing.assert_allclose(*values, atol=1e-5)


@pytest.fixture
def unjoined(texts, tmp_path, monkeypatch):
    """A small project that was stopped before its model had joined."""
    monkeypatch.setenv("JGCVIZ_ENCODER", texts[1]["encoders"])
    monkeypatch.setattr(first_portion, "_WORTH_WAITING", 1000)
    with closing(open_to_serve([texts[0]], {}, tmp_path / "work", None)) as workspace:
        workspace.book.label({"one": [3], "two": [110]}, Origin())
    return tmp_path / "work"


def test_what_is_made_before_the_model_has_joined_says_so(unjoined, texts, tmp_path):
    for line in ["export", unjoined], ["predict", unjoined, texts[0]]:
        said = CliRunner().invoke(main, [*map(str, line), "-o", str(tmp_path / "out.csv")]).stderr
        assert "has not joined yet" in said
    with Project.open(unjoined, read_only=True) as project:
        notes = serve(project).download("", BytesIO(), "csv", Query(), Contents())
        assert "has not joined yet" in notes[0]
        with pytest.raises(JgcvizError, match="not encoded yet"):
            project.start_audit(5)


def test_samples_that_are_added_before_the_model_joins_are_encoded_too(unjoined, tmp_path):
    (more := tmp_path / "more.csv").write_text("id,text,channel\nnew,cat cat dog,mail\n")
    assert CliRunner().invoke(main, ["add", str(unjoined), str(more)]).exit_code == 0
    with Project.open(unjoined) as project:
        project.wait()
        [view] = [one for one in project._workspace.dataset.views if one.encoder]
        assert view.present[200]
        assert np.linalg.norm(view.values[200]) == pytest.approx(1, abs=1e-4)


def test_a_model_that_is_declined_never_joins(unjoined, monkeypatch):
    forbid_models(monkeypatch)
    with Project(open_to_serve([unjoined], {"encoders": ("none",)}, None, None)) as project:
        project.wait()
        assert project.encoders == []
        assert project._workspace.dataset.is_encoded


def test_a_model_that_cannot_be_had_leaves_a_warning_and_all_samples(texts, tmp_path, monkeypatch):
    monkeypatch.setenv("JGCVIZ_ENCODER", str(tmp_path / "no such model"))
    with Project(open_to_serve([texts[0]], {}, tmp_path / "work", None)) as project:
        project.label({"t3": "one", "t110": "two"})
        assert project.predictions().label.notna().sum() == 199
        assert serve(project).model_form("")["lacksEncoder"]


@pytest.mark.parametrize("is_named", [False, True])
@pytest.mark.parametrize("usual", ["texts", "photos"], indirect=True)
def test_inspect_loads_no_model_and_tells_of_every_sample(usual, is_named, monkeypatch):
    plain = ["inspect", str(usual), "--json"]
    wanted = json.loads(CliRunner().invoke(main, [*plain, "--encoder", "none"]).stdout)
    forbid_models(monkeypatch)
    found = json.loads(CliRunner().invoke(main, plain + ["--encoder", "mine"] * is_named).stdout)
    [extra] = set(found.pop("notes")) - set(notes := wanted.pop("notes"))
    assert "will describe" in extra
    assert found == wanted
    assert [one for one in notes if "'t7'" in one or "119.png" in one]
