import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from samples import blobs
from scipy import sparse
from scipy.io import loadmat

from jgcviz import Project
from jgcviz.cli import main
from jgcviz.core.opening import open_sources
from jgcviz.datasets.options import ReadOptions


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_export_works_while_the_project_is_open(tmp_path):
    with Project.create(tmp_path / "work", blobs()[0]) as project:
        project.label({"0": "a", "30": "b"})
        assert run("export", tmp_path / "work", "-o", tmp_path / "out.csv").exit_code == 0
        project.wait()
        assert list(pd.read_csv(tmp_path / "out.csv").label) == list(project.predictions().label)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["demo", "nothing"], "no demo 'nothing'"),
        (["serve", "absent.csv"], "absent.csv"),
        (["export", ".", "-o", "out.csv"], "not a jgcviz project"),
        (["export", "."], "--output"),
    ],
)
def test_a_fixable_error_is_short_and_leaves_nothing(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*arguments)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) <= 2
    assert list(tmp_path.iterdir()) == []


def test_the_library_does_not_load_dash():
    code = "import sys; from jgcviz import *; sys.exit('dash' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.fixture
def tables(tmp_path, monkeypatch):
    """Two views of 90 samples, a label for each class, and 30 unseen samples."""
    monkeypatch.chdir(tmp_path)
    views, truth = blobs(per_class=40, spread=0.4)
    unseen, names = np.arange(120) % 4 == 3, np.array(["cat", "=1+1", "NA"])[truth]
    ids = pd.Index([f"{row:03}" for row in range(120)], name="id")
    for name, view in zip(["shape", "colour"], views, strict=True):
        frame = pd.DataFrame(view, ids).add_prefix(name)
        frame[~unseen].to_csv(f"{name}.csv")
        frame[unseen].iloc[:, ::-1].to_csv(f"new-{name}.csv")
    pd.DataFrame({"label": names}, ids).iloc[::40].to_csv("labels.csv")
    return dict(zip(ids, names, strict=True))


def read_back(path):
    return pd.read_parquet(path).set_index("id")


def test_inspect(tables):
    arguments = "inspect", "shape.csv", "colour.csv", "--labels", "labels.csv"
    summary = json.loads(run(*arguments, "--json").stdout)
    assert (summary["samples"], summary["labeled"]) == (90, 3)
    assert summary["views"][1] == {"name": "colour", "features": 8, "missing": 0}
    assert sorted(summary["classes"]) == ["=1+1", "NA", "cat"]
    assert "colour: 8 features" in run(*arguments).stdout


def test_propagate(tables):
    arguments = "propagate", "shape.csv", "colour.csv", "-o", "out.parquet"
    assert "--labels" in run(*arguments).stderr
    assert run(*arguments, "--labels", "labels.csv", "--probabilities").exit_code == 0
    table = read_back("out.parquet")
    assert dict(table.label) == {sample: tables[sample] for sample in table.index}
    assert table.source.value_counts().to_dict() == {"model": 87, "human": 3}
    shares = table.filter(like="probability:")
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert list(shares.idxmax(axis=1)) == [f"probability:{name}" for name in table.label]


@pytest.mark.parametrize("by", ["neighbours", "projection"])
def test_predict_matches_views_whatever_their_order(tables, by):
    Project.create("work", ["shape.csv", "colour.csv"], labels="labels.csv").close()
    run("predict", "work", "new-colour.csv", "new-shape.csv", "-o", "out.parquet", "--by", by)
    table = read_back("out.parquet")
    assert len(table) == 30
    assert dict(table.label) == {sample: tables[sample] for sample in table.index}


def test_predict_names_what_does_not_match(tables, tmp_path):
    Project.create("work", ["shape.csv", "colour.csv"], labels="labels.csv").close()
    assert "'colour'" in run("predict", "work", "new-shape.csv", "-o", "out.csv").stderr
    pd.read_csv("new-colour.csv", dtype=str).drop(columns="colour3").to_csv("few.csv", index=False)
    assert "colour3" in run("predict", "work", "new-shape.csv", "few.csv", "-o", "out.csv").stderr
    assert not (tmp_path / "out.csv").exists()


def test_the_model_exports_for_numpy_and_matlab(tables):
    Project.create("work", ["shape.csv", "colour.csv"], labels="labels.csv").close()
    run("export", "work", "-o", "model.npz")
    run("export", "work", "-o", "model.mat")
    matlab = loadmat("model.mat", simplify_cells=True, spmatrix=False)
    with np.load("model.npz") as model:
        parts = tuple(model[f"S_final_{part}"] for part in ("data", "indices", "indptr"))
        graph = sparse.csr_array(parts, (90, 90))
        truth = [tables[sample] for sample in model["ids"]]
        for scores in model["F"], model["X"] @ model["Q"] + model["b"]:
            assert list(model["classes"][(scores - model["offset"]).argmax(axis=1)]) == truth
        np.testing.assert_allclose(matlab["F"], model["F"])
    np.testing.assert_allclose(graph.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(matlab["S_final"].toarray(), graph.toarray())


def test_a_project_resumes_only_on_the_data_that_made_it(tables, tmp_path):
    sources = [tmp_path / "shape.csv", tmp_path / "colour.csv"]
    with Project(open_sources(sources, ReadOptions(), None)) as project:
        project.label({"001": "dog"})
    with Project(open_sources(sources, ReadOptions(), None)) as project:
        assert project.classes == ["dog"]
    assert "also has colour.csv" in run("serve", "shape.csv").stderr
    assert "ignore" in run("serve", *sources, "--ignore", "shape1").stderr
    pd.read_csv("colour.csv", dtype=str)[::-1].to_csv("colour.csv", index=False)
    assert "colour.csv is new or has changed" in run("serve", *sources).stderr


@pytest.mark.parametrize("flag", ["--view", "--ignore", "--text-column", "--sheet"])
def test_an_option_that_names_nothing_is_refused(tables, flag):
    assert "'absent'" in run("inspect", "shape.csv", flag, "absent").stderr
