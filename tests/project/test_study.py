import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import blobs, named
from scipy.spatial.distance import pdist

from jgcviz.core.inspection.study import cohort as cohorts
from jgcviz.core.inspection.study.keeper import StudyKeeper
from jgcviz.core.inspection.study.plan import Plan, parse_counts
from jgcviz.core.inspection.study.replay import replay
from jgcviz.core.inspection.study.simulation import simulate
from jgcviz.core.inspection.study.trial import Asking, Trial, run_trial
from jgcviz.core.model.cache import Cache
from jgcviz.errors import InputError
from jgcviz.evaluation.separation import separation
from jgcviz.maps.alignment import aligned
from jgcviz.progress import Cancelled
from jgcviz.schema import Dataset, View
from jgcviz.solvers.default.method import Default

SMALL = Plan(counts=(1, 4), splits=2)


@pytest.fixture
def new_cache(tmp_path_factory, monkeypatch):
    def new():
        monkeypatch.setenv("JGCVIZ_CACHE", str(tmp_path_factory.mktemp("cache")))
        return Cache()

    return new


def cohort_of(views, truth, first_classes=None):
    ids = [str(row) for row in range(len(truth))]
    names = [f"c{value}" if value >= 0 else None for value in truth]
    dataset = Dataset(ids, [View(f"v{n}", view) for n, view in enumerate(views)], truth=names)
    return cohorts.cohort_with_truth(dataset, *cohorts.truth_of(dataset), first_classes)


def test_separation_follows_the_direction_of_the_scores_only():
    rng = np.random.default_rng(0)
    classes = np.repeat(np.arange(3), 50)
    scores = np.eye(3)[classes] * rng.uniform(0.01, 5, (150, 1)) + rng.normal(size=(150, 1))
    assert separation(scores, classes) == pytest.approx(1, abs=1e-6)
    assert separation(scores, rng.permutation(classes)) < 0.1
    assert np.isnan(separation(scores, classes * 0))


def test_alignment_undoes_a_mirror_a_turn_and_a_scale():
    points = np.random.default_rng(0).normal(size=(40, 2))
    reference = aligned(points, points)
    moved = 7 * reference @ np.array([[0.6, 0.8], [0.8, -0.6]]) + 3
    np.testing.assert_allclose(aligned(moved, reference), reference, atol=1e-9)
    assert np.ptp(pdist(reference) / pdist(points)) < 1e-9


def test_every_way_of_asking_has_the_same_start_and_budget():
    views, truth = blobs(spread=1.5)
    geometry = Default().geometry(views)
    runs = [
        run_trial(Trial(geometry, Default(), truth, (1, 3, 6), asking, 0))
        for asking in (Asking.RANDOM, Asking.BORDER, Asking.QUEUE)
    ]
    for first, second, third in runs:
        assert np.array_equal(first.labeled, runs[0][0].labeled)
        assert [one.labeled.sum() for one in (first, second, third)] == [3, 9, 18]
        assert third.labeled[second.labeled].all()
    assert np.bincount(truth[runs[0][2].labeled]).tolist() == [6, 6, 6]
    assert len({run[2].labeled.tobytes() for run in runs}) == 3


def test_a_study_is_the_same_wherever_its_trials_run(new_cache):
    def far_away(function, trials):
        results = [pickle.loads(pickle.dumps(function))(t) for t in copied(trials)[::-1]]
        return copied(results[::-1])

    def copied(value):
        return pickle.loads(pickle.dumps(value))

    cohort = cohort_of(*blobs(spread=1.2))
    here = simulate(cohort, SMALL, new_cache())
    there = simulate(cohort, SMALL, new_cache(), mapper=far_away)
    pd.testing.assert_frame_equal(here.measurements, there.measurements)
    pd.testing.assert_frame_equal(here.positions(), there.positions())


