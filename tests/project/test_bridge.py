import numpy as np
import pytest

from jgcviz import Project, ReLISH
from jgcviz.core.opening import open_demo
from jgcviz.datasets.demos import read_demo

DEMO = read_demo("bridge")
PART = np.array([sample.split("-")[0] for sample in DEMO.ids])


@pytest.fixture
def project(tmp_path):
    with Project(open_demo("bridge", tmp_path / "bridge")) as project:
        yield project


def mistaken(project):
    project.wait()
    return PART[(project.predictions()["label"].to_numpy() != PART) & (PART != "bridge")].tolist()


@pytest.mark.parametrize("beta", [0.003, 0.01, 0.03])
def test_the_label_leaks_until_beta_is_raised(project, beta):
    assert project.model["beta"] == 0
    leaked = mistaken(project)
    assert len(leaked) > 30
    assert set(leaked) == {"inner"}
    project.model |= {"beta": beta}
    assert mistaken(project) == []
    project.model |= {"beta": 1}
    assert mistaken(project)


def test_the_same_shrinkage_for_every_sample_does_not_hold_the_label():
    y = np.array([{"outer": 1, "inner": -1, None: 0}[label] for label in DEMO.labels])
    model = ReLISH(n_neighbors=4).fit(DEMO.views[0].values, np.where(y, y > 0, -1))
    W = model.affinity_.toarray()
    degree = W.sum(axis=1)
    f = np.linalg.solve(np.diag(np.abs(y) + degree + 0.01 / np.median(degree)) - W, y)
    assert (f[PART == "inner"] > 0).sum() > 30


def test_the_bridge_is_weakly_connected(project):
    weak = project._workspace.model.settled().geometry.weak
    assert weak[PART == "bridge"].all()
    assert weak[PART != "bridge"].mean() < 0.02


def test_a_chosen_model_replaces_the_demos_own_and_is_resumed(tmp_path):
    open_demo("bridge", tmp_path / "bridge", "lgc").close()
    with Project(open_demo("bridge", tmp_path / "bridge")) as project:
        assert project.model == {"name": "lgc"}


def test_each_picture_marks_where_its_sample_lies():
    pictures = DEMO.pictures.data
    marks = np.array([np.argwhere(one[..., 0] > one[..., 1]).mean(axis=0) for one in pictures])
    x, y = DEMO.views[0].values.T
    assert np.corrcoef(x, marks[:, 1])[0, 1] > 0.99
    assert np.corrcoef(y, marks[:, 0])[0, 1] < -0.99
