import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from internals import serve
from samples import blobs, first_of_each, named

from benchmarks.graph_learning import kept_share
from jgcviz import Project
from jgcviz.bundled import bundled_folder
from jgcviz.cli import main
from jgcviz.core.inspecting import inspect
from jgcviz.core.inspection.heatmaps import Show
from jgcviz.core.inspection.study.comparison import saving_of
from jgcviz.core.inspection.study.keeper import StudyKeeper
from jgcviz.core.opening import open_demo
from jgcviz.evaluation.collapse import has_collapsed

VIEWS, TRUTH = blobs(spread=1.5)
NAMES = [f"c{value}" for value in TRUTH]


def studies_of(project):
    return StudyKeeper(project._workspace)


def studied(studies, *models, **settings):
    studies.start(list(models or ["lgc"]), **settings)
    studies.job.wait()
    return studies.findings


def command(*words):
    result = CliRunner().invoke(main, ["study", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_the_command_agrees_with_the_page_on_a_demo_and_a_project(tmp_path):
    with Project(open_demo("bridge", tmp_path / "work")) as project:
        tables = studied(
            studies_of(project), project.model["name"], counts=[1, 2], splits=2
        ).tables()
    for source in "bridge", tmp_path / "work":
        command(source, "-o", tmp_path / "out", "--counts", "1,2", "--splits", 2)
        assert (tmp_path / "out/splits.csv").read_bytes() == tables["splits.csv"]


def test_the_demos_file_has_its_six_views():
    assert len(inspect([bundled_folder("data") / "digits.npz"], {})["views"]) == 6


def test_findings_and_settings_outlive_the_program(tmp_path):
    with Project.create(tmp_path / "work", VIEWS, truth=NAMES) as project:
        found = studied(studies_of(project), counts=[1, 3], splits=2, compares=True)
    with Project.open(tmp_path / "work") as project:
        studies = studies_of(project)
        assert studies.plan == found.plan
        assert studies.findings.tables() == found.tables()
        assert not studies.state().is_outdated
        project.delete_class("c1")
        assert studies.state().is_outdated


def test_a_study_that_was_running_goes_on(tmp_path):
    with Project.create(tmp_path / "work", VIEWS, truth=NAMES) as project:
        studies_of(project).start(["default"], counts=[1, 2], splits=100)
    with Project.open(tmp_path / "work") as project:
        studies = studies_of(project)
        assert studies.state().status.busy
        studies.cancel()
        assert studies.state().was_cancelled
    with Project.open(tmp_path / "work") as project:
        assert not studies_of(project).state().status.busy


def test_a_replay_speaks_of_todays_labels(tmp_path):
    with Project.create(tmp_path / "work", VIEWS, labels={"0": "c0"}) as project:
        studies = studies_of(project)
        assert studied(studies) is None
        assert "nothing to replay" in studies.state().status.failure
        project.label({"40": "c1"})
        assert studies.state().status.failure is None
    with Project.create(tmp_path / "own", VIEWS, labels=named(first_of_each(TRUTH, 3))) as project:
        assert "have no order" in studied(studies_of(project)).notes[0]


def test_the_saving_is_read_between_two_fits():
    rows = [("queue", 20, 0.9), ("random", 40, 0.8), ("random", 60, 1.0), ("margin", 10, 0.95)]
    saving = saving_of(pd.DataFrame(rows, columns=["asking", "labels", "right"]))
    assert (saving.labels, saving.needed) == (20, {"random": 50, "margin": 10})


@pytest.mark.parametrize(("share", "expected"), [(0.97, 0.95), (0.6, 0.1)])
def test_uneven_data_is_no_collapse(share, expected):
    assert not has_collapsed(share, expected)


def test_a_published_method_that_collapses_is_named(tmp_path):
    noise = np.random.default_rng(0).normal(size=(300, 40))
    labels = {str(row): "ab"[row >= 12] for row in range(18)}
    with Project.create(tmp_path / "work", noise, labels=labels) as project:
        assert project.export(tmp_path / "labels.csv") == []
        project.model = {"name": "gfhf", "centre": False}
        assert "the method has collapsed" in project.export(tmp_path / "labels.csv")[0]


def test_labels_take_weight_from_between_the_classes_and_the_excerpt_shows_it(tmp_path):
    views, truth = blobs(per_class=150, spread=1.6)
    given, excerpts = named(first_of_each(truth, 25)), []
    for name, known in ("bare", None), ("shuffled", np.random.default_rng(0).permutation(truth)):
        known = known if known is None else [f"c{value}" for value in known]
        with Project.create(tmp_path / name, views, labels=given, truth=known) as project:
            assert kept_share(project, truth) < 0.9
            page = serve(project)
            excerpts.append(page.heatmaps("", show=Show.CHANGE))
            assert len(set(page.heatmaps("", show=Show.FIRST).side.names)) == 3
    assert excerpts[0].side.rows == excerpts[1].side.rows
    blocks, (initial, final, _) = np.array(excerpts[0].side.blocks), excerpts[0].graphs
    across = blocks[:, None] != blocks
    assert final[across].sum() < initial[across].sum() / 2