def test_the_accuracy_is_that_of_a_project_with_the_same_labels(make):
    views, truth = blobs(spread=1.5)
    trial = Trial(Default().geometry(views), Default(), truth, (4,), Asking.QUEUE, 0)
    (checkpoint,) = run_trial(trial)
    project = make(views, named(np.where(checkpoint.labeled, truth, -1)))
    project.wait()
    right = project.predictions().label.to_numpy() == [f"c{value}" for value in truth]
    assert checkpoint.accuracy == right[~checkpoint.labeled].mean() < 1


def test_the_choice_of_map_changes_no_measurement(new_cache):
    cohort, cache = cohort_of(*blobs()), new_cache()
    one, other = (
        simulate(cohort, replace(SMALL, maps_projection=on), cache) for on in (True, False)
    )
    pd.testing.assert_frame_equal(one.measurements, other.measurements)
    assert not np.allclose(one.panels[0].positions, other.panels[0].positions)


def test_a_cancelled_study_keeps_its_finished_trials(new_cache):
    def stop_at_third(step, share):
        if step.startswith("Run 3"):
            raise Cancelled

    def counting(function, trials):
        asked.append(len(trials))
        return map(function, trials)

    cohort, cache, asked = cohort_of(*blobs()), new_cache(), []
    with pytest.raises(Cancelled):
        simulate(cohort, SMALL, cache, stop_at_third)
    for _ in range(2):
        simulate(cohort, SMALL, cache, mapper=counting)
    assert asked == [4, 0]


def test_what_is_left_out_is_said(new_cache, monkeypatch):
    monkeypatch.setattr(cohorts, "MOST_SAMPLES", 40)
    views, truth = blobs(classes=4)
    truth[:28] = -1
    cohort = cohort_of(views, truth, first_classes=3)
    assert np.bincount(cohort.known).tolist() == [2, 19, 19]
    findings = simulate(cohort, Plan(counts=(3, 50), splits=1), new_cache())
    assert set(findings.measurements.labels) == {7}
    for fact in "truth: 28", "first 3 of 4", "40 of 62", "Counts from 19", "too small":
        assert fact in " ".join(findings.notes)
    with pytest.raises(InputError, match="nothing to predict"):
        simulate(cohort, Plan(counts=(19,)), new_cache())


@pytest.mark.parametrize("text", ["", "0,1", "1,x", "1.5", "-2", "1 2 3 4 5 6 7 8 9"])
def test_bad_counts_are_refused(text):
    with pytest.raises(InputError, match="counts"):
        Plan(counts=parse_counts(text))


def test_a_projects_study_ignores_its_labels_and_leaves_them(make, new_cache):
    views, truth = blobs()
    project = make(views, {"0": "c2", "40": "c0"}, truth=[f"c{value}" for value in truth])
    before, keeper = project._workspace.book.labels, StudyKeeper(project._workspace)
    keeper.start(["default"], counts=SMALL.counts, splits=SMALL.splits)
    keeper.job.wait()
    assert project._workspace.book.labels is before
    alone = simulate(cohort_of(views, truth), SMALL, new_cache())
    pd.testing.assert_frame_equal(keeper.findings.measurements, alone.measurements)


def test_a_replay_follows_the_actions_that_stand(make):
    project = make(blobs()[0], {"50": "b"})
    with pytest.raises(InputError, match="two classes"):
        replay(project._workspace.model)
    project.label({"0": "a"})
    project.label({"60": "c", "1": "a", "31": "b"})
    project.label({"2": "c"})
    project.undo()
    findings = replay(project._workspace.model)
    labeled = [np.flatnonzero(panel.labeled).tolist() for panel in findings.panels]
    assert labeled == [[0, 50], [0, 1, 31, 50, 60]]
    assert findings.panels[0].accuracy < findings.panels[1].accuracy == 1


def test_a_repeated_label_is_replayed_where_it_was_first_given(make):
    project = make(blobs()[0], {"50": "b"})
    project.label({"0": "a", "1": "b"})
    project.label({"0": "b"})
    project.undo()
    project.label({"0": "a", "1": "a", "50": "b"})
    findings = replay(project._workspace.model)
    labeled = [np.flatnonzero(panel.labeled).tolist() for panel in findings.panels]
    assert labeled == [[0, 50], [0, 1, 50]]
