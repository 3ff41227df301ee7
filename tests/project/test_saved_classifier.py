import json
import zipfile
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from samples import tagged_tickets, tickets

from jgcviz import Classifier, JgcvizError, Project

TABLE, TRUTH = tickets(120)
MIXED = TABLE[["id", "text"]].assign(amount=np.arange(120) % 3 * 2.0 + TABLE.sure, age=TABLE.sure)


def never_learning(monkeypatch):
    monkeypatch.setattr("jgcviz.core.prediction.classifier_file.Workspace", None)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secret-place")
    MIXED.to_csv(folder / "tickets.csv", index=False)
    with Project.create(folder / "work", folder / "tickets.csv") as project:
        project.label(TRUTH[:30])
        project.add_weak_labels("guess", dict(zip(TABLE.id, TABLE.guess, strict=True)))
        project.export(folder / "saved.jgcviz")
        return folder / "saved.jgcviz", project.predict(MIXED, probabilities=True)


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        arrays = dict(np.load(BytesIO(old.read("learned.npz"))))
        outline = change(arrays["outline"].tobytes().decode(), arrays)
        np.savez(
            learned := BytesIO(), **arrays | {"outline": np.frombuffer(outline.encode(), "u1")}
        )
        for name in old.namelist():
            new.writestr(name, learned.getvalue() if name == "learned.npz" else old.read(name))
    return target


def test_it_loads_without_learning_and_predicts_just_as_its_project(saved, monkeypatch, tmp_path):
    never_learning(monkeypatch)
    Classifier.load(saved[0]).save(tmp_path / "again.jgcviz")
    loaded = Classifier.load(tmp_path / "again.jgcviz")
    assert loaded._saved.predictor.by.extension.fitted.forest
    pd.testing.assert_frame_equal(
        loaded.table(MIXED, probabilities=True), saved[1], check_exact=True
    )


@pytest.mark.parametrize("model", ["jgcmfme", "fme", "relish", "lgc", "gfhf", "tags"])
def test_so_does_every_model(model, tmp_path, monkeypatch):
    table, truth = tagged_tickets(120) if model == "tags" else (MIXED, TRUTH)
    options = {"tags": True} if model == "tags" else {"model": model}
    with Project.create(tmp_path / "work", table, **options) as project:
        project.label({one: truth[one] for one in table.id[:30]})
        project.export(tmp_path / "saved.jgcviz")
        wanted = project.predict(table, probabilities=True)
    never_learning(monkeypatch)
    found = Classifier.load(tmp_path / "saved.jgcviz").table(table, probabilities=True)
    pd.testing.assert_frame_equal(found, wanted, check_exact=True)


def test_the_file_of_another_release_is_learned_again(saved, tmp_path):
    def outdated(outline, _):
        return json.dumps({"code": "other", "model": ["of a kind that is gone"]})

    loaded = Classifier.load(rewritten(saved[0], tmp_path / "old.jgcviz", outdated))
    assert loaded.predict(MIXED).tolist() == saved[1].label.tolist()


def test_it_names_none_of_the_users_folders(saved):
    with zipfile.ZipFile(saved[0]) as archive:
        assert not [name for name in archive.namelist() if b"secret-place" in archive.read(name)]


def with_foreign_class(outline, _):
    return outline.replace("jgcviz.schema:View", "subprocess:Popen")


def with_imported_class(outline, _):
    return outline.replace('jgcviz.schema:View"', 'jgcviz.schema:StrEnum"')


def with_pickle(outline, arrays):
    arrays["arr_0"] = np.array([{}], object)
    return outline


def with_wild_tree(outline, arrays):
    nodes = next(one for one in arrays.values() if one.dtype.names)
    nodes["left_child"][0] = 10**6
    return outline


@pytest.mark.parametrize(
    "change", [with_foreign_class, with_imported_class, with_pickle, with_wild_tree]
)
def test_a_changed_file_is_refused(saved, tmp_path, change):
    with pytest.raises(JgcvizError, match="damaged"):
        Classifier.load(rewritten(saved[0], tmp_path / "changed.jgcviz", change))
