"""An open project gains, loses or swaps an encoder, and is then as if it had begun that way."""

import shutil
import threading
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from internals import serve
from PIL import Image

from jgcviz import JgcvizError, Project
from jgcviz.core.exports.exporting import Contents
from jgcviz.core.inspection.frames import Marking
from jgcviz.core.search.query import Query
from jgcviz.features.encoders.encoder import Encoder

TEXTS = pd.DataFrame(
    {"text": [f"{'cat' if at % 2 else 'dog'} {'dog ' * (at % 3)}n{at}" for at in range(60)]}
)
LABELS = {"0": "dog", "1": "cat"}


def settled(project):
    project.wait()
    return project.predictions()


def test_a_project_gains_swaps_and_loses_an_encoder(text_model, tmp_path):
    other = shutil.copytree(text_model, tmp_path / "other")
    with (
        Project.create(tmp_path / "work", TEXTS[:50], labels=LABELS, encoders="none") as project,
        Project.create(tmp_path / "with", TEXTS, labels=LABELS, encoders=text_model) as reference,
    ):
        without = settled(project)
        project.encoders = text_model
        assert project.encoders == [str(text_model)]
        assert not settled(project).confidence.equals(without.confidence)
        project.model = {"name": "default", "views_off": ["tiny"]}
        project.encoders = [other]
        assert (project.encoders, project.model) == ([str(other)], {"name": "default"})
        project.encoders = []
        pd.testing.assert_frame_equal(settled(project), without)
        project.encoders = text_model
        project.add(TEXTS[50:])
        wanted = settled(reference)
        pd.testing.assert_frame_equal(settled(project), wanted, atol=1e-3)
    with Project.open(tmp_path / "work") as project:
        pd.testing.assert_frame_equal(settled(project), wanted, atol=1e-3)


def test_photos_gain_an_encoder_after_their_files_are_gone(image_model, tmp_path):
    def photos(name, seed):
        (folder := tmp_path / name).mkdir()
        for at, pixels in enumerate(np.random.default_rng(seed).integers(0, 255, (8, 20, 20, 3))):
            Image.fromarray(pixels.astype("B")).save(folder / f"{name}{at}.png")
        return folder

    with Project.create(tmp_path / "work", photos("a", 0), encoders="none") as project:
        shutil.rmtree(tmp_path / "a")
        project.encoders = image_model
        project.add(photos("b", 1))
        view = project._workspace.dataset.views[-1]
        assert (view.name, view.missing, len(np.unique(view.values, axis=0))) == ("eye", 0, 16)


def test_a_refused_change_leaves_the_project_as_it_was(text_model, image_model, tmp_path):
    with Project.create(tmp_path / "work", TEXTS, encoders=text_model) as project:
        for wrong, cause in (image_model, "does not read texts"), (tmp_path / "absent", "absent"):
            with pytest.raises(JgcvizError, match=cause):
                project.encoders = wrong
        assert project.encoders == [str(text_model)]
    with (
        Project.create(tmp_path / "numbers", np.eye(4)) as project,
        pytest.raises(JgcvizError, match="column of texts"),
    ):
        project.encoders = text_model


def test_a_page_turns_the_usual_encoder_on_and_off(text_model, tmp_path, monkeypatch):
    with Project.create(tmp_path / "work", TEXTS, labels=LABELS, encoders="none") as project:
        page = serve(project)
        monkeypatch.setenv("JGCVIZ_ENCODER", str(text_model))
        for are_used, names in (True, ["tiny"]), (False, []):
            page.choose_encoders("ann", are_used=are_used)
            project._workspace.intake.switching.wait()
            assert "switching" not in page.frame("ann", "a", Marking(), ("", ""))[0]["status"]
            assert page.model_form("ann")["encoders"] == names
            assert page.facts()["meaning"] == are_used


def test_an_export_during_a_change_of_encoder_says_so(text_model, tmp_path, monkeypatch):
    released, encode = threading.Event(), Encoder.texts
    monkeypatch.setattr(Encoder, "texts", lambda *given: released.wait(60) and encode(*given))
    with Project.create(tmp_path / "work", TEXTS, labels=LABELS, encoders="none") as project:
        page = serve(project)
        monkeypatch.setenv("JGCVIZ_ENCODER", str(text_model))
        page.choose_encoders("ann", are_used=True)
        during = page.download("ann", BytesIO(), "csv", Query(), Contents())
        released.set()
        project._workspace.intake.switching.wait()
        assert "still being changed" in during[0]
        assert page.download("ann", BytesIO(), "csv", Query(), Contents()) == []
