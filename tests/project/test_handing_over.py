import json
import shutil
import time
import zipfile
from datetime import UTC, datetime
from urllib.request import Request, urlopen

import anndata
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image
from sklearn.base import clone, is_classifier
from waitress.trigger import trigger

from jgcviz import Classifier, JgcvizError, Project
from jgcviz.cli import main

TEXTS = [
    f"{start} {end}"
    for end in ("today", "again", "für Zoë", "since Monday", "please help")
    for start in ("my card was lost or stolen", "the exchange rate looks wrong")
]
TABLE = pd.DataFrame(
    {
        "code": [f"00{n}" for n in range(10)],
        "text": TEXTS,
        "source": ["=web()", "app"] * 5,
        "when": pd.date_range("2026-01-01", periods=10),
        "fee": pd.array([1, None, *range(8)], "Int64"),
    },
    index=pd.Index(range(90, 0, -9), name="ticket"),
)
SHOWN = dict.fromkeys(["code", "source", "when", "fee"], "shown")
KINDS = ["card", "rate"] * 5


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "work", TABLE, roles=SHOWN) as made:
        made.label({"90": "card", "81": "rate"}, author="Ada")
        yield made


def test_the_users_table_comes_back_with_its_columns_order_and_index(project):
    project.wait()
    table = project.predictions(columns=True)
    pd.testing.assert_frame_equal(table[TABLE.columns], TABLE)
    assert list(table)[5:] == ["label", "jgcviz_source", "probability", "author", "time"]
    assert table.label.tolist() == KINDS
    assert table.author.tolist() == ["Ada"] * 2 + [None] * 8
    assert abs(datetime.now(UTC) - datetime.fromisoformat(table.time.iloc[0])).days == 0


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_a_handed_back_table_gives_only_its_human_labels_again(project, tmp_path, ending):
    project.export(path := tmp_path / f"out.{ending}", columns=True, probabilities=True)
    with Project.create(tmp_path / "again", path, id_column="ticket") as again:
        table = again.predictions(columns=True)
    assert table.label[table.jgcviz_source == "human"].tolist() == ["card", "rate"]
    assert table[["code", "text", "source"]].equals(
        TABLE[["code", "text", "source"]].reset_index(drop=True)
    )
    with Project.create(
        tmp_path / "third", TABLE.reset_index(), labels=path, id_column="ticket"
    ) as third:
        assert third.predictions().query("source == 'human'").id.tolist() == ["90", "81"]


def test_json_lines_hold_only_the_chosen_rows(project, tmp_path):
    project.export(path := tmp_path / "some.jsonl", columns=True, among=["72", "81"])
    records = [*map(json.loads, path.read_text("utf-8").splitlines())]
    assert [(one["ticket"], one["fee"], one["label"]) for one in records] == [
        (81, None, "rate"),
        (72, 0, "card"),
    ]


def test_no_export_overwrites_a_source_or_the_project(tmp_path):
    TABLE.to_csv(source := tmp_path / "rows.csv")
    (tmp_path / "moved").mkdir()
    with Project.create(tmp_path / "work", source) as project:
        for path in source, shutil.copy(source, tmp_path / "moved"):
            with pytest.raises(JgcvizError, match="one of the sources"):
                project.export(path)
        with pytest.raises(JgcvizError, match="a part of the project"):
            project.export(project.folder / "samples.parquet")
        project.export(project.folder / "labels.csv")


def test_photos_are_sorted_into_class_folders(tmp_path):
    for at, name in enumerate(["2026-01/a.png", "2026-02/A.png", "2026-02/b.png"]):
        (file := tmp_path / "photos" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (400, 300), (90 * at, 0, 0)).save(file)
    with Project.create(tmp_path / "work", tmp_path / "photos") as project:
        project.label(dict(zip(project.ids, ["../red", "../red", "CON"], strict=True)))
    words = ["export", str(project.folder), "-o", f"{tmp_path}/sorted/"]
    assert CliRunner().invoke(main, words).exit_code == 0
    made = sorted(str(p.relative_to(tmp_path / "sorted")) for p in tmp_path.glob("sorted/*/*"))
    assert made == ["_._red/A (2).png", "_._red/a.png", "_CON/b.png"]
    assert (tmp_path / "sorted/_CON/b.png").read_bytes() == file.read_bytes()
    assert "not an empty folder" in CliRunner().invoke(main, words).output
    shutil.rmtree(tmp_path / "photos")
    with Project.open(project.folder) as again:
        assert "3 of the pictures are the project's own" in again.export(tmp_path / "all.zip")[0]


def test_anndata_is_copied_with_the_labels_in_obs(tmp_path):
    rng, names = np.random.default_rng(0), [f"cell{n}" for n in range(40)]
    values = rng.normal(size=(40, 5)) + 9 * (np.arange(40) % 2)[:, None]
    cells = anndata.AnnData(
        values, pd.DataFrame({"source": pd.Categorical(["x"] * 40)}, pd.Index(names, dtype=object))
    )
    cells.var_names = pd.Index(list("abcde"), dtype=object)
    cells.write_h5ad(source := tmp_path / "cells.h5ad")
    with Project.create(tmp_path / "work", source) as project:
        project.label({"cell0": "T", "cell1": "B"})
        project.export(tmp_path / "out.h5ad")
        source.rename(moved := tmp_path / "moved.h5ad")
        with pytest.raises(JgcvizError, match="--source"):
            project.export(tmp_path / "out.h5ad")
        project.export(tmp_path / "out.h5ad", sources=moved)
    copy = anndata.read_h5ad(tmp_path / "out.h5ad")
    assert np.array_equal(copy.X, values)
    assert copy.obs.label.tolist() == ["T", "B"] * 20
    assert (copy.obs.source.iloc[0], copy.obs.jgcviz_source.iloc[0]) == ("x", "human")


def test_a_saved_classifier_works_without_the_project(project, tmp_path):
    asked = ["the rate looks wrong", "", "my card was stolen"]
    made = project.classifier()
    made.save(path := tmp_path / "tickets.jgcviz")
    expected = project.predict(asked, probabilities=True)
    project.close()
    shutil.rmtree(project.folder)
    loaded = Classifier.load(path)
    assert is_classifier(loaded)
    assert loaded.predict(asked).tolist() == ["rate", None, "card"]
    assert loaded.score(TABLE.set_axis([0] * 10), KINDS) == 1
    assert loaded.unfamiliar(asked)[1]
    np.testing.assert_allclose(loaded.predict_proba(asked)[::2], expected.iloc[::2, -2:], atol=1e-4)
    with zipfile.ZipFile(path) as archive:
        assert not any(
            b"stolen" in archive.read(name) or b"Ada" in archive.read(name)
            for name in archive.namelist()
            if not name.endswith((".npz", ".npy"))
        )
    pd.DataFrame({"text": asked[::2]}).to_csv(new := tmp_path / "new.csv", index=False)
    words = ["predict", path, new, "-o", tmp_path / "out.csv", "--unfamiliar"]
    assert CliRunner().invoke(main, [*map(str, words)]).exit_code == 0
    table = pd.read_csv(tmp_path / "out.csv")
    assert (table.label.tolist(), table.unfamiliar.dtype) == (["rate", "card"], bool)
    with pytest.raises(JgcvizError, match="no jgcviz classifier"):
        Classifier.load(new)


def test_a_classifier_can_be_cloned_and_fitted(project):
    fitted = clone(project.classifier()).fit(TEXTS, [7, 3, *[-1] * 8])
    assert (fitted.classes_.tolist(), fitted.predict(TEXTS).tolist()) == ([3, 7], [7, 3] * 5)


def test_a_classifier_answers_for_photos_in_their_order(tmp_path):
    paths = [tmp_path / f"{name}.png" for name in "abcdef"]
    for at, path in enumerate(paths):
        Image.new("RGB", (32, 32), (250 - at, 0, 0) if at % 2 else (0, 0, 250 - at)).save(path)
    with Project.create(tmp_path / "work", paths, labels={"a.png": "blue", "b.png": "red"}) as made:
        assert made.classifier().predict(paths[:2:-1]).tolist() == ["red", "blue", "red"]


def test_only_the_notebooks_own_address_may_be_framed(project):
    address, framed = project.serve(), project.show().address
    assert project.serve() == address
    assert urlopen(address).headers["X-Frame-Options"] == "DENY"
    foreign = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}
    assert "X-Frame-Options" not in urlopen(Request(framed, headers=foreign)).headers
    with pytest.raises(OSError, match="401"):
        urlopen(Request(f"{framed.rstrip('/')}x/", headers=foreign))
    project.close()
    with pytest.raises(OSError, match="refused"):
        urlopen(address)


def test_a_project_closes_when_a_last_reply_wakes_its_server_first(project, monkeypatch):
    address = project.serve()
    pull = trigger._physical_pull

    def pull_late(self):
        pull(self)  # as a reply that has just been sent does
        time.sleep(0.2)
        pull(self)

    monkeypatch.setattr(trigger, "_physical_pull", pull_late)
    project.close()
    with pytest.raises(OSError, match="refused"):
        urlopen(address)
